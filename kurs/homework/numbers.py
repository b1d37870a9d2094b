"""A question whose answer is one number, left in a variable."""

import sys
from collections.abc import Mapping
from typing import Any

from kurs.exercises.kinds import Feedback
from kurs.exercises.trials import brief
from kurs.homework.calls import Ask, value_of, verdict_on
from kurs.homework.wording import in_order
from kurs.language.numerals import read_number
from kurs.words import N_, _, said

NO_COMMA = N_("Python reads 0,25 as two numbers. Write 0.25, with a point.")


def read(value: Any) -> float:
    match value:
        case None:
            raise ValueError(_("Not answered yet."))
        case str():
            return read_number(value)
        case [int(), int()]:  # -0,5 has lost its sign by now, so it cannot be mended
            raise ValueError(said(NO_COMMA))
        case [int() | float() as only]:
            return read(only)
        case int() | float() if not isinstance(value, bool) and abs(value) <= sys.float_info.max:
            return float(value)
    raise ValueError(_("The answer must be one number, not {value}.", value=brief(value)[:60]))


def judge(
    ask: Ask, name: str, key: float, within: float, mistakes: Mapping[str, float]
) -> Feedback:
    """It never tells the key, which a late student could be handed."""
    try:
        value = read(value_of(ask, name))
    except ValueError as error:
        return verdict_on(error)
    yours = [_("Your answer is read as {value:.8g}.", value=value)]
    if abs(value - key) <= within:
        return Feedback(True, _("Right."), yours)
    mistake = next((why for why, wrong in mistakes.items() if abs(value - wrong) <= within), None)
    # A sheet's hidden test holds its diagnoses already translated, with no marks of direction.
    return Feedback(False, in_order(said(mistake)) if mistake else _("Not so."), yours, mistake)
