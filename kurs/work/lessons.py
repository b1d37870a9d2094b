"""Where the lessons are, and how a student's copies stand to them."""

import json
import posixpath
import re
from collections.abc import Mapping
from contextlib import suppress
from enum import IntEnum
from hashlib import sha256
from pathlib import Path
from typing import Any, NamedTuple

from kurs import contents
from kurs.base import files
from kurs.words import ENGLISH, languages
from kurs.work.folds import FOLDED, is_folded

START, EARLIER = contents.START.notebook, "earlier"
UNREADABLE = ValueError, TypeError, KeyError, AttributeError, RecursionError
# The first release's notebooks do not carry their own fingerprints.
FIRST_RELEASE = {
    "72d3cbb9abfff30a", "aaa3e95724ed9426", "4785a21e774dd499", "ec5caf360342e4b9",
    "a51f316b7d626f57", "05fb181f658e852d", "b074cf3dbb22a0a3", "09a481090c567e73",
    "61600865b163b1ad", "fd0a4e0794a0f7af", "dd569ce067426461",
}  # fmt: skip


def course_folder() -> Path:
    package = Path(__file__).parents[1]
    inside = package / "lessons"  # in a wheel. A checkout has them beside the package.
    return inside if inside.is_dir() else package.parent / "lessons"


def place_of(language: str, top: str = ENGLISH) -> str:
    """One edition lies at the top of a folder, and each of the others in a folder below."""
    return "" if language == top else f"{language}/"


def link_to_edition(language: str, here: str, top: str = ENGLISH) -> str:
    return posixpath.relpath(f"/{place_of(language, top)}{START}", f"/{place_of(here, top)}")


def lessons(language: str = ENGLISH) -> list[Path]:
    """The start page and the listed lessons. In a checkout, she may have moved one away."""
    folder = course_folder() / place_of(language)
    paths = (folder / lesson.notebook for lesson in [contents.START, *contents.LESSONS])
    return [path for path in paths if path.is_file()]


def data_files() -> dict[str, Path]:
    return {path.name: path for unit in [contents.START, *contents.LESSONS] for path in unit.data}


def course_files(top: str = ENGLISH) -> dict[str, bytes]:
    """Each edition's lessons, and the files that they read, by their places in a folder."""
    found = {}
    for language in languages():
        for path in [*lessons(language), *data_files().values()]:
            content = path.read_bytes()
            if path.name == START and top != ENGLISH:
                content = _linked_anew(content, language, top)
            found[place_of(language, top) + path.name] = content
    return found


def _linked_anew(start_page: bytes, here: str, top: str) -> bytes:
    moved = {link_to_edition(each, here): link_to_edition(each, here, top) for each in languages()}
    notebook = json.loads(start_page)
    for cell in notebook["cells"]:
        cell["source"] = [
            re.sub(r"(?<=\]\()[^)]+", lambda link: moved.get(link[0], link[0]), line)
            for line in cell["source"]
        ]
    notebook["metadata"]["kurs"]["built_from"] = fingerprint(notebook)
    return json.dumps(notebook, indent=1, ensure_ascii=False).encode() + b"\n"


def language_of(notebook: Mapping[str, Any]) -> str | None:
    """The language that it names, if kurs has that."""
    about = notebook["metadata"].get("kurs")
    named = about.get("language") if isinstance(about, Mapping) else None
    return named if named in languages() else None


def language_at_the_top(folder: Path) -> str | None:
    """Of the lessons that the folder has already, if any."""
    for path in (folder / lesson.name for lesson in lessons()):
        with suppress(OSError, *UNREADABLE):
            return language_of(json.loads(path.read_bytes())) or ENGLISH
    return None


def fingerprint(notebook: Mapping[str, Any]) -> str:
    """Of what an author writes. Running a notebook changes outputs, and may add a blank cell."""
    written = [
        (cell["cell_type"], source, cell["metadata"].get("slideshow", {}).get("slide_type"))
        # Only where there is a fold, so that a notebook from before folds keeps its fingerprint.
        + ((FOLDED,) if is_folded(cell) else ())
        for cell in notebook["cells"]
        if (source := "".join(cell["source"])).strip()
    ]
    return sha256(json.dumps(written).encode()).hexdigest()[:16]


def built_from(notebook: Mapping[str, Any]) -> str | None:
    """The fingerprint that the notebook had when it was built."""
    return notebook["metadata"].get("kurs", {}).get("built_from")


class Copy(NamedTuple):
    """`edition` is the same for all copies of one text of a lesson, and None if unknown."""

    edition: str | None
    edited: bool


def examine(content: bytes) -> Copy:
    try:
        notebook = json.loads(content)
        now, edition = fingerprint(notebook), built_from(notebook)
    except UNREADABLE:
        return Copy(None, edited=True)  # whatever it is, it is hers
    edition = edition or (now if now in FIRST_RELEASE else None)
    return Copy(edition, edited=now != edition)


class Share(IntEnum):
    """How much of a file is a student's own."""

    NOTHING, PICTURES, EDITS = range(3)


def her_share(name: str, content: bytes) -> Share:
    if data := data_files().get(name):
        return Share.NOTHING if data.read_bytes() == content else Share.EDITS
    edition, edited = examine(content)
    if edited or name not in (path.name for path in lessons()):
        return Share.EDITS
    if name == START:
        return Share.NOTHING
    for path in (course_folder() / place_of(language) / name for language in languages()):
        with suppress(OSError, *UNREADABLE):
            if examine(built := path.read_bytes()).edition == edition:
                return Share.NOTHING if _outputs(content) <= _outputs(built) else Share.PICTURES
    # With no lesson to compare it with, a widget's id shows that she has run it.
    return Share.PICTURES if re.search(b'"(kurs_widget|model_id)"', content) else Share.NOTHING


def _outputs(notebook: bytes) -> set[str]:
    cells = json.loads(notebook)["cells"]
    outputs = (output for cell in cells for output in cell.get("outputs", []))
    return {json.dumps(each.get("data", each.get("text")), sort_keys=True) for each in outputs}


def is_unused_edition(folder: Path) -> bool:
    """Whether it is another language's folder, with nothing of hers in it."""
    return folder.name in languages() and all(
        path.is_file() and not her_share(path.name, path.read_bytes())
        for path in folder.glob("[!.]*")
    )


class Kept(NamedTuple):
    path: Path
    lesson: bytes
    edited: bool
    stale: bool


def copy_lessons(folder: Path, top: str = ENGLISH) -> tuple[list[str], list[Kept]]:
    """Write the files that the folder lacks. Returns their names, and what was there already."""
    course = course_files(top)
    written, names = files.write_new(folder, course)
    kept = []
    for name in names:
        hers = (folder / name).read_bytes()
        if name.endswith(".ipynb"):
            edition, edited = examine(hers)
            stale = edition != examine(course[name]).edition
        else:  # data is never stale, so that no update takes away rows that she typed
            edited, stale = hers != course[name], False
        kept.append(Kept(folder / name, course[name], edited, stale))
    return written, kept


def update(kept: Kept) -> Path:
    """Put the new lesson in place. Returns where the old copy is now.

    An edited one stays in the folder, where it still finds her answers and her other files.
    """
    path = kept.path
    aside = path.with_suffix(".mine.ipynb") if kept.edited else path.parent / EARLIER / path.name
    files.replace(aside := files.unused(aside), path.read_bytes())
    files.replace(path, kept.lesson)
    return aside
