"""`kurs copy` on a folder that has been worked in, before and after an upgrade."""

import shutil

import nbformat
import pytest

from kurs.command.main import main
from kurs.work import lessons
from tests.helpers.course import EXAMPLE_LOG, IN_ALL_EDITIONS, LESSONS, ROOT
from tests.helpers.student import contents, edit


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
def upgraded(tmp_path, capsys, monkeypatch):
    """Her folder: she ran 01 and 03, and edited 02 and 04. Then 03 and 04 were rewritten."""
    course = shutil.copytree(ROOT / "lessons", tmp_path / "course")
    monkeypatch.setattr(lessons, "course_folder", lambda: course)
    copy(folder := tmp_path / "hers", capsys)
    for ran, edited in (1, 2), (3, 4):
        run_and_save(folder / LESSONS[ran].name)
        edit(folder / LESSONS[edited].name)
    for path in LESSONS[3:5]:
        new = nbformat.read(course / path.name, 4)
        new.cells[0].source += "\n\nA better sentence."
        new.metadata.kurs.built_from = lessons.fingerprint(new)
        nbformat.write(new, course / path.name)
    return folder


def test_it_tells_edited_from_untouched_and_stale_from_current(upgraded, capsys):
    before = contents(upgraded)
    *lines, advice = copy(upgraded, capsys)
    assert lines == [
        f"Already there, untouched and up to date: {IN_ALL_EDITIONS - 3}",
        "Kept your 02-state.ipynb: edited, and up to date",
        "Kept your 03-immediate-reward.ipynb: untouched, and out of date",
        "Kept your 04-bellman.ipynb: edited, and out of date",
    ]
    assert "--update" in advice and contents(upgraded) == before


def test_an_update_loses_nothing(upgraded, capsys):
    (upgraded / "04-bellman.mine.ipynb").write_text("from the update before")
    before, course = contents(upgraded), contents(lessons.course_folder())
    assert copy(upgraded, capsys, "--update")[2:] == [
        "Updated 03-immediate-reward.ipynb. Your untouched copy is now "
        "earlier/03-immediate-reward.ipynb",
        "Updated 04-bellman.ipynb. Your edited copy is now 04-bellman.mine-2.ipynb",
    ]
    third, fourth = (path.name for path in LESSONS[3:5])
    moved = {f"earlier/{third}": before[third], "04-bellman.mine-2.ipynb": before[fourth]}
    assert contents(upgraded) == before | moved | {third: course[third], fourth: course[fourth]}
    assert copy(upgraded, capsys, "--update")[1:] == [
        "Kept your 02-state.ipynb: edited, and up to date"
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
    (tmp_path / "01-returns.ipynb").write_bytes(content)
    copy(tmp_path, capsys, "--update")
    assert (tmp_path / "01-returns.mine.ipynb").read_bytes() == content
    assert (tmp_path / "01-returns.ipynb").read_bytes() == LESSONS[1].read_bytes()


def test_her_copies_in_the_courses_own_folder_are_not_lessons(upgraded):
    (lessons.course_folder() / "01-returns.brought-back.ipynb").write_text("{}")
    assert [path.name for path in lessons.lessons()] == [path.name for path in LESSONS]


def test_an_earlier_copy_gets_the_example_log_and_an_edited_one_stays(tmp_path, capsys):
    for path in LESSONS[:2]:
        shutil.copy(path, tmp_path)
    copy(tmp_path, capsys)
    log = tmp_path / EXAMPLE_LOG.name
    assert log.read_bytes() == EXAMPLE_LOG.read_bytes()
    log.write_text("her own rows")
    before = contents(tmp_path)
    assert copy(tmp_path, capsys, "--update")[1].startswith("Kept your shop-log.csv: edited")
    assert contents(tmp_path) == before


def test_a_checkout_hands_on_no_log_of_hers_and_can_do_without_ours(upgraded, capsys):
    course = lessons.course_folder()
    (course / EXAMPLE_LOG.name).rename(course / "private.csv")
    copy(course, capsys)
    copy(upgraded, capsys)
    assert not (upgraded / "private.csv").exists()
