"""nbgrader's commands act on the course that they are run in."""

import os
from itertools import product

import pytest

from tests.helpers.course import ROOT
from tests.helpers.marking import FULL, SHEET, set_up

pytestmark = pytest.mark.slow
SLIPS = "c.Export.semicolons = true", "c.Execute.timeout = “90”"


def test_formgraders_setting_sends_no_later_course_to_the_first(tmp_path):
    first, second = (set_up(tmp_path / year) for year in ("2027", "2028"))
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
    for slip in SLIPS:
        config.write_text(f"{right}{slip}\n", "utf-8")
        done = second.attempt("nbgrader", "db", "student", "add", "cem", env=hers)
        assert done.returncode and "nbgrader_config.py did not load" in done.stderr
    assert first.grades() == {(SHEET, "bo"): (0, 10)}


def test_the_settings_that_the_first_courses_stored(tmp_path):
    course = set_up(tmp_path / "course")
    stored = (ROOT / "tests/stored/first_course_config.txt").read_text()
    (config := course.folder / "nbgrader_config.py").write_text(stored)
    prying = course.solved(SHEET)
    prying.cells[1].source += f"\nopen({str(config)!r})"
    course.write("submitted/ada", SHEET, prying)
    said = course.run("nbgrader", "autograde", SHEET, cold=True)
    assert "Traceback" not in said and "not recognized" not in said
    assert course.points(SHEET, "ada") == FULL and "Permission denied" in course.told(SHEET, "ada")
    # These courses have no .json to stop them, should a new nbgrader break the settings.
    (course.folder / "nbgrader_config.json").unlink()
    changed = "import nbgrader\ndel nbgrader.converters.Autograde.sanitize_preprocessors"
    done = course.attempt("nbgrader", "autograde", SHEET, "--force", before=changed)
    assert done.returncode and "has no converters.Autograde.sanitize_preprocessors" in done.stderr
    assert "Permission denied" in course.told(SHEET, "ada")
    config.write_text(stored.replace("sandbox = True", "sandbox = False"))
    course.run("nbgrader", "autograde", SHEET, "--force")
    assert "Permission denied" not in course.told(SHEET, "ada")


def test_a_slip_in_the_settings_stops_the_work(tmp_path):
    course = set_up(tmp_path / "course")
    prying = course.solved(SHEET)
    prying.cells[1].source += f"\nopen({str(tmp_path / 'escaped')!r}, 'w')"
    course.write("submitted/ada", SHEET, prying)
    assert "Collision" not in course.run("nbgrader", "autograde", SHEET)
    right = (config := course.folder / "nbgrader_config.py").read_text()
    steps = ["autograde", SHEET, "--force"], ["generate_feedback", SHEET], ["export"]
    for slip, step in product(SLIPS, steps):
        config.write_text(f"{right}{slip}\n", "utf-8")
        done = course.attempt("nbgrader", *step)
        assert done.returncode and "nbgrader_config.py did not load" in done.stderr
    made = tmp_path / "escaped", course.folder / "feedback", course.folder / "grades.csv"
    assert not any(path.exists() for path in made)
    config.write_text(right)
    assert course.grades() == {(SHEET, "ada"): (10, 10)}
    # A step that kurs leaves alone still works.
    course.run("nbgrader", "generate_solution", SHEET)
    assert course.path("solution", SHEET).exists()
