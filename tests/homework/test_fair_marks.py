"""With the real nbgrader, a mistake costs its own question and nothing else does."""

import pytest
from nbformat.v4 import new_code_cell

from kurs.homework import sheets
from kurs.homework.course import write_course
from tests.helpers.marking import FOLDER, SHEET, Course, cell, cell_id, own_sheet, set_up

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


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    write_course(folder := tmp_path_factory.mktemp("fair") / FOLDER)
    (course := Course(folder)).run("nbgrader", "generate_assignment", "*")
    return course


def sources(notebook):
    return {cell_id(each): each.source for each in notebook.cells}


def full_marks(course, sheet):
    roles = [each.metadata.nbgrader for each in course.read("source", sheet).cells]
    return {each.grade_id.removeprefix("test-"): each.points for each in roles if each.grade}


def mark(course, sheet, work, *options):
    for student, notebook in work.items():
        course.write(f"submitted/{student}", sheet, notebook)
    course.run("nbgrader", "autograde", sheet, *options)
    return {student: course.points(sheet, student) for student in work}


@pytest.mark.parametrize("sheet", sheets.NAMES)
def test_no_attempt_earns_less_than_giving_up(course, sheet):
    """A wrong attempt keeps every other point, which is the most that giving up can earn."""
    model, stubs = (sources(course.read(step, sheet)) for step in ("source", "release"))
    names = [task.reference.__name__ for task in sheets.module_of(sheet).TASKS]
    work = {
        name: course.solved(sheet, **{name: model[name] + SKEWED.format(name)}) for name in names
    }
    work["stubs"] = course.solved(sheet, **{name: stubs[name] for name in names})
    raising = {name: f"def {name}(*given):\n    raise NotImplementedError" for name in names}
    work["raising"] = course.solved(sheet, **raising)
    work["untouched"] = course.read("release", sheet)
    points, full = mark(course, sheet, work), full_marks(course, sheet)
    for name in names:
        assert points[name][name] < full[name]
        assert points[name] | {name: full[name]} == full, course.told(sheet, name)
    assert points["stubs"] == points["raising"] == full | dict.fromkeys(names, 0)
    assert points["untouched"] == dict.fromkeys(full, 0)


def trying(notebook, before, *tries):
    place = next(i for i, each in enumerate(notebook.cells) if each.get("id") == before)
    notebook.cells[place:place] = map(new_code_cell, tries)
    return notebook


def test_what_she_tries_beside_her_answers_costs_nothing(tmp_path):
    """On a sheet as an earlier release wrote it, with no line that keeps the data."""
    write_course(tmp_path)
    course = Course(tmp_path)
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
    work = {
        "scratch": trying(
            course.solved(SECOND), ids["reports_needed"], *tries, "returns_after = 3"
        ),
        "in her answer": course.solved(
            SECOND, returns_after=model["returns_after"] + "\ndiscount = 0.5"
        ),
        "comma": course.solved(SECOND, desk_value=f"desk_value = {key:.2f}".replace(".", ",")),
        # Right work, which help would break: a name of the sheet's that she uses as her own.
        "her names": trying(
            course.solved(SECOND, desk_value="desk_value = toy['values'][2]"),
            ids["desk_value"],
            "toy = first_visit_values(company_log(), 5, discount)",
        ),
        "her builtin": trying(
            course.solved(SECOND, desk_value="desk_value = max\ndel max"),
            ids["desk_value"],
            f"max = {key}",
        ),
        # And a right number from a function with the wrong form of result.
        "her form": course.solved(
            SECOND,
            first_visit_values=model["first_visit_values"]
            + "\nusual = first_visit_values\nfirst_visit_values = lambda *a: usual(*a)['values']",
            desk_value="desk_value = first_visit_values(company_log(), 5, discount)[2]",
        ),
        "by n": course.solved(
            SECOND, mean_and_margin=model["mean_and_margin"].replace("/ (n - 1)", "/ n")
        ),
    }
    points, full = mark(course, SECOND, work), full_marks(course, SECOND)
    assert points.pop("her form") == full | {"first_visit_values": 0}
    assert "KeyError" not in course.told(SECOND, "her form")
    assert points.pop("by n") == full | {"mean_and_margin": 1, "again": 0}
    assert points == dict.fromkeys(points, full)
    assert "changed the sheet's P, R, policy." in course.told(SECOND, "scratch")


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
