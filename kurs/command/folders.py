"""Where the lessons are, and how files reach a user's folder."""

import errno
from collections.abc import Mapping
from pathlib import Path

START = "00-start.ipynb"


def course_folder() -> Path:
    package = Path(__file__).parents[1]
    inside = package / "lessons"  # in a wheel. A checkout has them beside the package.
    return inside if inside.is_dir() else package.parent / "lessons"


def lessons() -> list[Path]:
    return sorted(course_folder().glob("[0-9]*.ipynb"))


def write_new(folder: Path, files: Mapping[str, bytes]) -> tuple[list[str], list[str]]:
    """Write the files that the folder lacks. Returns the names written and the names kept."""
    if folder.is_file():
        raise OSError(errno.ENOTDIR, "it is a file, not a folder")
    folder.mkdir(parents=True, exist_ok=True)
    written, kept = [], []
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        try:
            file = (folder / name).open("xb")
        except FileExistsError:
            kept.append(name)
            continue
        try:
            with file:
                file.write(content)
        except BaseException:
            (folder / name).unlink()  # or the next run would keep half a file as the user's own
            raise
        written.append(name)
    return written, kept


def copy_lessons(folder: Path) -> tuple[list[str], list[str]]:
    return write_new(folder, {path.name: path.read_bytes() for path in lessons()})
