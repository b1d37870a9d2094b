"""How nbgrader runs a submission: her cells in a kernel of her own, and the hidden tests here."""

import pickle
import re
import warnings
import weakref
from contextlib import closing
from math import inf
from pathlib import Path
from typing import Any

import landlockpy
import numpy as np
from joblib import cpu_count
from nbconvert.exporters import NotebookExporter
from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_output
from nbgrader import preprocessors, utils
from nbgrader.api import Gradebook
from nbgrader.converters import Autograde, GenerateFeedback, NbGraderException
from traitlets import Bool, Integer

from kurs import homework
from kurs.exercises.kinds import Feedback
from kurs.homework import sheets
from kurs.homework.calls import Question, Stopped, Unanswered
from kurs.homework.kernel import Kernel
from kurs.homework.marks import Marks, Paper, bundle, marking
from kurs.homework.notebooks import listing
from kurs.homework.processes import Supply
from kurs.words import _

HIDDEN = re.compile(r"BEGIN HIDDEN TESTS.*?\n(.*?)^[^\n]*END HIDDEN TESTS", re.S | re.M)
MOST_AHEAD = 3  # kernels, of about 200 MB each
CALLS = "__import__('kurs.homework').homework.calls"
APART = (
    "The fault is in the sheet's hidden tests. Those that call homework.mark run apart from the "
    "notebook, so they must define all that they use, but for homework and np."
)
NO_SANDBOX = (
    "This machine has no Landlock, so students' code could read and change all your files. "
    "Mark on Linux 5.13 or later. Or mark in an account that holds nothing else, with "
    "c.Marker.sandbox = False in nbgrader_config.py. Nothing was marked."
)


class Submission(Paper):
    """One test cell's view of a student's kernel."""

    def __init__(self, kernel: Kernel) -> None:
        self._kernel = kernel
        self.outputs: list[NotebookNode] = []
        self.earned = self.possible = 0.0

    def ask(self, question: Question) -> str:
        run = self._kernel.run(f"{CALLS}.reply({pickle.dumps(question)!r})", keep=False)
        if run.trouble:
            raise Stopped(f"{run.trouble}\n{run.error}".strip())
        if not run.reply:
            raise Unanswered(run.error or _("The result cannot be read."))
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

    sandbox = Bool(True, help="Keep students' code from your files.").tag(config=True)
    megabytes = Integer(2000, help="A kernel's memory, in the sandbox.").tag(config=True)

    def preprocess(self, nb: NotebookNode, resources: Any = None, km: Any = None) -> Any:
        tests = _tests(resources["nbgrader"])
        present = {cell.metadata.nbgrader.grade_id for cell in nb.cells if utils.is_grade(cell)}
        nb.cells += [test for name, test in tests.items() if name not in present]
        seconds = self.timeout if self.timeout and self.timeout > 0 else inf
        folder = Path(resources["metadata"]["path"])
        with closing(Kernel(self.parent.supply, folder, seconds)) as kernel:
            code = (cell for cell in nb.cells if cell.cell_type == "code")
            for count, cell in enumerate(code, start=1):
                test = tests.get(cell.metadata.nbgrader.grade_id) if utils.is_grade(cell) else None
                # From the gradebook, since this process must run nothing that was handed in.
                hidden = "\n".join(HIDDEN.findall(test.source)) if test else ""
                if test and "homework.mark" in hidden:
                    cell.outputs = _marked(hidden, test.metadata.nbgrader.points, kernel)
                else:
                    cell.outputs = _outputs(cell.source, kernel)
                cell.execution_count = count
        return nb, resources


def _tests(names: dict[str, str]) -> dict[str, NotebookNode]:
    """The test cells as they were set, by id."""
    with Gradebook(names["db_url"]) as gradebook:
        notebook = gradebook.find_notebook(names["notebook"], names["assignment"])
        sources = {cell.name: cell.source for cell in notebook.source_cells}
        by_hand = {cell.name for cell in notebook.solution_cells}
        points = {cell.name: cell.max_score for cell in notebook.grade_cells}
    roles = {"grade": True, "locked": True, "solution": False, "schema_version": 3}
    return {
        name: new_code_cell(
            sources[name], metadata={"nbgrader": roles | {"grade_id": name, "points": most}}
        )
        for name, most in points.items()
        if name not in by_hand
    }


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


class Session(NotebookExporter):
    """nbgrader makes its exporter once, before it touches any submission."""

    def __init__(self, **options: Any) -> None:
        super().__init__(**options)
        settings = Marker(parent=self)
        if settings.sandbox and not landlockpy.supported():
            self.log.error(NO_SANDBOX)
            raise NbGraderException(NO_SANDBOX)
        ahead = min(len(options["parent"].assignments) - 1, cpu_count(), MOST_AHEAD)
        self.supply = Supply(settings.sandbox, settings.megabytes, ahead)
        weakref.finalize(self, self.supply.close)


def configure(c: Any) -> None:
    """For nbgrader_config.py."""
    usual = Autograde.autograde_preprocessors.default()
    c.Autograde.autograde_preprocessors = [
        Marker if step is preprocessors.Execute else step for step in usual
    ]
    c.Autograde.exporter_class = Session
    # Feedback would otherwise print the keys, and a late student could be handed them.
    c.GenerateFeedback.preprocessors = [
        preprocessors.ClearHiddenTests,
        *GenerateFeedback.preprocessors.default(),
    ]
    c.ClearSolutions.code_stub = {"python": "# Your code goes here.\npass"}
    # nbgrader 0.9.6 prints this harmless warning three times for each student.
    warnings.filterwarnings("ignore", "Object of type <Submitted.*> not in session")
