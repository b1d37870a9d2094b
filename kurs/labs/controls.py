"""The controls that labs share, so that each looks and reads the same in every lesson."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import ipywidgets as widgets

from kurs.base.draws import DATA_SETS
from kurs.labs.state_picker import StatePicker as StatePicker
from kurs.labs.typed import Counter, DecimalSlider, StepSlider, WholeSlider
from kurs.words import _, said


def slider(
    description: str,
    value: float,
    low: float,
    high: float,
    step: float = 1,
    *,
    stops: Sequence[tuple[float, float]] = (),
) -> Any:
    """Each of the `stops` is a share of the track, and the value that lies there."""
    traits = {"min": low, "max": high, "step": step, "description": description}
    if all(isinstance(number, int) for number in (low, high, step)):
        return WholeSlider(value, stops=list(stops), **traits)
    decimals = len(f"{step:f}".rstrip("0").partition(".")[2])
    return DecimalSlider(value, stops=list(stops), readout_format=f".{decimals}f", **traits)


def steps(description: str, value: float, options: Sequence[float]) -> Any:
    """A slider over values that are not evenly spaced."""
    labelled = [(f"{option:g}", option) for option in options]
    return StepSlider(options=labelled, value=value, description=description)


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
    return Counter(0, min=0, max=high, description=description)


def text(description: str) -> Any:
    return widgets.Text(description=description)


def button(
    description: str,
    action: Callable[[], Any],
    icon: str = "",
    *,
    sets: Mapping[str, Any] | None = None,
    steps: Mapping[str, int] | None = None,
) -> Any:
    """On a page it has no `action`. There it `sets` controls, or moves them by so many `steps`."""
    made = widgets.Button(description=description, icon=icon, layout={"width": "auto"})
    made.sets, made.steps = sets or {}, steps or {}
    made.on_click(lambda _button: action())
    return made


def group(*members: Any) -> Any:
    """Buttons that stay together. A string among them is a label."""
    return widgets.HBox([widgets.Label(m) if isinstance(m, str) else m for m in members])


def exploration(value: float) -> Any:
    return slider(_("Exploration"), value, 0, 1, 0.01)


def step_size(value: float = 0.1) -> Any:
    return slider(_("Step size"), value, 0.01, 1, 0.01, stops=[(0.4, 0.2)])


def discount(value: float) -> Any:
    return slider(_("Discount"), value, 0, 1, 0.01, stops=[(0.6, 0.8)])


def sweeps(value: int = 40, stretch: int = 1) -> Any:
    """Most happens in the first sweeps, so they get most of the track."""
    stops = [(0.5, 20 * stretch), (0.75, 60 * stretch)]
    return slider(_("Sweeps"), value * stretch, 0, 200 * stretch, stops=stops)


def data_set() -> Any:
    return counter(_("Data set"), DATA_SETS - 1)


def on_release(*sliders: Any) -> None:
    """For work too slow to follow the hand, such as a student's uncompiled update."""
    for each in sliders:
        each.continuous_update = False
