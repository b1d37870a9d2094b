"""The three kinds of exercise, and how each judges an attempt.

Mark an exercise's words with `N_`. They are translated when shown, and the English stays the id of
an option or a mistake in every language. In a hint or a diagnosis, put code between backticks.
"""

import inspect
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

from kurs.base import checks
from kurs.base.own_code import Printed
from kurs.base.tracebacks import describe, told_briefly
from kurs.base.waiting import saying_how_to_stop
from kurs.exercises import trials
from kurs.language import texts
from kurs.language.numerals import read_number
from kurs.words import N_, _, ngettext, said


class Verbatim(str):
    """Code, a formula or a program's output, which runs left to right in any language."""


@dataclass(frozen=True)
class Feedback:
    """`mistake` is the id of the known mistake that was made, if one was."""

    right: bool
    headline: str
    details: Sequence[str] = ()
    mistake: str | None = None

    @property
    def message(self) -> str:
        return "\n".join([self.headline, *self.details])


class Asked:
    """In a notebook it shows as its card. Printed, it gives its question and never its answer."""

    question: str

    def __repr__(self) -> str:
        return f"{type(self).__name__}({said(self.question)!r})"

    def _repr_mimebundle_(self, **options: Any) -> Any:
        from kurs.exercises import ask

        return ask(self)._repr_mimebundle_(**options)  # type: ignore[arg-type]


def _require_sentences(name: str, sentences: Any, form: type) -> None:
    if isinstance(sentences, str) or not isinstance(sentences, form):
        wanted = (
            "a dictionary, with sentences as keys" if form is Mapping else "a list of sentences"
        )
        raise TypeError(f"{name} must be {wanted}, not {sentences!r:.60}")
    for sentence in sentences:  # type: ignore[attr-defined]
        checks.instance(f"each of {name}", sentence, str)


@dataclass(frozen=True, repr=False)
class Prediction(Asked):
    """`options` maps each choice to what its chooser missed, if it proves wrong.

    `outcome` runs the experiment. It returns the true option's position and what it measured.
    """

    question: str
    options: Mapping[str, str]
    outcome: Callable[[], tuple[int, str]]
    hints: Sequence[str] = ()

    def __post_init__(self) -> None:
        checks.instance("question", self.question, str)
        _require_sentences("options", self.options, Mapping)
        _require_sentences("hints", self.hints, Sequence)
        if not callable(self.outcome):
            raise TypeError("outcome must be a function that gives a position and a sentence")

    def judge(self, chosen: str) -> Feedback:
        """`chosen` is a key of `options`, and never its translation."""
        index, measured = self.outcome()
        if list(self.options)[index] == chosen:
            return Feedback(True, " ".join([_("Right."), measured]))
        sentences = _("Not so."), measured, said(self.options[chosen])
        return Feedback(False, " ".join(sentences), mistake=chosen)

    @property
    def solution(self) -> str:
        index, measured = self.outcome()
        return f"{said(list(self.options)[index])}. {measured}"


@dataclass(frozen=True, repr=False)
class Number(Asked):
    """`mistakes` maps a diagnosis to the number that the mistake gives."""

    question: str
    answer: float
    working: str = ""
    mistakes: Mapping[str, float] = field(default_factory=dict)
    hints: Sequence[str] = ()
    digits: int = 2

    def __post_init__(self) -> None:
        checks.instance("question", self.question, str)
        checks.number("answer", self.answer)
        checks.whole("digits", self.digits, 0, 12)
        _require_sentences("mistakes", self.mistakes, Mapping)
        _require_sentences("hints", self.hints, Sequence)
        for result in self.mistakes.values():
            checks.number("each mistake's result", result)

    def judge(self, typed: str) -> Feedback:
        if not typed.strip():
            return Feedback(False, _("Type a number first."))
        notes: list[str] = []
        try:
            value = read_number(typed, whole=self.digits == 0, notes=notes)
        except ValueError as error:
            return Feedback(False, str(error))
        return replace(self._judge_value(value), details=tuple(notes))

    def _judge_value(self, value: float) -> Feedback:
        rounding = self.rounding
        if abs(value - self.answer) <= rounding:
            return Feedback(True, _("Right. {equation}", equation=self.solution))
        for diagnosis, result in self.mistakes.items():
            if abs(value - result) <= rounding:
                return Feedback(False, said(diagnosis), mistake=diagnosis)
        if abs(value - self.answer) <= 10 * rounding:
            close = ngettext(
                "Close. Check the sum, and give {n} decimal.",
                "Close. Check the sum, and give {n} decimals.",
                self.digits,
            )
            return Feedback(False, close)
        return Feedback(False, _("{value:g} is not it. Try a hint.", value=value))

    @property
    def rounding(self) -> float:
        """How far from the answer a right number may lie."""
        return 0.501 * 10.0**-self.digits if self.digits else 0

    @property
    def solution(self) -> str:
        answer = f"{round(self.answer, self.digits):.15g}".replace("-", "−")
        if not self.working:
            return answer
        if isinstance(self.working, N_):  # it has words, so it runs the way that they do
            return _("{working} = {answer}", working=self.working, answer=answer)
        return Verbatim(f"{self.working} = {answer}")


def what_it_printed(printed: Printed) -> list[str]:
    return [_("It printed:"), Verbatim("\n".join(printed.lines)), *printed.rest] if printed else []


@dataclass(frozen=True, repr=False)
class Code:
    """`mistakes` maps a diagnosis to a function with that bug.

    A function is tried on the `cases`, and on a few hundred more from `generate(rng, size)`.
    """

    reference: Callable[..., Any]
    cases: Sequence[trials.Case]
    mistakes: Mapping[str, Callable[..., Any]] = field(default_factory=dict)
    hints: Sequence[str] = ()
    generate: trials.Generator | None = field(default=None, kw_only=True)
    tolerance: float = field(default=1e-8, kw_only=True)

    def __post_init__(self) -> None:
        if not callable(self.reference):
            raise TypeError("reference must be a function: its name, with no brackets after it")
        if not all(isinstance(case, tuple) for case in self.cases):
            raise TypeError("cases must be tuples of arguments, such as [(1, 2)] or [([3, 4],)]")
        _require_sentences("mistakes", self.mistakes, Mapping)
        _require_sentences("hints", self.hints, Sequence)

    def __repr__(self) -> str:
        return f"Code({self.reference.__name__}{inspect.signature(self.reference)})"

    def require_sound(self) -> None:
        """With no input, or a reference that fails, every verdict would be false."""
        if not self.inputs:
            raise ValueError("a Code question needs cases, or a function to generate them")
        for case in self.inputs:
            result, error, _printed = trials.attempt(self.reference, case)
            if not trials.same(result, result):
                found = describe(error) if error else f"It gives {trials.brief(result)}."
                call = self._call(self.reference.__name__, case)
                raise ValueError(f"the reference must give numbers for {call}. {found}")

    @cached_property
    def inputs(self) -> list[trials.Case]:
        """Smallest first."""
        more = trials.generated(self.generate) if self.generate else []
        return sorted([*self.cases, *more], key=trials.numbers_in)

    def judge(self, function: Callable[..., Any]) -> Feedback:
        """The stop button ends the cell, so that Run All does not go on to the same loop."""
        with told_briefly(KeyboardInterrupt), saying_how_to_stop():
            tried = [trials.attempt(function, case) for case in self.inputs]
            return self.verdict(trials.name_of(function, self.reference.__name__), tried)

    def verdict(self, name: str, tried: list[trials.Trial]) -> Feedback:
        """`tried` is what her function `name` made of each of the `inputs`."""
        if all(trial.result is None and not trial.error for trial in tried):
            sentences = [_("Not solved yet: the function returns nothing.")]
            if any(trial.printed for trial in tried):
                sentences.append(_("Use return, not print."))
            return Feedback(False, " ".join(sentences), self._first_printing(name, tried))
        if (first := self._first_difference(self.reference, tried)) is None:
            right = ngettext(
                "Right, on {n} test input.", "Right, on all {n} test inputs.", len(tried)
            )
            return Feedback(True, right, self._first_printing(name, tried))

        case, (result, error, printed) = self.inputs[first], tried[first]
        call = self._call(name, case)
        if error:
            return Feedback(
                False, _("This call raised an error."), [call, Verbatim(describe(error))]
            )
        bugs = self.mistakes.items()
        known = (why for why, bug in bugs if self._first_difference(bug, tried) is None)
        mistake = next(known, None)
        difference = _(
            "This call should give {expected}, and yours gives {result}.",
            expected=trials.brief(trials.attempt(self.reference, case).result),
            result=trials.brief(result),
        )
        details = [call, difference, *what_it_printed(printed)]
        return Feedback(False, said(mistake) or _("Not yet."), details, mistake)

    def _first_printing(self, name: str, tried: list[trials.Trial]) -> list[str]:
        calls = [pair for pair in zip(self.inputs, tried, strict=True) if pair[1].printed]
        if not calls:
            return []
        (case, trial), *others = calls
        rest = ngettext("{n} more call printed too.", "{n} more calls printed too.", len(others))
        return [self._call(name, case), *what_it_printed(trial.printed), *[rest] * bool(others)]

    def _first_difference(self, function: Any, tried: list[trials.Trial]) -> int | None:
        for index, (case, trial) in enumerate(zip(self.inputs, tried, strict=True)):
            if not trials.same(trial.result, trials.attempt(function, case).result, self.tolerance):
                return index
        return None

    def _call(self, name: str, case: trials.Case) -> Verbatim:
        named = zip(inspect.signature(self.reference).parameters, case, strict=False)
        arguments = ", ".join(f"{key}={trials.brief(value)}" for key, value in named)
        return Verbatim(f"{name}({arguments})")

    @property
    def solution(self) -> str:
        return Verbatim(texts.source_of(self.reference))


Exercise = Prediction | Number | Code
