"""The course folder that `kurs homework` writes, and what a student's kernel needs."""

import subprocess
import sys
from contextlib import closing

import pytest

from kurs import homework
from kurs.command import main
from kurs.homework import processes, sheets
from tests.helpers.marking import FOLDER
from tests.helpers.student import contents

SHEET = next(iter(sheets.NAMES), "any sheet")
FIRST = f"source/{SHEET}/{SHEET}.ipynb"


@pytest.fixture(scope="module")
def made(tmp_path_factory):
    assert main.main(["homework", str(folder := tmp_path_factory.mktemp("made") / FOLDER)]) == 0
    return folder


def test_each_course_has_its_own_numbers_and_keeps_them_private(made, tmp_path):
    main.main(["homework", str(tmp_path)])
    ours, theirs = contents(made), contents(tmp_path)
    same = {name for name in ours if ours[name] == theirs[name]}
    assert same == {".gitignore", "nbgrader_config.py", "nbgrader_config.json"}
    assert len(ours) == 4 + len(sheets.NAMES)
    assert [name for name in ours if ours["seed.txt"].strip() in ours[name]] == ["seed.txt"]
    assert made.stat().st_mode & 0o077 == 0
    subprocess.run(["git", "init", "-q"], cwd=tmp_path, check=True)
    assert subprocess.check_output(["git", "status", "--short"], cwd=tmp_path) == b""


@pytest.mark.needs(SHEET)
def test_nothing_is_overwritten_and_a_lost_sheet_comes_back_the_same(made, tmp_path, capsys):
    before = contents(made)
    hers = {name: b"# mine" for name in before if name != FIRST}
    hers["seed.txt"] = b"\xef\xbb\xbf " + before["seed.txt"].upper().replace(b"\n", b"\r\n\r\n")
    for name, content in hers.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_bytes(content)
    # In a new process, where sets fall in another order.
    command = [sys.executable, "-c", "from kurs.command.main import main; main()"]
    said = subprocess.check_output([*command, "homework", tmp_path], text=True)
    assert contents(tmp_path) == hers | {FIRST: before[FIRST]}
    assert "For a new year, use a new folder" in said and "configure(c)" in said


@pytest.mark.parametrize("seed", [b"", b"2027", b"\xff\xfe" * 16])
def test_a_damaged_seed_is_named_and_nothing_is_written(tmp_path, capsys, seed):
    (tmp_path / "seed.txt").write_bytes(seed)
    assert main.main(["homework", str(tmp_path)]) == 1
    assert "seed.txt must hold 32" in capsys.readouterr().err
    assert contents(tmp_path) == {"seed.txt": seed}


@pytest.mark.needs(SHEET)
def test_a_check_with_a_wrong_name_lists_the_right_ones():
    first = sheets.module_of(SHEET).TASKS[0].reference.__name__
    with pytest.raises(ValueError, match=f"must be one of {first}, "):
        homework.check("nothing", max)


def test_a_kernel_that_cannot_start_says_why(tmp_path, monkeypatch):
    monkeypatch.setitem(processes.VARIABLES, "PYTHONHOME", str(tmp_path))
    with (
        closing(processes.Process(confined=True, megabytes=2000)) as process,
        pytest.raises(RuntimeError, match="(?s)did not start.*encodings"),
    ):
        process.connect(tmp_path)


def test_a_students_kernel_does_not_load_what_only_the_marker_needs():
    code = "import sys, kurs.homework.inside; print({'nbformat', 'nbgrader'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"
