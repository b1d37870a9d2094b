"""Paths and ports as people type them."""

import pytest

from kurs import labs
from kurs.command.main import main


@pytest.fixture
def home(tmp_path, monkeypatch):
    (tmp_path / "home").mkdir()
    monkeypatch.setenv("HOME", str(tmp_path / "home"))
    monkeypatch.chdir(tmp_path)
    return tmp_path / "home"


def test_a_tilde_is_the_home_folder(home):
    assert main(["copy", "~/course"]) == 0 and (home / "course/00-start.ipynb").is_file()
    assert labs.bellman().save("~/grid.svg") == home / "grid.svg"
    assert "<svg" in (home / "grid.svg").read_text("utf-8")


def test_a_tilde_that_names_nobody_is_part_of_the_name(home):
    assert main(["copy", "~draft"]) == 0 and (home.parent / "~draft").is_dir()


@pytest.mark.parametrize("port", ["99999", "65536", "0", "-1", "88.5", "http"])
def test_a_port_that_cannot_be_is_refused_before_anything_is_copied(home, capsys, port):
    with pytest.raises(SystemExit, match="2"):
        main(["lab", "~/course", f"--port={port}"])
    assert "--port: must be a whole number from 1 to 65535" in capsys.readouterr().err
    assert not list(home.iterdir())
