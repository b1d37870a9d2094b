"""The three kinds of exercise.

Mark an exercise's words with `N_`. They are translated when shown, and the English stays the id of
an option or a mistake in every language. Put code between backticks, and a formula in `$…$`.
A `title` is plain text for the progress table, where it is read before the question is answered.
"""

import inspect
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, ClassVar

from kurs.base import checks
from kurs.base.tracebacks import told_briefly
from kurs.base.waiting import saying_how_to_stop
from kurs.exercises import calls, numbers, trials
from kurs.exercises.functions import FunctionJudge
from kurs.exercises.verdicts import Authored, Feedback, Verbatim
from kurs.language import texts
from kurs.words import N_, _, said


class Asked:
    """In a notebook it shows as its card. Printed, it gives its question and never its answer."""

    question: str
    _repr_mimebundle_: ClassVar[Callable[..., Any]]  # set beside `ask`, which makes the card

    def __repr__(self) -> str:
        return f"{type(self).__name__}({said(self.question)!r})"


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
    title: str = field(default="", kw_only=True)

    def __post_init__(self) -> None:
        checks.instance("question", self.question, str)
        checks.instance("title", self.title, str)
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
        return Authored(f"{said(list(self.options)[index])}. {measured}")


@dataclass(frozen=True, repr=False)
class Number(Asked):
    """`mistakes` maps a diagnosis to the number that the mistake gives."""

    question: str
    answer: float
    working: str = ""
    mistakes: Mapping[str, float] = field(default_factory=dict)
    hints: Sequence[str] = ()
    digits: int = 2
    title: str = field(default="", kw_only=True)

    def __post_init__(self) -> None:
        checks.instance("question", self.question, str)
        checks.instance("title", self.title, str)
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
            value = numbers.read(typed, whole=self.digits == 0, notes=notes)
        except ValueError as error:
            return Feedback(False, str(error))
        verdict = numbers.diagnose(value, self.answer, self.rounding, self.mistakes)
        if not verdict:
            verdict = Feedback(False, _("{value:g} is not it. Try a hint.", value=value))
        elif verdict.right:
            verdict = self.when_right
        return replace(verdict, details=notes)

    @property
    def when_right(self) -> Feedback:
        return Feedback(True, _("Right. {equation}", equation=self.solution))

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
            return Authored(_("{working} = {answer}", working=self.working, answer=answer))
        return (Authored if "$" in self.working else Verbatim)(f"{self.working} = {answer}")


@dataclass(frozen=True, repr=False)
class Code(FunctionJudge):
    """A function is tried on the `cases`, and on a few hundred more from `generate(rng, size)`."""

    reference: Callable[..., Any]
    cases: Sequence[trials.Case]
    mistakes: Mapping[str, Callable[..., Any]] = field(default_factory=dict)
    hints: Sequence[str] = ()
    generate: trials.Generator | None = field(default=None, kw_only=True)
    tolerance: float = field(default=1e-8, kw_only=True)
    title: str = field(default="", kw_only=True)

    def __post_init__(self) -> None:
        checks.instance("title", self.title, str)
        if not callable(self.reference):
            raise TypeError("reference must be a function: its name, with no brackets after it")
        if not all(isinstance(case, tuple) for case in self.cases):
            raise TypeError("cases must be tuples of arguments, such as [(1, 2)] or [([3, 4],)]")
        _require_sentences("mistakes", self.mistakes, Mapping)
        _require_sentences("hints", self.hints, Sequence)

    def __repr__(self) -> str:
        return f"Code({self.reference.__name__}{inspect.signature(self.reference)})"

    def require_sound(self) -> None:
        if not self.inputs:
            raise ValueError("a Code question needs cases, or a function to generate them")
        for case in self.inputs:
            self.expected(case)

    @cached_property
    def inputs(self) -> list[trials.Case]:
        """Smallest first."""
        more = trials.generated(self.generate) if self.generate else []
        return sorted([*self.cases, *more], key=trials.numbers_in)

    def judge(self, function: Callable[..., Any]) -> Feedback:
        """The stop button ends the cell, so that Run All does not go on to the same loop."""
        with told_briefly(KeyboardInterrupt), saying_how_to_stop():
            tried = calls.tried_here(function, self.inputs, self.through)
            return self.verdict(trials.name_of(function, self.reference.__name__), tried)

    @property
    def solution(self) -> str:
        return Verbatim(texts.source_of(self.reference))


Exercise = Prediction | Number | Code
