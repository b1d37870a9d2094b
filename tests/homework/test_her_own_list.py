"""An instructor adds a sheet as one folder, hands it out, and later takes it off the list."""

import os
import re
import shutil
from pathlib import Path

import pytest

from kurs import contents
from tests.helpers.marking import Course

pytestmark = pytest.mark.slow
SHEET, FOLDER = "90-specimen", "sheet90_specimen"
FORGETFUL = "def specimen_return(rewards, discount):\n    return sum(rewards)"


@pytest.fixture
def content(tmp_path, monkeypatch):
    """Her copy of kurs_content, which the commands find before the real one."""
    copy = shutil.copytree(contents.FOLDER, tmp_path / "clone/kurs_content")
    shutil.copytree(Path(__file__).with_name(FOLDER), copy / FOLDER)
    monkeypatch.setenv("PYTHONPATH", str(copy.parent), prepend=os.pathsep)
    return copy


def list_sheets(content, *names):
    listing = (content / "course.toml").read_text("utf-8")
    rest = re.sub(r"^sheets = \[[^]]*\]", "", listing, flags=re.M)
    (content / "course.toml").write_text(f"sheets = {list(names)}\n{rest}", "utf-8")


def test_a_sheet_is_marked_for_as_long_as_its_folder_is_there(content, tmp_path):
    course = Course(tmp_path / "course")
    list_sheets(content, SHEET)
    course.run("kurs", "homework", course.folder)
    assert os.listdir(course.folder / "source") == [SHEET]
    course.run("nbgrader", "generate_assignment", SHEET)
    course.write("submitted/ada", SHEET, course.solved(SHEET, specimen_return=FORGETFUL))

    list_sheets(content)
    course.run("nbgrader", "autograde", SHEET)
    assert course.points(SHEET, "ada") == {"specimen_return": 1, "week_value": 2}
    assert "You forgot the discount." in course.told(SHEET, "ada")

    shutil.rmtree(content / FOLDER)
    course.write("submitted/bo", SHEET, course.solved(SHEET))
    done = course.attempt("nbgrader", "autograde", SHEET, "--force")
    assert done.returncode and "Traceback" not in done.stderr
    assert f"{SHEET} needs the task specimen_return" in done.stderr and "put it back" in done.stderr
    assert course.grades() == {(SHEET, "ada"): (3, 6), (SHEET, "bo"): (None, 6)}


def test_a_sheet_that_cannot_be_written_is_named_and_nothing_is_written(content, tmp_path):
    def refusal():
        done = Course(tmp_path).attempt("kurs", "homework", "course")
        assert done.returncode and "Traceback" not in done.stderr
        assert not (tmp_path / "course").exists()
        return done.stderr

    list_sheets(content, SHEET, "91-copy")
    assert re.search("91-copy needs the file .*sheet91_copy.sheet.md", refusal())
    shutil.copytree(content / FOLDER, content / "sheet91_copy")
    assert f"{SHEET} and 91-copy both ask for specimen_return" in refusal()
    text = content / "sheet91_copy/sheet.md"
    text.write_text(text.read_text().replace("specimen_return", "other"))
    assert "91-copy asks for other, which is not among its TASKS" in refusal()
