"""A student's kernel and folder, in this process."""

import errno
from contextlib import contextmanager
from pathlib import Path
from types import SimpleNamespace

import nbformat
import pytest

from kurs.work import answers


def move_to(folder, monkeypatch):
    folder.mkdir(exist_ok=True)
    shell = SimpleNamespace(kernel=None, starting_dir=str(folder))
    monkeypatch.setattr(answers, "get_ipython", lambda: shell)
    return folder


@pytest.fixture
def student(tmp_path, monkeypatch):
    """Her notebooks' folder. Her home is beside it."""
    monkeypatch.delenv("KURS_ANSWERS")
    monkeypatch.setenv("JUPYTER_DATA_DIR", str(tmp_path / "home"))
    return move_to(tmp_path / "course", monkeypatch)


@contextmanager
def read_only(folder):
    """Permissions would not stop root, so opening a file there to write is refused."""
    real = Path.open

    def guarded(path, mode="r", *arguments, **options):
        if path.is_relative_to(folder) and "r" not in mode:
            raise PermissionError(errno.EACCES, "Permission denied", str(path))
        return real(path, mode, *arguments, **options)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(Path, "open", guarded)
        yield


def contents(folder):
    paths = (path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in paths}


def edit(path, code="mine = 1"):
    notebook = nbformat.read(path, 4)
    notebook.cells.append(nbformat.v4.new_code_cell(code))
    nbformat.write(notebook, path)
