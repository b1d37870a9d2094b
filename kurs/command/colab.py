"""The lessons, and sheets that have been handed out, as notebooks that Colab opens from GitHub."""

import json
import posixpath
import re
from collections.abc import Collection, Iterator
from contextlib import suppress
from importlib.metadata import version
from pathlib import Path, PurePosixPath
from typing import Any
from urllib.parse import unquote

from kurs import words
from kurs.base import files
from kurs.command.repository import Place
from kurs.language import texts
from kurs.words import _
from kurs.work import lessons
from kurs.work.lessons import START, UNREADABLE, fingerprint, language_of

SHEETS, SET_UP, NOTE = "sheets", "colab-set-up", "colab-note"
# All else that a notebook imports is on Colab already. The last two are for plots/shaping.py.
LACKING = f"latex2mathml=={version('latex2mathml')} arabic-reshaper==3.2.0 python-bidi==0.7.0"
CODE = """from importlib.util import find_spec

if not find_spec("kurs"):
    %pip install --quiet --no-deps {course} {lacking}

from kurs import colab

{settings}
colab.set_up("{language}", {name}={name})"""
PRIVATE = re.compile(b"BEGIN (SOLUTION|HIDDEN TESTS)")
LINK = re.compile(r"(?<=\]\()[^)#\s]+")


def _prose(name: str, *paragraphs: str) -> dict[str, Any]:
    source = texts.directed("\n\n".join(paragraphs))
    return {"cell_type": "markdown", "id": name, "metadata": {}, "source": source}


def _first_cells(notebook: PurePosixPath, place: Place, names: Collection[str]) -> list[Any]:
    how = _(
        "**On Colab,** run the cell below first, or choose **Runtime ▸ Run all**. It installs the "
        "course, and upgrades nothing. Your code is not saved until you choose "
        "**File ▸ Save a copy in Drive**."
    )
    if SHEETS in notebook.parts:
        kept = _("To hand in your copy, choose **File ▸ Download ▸ Download .ipynb**.")
        paths = (PurePosixPath(name) for name in sorted(names) if not name.endswith(".ipynb"))
        beside = {
            str(path.relative_to(notebook.parent)): place.address_of(str(path))
            for path in paths
            if notebook.parent in path.parents
        }
        name, value = "files", repr(beside)
    else:
        kept = _(
            "Answers that you type or choose, and files that you save, are deleted when Colab "
            "stops. To keep them, tick `keep_in_drive` in each notebook before you run it. Colab "
            "then asks to open your Drive. They go in its folder `kurs`, and the start page "
            "counts them."
        )
        name, value = "keep_in_drive", 'False  # @param {type: "boolean"}'
    gaps = {"name": name, "settings": f"{name} = {value}", "language": words.present().code}
    source = CODE.format(course=place.for_pip, lacking=LACKING, **gaps)
    code = {"cell_type": "code", "id": SET_UP, "metadata": {}, "source": source}
    return [_prose(NOTE, how, kept), code | {"execution_count": None, "outputs": []}]


def _for_colab(name: str, notebook: Any, place: Place, names: Collection[str]) -> bytes:
    """`names` are all the files of the folder. The notebook may be one for Colab already."""

    def linked(found: re.Match[str]) -> str:
        target = posixpath.normpath(posixpath.join(posixpath.dirname(name), unquote(found[0])))
        return place.address_of(target) if target in names else found[0]

    cells = [cell for cell in notebook["cells"] if cell.get("id") not in (NOTE, SET_UP)]
    notebook["nbformat_minor"] = 5  # our cells have ids, and Colab saves an older format
    for number, cell in enumerate(cells):
        cell.setdefault("id", f"cell-{number}")
        if cell["cell_type"] == "markdown":
            cell["source"] = LINK.sub(linked, "".join(cell["source"]))
    path = PurePosixPath(name)
    with words.speaking(language_of(notebook) or words.ENGLISH):
        sheets = [f"[{title}]({place.address_of(sheet)})" for title, sheet in _sheets(names)]
        if sheets and path.name == START:
            line = _("**Homework:** {sheets}", sheets=" · ".join(sheets))
            cells.insert(1, _prose("colab-sheets", line))
        notebook["cells"] = [*_first_cells(path, place, names), *cells]
    about = notebook["metadata"].setdefault("kurs", {})
    about |= {"built_from": fingerprint(notebook), "for_colab": True}
    return json.dumps(notebook, indent=1, ensure_ascii=False).encode() + b"\n"


def _sheets(names: Collection[str]) -> Iterator[tuple[str, str]]:
    """Each one's title and name. tr/sheets/1-planning/1-planning.ipynb is tr/1-planning."""
    for name in sorted(names):
        if name.endswith(".ipynb") and SHEETS in (parts := name.removesuffix(".ipynb").split("/")):
            yield "/".join(dict.fromkeys(part for part in parts if part != SHEETS)), name


def _files_in(folder: Path) -> dict[str, bytes]:
    places = (path.relative_to(folder) for path in folder.rglob("*") if path.is_file())
    shown = (path for path in places if not any(part[0] == "." for part in path.parts))
    return {path.as_posix(): (folder / path).read_bytes() for path in shown}


def _handed_out(course: Path) -> dict[str, bytes]:
    """Only from `release`, since the folder that they go to is public."""
    from kurs.homework.course import language_of

    if not (released := _files_in(course / "release")):
        refusal = _(
            "{folder} has no sheet in release/. Give a homework course's folder, after {command}",
            folder=course,
            command="nbgrader generate_assignment",
        )
        raise ValueError(refusal)
    for name, content in released.items():
        if PRIVATE.search(content):
            raise ValueError(_("{file} still holds model answers or hidden tests", file=name))
    edition = lessons.place_of(language_of(course) or words.ENGLISH)
    return {f"{edition}{SHEETS}/{name}": content for name, content in released.items()}


def _is_as_written(content: bytes) -> bool:
    with suppress(*UNREADABLE):
        is_ours = json.loads(content)["metadata"]["kurs"]["for_colab"]
        return is_ours and not lessons.examine(content).edited
    return False


def write_for_colab(folder: Path, place: Place, course: Path | None) -> tuple[list[str], list[str]]:
    """Returns the names written, and those kept though they differ.

    Only a notebook that this wrote before, and that nobody has edited, is replaced.
    """
    there = _files_in(folder)
    made = {name: there[name] for name in there if SHEETS in name.split("/")}  # of earlier weeks
    made |= lessons.course_files() | (_handed_out(course) if course else {})
    for name in [name for name in made if name.endswith(".ipynb")]:
        try:
            made[name] = _for_colab(name, json.loads(made[name]), place, made)
        except UNREADABLE:
            raise ValueError(f"cannot read {name}: it is damaged, or is not a notebook") from None
    written, kept = files.write_new(folder, made)
    differing = [name for name in kept if there.get(name) != made[name]]
    renewed = [name for name in differing if _is_as_written(there.get(name, b""))]
    for name in renewed:
        files.replace(folder / name, made[name])
    return written + renewed, [name for name in differing if name not in renewed]
