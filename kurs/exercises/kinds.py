"""The three kinds of exercise, and how each judges an attempt."""

import inspect
from collections.abc import Callable, Mapping, Sequence
from copy import deepcopy
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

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
    """`mistakes` maps a diagnosis to a function with that bug. Put the smallest cases first."""

    reference: Callable[..., Any]
    cases: Sequence[tuple[Any, ...]]
    mistakes: Mapping[str, Callable[..., Any]]
    hints: Sequence[str]

    def judge(self, function: Callable[..., Any]) -> Feedback:
        results = []
        for case in self.cases:
            try:
                results.append(function(*deepcopy(case)))
            except Exception as error:
                return Feedback(False, f"{self._call(case)} raised an error.\n{describe(error)}")
        if all(result is None for result in results):
            return Feedback(False, "Not solved yet: the function returns nothing.")
        failures = self._differences(self.reference, results)
        if not failures:
            return Feedback(True, f"Right, on all {len(self.cases)} test inputs.")
        known = (text for text, bug in self.mistakes.items() if not self._differences(bug, results))
        case, result, expected = failures[0]
        return Feedback(
            False,
            f"{next(known, 'Not yet.')}\n{self._call(case)}\n"
            f"should give {_brief(expected)}, and yours gives {_brief(result)}.",
        )

    def _differences(self, function: Callable[..., Any], results: list[Any]) -> list[tuple]:
        expected = [function(*deepcopy(case)) for case in self.cases]
        rows = zip(self.cases, results, expected, strict=True)
        return [row for row in rows if not _same(*row[1:])]

    def _call(self, case: tuple[Any, ...]) -> str:
        named = zip(inspect.signature(self.reference).parameters, case, strict=True)
        arguments = ", ".join(f"{name}={_brief(value)}" for name, value in named)
        return f"{self.reference.__name__}({arguments})"

    @property
    def solution(self) -> str:
        return inspect.getsource(self.reference)


def _same(result: Any, expected: Any) -> bool:
    if isinstance(expected, dict):
        same_keys = isinstance(result, dict) and result.keys() == expected.keys()
        return same_keys and all(_same(result[key], expected[key]) for key in expected)
    try:
        return np.shape(result) == np.shape(expected) and np.allclose(result, expected, rtol=1e-9)
    except (TypeError, ValueError):  # not numbers at all
        return False


def _brief(value: Any) -> str:
    if isinstance(value, np.ndarray | np.generic):
        value = value.tolist()
    if isinstance(value, dict):
        return "{" + ", ".join(f"{key!r}: {_brief(item)}" for key, item in value.items()) + "}"
    return f"{value:.6g}" if isinstance(value, float) else f"{value!r:.200}"


Exercise = Prediction | Number | Code
