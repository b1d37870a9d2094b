"""How nbgrader runs a submission: her cells in a kernel of her own, and the hidden tests here."""

import pickle
import re
from contextlib import closing
from math import inf
from pathlib import Path
from typing import Any

import numpy as np
from nbformat import NotebookNode
from nbformat.v4 import new_output
from nbgrader import preprocessors

from kurs import homework
from kurs.exercises.kinds import Feedback
from kurs.homework import sheets
from kurs.homework.calls import Question, Stopped, Unanswered
from kurs.homework.kernel import Kernel
from kurs.homework.marks import Marks, Paper, bundle, marking
from kurs.homework.notebooks import listing
from kurs.homework.submissions import FINISHED, cells_as_set, is_test
from kurs.words import _, present

HIDDEN = re.compile(r"BEGIN HIDDEN TESTS.*?\n(.*?)^[^\n]*END HIDDEN TESTS", re.S | re.M)
MARKS = re.compile(r"\bmark(_number)?\(")
CALLS = "__import__('kurs.homework').homework.calls"
APART = (
    "The fault is in the sheet's hidden tests. Those that call homework.mark run apart from the "
    "notebook, so they must define all that they use, but for homework and np."
)


class Submission(Paper):
    """One test cell's view of a student's kernel."""

    def __init__(self, kernel: Kernel) -> None:
        self._kernel = kernel
        self.outputs: list[NotebookNode] = []
        self.earned = self.possible = 0.0

    def ask(self, question: Question) -> str:
        call = f"{CALLS}.reply({pickle.dumps(question)!r}, {present().code!r})"
        run = self._kernel.run(call, keep=False)
        if run.trouble:
            raise Stopped(run.trouble, run.error)
        if not run.reply:
            raise Unanswered(_("The result cannot be read."), run.error)
        return run.reply

    def stand_in(self, name: str, only_on_error: bool) -> None:
        source = listing(sheets.task(name).reference)
        self._kernel.run(f"{CALLS}.stand_in({name!r}, {source!r}, {only_on_error})")
        self.show(
            Feedback(False, _("Where later cells call {name}, a right one stands in.", name=name))
        )

    def show(self, verdict: Feedback) -> None:
        self.outputs.append(new_output("display_data", bundle(verdict)))

    def award(self, marks: Marks, points: float) -> float:
        earned = super().award(marks, points)
        self.earned, self.possible = self.earned + earned, self.possible + points
        return earned


class Marker(preprocessors.Execute):
    """Takes the place of nbgrader's own Execute, and heeds its `timeout`."""

    parent: Any

    def preprocess(self, nb: NotebookNode, resources: Any = None, km: Any = None) -> Any:
        as_set = cells_as_set(resources["nbgrader"])
        seconds = self.timeout if self.timeout and self.timeout > 0 else inf
        folder = Path(resources["metadata"]["path"])
        with closing(Kernel(self.parent.supply, folder, seconds)) as kernel:
            code = (cell for cell in nb.cells if cell.cell_type == "code")
            for count, cell in enumerate(code, start=1):
                name = cell.metadata.get("nbgrader", {}).get("grade_id")
                roles, source = as_set.get(name, ({}, ""))
                # From the gradebook, since this process must run nothing that was handed in.
                hidden = "\n".join(HIDDEN.findall(source))
                if not is_test(roles):
                    cell.outputs = _outputs(cell.source, kernel)
                elif MARKS.search(hidden):
                    cell.outputs = _marked(hidden, roles["points"], kernel)
                else:
                    cell.outputs = _of_a_plain_test(_outputs(source, kernel), bool(hidden))
                cell.execution_count = count
        nb.metadata[FINISHED] = True
        return nb, resources


def _marked(hidden: str, most: float, kernel: Kernel) -> list[NotebookNode]:
    try:
        with marking(submission := Submission(kernel)):
            exec(compile(hidden, "<hidden tests>", "exec"), {"homework": homework, "np": np})
    except Exception as error:  # the sheet's fault, for which no student should get a zero
        error.add_note(APART)
        raise
    # The cell's own points rule, since they are what nbgrader's toolbar changes.
    score = min(round(most * submission.earned / (submission.possible or 1), 2), most)
    return [*submission.outputs, new_output("execute_result", {"text/plain": repr(score)})]


def _outputs(source: str, kernel: Kernel) -> list[NotebookNode]:
    run = kernel.run(source)
    if not run.trouble:
        return run.outputs
    # First, since nbgrader takes a test cell's grade from the first output that gives one.
    stopped = new_output("error", ename="Stopped", evalue=run.trouble, traceback=[run.trouble])
    return [stopped, *run.outputs]


def _of_a_plain_test(outputs: list[NotebookNode], hidden: bool) -> list[NotebookNode]:
    """nbgrader would count a warning as a failure, and a traceback would quote hidden lines."""
    for output in outputs:
        if hidden and output.output_type == "error":
            output.traceback = [f"{output.ename}: {output.evalue}"]
    return [output for output in outputs if output.get("name") != "stderr"]
