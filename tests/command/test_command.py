"""Paths and ports as people type them."""

import pytest

from kurs import labs
from kurs.command.main import main
from kurs.work import lessons
from tests.helpers.course import FIRST_SHEET, LESSONS


@pytest.fixture
def home(tmp_path, monkeypatch):
    (tmp_path / "home").mkdir()
    monkeypatch.setenv("HOME", str(tmp_path / "home"))
    monkeypatch.chdir(tmp_path)
    return tmp_path / "home"


def test_a_tilde_is_the_home_folder(home):
    assert main(["copy", "~/course"]) == 0 and (home / "course/00-start.ipynb").is_file()
    assert labs.planning().save("~/grid.svg") == home / "grid.svg"
    assert "<svg" in (home / "grid.svg").read_text("utf-8")


def test_a_tilde_that_names_nobody_is_part_of_the_name(home):
    assert main(["copy", "~draft"]) == 0 and (home.parent / "~draft").is_dir()


@pytest.mark.parametrize("port", ["65536", "0", "-1", "88.5"])
def test_a_port_that_cannot_be_is_refused_before_anything_is_copied(home, capsys, port):
    with pytest.raises(SystemExit, match="2"):
        main(["lab", "~/course", f"--port={port}"])
    assert "--port: must be a whole number from 1 to 65535" in capsys.readouterr().err
    assert not list(home.iterdir())


@pytest.mark.parametrize(
    "name", ["copy", "lab", "html", pytest.param("homework", marks=pytest.mark.needs(FIRST_SHEET))]
)
def test_a_folder_that_cannot_be_written(tmp_path, monkeypatch, capsys, name):
    monkeypatch.setattr(lessons, "lessons", lambda *_: [LESSONS[0]])
    monkeypatch.chdir(tmp_path)
    (tmp_path / "file").touch()
    for folder in "file", "file/inside":
        assert main([name, folder]) == 1
        said = capsys.readouterr()
        assert said.err.startswith(f"kurs: cannot write to {folder}")
        assert said.err.count("\n") == 1 and said.out == ""
