"""One run through a submission: her cells in a kernel of her own, and the hidden tests here."""

import pickle
import re
from typing import Any, NamedTuple

import numpy as np
from nbformat import NotebookNode
from nbformat.v4 import new_output

from kurs import homework
from kurs.exercises.calls import Question, Stopped, Unanswered
from kurs.exercises.verdicts import Feedback
from kurs.homework import sheets
from kurs.homework.kernel import Kernel, Run
from kurs.homework.marks import Marks, Paper, bundle, marking
from kurs.homework.notebooks import listing
from kurs.words import _, present

HIDDEN = re.compile(r"BEGIN HIDDEN TESTS.*?\n(.*?)^[^\n]*END HIDDEN TESTS", re.S | re.M)
MARKS = re.compile(r"\bmark(_number)?\(")
APART = (
    "The fault is in the sheet's hidden tests. Those that call homework.mark run apart from the "
    "notebook, so they must define all that they use, but for homework and np."
)


class Cell(NamedTuple):
    """A test has `points`. Its source comes from the gradebook, and never from a student."""

    source: str
    hers: bool
    points: float | None = None
    edited: bool = False


class Outcome(NamedTuple):
    """`stuck` says that the cell hung or crashed, and `culprits` in which of her functions."""

    outputs: list[NotebookNode]
    stuck: bool
    culprits: list[str]


class Sitting(Paper):
    """When `helping`, a right function stands in for a wrong one, and the sheet's data is kept.

    `helped` says whether either has happened yet.
    """

    def __init__(self, kernel: Kernel, cells: list[Cell], helping: bool) -> None:
        self._kernel, self._helping, self.helped = kernel, helping, False
        self._earned = self._possible = 0.0
        self._marked: set[str] = set()
        self._call("sort_stderr", [cell.source for cell in cells if cell.hers])
        if helping:
            given = [cell.source for cell in cells if not cell.hers and cell.points is None]
            self._call("keep_cells", given)

    def run(self, cell: Cell) -> Outcome:
        # An instructor may add a second test of a function, which no stand-in should pass.
        tested = self._marked.intersection(re.findall(r"\w+", cell.source) if cell.points else ())
        if tested:
            self._call("under_test", sorted(tested))
        outcome = self._run(cell)
        if tested:
            self._call("under_test", [])
        return outcome

    def _run(self, cell: Cell) -> Outcome:
        self._outputs: list[NotebookNode] = []
        self._culprits: list[str] = []
        hidden = "\n".join(HIDDEN.findall(cell.source))
        if cell.points is not None and MARKS.search(hidden):
            self._mark(hidden, cell.points)
            return Outcome(self._outputs, bool(self._culprits), self._culprits)
        run = self._kernel.run(cell.source)
        self.helped |= run.put_back and self._helping
        outputs = run.outputs if cell.points is None else _of_a_plain_test(run.outputs, hidden)
        if run.trouble:  # first, since nbgrader takes a grade from the first output that gives one
            stopped = {"ename": "Stopped", "evalue": run.trouble, "traceback": [run.trouble]}
            outputs.insert(0, new_output("error", **stopped))
        return Outcome(outputs, bool(run.trouble), [])

    def forget(self, names: list[str]) -> None:
        self._call("forget", names)

    def ask(self, question: Question) -> str:
        run = self._call("reply", pickle.dumps(question), present().code, keep=False)
        if run.trouble:
            self._culprits.append(question.name)
            raise Stopped(run.trouble, run.error)
        if not run.reply:
            raise Unanswered(_("The result cannot be read."), run.error)
        return run.reply

    def stand_in(self, name: str, only_on_error: bool) -> None:
        if not self._helping or name in self._marked:
            return
        self._marked.add(name)
        self._call("stand_in", name, listing(sheets.task(name).reference), only_on_error)
        if not only_on_error:
            self.helped = True
            told = _("Where later cells call {name}, a right one stands in.", name=name)
            self.show(Feedback(False, told))

    def show(self, verdict: Feedback) -> None:
        self._outputs.append(new_output("display_data", bundle(verdict)))

    def award(self, marks: Marks, points: float) -> float:
        earned = super().award(marks, points)
        self._earned, self._possible = self._earned + earned, self._possible + points
        return earned

    def _call(self, function: str, *arguments: Any, keep: bool = True) -> Run:
        call = f"__import__('kurs').homework.inside.{function}(*{arguments!r})"
        return self._kernel.run(call, keep=keep, counted=False)

    def _mark(self, hidden: str, most: float) -> None:
        self._earned = self._possible = 0.0
        try:
            with marking(self):
                exec(compile(hidden, "<hidden tests>", "exec"), {"homework": homework, "np": np})
        except Exception as error:  # the sheet's fault, for which no student should get a zero
            error.add_note(APART)
            raise
        # The cell's own points rule, since they are what nbgrader's toolbar changes.
        score = min(round(most * self._earned / (self._possible or 1), 2), most)
        self._outputs.append(new_output("execute_result", {"text/plain": repr(score)}))


def _of_a_plain_test(outputs: list[NotebookNode], hidden: str) -> list[NotebookNode]:
    """Without the hidden lines, which a traceback or a warning would quote."""
    secrets = set(filter(None, map(str.strip, hidden.splitlines())))
    for output in outputs:
        if hidden and output.output_type == "error":
            output.traceback = [f"{output.ename}: {output.evalue}"]
        elif output.get("name") == "stderr":
            lines = output.text.splitlines(keepends=True)
            output.text = "".join(line for line in lines if line.strip() not in secrets)
    # What was printed comes last, or nbgrader would cut a failure off the end of a long output.
    return sorted(outputs, key=lambda output: output.get("name") == "stdout")
