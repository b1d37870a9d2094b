"""The controls that labs share, so that each looks and reads the same in every lesson."""

from collections.abc import Callable, Sequence
from typing import Any

import ipywidgets as widgets

from kurs import checks
from kurs.labs.course import WORLD
from kurs.worlds.dynamics import DATA_SETS
from kurs.worlds.layout import Layout


def _look(description: str, width: str = "auto", grow: bool = False) -> dict[str, Any]:
    layout = {"width": width, "margin": "2px 10px 2px 0", "flex": "1 1 auto" if grow else None}
    return {"description": description, "layout": layout, "style": {"description_width": "initial"}}


def slider(description: str, value: float, low: float, high: float, step: float = 1) -> Any:
    kind = widgets.IntSlider if step == 1 else widgets.FloatSlider
    return kind(value, min=low, max=high, step=step, **_look(description, "250px", grow=True))


def steps(description: str, value: float, options: Sequence[float]) -> Any:
    """A slider over values that are not evenly spaced."""
    labelled = [(f"{option:g}", option) for option in options]
    return widgets.SelectionSlider(
        options=labelled, value=value, **_look(description, "250px", grow=True)
    )


def choice(description: str, options: Sequence[Any], value: Any = None) -> Any:
    pairs = [option if isinstance(option, tuple) else (option, option) for option in options]
    first = pairs[0][1] if value is None else value
    return widgets.Dropdown(options=pairs, value=first, **_look(description))


def tabs(description: str, options: Sequence[str]) -> Any:
    look = _look(description)
    look["style"]["button_width"] = "auto"
    return widgets.ToggleButtons(options=[(option, option) for option in options], **look)


def switch(description: str) -> Any:
    return widgets.Checkbox(False, indent=False, **_look(description))


def counter(description: str, high: int) -> Any:
    return widgets.BoundedIntText(0, min=0, max=high, **_look(description, "135px"))


def text(description: str) -> Any:
    return widgets.Text(**_look(description, "250px", grow=True))


def button(description: str, action: Callable[[], Any], icon: str = "") -> Any:
    made = widgets.Button(description=description, icon=icon, layout={"width": "auto"})
    made.on_click(lambda _: action())
    return made


def label(words: str) -> Any:
    return widgets.Label(words, layout={"margin": "2px 4px 2px 0"})


def exploration(value: float) -> Any:
    return slider("Exploration", value, 0, 1, 0.01)


def step_size(value: float = 0.1) -> Any:
    return slider("Step size", value, 0.01, 1, 0.01)


def sweeps(value: int = 40) -> Any:
    return slider("Sweeps", value, 0, 200)


def data_set() -> Any:
    return counter("Data set", DATA_SETS - 1)


def state(layout: Layout = WORLD.layout, value: Any = (0, 0, 1, 1, 0), among: Any = None) -> Any:
    states = range(layout.n_states) if among is None else among
    # Not a menu: JupyterLab takes a menu's arrow keys and digits as commands for the cell.
    picker = widgets.SelectionSlider(
        options=[(layout.name(s), s) for s in states],
        value=layout.index(value),
        **_look("State", "285px"),
    )
    picker.table_layout = layout
    return picker


def on_release(*sliders: Any) -> None:
    """For work too slow to follow the hand, such as a student's uncompiled update."""
    for each in sliders:
        each.continuous_update = False


def accept(name: str, control: Any, value: Any) -> Any:
    """Check a setting given in code. A widget would quietly move it into range."""
    if hasattr(control, "table_layout"):
        value = control.table_layout.index(value)
    if hasattr(control, "options"):
        allowed = [option for _, option in control.options]
        if value not in allowed:
            raise ValueError(f"{name} must be one of {allowed}, not {value!r}")
        return allowed[allowed.index(value)]
    if hasattr(control, "max"):
        check = checks.whole if isinstance(control.max, int) else checks.number
        return check(name, value, control.min, control.max)
    checks.instance(name, value, type(control.value))
    return value


def reading(control: Any) -> str:
    value = getattr(control, "label", control.value)
    if isinstance(value, bool):
        value = "on" if value else "off"
    elif isinstance(value, float):
        value = f"{value:g}"
    lines = " / ".join(line.strip() for line in str(value).splitlines() if line.strip())
    return f"{control.description}: {lines or 'none'}"
