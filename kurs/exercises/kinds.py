"""The three kinds of exercise, and how each judges an attempt."""

import inspect
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

from kurs.exercises import trials
from kurs.labs.lab import describe
from kurs.numerals import read_number


class Feedback(NamedTuple):
    right: bool
    message: str


@dataclass(frozen=True)
class Prediction:
    """`options` maps each choice to what its chooser missed, if it proves wrong.

    `outcome` runs the experiment. It returns the true option's position and what it measured.
    """

    question: str
    options: Mapping[str, str]
    outcome: Callable[[], tuple[int, str]]
    hints: Sequence[str]

    def judge(self, chosen: str) -> Feedback:
        index, measured = self.outcome()
        if list(self.options)[index] == chosen:
            return Feedback(True, f"Right. {measured}")
        return Feedback(False, f"Not so. {measured} {self.options[chosen]}")

    @property
    def solution(self) -> str:
        index, measured = self.outcome()
        return f"{list(self.options)[index]}. {measured}"


@dataclass(frozen=True)
class Number:
    """`mistakes` maps a diagnosis to the number that the mistake gives."""

    question: str
    answer: float
    working: str
    mistakes: Mapping[str, float]
    hints: Sequence[str]
    digits: int = 2

    def judge(self, typed: str) -> Feedback:
        if not typed.strip():
            return Feedback(False, "Type a number first.")
        try:
            value = read_number(typed, whole=self.digits == 0)
        except ValueError as error:
            return Feedback(False, str(error))
        rounding = 0.501 * 10.0**-self.digits if self.digits else 0
        if abs(value - self.answer) <= rounding:
            return Feedback(True, f"Right. {self.solution}")
        for diagnosis, result in self.mistakes.items():
            if abs(value - result) <= rounding:
                return Feedback(False, diagnosis)
        if abs(value - self.answer) <= 10 * rounding:
            return Feedback(False, f"Close. Check the sum, and give {self.digits} decimals.")
        return Feedback(False, f"{value:g} is not it. Try a hint.")

    @property
    def solution(self) -> str:
        return f"{self.working} = {round(self.answer, self.digits):g}".replace("-", "−")


@dataclass(frozen=True)
class Code:
    """`mistakes` maps a diagnosis to a function with that bug.

    A function is tried on the `cases`, and on a few hundred more from `generate(rng, size)`.
    """

    reference: Callable[..., Any]
    cases: Sequence[trials.Case]
    mistakes: Mapping[str, Callable[..., Any]]
    hints: Sequence[str]
    generate: trials.Generator | None = field(default=None, kw_only=True)

    @cached_property
    def inputs(self) -> list[trials.Case]:
        """Smallest first."""
        more = trials.generated(self.generate) if self.generate else []
        return sorted([*self.cases, *more], key=trials.numbers_in)

    def judge(self, function: Callable[..., Any]) -> Feedback:
        tried = [trials.attempt(function, case) for case in self.inputs]
        if all(trial.result is None and not trial.error for trial in tried):
            advice = " Use return, not print." * any(trial.printed for trial in tried)
            return Feedback(False, f"Not solved yet: the function returns nothing.{advice}")
        if (first := self._first_difference(self.reference, tried)) is None:
            return Feedback(True, f"Right, on all {len(tried)} test inputs.")

        case, (result, error, printed) = self.inputs[first], tried[first]
        if error:
            message = f"{self._call(case)} raised an error.\n{describe(error)}"
        else:
            bugs = self.mistakes.items()
            known = (text for text, bug in bugs if self._first_difference(bug, tried) is None)
            expected = trials.attempt(self.reference, case).result
            message = (
                f"{next(known, 'Not yet.')}\n{self._call(case)}\n"
                f"should give {trials.brief(expected)}, and yours gives {trials.brief(result)}."
            )
        return Feedback(False, message + f"\nIt printed:\n{printed[:2000]}" * bool(printed))

    def _first_difference(self, function: Any, tried: list[trials.Trial]) -> int | None:
        for index, (case, trial) in enumerate(zip(self.inputs, tried, strict=True)):
            if not trials.same(trial.result, trials.attempt(function, case).result):
                return index
        return None

    def _call(self, case: trials.Case) -> str:
        named = zip(inspect.signature(self.reference).parameters, case, strict=True)
        arguments = ", ".join(f"{name}={trials.brief(value)}" for name, value in named)
        return f"{self.reference.__name__}({arguments})"

    @property
    def solution(self) -> str:
        return inspect.getsource(self.reference)


Exercise = Prediction | Number | Code
