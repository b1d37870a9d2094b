"""A function that a student must write, and the parts that its points are shared among."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from random import Random
from typing import Any, NamedTuple

from kurs.exercises import trials
from kurs.exercises.calls import Ask, Question, Stopped, Unanswered, trials_of, verdict_on
from kurs.exercises.functions import FunctionJudge
from kurs.exercises.kinds import Code
from kurs.exercises.trials import Case, Tried
from kurs.homework.marks import Marks
from kurs.words import N_, _


class Part(NamedTuple):
    """One kind of input. `generate(rng, size)` makes one, of a size from 1 to 12.

    A part earns its `weight` only if the function is right on all of its inputs.
    """

    what: str
    generate: trials.Generator
    weight: float = 1


@dataclass(frozen=True)
class Task(FunctionJudge):
    """Put the simplest part first."""

    reference: Callable[..., Any]
    parts: Sequence[Part]
    mistakes: Mapping[str, Callable[..., Any]] = field(default_factory=dict)
    tolerance: float = 1e-6
    sizes: Sequence[int] = tuple(range(1, trials.LARGEST + 1)) * 2

    def __post_init__(self) -> None:
        if not self.parts or not all(isinstance(p, Part) and p.weight > 0 for p in self.parts):
            raise ValueError("parts must be a list of one Part or more, each with a weight above 0")

    @staticmethod
    def of(code: Code) -> "Task":
        """A lesson's kind of exercise. It has one part, and so earns all or nothing."""
        code.require_sound()
        every = Part(N_("all inputs"), lambda _rng, index: code.inputs[index])
        sizes = range(len(code.inputs))
        return Task(code.reference, [every], code.mistakes, code.tolerance, sizes)

    def inputs(self, part: Part, seed: int | str) -> list[Case]:
        rng = Random(f"{seed} {self.parts.index(part)}")
        return [part.generate(rng, size) for size in self.sizes]

    def assess(self, ask: Ask, name: str, seed: int | str) -> Marks:
        everything: Tried = []
        passed, trouble = [], None
        try:
            for part in self.parts:
                cases = self.inputs(part, seed)
                replies = trials_of(ask, Question(name, cases, self.through))
                everything += (tried := list(zip(cases, replies, strict=False)))
                if self.verdict(name, tried).right:
                    passed.append(part)
        except Stopped as why:  # each later part would only wait as long
            trouble = verdict_on(why)
        except Unanswered as why:
            return Marks(0, verdict_on(why))
        share = sum(part.weight for part in passed) / sum(part.weight for part in self.parts)
        verdict = trouble or self.verdict(name, everything)
        if len(passed) in (0, len(self.parts)):
            return Marks(share, verdict)
        lines = [
            _("✓ Right: {part}.", part=part.what)
            if part in passed
            else _("✗ Not yet: {part}.", part=part.what)
            for part in self.parts
        ]
        return Marks(share, replace(verdict, details=[*verdict.details, *lines]))
