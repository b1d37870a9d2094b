"""A folder of work as one zip file, and back again."""

import os
import zlib
from collections.abc import Iterator
from io import BytesIO
from itertools import chain
from pathlib import Path, PureWindowsPath
from zipfile import ZIP_DEFLATED, BadZipFile, ZipFile

from kurs.words import _
from kurs.work import answers, lessons

NAME = "kurs-work"
MOST_BYTES, MOST_FILES = 100_000_000, 5000


def require_within_limits(size: int, count: int = 1) -> None:
    if size > MOST_BYTES or count > MOST_FILES:
        raise ValueError(
            _(
                "That is too much: the limit is {size} MB in {count:,} files.",
                size=MOST_BYTES // 1_000_000,
                count=MOST_FILES,
            )
        )


def _is_work(name: str) -> bool:
    earlier_download = name.startswith(NAME) and name.endswith(".zip")
    return not (name.startswith(".") or name in ("__pycache__", "__MACOSX") or earlier_download)


def _files_in(folder: Path) -> Iterator[tuple[str, Path]]:
    """Links are left out, since they may lead to files that are not hers to hand in."""
    for parent, folders, names in os.walk(folder):
        folders[:] = [
            name
            for name in filter(_is_work, folders)
            if not lessons.is_unused_edition(Path(parent, name))
        ]
        for path in (Path(parent, name) for name in filter(_is_work, names)):
            if path.is_file() and not path.is_symlink():
                yield path.relative_to(folder).as_posix(), path


def _answer_files() -> Iterator[tuple[str, Path]]:
    for path in chain.from_iterable(folder.glob("*.json") for folder in answers.folders()):
        yield f"{answers.FOLDER}/{path.name}", answers.Record(path.stem).newest or path


def pack(folder: Path) -> bytes:
    found, size = {}, 0
    for name, path in chain(_files_in(folder), _answer_files()):
        found[name], size = path, size + path.stat().st_size
        require_within_limits(size, len(found))
    packed = BytesIO()
    with ZipFile(packed, "w", ZIP_DEFLATED, strict_timestamps=False) as archive:
        for name, path in sorted(found.items()):
            archive.write(path, name)
    return packed.getvalue()


def unpack(content: bytes, folder: Path) -> list[tuple[Path, bytes]]:
    """Each file's place and content, all checked before anything is written.

    Not a dict, since Windows paths that differ only in case are one key.
    """
    try:
        with ZipFile(BytesIO(content)) as archive:
            entries = [entry for entry in archive.infolist() if not entry.is_dir()]
            require_within_limits(sum(entry.file_size for entry in entries), len(entries))
            found = [(PureWindowsPath(entry.filename), archive.read(entry)) for entry in entries]
    except (BadZipFile, zlib.error, EOFError, RuntimeError) as error:
        raise ValueError(_("That is not a zip file, or it is damaged.")) from error
    if outside := [name for name, _data in found if name.anchor or ".." in name.parts]:
        raise ValueError(_("{file} would lie outside this folder.", file=str(outside[0])))
    work = [(name.parts, data) for name, data in found if all(map(_is_work, name.parts))]
    # Some browsers unzip a download, and zipping it again puts a folder around it.
    tops = {parts[0] if len(parts) > 1 else "" for parts, _data in work}
    wrapped = len(tops) == 1 and tops.isdisjoint(["", answers.FOLDER])
    return [(folder.joinpath(*parts[wrapped:]), data) for parts, data in work]
