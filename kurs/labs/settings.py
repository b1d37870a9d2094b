"""A control's value as code gives it, and as a caption writes it."""

from typing import Any

from kurs.base import checks
from kurs.labs.state_picker import StatePicker
from kurs.labs.typed import DecimalSlider
from kurs.words import _


def accepted(name: str, control: Any, value: Any) -> Any:
    """Check a setting given in code. A widget would quietly move it into range."""
    if isinstance(control, StatePicker):
        value = control.states.index(value)
    if hasattr(control, "options"):
        allowed = [option for _label, option in control.options]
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
    if hasattr(control, "max"):
        check = checks.whole if isinstance(control.max, int) else checks.number
        number = check(name, value, control.min, control.max)
        # The browser shows the nearest step. A slider that waits for release does not report it.
        silent = isinstance(control, DecimalSlider) and not control.continuous_update
        return control.nearest(number) if silent else number
    checks.instance(name, value, type(control.value))
    return value


def value_of(control: Any) -> Any:
    """The browser sends 0.1 as 0.09999999999999999."""
    return float(f"{control.value:.13g}") if isinstance(control.value, float) else control.value


def label_of(control: Any, value: Any) -> str:
    for option in getattr(control, "options", ()):
        if isinstance(option, tuple) and option[1] == value:
            value = option[0]
            break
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
