"""Homework sheets for nbgrader: the checks that a student sees, and the tests that give marks."""

import os
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from kurs.base.tracebacks import briefly, told_briefly
from kurs.base.waiting import notebook_shell, saying_how_to_stop
from kurs.exercises import calls, numbers
from kurs.exercises.kinds import Code, Number
from kurs.exercises.trials import name_of
from kurs.exercises.verdicts import Feedback
from kurs.homework import sheets, typos
from kurs.homework.given import keep_data
from kurs.homework.marks import Marks, paper
from kurs.homework.tasks import Part, Task
from kurs.homework.wording import in_order
from kurs.words import _

VISIBLE = "visible"  # the seed of the inputs that every student sees

if notebook_shell():
    typos.watch(notebook_shell())


def check(name: str, function: Any) -> None:
    """Try your function on small inputs, and say what is wrong with it."""
    if failed := typos.left_over(function):
        _tell(failed)
        return
    hers = name_of(function, name)
    with told_briefly(KeyboardInterrupt), saying_how_to_stop():
        _tell(sheets.task(name).assess(calls.asking({hers: function}), hers, VISIBLE).verdict)


def check_number(answer: Any) -> None:
    """Say whether your answer can be read. Whether it is right stays hidden until it is marked."""
    if failed := typos.left_over(answer):
        _tell(failed)
        return
    try:
        value = numbers.read(calls.value_of(calls.asking({"answer": answer}), "answer"))
    except ValueError as error:
        _tell(Feedback(False, str(error)))
    else:
        note = _("Whether it is right is checked after you hand in.")
        # Not as a success, whose tick would be taken to mean that it is right.
        paper().show(Feedback(False, _("Your answer is read as {value:.8g}.", value=value), [note]))


def mark(
    name: str, question: Task | Code | Number | None = None, *, points: float, seed: int = 0
) -> float:
    """The points that the student's `name` earns, on your own `question` or else the course's."""
    if isinstance(question, Number):
        key, mistakes = question.answer, question.mistakes
        return mark_number(name, key, within=question.rounding, mistakes=mistakes, points=points)
    if not isinstance(question, Task | Code | None):
        raise TypeError(f"question must be a Task, a Code or a Number, not {question!r:.60}")
    task = Task.of(question) if isinstance(question, Code) else question or sheets.task(name)
    with told_briefly(KeyboardInterrupt):
        marks = task.assess(paper().ask, name, seed)
    earned = paper().award(marks, points)
    if question is None:
        paper().stand_in(name, only_on_error=marks.share == 1)
    return earned


def mark_number(
    name: str,
    key: float,
    *,
    within: float,
    points: float,
    mistakes: Mapping[str, float] | None = None,
) -> float:
    """All the points if the student's `name` is `within` so much of the key, and otherwise none."""
    notes: list[str] = []
    try:
        value = numbers.read(calls.value_of(paper().ask, name), whole=within == 0, notes=notes)
    except ValueError as error:
        return paper().award(Marks(0.0, calls.verdict_on(error)), points)
    verdict = numbers.diagnose(value, key, within, mistakes or {}) or Feedback(False, _("Not so."))
    read_as = _("Your answer is read as {value:.8g}.", value=value)
    verdict = replace(verdict, details=[read_as, *notes])
    return paper().award(Marks(float(verdict.right), verdict), points)


def _tell(verdict: Feedback) -> None:
    paper().show(verdict)
    # nbgrader's Validate button counts a cell as passed unless it raises.
    if not verdict.right and os.environ.get("NBGRADER_EXECUTION") == "validate":
        raise briefly(AssertionError(verdict.message))


__all__ = ["Part", "Task", "check", "check_number", "in_order", "keep_data", "mark", "mark_number"]
