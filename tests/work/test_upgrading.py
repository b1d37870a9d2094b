"""`kurs copy` on a folder that has been worked in, before and after an upgrade."""

import shutil

import nbformat
import pytest

from kurs.command.main import main
from kurs.work import lessons
from tests.helpers.course import ROOT
from tests.helpers.specimen import Specimen
from tests.helpers.student import contents, edit


@pytest.fixture(autouse=True)
def course(tmp_path_factory, monkeypatch, capsys):
    course = Specimen(tmp_path_factory.mktemp("checkout"), monkeypatch)
    course.build()
    capsys.readouterr()
    return course


def copy(folder, capsys, *options):
    assert main(["copy", str(folder), *options]) == 0
    return capsys.readouterr().out.splitlines()[1:]


def run_and_save(path):
    notebook = nbformat.read(path, 4)
    for cell in notebook.cells:
        if cell.cell_type == "code":
            cell.outputs, cell.execution_count = [], 99
    notebook.cells.append(nbformat.v4.new_code_cell())
    notebook.metadata.language_info.version = "3.13.1"
    path.write_text(nbformat.writes(notebook), "utf-8-sig", newline="\r\n")


@pytest.fixture
def upgraded(course, tmp_path, capsys):
    """Her folder: she ran 01 and 03, and edited 02 and 04. Then 03 and 04 were rewritten."""
    copy(folder := tmp_path / "hers", capsys)
    for ran, edited in ("01-one", "02-two"), ("03-three", "04-four"):
        run_and_save(folder / f"{ran}.ipynb")
        edit(folder / f"{edited}.ipynb")
    for name in "lesson03_three", "lesson04_four":
        course.edit(f"kurs_content/{name}/lesson.md", "```python", "A new sentence.\n\n```python")
    course.build()
    capsys.readouterr()
    return folder


def test_it_tells_edited_from_untouched_and_stale_from_current(upgraded, capsys):
    before = contents(upgraded)
    *lines, advice = copy(upgraded, capsys)
    assert lines == [
        "Already there, untouched and up to date: 3",
        "Kept your 02-two.ipynb: edited, and up to date",
        "Kept your 03-three.ipynb: untouched, and out of date",
        "Kept your 04-four.ipynb: edited, and out of date",
    ]
    assert "--update" in advice and contents(upgraded) == before


def test_an_update_loses_nothing(upgraded, capsys):
    (upgraded / "04-four.mine.ipynb").write_text("from the update before")
    before, course = contents(upgraded), contents(lessons.course_folder())
    assert copy(upgraded, capsys, "--update")[2:] == [
        "Updated 03-three.ipynb. Your untouched copy is now earlier/03-three.ipynb",
        "Updated 04-four.ipynb. Your edited copy is now 04-four.mine-2.ipynb",
    ]
    third, fourth = "03-three.ipynb", "04-four.ipynb"
    moved = {f"earlier/{third}": before[third], "04-four.mine-2.ipynb": before[fourth]}
    assert contents(upgraded) == before | moved | {third: course[third], fourth: course[fourth]}
    assert copy(upgraded, capsys, "--update")[1:] == [
        "Kept your 02-two.ipynb: edited, and up to date"
    ]


def test_the_first_releases_notebooks_are_known(tmp_path, capsys):
    start = shutil.copy(ROOT / "tests/stored/released_start.json", tmp_path / "00-start.ipynb")
    run_and_save(start)
    assert "Kept your 00-start.ipynb: untouched, and out of date" in copy(tmp_path, capsys)
    shutil.copy(ROOT / "tests/stored/released_start.json", start)
    edit(start)
    assert "Kept your 00-start.ipynb: edited, and out of date" in copy(tmp_path, capsys)


@pytest.mark.parametrize("content", [b"", b"<<<<<<< HEAD", b"[1]", b'{"cells": [3]}', b"\xff\0"])
def test_a_notebook_that_cannot_be_read_counts_as_hers(tmp_path, capsys, content):
    (tmp_path / "01-one.ipynb").write_bytes(content)
    copy(tmp_path, capsys, "--update")
    assert (tmp_path / "01-one.mine.ipynb").read_bytes() == content
    assert (tmp_path / "01-one.ipynb").read_bytes() == lessons.lessons()[1].read_bytes()


def test_her_files_in_the_courses_own_folder_are_not_handed_on(course, tmp_path, capsys):
    for name in "01-one.brought-back.ipynb", "09-mine.ipynb", "private.csv", "log.csv":
        course.write(f"lessons/{name}", "hers")
    copy(tmp_path, capsys)
    assert len(contents(tmp_path)) == 6 and b"hers" not in contents(tmp_path).values()


def test_an_earlier_copy_gets_a_lessons_data_and_edited_data_stays(course, tmp_path, capsys):
    shutil.copy(course.root / "lessons/04-four.ipynb", tmp_path)
    copy(tmp_path, capsys)
    assert (tmp_path / "log.csv").read_text() == "state,action\n"
    (tmp_path / "log.csv").write_text("her own rows")
    before = contents(tmp_path)
    assert copy(tmp_path, capsys, "--update")[1].startswith("Kept your log.csv: edited")
    assert contents(tmp_path) == before


def test_her_copy_of_a_lesson_that_was_dropped_stays(course, upgraded, capsys):
    before = contents(upgraded)
    course.relist(', "04-four"', "")
    course.build()
    copy(upgraded, capsys, "--update")
    assert all(contents(upgraded)[name] == before[name] for name in ("04-four.ipynb", "log.csv"))
