"""A control's value as code gives it, and as a caption writes it."""

from collections.abc import Sequence
from typing import Any

from kurs.base import checks
from kurs.labs.state_picker import StatePicker
from kurs.labs.typed import DecimalSlider, without_dust
from kurs.words import _


def options_of(control: Any) -> Sequence[tuple[str, Any]]:
    """Labels and values, however they were given. Nothing, unless just one is chosen."""
    return control._options_full if isinstance(getattr(control, "index", None), int) else ()


def ends_of(control: Any) -> tuple[Any, ...]:
    """The least and the greatest value. Nothing, unless it holds one number between them."""
    if not (hasattr(control, "max") and isinstance(control.value, int | float)):
        return ()
    ends = [number_at(control, control.min), number_at(control, control.max)]
    ends += map(without_dust, ends[:])  # as `value_of` gives them
    return min(ends), max(ends)


def number_at(control: Any, place: float) -> Any:
    """A log slider's track has the exponents."""
    number = control.base**place if hasattr(control, "base") else place
    return round(number) if isinstance(control.max, int) else float(number)


def accepted(name: str, control: Any, value: Any) -> Any:
    """Check a setting given in code. A widget would quietly move it into range."""
    if isinstance(control, StatePicker):
        value = control.states.index(value)
    if allowed := [option for _label, option in options_of(control)]:
        if value not in allowed:
            raise ValueError(
                _(
                    "{name} must be one of {choices}, not {value!r}",
                    name=name,
                    choices=allowed,
                    value=value,
                )
            )
        return allowed[allowed.index(value)]
    if ends := ends_of(control):
        check = checks.whole if isinstance(control.max, int) else checks.number
        number = check(name, value, *ends)
        # The browser shows the nearest step. A slider that waits for release does not report it.
        silent = isinstance(control, DecimalSlider) and not control.continuous_update
        return control.nearest(number) if silent else number
    checks.instance(name, value, type(control.value))
    return value


def value_of(control: Any) -> Any:
    return control.value if options_of(control) else without_dust(control.value)


def label_of(control: Any, value: Any) -> str:
    value = next((label for label, option in options_of(control) if option == value), value)
    if isinstance(value, bool):
        value = _("on") if value else _("off")
    elif isinstance(value, float):
        value = f"{value:g}"
    lines = " / ".join(line.strip() for line in str(value)[:300].splitlines() if line.strip())
    if len(str(value)) > 300:
        lines += "…"
    return lines or _("none")


def reading(control: Any) -> str:
    return f"{control.description}: {label_of(control, control.value)}"
