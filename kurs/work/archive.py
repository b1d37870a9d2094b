"""A folder of work as one zip file, and back again with nothing overwritten that is hers."""

import os
import zlib
from collections.abc import Iterator
from dataclasses import asdict, dataclass, field
from io import BytesIO
from itertools import chain
from pathlib import Path, PurePosixPath, PureWindowsPath
from zipfile import ZIP_DEFLATED, BadZipFile, ZipFile

from kurs import files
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


def _read(content: bytes) -> dict[PurePosixPath, bytes]:
    """All of it is read and checked before anything is written."""
    try:
        with ZipFile(BytesIO(content)) as archive:
            entries = [entry for entry in archive.infolist() if not entry.is_dir()]
            require_within_limits(sum(entry.file_size for entry in entries), len(entries))
            found = {PureWindowsPath(entry.filename): archive.read(entry) for entry in entries}
    except (BadZipFile, zlib.error, EOFError, RuntimeError) as error:
        raise ValueError(_("That is not a zip file, or it is damaged.")) from error
    if outside := [name for name in found if name.anchor or ".." in name.parts]:
        raise ValueError(_("{file} would lie outside this folder.", file=str(outside[0])))
    work = {name.parts: data for name, data in found.items() if all(map(_is_work, name.parts))}
    # Some browsers unzip a download, and zipping it again puts a folder around it.
    tops = {parts[0] if len(parts) > 1 else "" for parts in work}
    wrapped = len(tops) == 1 and tops.isdisjoint(["", answers.FOLDER])
    return {PurePosixPath(*parts[wrapped:]): data for parts, data in work.items()}


@dataclass
class Unpacked:
    """`beside` holds the new names of files whose own names were taken by other work."""

    restored: list[str] = field(default_factory=list)
    beside: list[str] = field(default_factory=list)


def _merge_answer(name: str, content: bytes) -> tuple[bool, bool]:
    """Fill in what is blank here. Returns whether that changed anything, and whether all fitted."""
    record = answers.Record(name)
    here, theirs = record.load(), answers.decoded(content)
    merged = answers.Answer(
        attempt=here.attempt or theirs.attempt,
        done=here.done if here.attempt else here.done or theirs.done,
        hints=max(here.hints, theirs.hints),
        solution_shown=here.solution_shown or theirs.solution_shown,
    )
    record.save(**asdict(merged))
    now = answers.Record(name).load()
    return now != here, now == merged and theirs.attempt in ({}, merged.attempt)


def _place(path: Path, content: bytes) -> Path | None:
    """Where a file should go, or None if there is nothing new in it."""
    if not os.path.lexists(path):
        return path
    twins = (p for p in path.parent.iterdir() if p.name.startswith(path.stem) and p.is_file())
    if any(twin.read_bytes() == content for twin in twins):
        return None
    if path.suffix == ".ipynb":
        here, theirs = lessons.examine(path.read_bytes()), lessons.examine(content)
        # The start page is running, and its next save would undo a change.
        if not here.edited and here.edition == theirs.edition and path.name != lessons.START:
            return path
        if not theirs.edited:
            return None
    return files.unused(path.with_suffix(f".brought-back{path.suffix}"))


def unpack(content: bytes, folder: Path) -> Unpacked:
    done = Unpacked()
    for name, data in _read(content).items():
        if name.parts[:-1] == (answers.FOLDER,) and name.suffix == ".json":
            try:
                changed, fitted = _merge_answer(name.stem, data)
            except (answers.Damaged, answers.TooNew):
                changed, fitted = False, False
            done.restored += [str(name)] * (changed and fitted)
            if fitted:
                continue
        if place := _place(folder / name, data):
            files.replace(place, data)
            list_for_it = done.restored if place == folder / name else done.beside
            list_for_it.append(place.relative_to(folder).as_posix())
    return done
