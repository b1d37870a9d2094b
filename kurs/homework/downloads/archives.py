"""A class's download is a zip file, which may hold students' own."""

import shutil
from collections.abc import Iterator
from pathlib import Path
from zipfile import ZipFile

MOST_MEGABYTES = 4000, 200  # unpacked: a zip file in the archive, and one inside that
NAMED_IN_UTF8 = 0x800


def unpack(folder: Path, limits: tuple[int, ...] = MOST_MEGABYTES) -> Iterator[tuple[Path, str]]:
    """Each zip file becomes a folder of its name. Gives those that do not, and why."""
    for path in files_in(folder) if limits else ():
        if path.suffix.lower() != ".zip":
            continue
        contents = path.with_name(".unpacking")
        try:
            _unzip(path, contents, limits[0])
        except Exception as error:  # each kind of damage, and a password, raises its own
            shutil.rmtree(contents, ignore_errors=True)
            yield path, str(error)
        else:
            path.unlink()
            yield from unpack(contents.rename(path), limits[1:])


def _unzip(path: Path, folder: Path, megabytes: int) -> None:
    with ZipFile(path) as packed:
        if sum(member.file_size for member in packed.infolist()) > megabytes * 10**6:
            raise ValueError(f"it holds over {megabytes} MB")
        folder.mkdir()
        for member in packed.infolist():
            if not member.flag_bits & NAMED_IN_UTF8:  # as Macs and web sites mostly leave unsaid
                member.filename = member.orig_filename.encode("cp437").decode("utf-8", "replace")
            packed.extract(member, folder)


def files_in(folder: Path) -> list[Path]:
    """Without the hidden ones, such as checkpoints."""
    return [
        path
        for path in sorted(folder.rglob("*"))
        if path.is_file()
        and not any(part.startswith((".", "__MACOSX")) for part in path.relative_to(folder).parts)
    ]
