"""What an answer earns, and the paper that it is on."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import replace
from typing import NamedTuple

from IPython.display import display

from kurs.base import checks
from kurs.base.waiting import notebook_shell
from kurs.exercises import calls, markup
from kurs.exercises.verdicts import Feedback
from kurs.words import _


class Marks(NamedTuple):
    share: float
    verdict: Feedback


def bundle(verdict: Feedback) -> dict[str, str]:
    text = f"{markup.sign(verdict)} {verdict.message}"
    return {"text/plain": text, "text/html": markup.feedback(verdict)}


class Paper:
    """The notebook that is running. When nbgrader marks, a `Sitting` takes its place."""

    def ask(self, question: calls.Question) -> str:
        return calls.in_this_notebook(question)

    def show(self, verdict: Feedback) -> None:
        if notebook_shell():
            display(bundle(verdict), raw=True)
        else:
            print(bundle(verdict)["text/plain"])

    def stand_in(self, name: str, only_on_error: bool) -> None:
        """Only a marker puts the course's function in the place of hers."""

    def award(self, marks: Marks, points: float) -> float:
        points = checks.number("points", points, 0, 10**6)
        earned = min(round(marks.share * points, 2), points)
        total = _("Points: {earned:g} of {points:g}.", earned=earned, points=points)
        self.show(replace(marks.verdict, details=[*marks.verdict.details, total]))
        return earned


_marking: ContextVar[Paper | None] = ContextVar("marking", default=None)


def paper() -> Paper:
    return _marking.get() or Paper()


@contextmanager
def marking(submission: Paper) -> Iterator[None]:
    token = _marking.set(submission)
    try:
        yield
    finally:
        _marking.reset(token)
