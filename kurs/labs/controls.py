"""The controls that labs share, so that each looks and reads the same in every lesson."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import ipywidgets as widgets

from kurs.words import _, said
from kurs.worlds.dynamics import DATA_SETS
from kurs.worlds.layout import Layout


def slider(description: str, value: float, low: float, high: float, step: float = 1) -> Any:
    if all(isinstance(number, int) for number in (low, high, step)):
        return widgets.IntSlider(value, min=low, max=high, step=step, description=description)
    decimals = len(f"{step:f}".rstrip("0").partition(".")[2])
    return widgets.FloatSlider(
        value, min=low, max=high, step=step, description=description, readout_format=f".{decimals}f"
    )


def steps(description: str, value: float, options: Sequence[float]) -> Any:
    """A slider over values that are not evenly spaced."""
    labelled = [(f"{option:g}", option) for option in options]
    return widgets.SelectionSlider(options=labelled, value=value, description=description)


def _labelled(options: Mapping[Any, str] | Sequence[str]) -> list[tuple[str, Any]]:
    """Options are ids, or a mapping from ids to labels. Code sees only the ids."""
    labels = options if isinstance(options, Mapping) else dict(zip(options, options, strict=True))
    return [(said(label), option) for option, label in labels.items()]


def choice(description: str, options: Mapping[Any, str] | Sequence[str], value: Any = None) -> Any:
    pairs = _labelled(options)
    first = pairs[0][1] if value is None else value
    return widgets.Dropdown(options=pairs, value=first, description=description)


def tabs(description: str, options: Mapping[Any, str] | Sequence[str]) -> Any:
    return widgets.ToggleButtons(options=_labelled(options), description=description)


def switch(description: str) -> Any:
    return widgets.Checkbox(False, indent=False, description=description)


def counter(description: str, high: int) -> Any:
    return widgets.BoundedIntText(0, min=0, max=high, description=description)


def text(description: str) -> Any:
    return widgets.Text(description=description)


def button(description: str, action: Callable[[], Any], icon: str = "") -> Any:
    made = widgets.Button(description=description, icon=icon, layout={"width": "auto"})
    made.on_click(lambda _button: action())
    return made


def group(*members: Any) -> Any:
    """Buttons that stay together. A string among them is a label."""
    return widgets.HBox([widgets.Label(m) if isinstance(m, str) else m for m in members])


def exploration(value: float) -> Any:
    return slider(_("Exploration"), value, 0, 1, 0.01)


def step_size(value: float = 0.1) -> Any:
    return slider(_("Step size"), value, 0.01, 1, 0.01)


def sweeps(value: int = 40) -> Any:
    return slider(_("Sweeps"), value, 0, 200)


def data_set() -> Any:
    return counter(_("Data set"), DATA_SETS - 1)


class StatePicker(widgets.SelectionSlider):
    """Not a menu: JupyterLab takes a menu's arrow keys and digits as commands for the cell."""

    def __init__(self, layout: Layout, state: Any = 0, among: Sequence[int] | None = None) -> None:
        self.states = layout
        options = self._named(range(layout.n_states) if among is None else among)
        super().__init__(options=options, value=layout.index(state), description=_("State"))

    def _named(self, states: Sequence[int]) -> list[tuple[str, int]]:
        return [(self.states.name(state), state) for state in states]

    def follow(self, layout: Layout, first: int) -> None:
        """Offer another map's states, if it is of another shape."""
        if layout.state_shape != self.states.state_shape:
            self.states = layout
            with self.hold_sync():
                self.options = self._named(range(layout.n_states))
                self.value = first


def on_release(*sliders: Any) -> None:
    """For work too slow to follow the hand, such as a student's uncompiled update."""
    for each in sliders:
        each.continuous_update = False
