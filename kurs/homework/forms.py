"""What is wrong with a result before its numbers can be compared."""

from typing import Any

import numpy as np

from kurs.exercises.trials import brief
from kurs.words import _


def misfit(result: Any, expected: Any) -> str | None:
    if isinstance(expected, dict):
        if not isinstance(result, dict) or result.keys() != expected.keys():
            return _("Return a dictionary with just these keys: {keys}.", keys=brief([*expected]))
        return next(filter(None, (misfit(result[key], expected[key]) for key in expected)), None)
    try:
        numbers = np.array(result, float)
    except (TypeError, ValueError, OverflowError):
        numbers = None
    if numbers is None or result is None:
        return _("The result must be made of numbers, with rows of one length.")
    if numbers.shape != np.shape(expected):
        shapes = {"right": np.shape(expected), "yours": numbers.shape}
        return _("The result's shape should be {right}, and is {yours}.", **shapes)
    if not np.isfinite(numbers).all():
        return _("The result holds nan or inf. Look for a division by 0, or a mean of nothing.")
    return None
