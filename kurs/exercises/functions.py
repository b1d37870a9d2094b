"""Judging a function by its results, wherever it ran: in a lesson, or in the marker's kernel."""

import inspect
from collections.abc import Callable, Mapping
from typing import Any, ClassVar

import numpy as np

from kurs.exercises.trials import Case, Trial, Tried, attempt, brief, numbers_in, same
from kurs.exercises.verdicts import Feedback, Verbatim, what_it_printed
from kurs.words import _, ngettext, said


class FunctionJudge:
    """`mistakes` maps a diagnosis to a function with that bug."""

    reference: Callable[..., Any]
    mistakes: Mapping[str, Callable[..., Any]]
    tolerance: float
    through: ClassVar[Any] = None  # see `trials.attempts`

    def verdict(self, name: str, tried: Tried) -> Feedback:
        """On what her function `name` made of each input. The smallest failure is shown."""
        tried = sorted(tried, key=lambda pair: numbers_in(pair[0]))
        printing = self._first_printing(name, tried)
        if all(trial.result is None and not trial.error for _case, trial in tried):
            unsolved = _("Not solved yet: the function returns nothing.")
            if printing:
                unsolved += " " + _("Use return, not print.")
            return Feedback(False, unsolved, printing)
        if not (wrong := self._differing(self.reference, tried)):
            right = ngettext(
                "Right, on {n} test input.", "Right, on all {n} test inputs.", len(tried)
            )
            return Feedback(True, right, printing)

        case, (result, error, printed) = wrong
        call, expected = self._call(name, case), self.expected(case)
        if error:
            return Feedback(False, _("This call raised an error."), [call, Verbatim(error)])
        known = (why for why, bug in self.mistakes.items() if not self._differing(bug, tried))
        mistake = next(known, None)
        difference = _(
            "This call should give {expected}, and yours gives {result}.",
            expected=brief(expected),
            result=brief(result),
        )
        form = None if result is None else _misfit(result, expected)
        details = [call, difference, *what_it_printed(printed)]
        return Feedback(False, said(mistake) or form or _("Not yet."), details, mistake)

    def expected(self, case: Case) -> Any:
        """A reference that fails would make every verdict false, and tell nobody why."""
        result, error, _printed = attempt(self.reference, case)
        if not same(result, result):
            call = self._call(self.reference.__name__, case)
            found = error or f"It gives {brief(result)}."
            raise ValueError(f"the reference must give numbers for {call}. {found}")
        return result

    def _differing(self, function: Any, tried: Tried) -> tuple[Case, Trial] | None:
        for case, trial in tried:
            if not same(trial.result, attempt(function, case).result, self.tolerance):
                return case, trial
        return None

    def _first_printing(self, name: str, tried: Tried) -> list[str]:
        calls = [(case, trial.printed) for case, trial in tried if trial.printed]
        if not calls:
            return []
        (case, printed), more = calls[0], len(calls) - 1
        lines = [self._call(name, case), *what_it_printed(printed)]
        if more:
            lines += [ngettext("{n} more call printed too.", "{n} more calls printed too.", more)]
        return lines

    def _call(self, name: str, case: Case) -> Verbatim:
        named = zip(inspect.signature(self.reference).parameters, case, strict=False)
        arguments = ", ".join(f"{key}={brief(value)}" for key, value in named)
        return Verbatim(f"{name}({arguments})")


def _misfit(result: Any, expected: Any) -> str | None:
    """What is wrong with a result before its numbers can be compared."""
    if isinstance(expected, dict):
        if not isinstance(result, dict) or result.keys() != expected.keys():
            return _("Return a dictionary with just these keys: {keys}.", keys=brief([*expected]))
        return next(filter(None, (_misfit(result[key], expected[key]) for key in expected)), None)
    try:
        numbers = np.array(result, float)
    except (TypeError, ValueError, OverflowError):
        numbers = None
    if numbers is None or result is None or isinstance(result, str):
        return _("The result must be made of numbers, with rows of one length.")
    if numbers.shape != np.shape(expected):
        shapes = {"right": np.shape(expected), "yours": numbers.shape}
        return _("The result's shape should be {right}, and is {yours}.", **shapes)
    if not np.isfinite(numbers).all():
        return _("The result holds nan or inf. Look for a division by 0, or a mean of nothing.")
    return None
