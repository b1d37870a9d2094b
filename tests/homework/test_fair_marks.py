"""With the real nbgrader, a mistake costs its own question and nothing else does."""

from unittest.mock import patch

import pytest
from nbformat.v4 import new_code_cell

from kurs.homework import sheets
from tests.helpers.marking import FOLDER, SHEET, cell, cell_id, own_sheet, set_up, write_only
from tests.helpers.solved import drawn, tasks_of

pytestmark = pytest.mark.slow
SECOND = "2-monte-carlo"
# Gives the right form of result, with every number a little out.
SKEWED = """
def skewed(x):
    if isinstance(x, dict):
        return {{key: skewed(value) for key, value in x.items()}}
    return [skewed(each) for each in x] if isinstance(x, (list, tuple)) else x + 1
def {0}(*given, right={0}):
    return skewed(right(*given))"""


def sources(notebook):
    return {cell_id(each): each.source for each in notebook.cells}


def mark(course, sheet, work):
    for student, notebook in work.items():
        course.write(f"submitted/{student}", sheet, notebook)
    course.run("nbgrader", "autograde", sheet)
    return {student: course.points(sheet, student) for student in work}


@pytest.mark.needs(*sheets.NAMES or ["a sheet"])
def test_on_every_sheet_giving_up_on_the_functions_costs_no_number(tmp_path):
    with patch.object(sheets, "draw", lambda sheet, _seed: drawn(sheet)):
        course = write_only(tmp_path, *sheets.NAMES)
    course.run("nbgrader", "generate_assignment", "*")
    for sheet in sheets.NAMES:
        stubs = sources(course.read("release", sheet))
        work = course.solved(sheet, **{name: stubs[name] for name in tasks_of(sheet)})
        course.write("submitted/ada", sheet, work)
    course.run("nbgrader", "autograde", "*")
    for sheet in sheets.NAMES:
        lost = dict.fromkeys(tasks_of(sheet), 0)
        assert course.points(sheet, "ada") == course.full_marks(sheet) | lost, sheet


def trying(notebook, before, *tries):
    place = next(i for i, each in enumerate(notebook.cells) if each.get("id") == before)
    notebook.cells[place:place] = map(new_code_cell, tries)
    return notebook


@pytest.mark.needs(SECOND)
def test_what_she_tries_costs_no_more_than_giving_up(tmp_path):
    """On a sheet as an earlier release wrote it, with no line that keeps the data."""
    course = write_only(tmp_path, SECOND)
    sheet = course.read("source", SECOND)
    for each in sheet.cells:
        if each.source.startswith("homework.keep_data()"):
            each.source = each.source.partition("\n\n")[2]
    again = "assert mean_and_margin([1, 4, 10])['spread'] == 21**0.5"
    sheet.cells.append(cell(again, "test-again", 1, locked=True))
    course.write("source", SECOND, sheet)
    course.run("nbgrader", "generate_assignment", SECOND)
    model, ids = sources(sheet), {cell_id(each): each.id for each in sheet.cells}
    key = sheets.draw(SECOND, (tmp_path / "seed.txt").read_text().strip()).keys["desk_value"].answer
    tries = (
        "discount = 0.5",
        "R[0][0][4] = 0\npolicy.pop()\ndel P",
        "def company_log(): return toy",
        "sum = len = 0\nRandom = homework = np = 3",
    )
    scratch = course.solved(
        SECOND,
        returns_after=model["returns_after"] + "\ndiscount = 0.5",
        desk_value=f"desk_value = {key:.2f}".replace(".", ","),
    )
    # Right work, which help would break: a name of the sheet's, or of Python's, as her own.
    names = course.solved(
        SECOND,
        desk_value="desk_value = toy['values'][2]",
        gain_from_passing="gain_from_passing = max\ndel max",
    )
    trying(names, ids["desk_value"], "toy = first_visit_values(company_log(), 5, discount)")
    trying(names, ids["gain_from_passing"], model["gain_from_passing"], "max = gain_from_passing")
    # And a right number from a function with the wrong form of result.
    form = course.solved(
        SECOND,
        mean_and_margin=model["mean_and_margin"].replace("/ (n - 1)", "/ n"),
        first_visit_values=model["first_visit_values"]
        + "\nusual = first_visit_values\nfirst_visit_values = lambda *a: usual(*a)['values']",
        desk_value="desk_value = first_visit_values(company_log(), 5, discount)[2]",
    )
    attempts = {name: model[name] + SKEWED.format(name) for name in tasks_of(SECOND)}
    attempts["every_visit_q"] = "def every_visit_q(*given):\n    raise NotImplementedError"
    work = {
        "scratch": trying(scratch, ids["reports_needed"], *tries, "returns_after = 3"),
        "names": names,
        "form": form,
        "attempts": course.solved(SECOND, **attempts),
    }
    points, full = mark(course, SECOND, work), course.full_marks(SECOND)
    assert points["scratch"] == points["names"] == full
    assert "changed the sheet's P, R, policy." in course.told(SECOND, "scratch")
    assert points["form"] == full | {"first_visit_values": 0, "mean_and_margin": 1, "again": 0}
    assert "KeyError" not in course.told(SECOND, "form")
    lost = {name for name in full if points["attempts"][name] < full[name]}
    assert lost == {*attempts, "again"}


COMPLAINING = """import sys
### BEGIN HIDDEN TESTS
if double(617) != 1234:
    {}
### END HIDDEN TESTS"""
WAYS = {
    "print": "print('Not doubled', file=sys.stderr)",
    "logging": "__import__('logging').error('Not doubled')",
    "warning": "__import__('warnings').warn('Not doubled')",
    "helper": "complain()",
}


def test_a_plain_test_fails_by_its_own_stderr_and_not_by_hers(tmp_path):
    questions = [(name, "", COMPLAINING.format(way), 1) for name, way in WAYS.items()]
    sheet = own_sheet(questions)
    sheet.cells[0].source += "\ndef complain():\n    print('Not doubled', file=sys.stderr)"
    course = set_up(tmp_path / FOLDER, sheet)
    start = "import sys\ndef double(x):\n    "
    answers = {
        "noisy": "print('Hm', file=sys.stderr); np.divide(1, 0); return 2 * x",
        "wrong": "return x",
        "flooding": "[print('x\\n' * 99, flush=True) for _ in range(200)]",
    }
    work = {name: course.solved(SHEET, print=start + body) for name, body in answers.items()}
    points = mark(course, SHEET, work)
    assert points["noisy"] == dict.fromkeys(WAYS, 1)
    assert points["wrong"] == points["flooding"] == dict.fromkeys(WAYS, 0)
    told = course.told(SHEET, "wrong")
    assert told.count("Not doubled") == len(WAYS) and "__import__" not in told
