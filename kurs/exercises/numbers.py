"""Judging a number, whether she typed it in a card or left it in a variable."""

import math
import sys
from collections.abc import Iterator, Mapping
from typing import Any

from kurs.exercises.trials import brief
from kurs.exercises.verdicts import Feedback
from kurs.language.direction import RIGHT_TO_LEFT, in_order
from kurs.language.numerals import read_number
from kurs.words import N_, _, ngettext, said

NO_COMMA = N_("Python reads 0,25 as two numbers. Write 0.25, with a point.")
Range = tuple[float, float, Feedback]  # its middle, how far it reaches each way, and its verdict


def read(given: Any, whole: bool = False, notes: list[str] | None = None) -> float:
    """Text is read as `read_number` reads it. A ValueError says why anything is not one number."""
    match given:
        case None:
            raise ValueError(_("Not answered yet."))
        case str():
            return read_number(given, whole=whole, notes=notes)
        case [int(), int()]:  # -0,5 has lost its sign by now, so it cannot be mended
            raise ValueError(said(NO_COMMA))
        case [int() | float() as only]:
            return read(only)
        case int() | float() if not isinstance(given, bool) and abs(given) <= sys.float_info.max:
            return float(given)
    raise ValueError(_("The answer must be one number, not {value}.", value=brief(given)[:60]))


def ranges(key: float, within: float, mistakes: Mapping[str, float]) -> Iterator[Range]:
    """The numbers that earn each verdict. The first range to hold a number decides."""
    yield key, within, Feedback(True, _("Right."))
    for mistake, result in mistakes.items():
        # A sheet's hidden test holds its diagnoses translated, with no marks of direction.
        why = in_order(mistake) if RIGHT_TO_LEFT.search(mistake) else said(mistake)
        yield result, within, Feedback(False, why, mistake=mistake)
    if 0 < within < 0.5:
        close = ngettext(
            "Close. Check the sum, and give {n} decimal.",
            "Close. Check the sum, and give {n} decimals.",
            math.ceil(-math.log10(2 * within)),
        )
        yield key, 10 * within, Feedback(False, close)


def diagnose(
    value: float, key: float, within: float, mistakes: Mapping[str, float]
) -> Feedback | None:
    """None if it is wrong in no known way. It never tells the key."""
    known = ranges(key, within, mistakes)
    return next((verdict for middle, reach, verdict in known if abs(value - middle) <= reach), None)
