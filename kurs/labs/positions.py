"""Settings as the browser holds them: for each control, its value or the index of its option."""

from collections.abc import Iterator, Mapping
from typing import Any

from kurs.labs.settings import value_of

Position = tuple[Any, ...]
TURNING = 5  # a step against the hand's heading counts as so many


def _place(control: Any) -> Any:
    if not hasattr(control, "options"):
        return value_of(control)
    return control.index if isinstance(next(iter(control.options), None), tuple) else None


def position_of(controls: Mapping[str, Any]) -> Position | None:
    """None if a control is not of the usual kinds: a date, say, or options without labels."""
    places = tuple(map(_place, controls.values()))
    return places if all(isinstance(place, int | float | str) for place in places) else None


def settings_at(controls: Mapping[str, Any], position: Position) -> dict[str, Any]:
    return {
        name: each.options[place][1] if hasattr(each, "options") else type(each.value)(place)
        for (name, each), place in zip(controls.items(), position, strict=True)
    }


def neighbours(control: Any, place: Any, reach: int, heading: int = 0) -> Iterator[Any]:
    """Up to `reach` steps each way, nearest first. A text has none."""
    if hasattr(control, "max"):
        low, high, step = control.min, control.max, control.step or 1
    elif isinstance(place, str):
        return
    else:
        low, high, step = 0, len(getattr(control, "options", (False, True))) - 1, 1
    ways = [steps for distance in range(1, reach + 1) for steps in (distance, -distance)]
    for steps in sorted(ways, key=lambda n: abs(n) * (TURNING if n * heading < 0 else 1)):
        # Sums of steps leave dust, such as 1e-17 for 0.
        near = float(f"{round(place / step + steps, 6) * step:.13g}")
        if low <= near <= high:
            yield near if hasattr(control, "max") else type(place)(near)
