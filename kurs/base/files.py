"""Writing that never leaves half a file, and never takes a name that is in use."""

import errno
import os
from collections.abc import Mapping
from itertools import chain, count
from pathlib import Path
from uuid import uuid4

from kurs.words import _


def replace(path: Path, content: bytes) -> None:
    """A reader, or a crash, finds the whole old content or the whole new."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{uuid4().hex}")
    try:
        with draft.open("xb") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def unused(path: Path) -> Path:
    """`path`, or else the first free one of name-2, name-3 and so on."""
    numbered = (path.with_stem(f"{path.stem}-{number}") for number in count(2))
    return next(each for each in chain([path], numbered) if not os.path.lexists(each))


def write_new(folder: Path, files: Mapping[str, bytes]) -> tuple[list[str], list[str]]:
    """Write the files that the folder lacks. Returns the names written and the names kept."""
    if folder.is_file():
        raise OSError(errno.ENOTDIR, _("it is a file, not a folder"))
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
