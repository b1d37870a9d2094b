"""nbgrader's commands act on the course that they are run in."""

import os
from pathlib import Path

import pytest

from tests.marking import FULL, SHEET, own_sheet, set_up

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


def test_the_settings_that_the_first_courses_stored(tmp_path):
    course = set_up(tmp_path / "course", own_sheet())
    stored = Path(__file__).with_name("first_course_config.txt").read_text()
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
