"""`kurs colab`, and the set-up cell that it writes. tests/colab runs them on Colab's versions."""

import json
import re
import sys
from types import SimpleNamespace
from urllib.parse import unquote

import nbformat
import pytest

import kurs.colab
from kurs import words
from kurs.command.main import main
from kurs.work import answers
from tests.helpers import marking
from tests.helpers.course import LESSONS
from tests.helpers.her_repository import ADDRESS, ON_COLAB, empty_clone, git
from tests.helpers.student import contents, edit

RAW = "https://raw.githubusercontent.com/OWNER/REPO/spring/colab/"
START, SHEET = LESSONS[0].name, f"sheets/{marking.SHEET}/{marking.SHEET}.ipynb"


@pytest.fixture
def folder(tmp_path):
    return empty_clone(tmp_path / "clone") / "colab"


def write(folder, *options, address=ADDRESS):
    return main(["colab", str(folder), "--repository", address, *map(str, options)])


def links_in(path):
    prose = [cell.source for cell in nbformat.read(path, 4).cells if cell.cell_type == "markdown"]
    return re.findall(r"\]\(([^)#]+)", "".join(prose))


def test_one_link_leads_to_every_lesson_in_every_edition(folder, capsys):
    assert write(folder) == 0
    assert f"    {ON_COLAB}{START}\n" in capsys.readouterr().out
    reached, waiting = set(), {ON_COLAB + START}
    while waiting:
        reached.add(link := waiting.pop())
        assert link.startswith(ON_COLAB if link.endswith(".ipynb") else RAW)
        path = folder / unquote(link.removeprefix(ON_COLAB).removeprefix(RAW))
        assert path.is_file()
        if link.endswith(".ipynb"):
            nbformat.validate(json.loads(path.read_bytes()))
            waiting |= set(links_in(path)) - reached
    assert sum(".ipynb" in link for link in reached) == len(LESSONS) * len(words.languages())


@pytest.mark.needs("tr")
def test_an_edition_has_its_own_link_and_says_what_is_kept_in_its_language(folder, capsys):
    assert write(folder, "--lang", "tr") == 0
    assert f"{ON_COLAB}tr/{START}" in capsys.readouterr().out
    english, turkish = (nbformat.read(folder / each / START, 4).cells for each in ("", "tr"))
    assert "are deleted when Colab stops" in english[0].source
    assert "silinir" in turkish[0].source and 'set_up("tr"' in turkish[1].source


@pytest.mark.parametrize(
    ("address", "branch"),
    [
        (f" {ADDRESS}/ ", "spring"),
        (f"{ADDRESS}.git", "spring"),
        ("git@github.com:OWNER/REPO.git", "spring"),
        ("GitHub.com/OWNER/REPO?tab=readme-ov-file#kurs", "spring"),
        ("https://name:secret@github.com/OWNER/REPO.git", "spring"),
        (f"{ADDRESS}/tree/autumn-2027", "autumn-2027"),
    ],
)
def test_an_address_as_she_copies_it(folder, address, branch):
    assert write(folder, address=address) == 0
    text = (folder / START).read_text("utf-8")
    assert f"--no-deps git+{ADDRESS}@{branch} " in text and "secret" not in text
    assert ON_COLAB.replace("spring", branch) in text


@pytest.mark.parametrize(
    ("address", "why"),
    [
        ("https://localhost/OWNER/REPO", "on GitHub"),
        ("https://github.com/OWNER", "on GitHub"),
        (f"{ADDRESS}; echo", "on GitHub"),
        (f"{ADDRESS}/tree/main/lessons", "a branch with no /"),
    ],
)
def test_an_address_that_would_give_dead_links_is_refused(folder, address, why, capsys):
    assert write(folder, address=address) == 1
    assert why in capsys.readouterr().err and not folder.exists()


def test_a_folder_whose_address_cannot_be_known_is_refused(folder, tmp_path, capsys):
    assert write(tmp_path / "elsewhere") == 1
    assert "must lie in your clone" in capsys.readouterr().err
    git(folder.parent, "commit", "--allow-empty", "-m", "Course")
    git(folder.parent, "checkout", "--detach")
    assert write(folder) == 1 and "/tree/BRANCH" in capsys.readouterr().err


def test_a_second_run_renews_its_own_notebooks_and_no_other(folder, capsys):
    write(folder)
    edit(folder / LESSONS[1].name)
    (folder / LESSONS[-1].name).write_bytes(LESSONS[-1].read_bytes())
    before = contents(folder)
    assert write(folder, address=f"{ADDRESS}/tree/autumn") == 0
    after, kept = contents(folder), {LESSONS[1].name, LESSONS[-1].name}
    assert {name for name in before if before[name] == after[name] and "ipynb" in name} == kept
    assert set(re.findall("Kept your (.*)", capsys.readouterr().out)) == kept


def test_the_pages_link_to_the_notebooks_on_colab(folder, tmp_path, capsys):
    write(folder)
    option = capsys.readouterr().out.splitlines()[-1].split()
    assert main(["html", str(tmp_path / "pages"), "--still", *option]) == 0
    pages = "".join(path.read_text("utf-8") for path in (tmp_path / "pages").rglob("*.html"))
    names = set(re.findall(f'href="{ON_COLAB}([^"]+)', pages))
    assert names and all((folder / name).is_file() for name in names)


@pytest.mark.slow
def test_only_what_is_released_is_published_and_it_stays_listed(folder, tmp_path, capsys):
    course = marking.set_up(tmp_path / "course")
    for wrong in "source", "release":
        assert write(folder, "--sheets", course.folder / wrong) == 1 and not folder.exists()
    assert write(folder, "--sheets", course.folder) == 0
    published = contents(folder)
    assert {name for name in published if "sheets" in name} == {SHEET, "sheets/8-own/given.txt"}
    assert b"8675309" not in published[SHEET] and ON_COLAB + SHEET in links_in(folder / START)
    assert f"'given.txt': '{RAW}sheets/8-own/given.txt'" in published[SHEET].decode()
    assert write(folder) == 0 and contents(folder) == published

    course.write("release", marking.SHEET, course.read("source", marking.SHEET))
    assert write(folder, "--sheets", course.folder) == 1 and contents(folder) == published
    assert "still holds model answers" in capsys.readouterr().err


@pytest.mark.slow
def test_a_sheet_that_comes_back_from_colab_earns_full_marks(folder, tmp_path):
    course = marking.set_up(tmp_path / "course")
    write(folder, "--sheets", course.folder)
    notebook = nbformat.read(folder / SHEET, 4)
    notebook.cells[2:] = course.solved(marking.SHEET).cells
    notebook.nbformat_minor = 0  # as Colab saves it
    for cell in notebook.cells:
        cell.metadata.id = cell.pop("id")
    course.write("submitted/ayse", marking.SHEET, notebook)
    course.run("nbgrader", "autograde", marking.SHEET)
    assert course.points(marking.SHEET, "ayse") == marking.FULL
    assert course.read("autograded/ayse", marking.SHEET).cells[1].outputs == []


def test_a_sheet_that_she_wrote_in_colab_comes_out_valid(folder, tmp_path):
    cell = {"cell_type": "markdown", "metadata": {"id": "a"}, "source": ["Soru"]}
    notebook = {"nbformat": 4, "nbformat_minor": 0, "metadata": {}, "cells": [cell]}
    (release := tmp_path / "course/release/ödev 1").mkdir(parents=True)
    (release / "Soru (1).ipynb").write_text(json.dumps(notebook), "utf-8-sig")
    assert write(folder, "--sheets", tmp_path / "course") == 0
    made = json.loads((folder / "sheets/ödev 1/Soru (1).ipynb").read_bytes())
    assert all(each.get("id") for each in made["cells"])  # or `validate` would add them
    nbformat.validate(made)


@pytest.fixture
def on_colab(student, tmp_path, monkeypatch):
    """Gives the folders that her Drive was mounted at."""
    mounted = []
    module = SimpleNamespace(drive=SimpleNamespace(mount=mounted.append))
    monkeypatch.setitem(sys.modules, "google.colab", module)
    monkeypatch.setattr(kurs.colab, "DRIVE", tmp_path / "drive")
    monkeypatch.setattr(kurs.colab, "notebook_shell", answers.get_ipython)
    monkeypatch.chdir(student)
    with words.speaking("en"):
        yield mounted


@pytest.mark.needs("17-your-own-problem")
def test_her_drive_is_opened_only_if_she_asks_and_then_keeps_her_work(on_colab, student, tmp_path):
    kurs.colab.set_up("en")
    assert not on_colab and (student / "shop-log.csv").is_file()
    kurs.colab.set_up("en", keep_in_drive=True)
    answers.Record("01-return").save(done=True)
    (log := tmp_path / "drive/MyDrive/kurs/shop-log.csv").write_text("her rows")
    kurs.colab.set_up("en", keep_in_drive=True)
    assert on_colab[0] == str(tmp_path / "drive") and log.read_text() == "her rows"
    assert contents(log.parent).keys() == {"shop-log.csv", "my-answers/01-return.json"}


def test_a_sheets_files_are_fetched(on_colab, student, tmp_path):
    (given := tmp_path / "given.txt").write_text("data")
    kurs.colab.set_up("en", files={"data/given.txt": given.as_uri()})
    assert contents(student) == {"data/given.txt": b"data"}
