"""nbgrader's commands act on the course that they are run in."""

import os

import pytest

from tests.marking import SHEET, own_sheet, set_up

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
