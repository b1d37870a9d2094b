"""Settings as the browser holds them: for each control, its value or the index of its option."""

from collections.abc import Iterator, Mapping
from typing import Any

from kurs.labs.settings import ends_of, options_of, value_of
from kurs.labs.typed import stepped

Position = tuple[Any, ...]
TURNING = 5  # a step against the hand's heading counts as so many


def position_of(controls: Mapping[str, Any]) -> Position | None:
    """None if a control is not of the usual kinds: a date, say, or a range."""
    places = tuple(each.index if options_of(each) else value_of(each) for each in controls.values())
    return places if all(isinstance(place, int | float | str) for place in places) else None


def settings_at(controls: Mapping[str, Any], position: Position) -> dict[str, Any]:
    return {
        name: options_of(each)[place][1] if options_of(each) else type(each.value)(place)
        for (name, each), place in zip(controls.items(), position, strict=True)
    }


def neighbours(control: Any, place: Any, reach: int, heading: int = 0) -> Iterator[Any]:
    """Up to `reach` steps each way, nearest first. Only even steps are known."""
    if ends_of(control) and not hasattr(control, "base"):
        low, high, step = control.min, control.max, control.step or 1
    elif options_of(control) or isinstance(place, bool):
        low, high, step = 0, len(options_of(control) or (False, True)) - 1, 1
    else:
        return
    ways = [steps for distance in range(1, reach + 1) for steps in (distance, -distance)]
    for steps in sorted(ways, key=lambda n: abs(n) * (TURNING if n * heading < 0 else 1)):
        if low <= (near := stepped(place, steps, step)) <= high:
            yield near if ends_of(control) else type(place)(near)
