"""Working through a homework sheet in this process, as a student or her marker would."""

from contextlib import contextmanager
from unittest.mock import patch

import matplotlib.pyplot as plt
from nbformat.v4 import new_notebook
from nbgrader.preprocessors import ClearHiddenTests, ClearSolutions

from kurs import homework
from kurs.exercises import borrowing, calls
from kurs.homework import sheets
from kurs.homework.marks import Paper, marking
from kurs.homework.notebooks import listing, source_notebook

SEEDS = ["0" * 32, "5a" * 16, "c3e1" * 8]


def handed_out(sheet, seed, written=False):
    notebook = source_notebook(sheet, seed, written)
    for step in ClearSolutions(code_stub={"python": "pass"}), ClearHiddenTests():
        notebook, _ = step.preprocess(notebook, {})
    return notebook


class Desk(Paper):
    """Runs a notebook's cells. `verdicts` are what it showed, and `points` what each test gave."""

    def __init__(self, notebook):
        self.names, self.verdicts, self.points, self._cell = {}, [], {}, None
        with marking(self), patch.object(plt, "show"):
            for cell in notebook.cells:
                self._cell = cell.metadata.nbgrader.grade_id
                if cell.cell_type == "code":
                    exec(cell.source, self.names)
        plt.close("all")

    def ask(self, question):
        return calls.answer(question, self.names)

    def show(self, verdict):
        self.verdicts.append(verdict)

    def award(self, marks, points):
        self.points[self._cell] = super().award(marks, points)


def written_by_her(source, name):
    """A function from a cell that has imported only NumPy."""
    exec(f"import numpy as np\n{source}", names := {})
    return names[name]


def model_answer(name):
    return written_by_her(listing(sheets.task(name).reference), name)


def assess(name, function, seed=1):
    return sheets.task(name).assess(calls.asking({name: function}), name, seed)


def told_of_number(given, key, mistakes):
    desk = Desk(new_notebook())
    desk.names["x"] = given
    with marking(desk):
        homework.mark_number("x", key, within=0.01, points=1, mistakes=mistakes)
    return desk.verdicts[0]


@contextmanager
def as_if_hers():
    """A known mistake is written in kurs, and would otherwise be refused as borrowed."""
    with patch.object(borrowing, "OURS", ()):
        yield
