"""A sheet's question whose answer is one number, left in a variable."""

from collections.abc import Mapping
from dataclasses import replace

from kurs.exercises import numbers
from kurs.exercises.calls import Ask, value_of, verdict_on
from kurs.exercises.verdicts import Feedback
from kurs.words import _


def judge(
    ask: Ask, name: str, key: float, within: float, mistakes: Mapping[str, float]
) -> Feedback:
    notes: list[str] = []
    try:
        value = numbers.read(value_of(ask, name), whole=within == 0, notes=notes)
    except ValueError as error:
        return verdict_on(error)
    verdict = numbers.diagnose(value, key, within, mistakes) or Feedback(False, _("Not so."))
    return replace(verdict, details=[_("Your answer is read as {value:.8g}.", value=value), *notes])
