"""A course folder, worked through with the real nbgrader command."""

import atexit
import csv
import os
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest.mock import patch

import nbformat
from nbformat.v4 import new_code_cell, new_notebook

from kurs.homework import sheets
from kurs.homework.course import write_course
from kurs.homework.notebooks import KERNEL
from tests.helpers import warm

PROGRAMS = Path(sys.executable).parent
# A kernel that is started ahead, and then not needed, only costs time.
NO_SPARES = "import kurs.homework.plugins.submissions as marking\nmarking.MOST_AHEAD = 0"
FOLDER = "Pekiştirmeli öğrenme ödevleri İÇ ı"
# An instructor's own sheet.
SHEET = "8-own"
TOTAL = """def total(rewards, discount):
    ### BEGIN SOLUTION
    return sum(reward * discount**t for t, reward in enumerate(rewards))
    ### END SOLUTION"""
TEST_TOTAL = """assert total([1, 2], 0.5) == 2
### BEGIN HIDDEN TESTS
def right(rewards, discount):
    return np.polyval(rewards[::-1], discount)
def rewards(rng, size):
    return [rng.randint(1, 9) for _ in range(size)]
parts = [
    homework.Part("no discount", lambda rng, size: (rewards(rng, size), 1)),
    homework.Part("a discount", lambda rng, size: (rewards(rng, size), rng.random()), weight=3),
]
task = homework.Task(right, parts, {"You forgot the discount.": lambda r, d: sum(r)})
homework.mark("total", task, points=4, seed=8675309)
### END HIDDEN TESTS"""
TEST_BEST = """### BEGIN HIDDEN TESTS
from kurs.exercises import Code
from kurs.homework import mark
mark("best", Code(lambda row: max(row), [([1, 5, 2],), ([-3, -1],)]), points=1)
### END HIDDEN TESTS"""
TEST_WEIGHT = """homework.check_number(weight)
### BEGIN HIDDEN TESTS
from kurs.exercises import Number
homework.mark("weight", Number("?", 0.53144, mistakes={"From 0.": 0.478}), points=3)
### END HIDDEN TESTS"""
TEST_PLAIN = "### BEGIN HIDDEN TESTS\nassert double(617) == 1234\n### END HIDDEN TESTS"
QUESTIONS = [
    ("total", TOTAL, TEST_TOTAL, 4),
    ("best", "def best(row):\n    return np.max(row)", TEST_BEST, 2),  # not the 1 in its test
    (
        "weight",
        "weight = None\n### BEGIN SOLUTION\nweight = 0.53\n### END SOLUTION",
        TEST_WEIGHT,
        3,
    ),
    ("double", "def double(x):\n    return 2 * x", TEST_PLAIN, 1),
]
FULL = {name: points for name, _answer, _test, points in QUESTIONS}
DEFINING = "def total(rewards, discount):\n    "


class Course:
    def __init__(self, folder, programs=PROGRAMS):
        self.folder, self.programs = folder, programs

    def attempt(self, program, *words, cold=False, **options):
        """As in the README, the environment is never activated. `cold` starts a new Python."""
        options["env"] = options.get("env", os.environ) | {"PATH": os.defpath}
        command = [self.programs / program, *words]
        options.setdefault("cwd", self.folder if self.folder.exists() else self.folder.parent)
        if cold or self.programs != PROGRAMS:
            return subprocess.run(command, capture_output=True, encoding="utf-8", **options)
        options.setdefault("before", NO_SPARES)
        return warm.run(command, **options)

    def run(self, program, *words, **options):
        done = self.attempt(program, *words, **options)
        assert done.returncode == 0, done.stderr
        return done.stdout + done.stderr

    def path(self, step, sheet):
        return self.folder / step / sheet / f"{sheet}.ipynb"

    def read(self, step, sheet):
        return nbformat.read(self.path(step, sheet), 4)

    def write(self, step, sheet, notebook):
        self.path(step, sheet).parent.mkdir(parents=True, exist_ok=True)
        nbformat.write(notebook, self.path(step, sheet))

    def solved(self, sheet, **answers):
        """The sheet as handed out, with the model answers typed in, or else these."""
        model = {cell_id(cell): cell.source for cell in self.read("source", sheet).cells}
        notebook = self.read("release", sheet)
        assert answers.keys() <= model.keys()
        for cell in notebook.cells:
            if cell.metadata.nbgrader.solution:
                cell.source = answers.get(cell_id(cell), model[cell_id(cell)])
        return notebook

    def rows(self, *options):
        """Those of grades.csv, by sheet and student."""
        self.exported = self.run("nbgrader", "export", *options)
        with (self.folder / "grades.csv").open(encoding="utf-8-sig", newline="") as file:
            return {(row["assignment"], row["student_id"]): row for row in csv.DictReader(file)}

    def grades(self):
        """The score and the most."""
        return {
            key: (float(row["score"]) if row["score"] else None, float(row["max_score"]))
            for key, row in self.rows().items()
        }

    def points(self, sheet, student):
        """By question, from the gradebook."""
        query = """select c.name, g.auto_score from grade g
            join base_cell c on c.id = g.cell_id
            join submitted_notebook n on n.id = g.notebook_id
            join submitted_assignment s on s.id = n.assignment_id
            join assignment a on a.id = s.assignment_id where a.name = ? and s.student_id = ?"""
        with closing(sqlite3.connect(self.folder / "gradebook.db")) as gradebook:
            rows = gradebook.execute(query, (sheet, student))
            return {name.removeprefix("test-"): score for name, score in rows}

    def full_marks(self, sheet):
        roles = [each.metadata.nbgrader for each in self.read("source", sheet).cells]
        return {each.grade_id.removeprefix("test-"): each.points for each in roles if each.grade}

    def told(self, sheet, student, *only):
        """The text of the marked notebook's outputs, or `only` of the cells with these ids."""
        cells = self.read(f"autograded/{student}", sheet).cells
        cells = [cell for cell in cells if not only or cell_id(cell) in only]
        outputs = [output for cell in cells for output in cell.get("outputs", [])]
        return "\n".join(
            o.get("text") or o.get("evalue") or o.get("data", {}).get("text/plain", "")
            for o in outputs
        )


def cell_id(cell):
    return cell.metadata.nbgrader.grade_id


def cell(source, name, points=None, **roles):
    roles = {"grade": bool(points), "solution": False, "locked": False} | roles
    roles |= {"grade_id": name, "schema_version": 3} | ({"points": points} if points else {})
    return new_code_cell(source, metadata={"nbgrader": roles})


def own_sheet(questions=QUESTIONS):
    cells = [cell("import numpy as np\nfrom kurs import homework", "first", locked=True)]
    for name, answer, test, points in questions:
        cells += [
            cell(answer, name, solution=True),
            cell(test, f"test-{name}", points, locked=True),
        ]
    return nbformat.from_dict(new_notebook(cells=cells, metadata={"kernelspec": KERNEL}))


def write_only(folder, *names, **options):
    """A course with just these of the listed sheets."""
    with patch.object(sheets, "NAMES", names):
        write_course(folder, **options)
    return Course(folder)


def set_up(folder, sheet=None):
    """A course with one sheet of the instructor's own, handed out."""
    if sheet is None:
        return Course(shutil.copytree(Path(_handed_out().name), folder))
    course = write_only(folder)
    course.write("source", SHEET, sheet)
    (folder / "source" / SHEET / "given.txt").write_text("data")
    course.run("nbgrader", "generate_assignment", SHEET)
    return course


@cache
def _handed_out():
    scratch = TemporaryDirectory()
    atexit.register(scratch.cleanup)
    set_up(Path(scratch.name), own_sheet())
    return scratch
