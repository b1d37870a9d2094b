"""nbgrader's commands act on the course that they are run in."""

import os

import pytest

from tests.helpers.course import ROOT
from tests.helpers.marking import FULL, SHEET, own_sheet, set_up

pytestmark = pytest.mark.slow


def test_formgraders_setting_sends_no_later_course_to_the_first(tmp_path):
    first, second = (set_up(tmp_path / year, own_sheet()) for year in ("2027", "2028"))
    (settings := tmp_path / "jupyter").mkdir()
    (settings / "nbgrader_config.py").write_text(f"c.CourseDirectory.root = {str(first.folder)!r}")
    hers = os.environ | {"JUPYTER_CONFIG_DIR": str(settings)}
    second.run("nbgrader", "db", "student", "add", "ada", env=hers)
    assert (first.grades(), second.grades()) == ({}, {(SHEET, "ada"): (0, 10)})
    # Outside any course, as Formgrader is on a hub, the setting still holds.
    first.run("nbgrader", "db", "student", "add", "bo", env=hers, cwd=tmp_path)
    assert first.grades() == {(SHEET, "bo"): (0, 10)}
    # Nor does a slip in the second course's settings send its commands to the first.
    right = (config := second.folder / "nbgrader_config.py").read_text()
    for slip in "c.Export.semicolons = true", "c.Execute.timeout = “90”":
        config.write_text(f"{right}{slip}\n", "utf-8")
        done = second.attempt("nbgrader", "db", "student", "add", "cem", env=hers)
        assert done.returncode and "nbgrader_config.py did not load" in done.stderr
    assert first.grades() == {(SHEET, "bo"): (0, 10)}


def test_the_settings_that_the_first_courses_stored(tmp_path):
    course = set_up(tmp_path / "course", own_sheet())
    stored = (ROOT / "tests/stored/first_course_config.txt").read_text()
    (config := course.folder / "nbgrader_config.py").write_text(stored)
    prying = course.solved(SHEET)
    prying.cells[1].source += f"\nopen({str(config)!r})"
    course.write("submitted/ada", SHEET, prying)
    said = course.run("nbgrader", "autograde", SHEET)
    assert "Traceback" not in said and "not recognized" not in said
    assert course.points(SHEET, "ada") == FULL and "Permission denied" in course.told(SHEET, "ada")
    config.write_text(stored.replace("sandbox = True", "sandbox = False"))
    course.run("nbgrader", "autograde", SHEET, "--force")
    assert "Permission denied" not in course.told(SHEET, "ada")


@pytest.mark.parametrize("slip", ["c.Export.semicolons = true", "c.Execute.timeout = “90”"])
def test_a_slip_in_the_settings_stops_the_work(tmp_path, slip):
    course = set_up(tmp_path / "course", own_sheet())
    prying = course.solved(SHEET)
    prying.cells[1].source += f"\nopen({str(tmp_path / 'escaped')!r}, 'w')"
    course.write("submitted/ada", SHEET, prying)
    assert "Collision" not in course.run("nbgrader", "autograde", SHEET)
    right = (config := course.folder / "nbgrader_config.py").read_text()
    config.write_text(f"{right}{slip}\n", "utf-8")
    for step in ["autograde", SHEET, "--force"], ["generate_feedback", SHEET], ["export"]:
        done = course.attempt("nbgrader", *step)
        assert done.returncode and "nbgrader_config.py did not load" in done.stderr
    made = tmp_path / "escaped", course.folder / "feedback", course.folder / "grades.csv"
    assert not any(path.exists() for path in made)
    config.write_text(right)
    assert course.grades() == {(SHEET, "ada"): (10, 10)}
    # A step that kurs leaves alone still works.
    course.run("nbgrader", "generate_solution", SHEET)
    assert course.path("solution", SHEET).exists()
