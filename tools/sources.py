"""A lesson's Markdown source, and the unrun notebook that it stands for.

A heading starts a slide. Any other cell is a fragment, unless it is marked `slide=true`.
Two blank lines part one cell of prose from the next.
Code that is marked `fold=true` is folded away on slides and pages.

A lab's fence may give the values that its controls offer on a page: `stops={"sweeps": [1, 40]}`.
The last control varies fastest as they are drawn, so those that make new data should come first.
"""

from hashlib import sha256
from pathlib import Path
from typing import Any

import jupytext
import nbformat
from jupytext.combine import map_outputs_to_inputs
from nbformat import NotebookNode

from kurs import contents, words
from kurs.contents import ENGLISH, Unit
from kurs.language import texts
from kurs.work.folds import FOLDED
from kurs.work.lessons import built_from, fingerprint, place_of
from tools import navigation
from tools.listing import shown

METADATA = {
    "kernelspec": {"display_name": "Python 3 (ipykernel)", "language": "python", "name": "python3"},
    "language_info": {"name": "python"},
}


def edition_folder(language: str = ENGLISH) -> Path:
    return contents.FOLDER.parent / "lessons" / place_of(language)


def notebook_of(lesson: Unit, language: str = ENGLISH) -> Path:
    return edition_folder(language) / lesson.notebook


def digest(path: Path) -> str:
    return sha256(path.read_bytes()).hexdigest()[:16]


def read(source: Unit | Path, language: str = ENGLISH) -> NotebookNode:
    """`source` is a listed lesson, or its lesson.md."""
    (lesson,) = (x for x in [contents.START, *contents.LESSONS] if source in (x, x.text))
    with words.speaking(language):
        return _read(lesson)


def _are_stops(stops: Any) -> bool:
    return isinstance(stops, dict) and all(isinstance(x, list) and x for x in stops.values())


def _settings(notebook: NotebookNode) -> list[Any]:
    """What a build writes beside the text. A student's copy is neither edited nor stale by it."""
    marks = (cell.metadata for cell in notebook.cells if "stops" in cell.metadata)
    return [notebook.metadata.kurs, *((m.stops, m.get("stops_order")) for m in marks)]


def _read(lesson: Unit) -> NotebookNode:
    text = texts.markdown(lesson.text.read_text("utf-8"), texts.of_folder(lesson.folder))
    text = navigation.filled(text, lesson)
    cells = jupytext.reads(text, fmt={"extension": ".md", "split_at_heading": True}).cells
    for cell in cells:
        marks = dict(cell.metadata)
        stops = marks.pop("stops", {})
        allowed = [("slide", True), *([("fold", True)] if cell.cell_type == "code" else [])]
        if any(mark not in allowed for mark in marks.items()) or not _are_stops(stops):
            raise ValueError(
                f"{shown(lesson.text)}: the only marks are slide=true and, on code, fold=true and "
                f'stops={{"control": [values]}} in JSON, not {dict(cell.metadata)}'
            )
        starts = "slide" in marks or (cell.cell_type == "markdown" and cell.source.startswith("#"))
        cell.metadata = {"slideshow": {"slide_type": "slide" if starts else "fragment"}}
        if "fold" in marks:
            cell.metadata["tags"] = [FOLDED]
        if stops:  # a notebook's keys are sorted when it is written
            cell.metadata |= {"stops": stops, "stops_order": list(stops)}
        if cell.cell_type == "markdown":
            cell.source = texts.directed(cell.source)
    notebook = nbformat.from_dict(nbformat.v4.new_notebook(cells=cells, metadata=METADATA))
    notebook.metadata["kurs"] = {"built_from": fingerprint(notebook)}
    if lesson.data:  # so that a later build can tell its copies from someone's edits
        notebook.metadata["kurs"]["data"] = {path.name: digest(path) for path in lesson.data}
    if words.present().code != ENGLISH:
        notebook.metadata["kurs"] |= texts.about_the_language()
    return notebook


def keep_ids(cells: list[NotebookNode], earlier: list[NotebookNode]) -> None:
    """nbgitpuller merges a student's copy line by line, so a cell keeps its id through edits."""
    taken = {cell.id for cell in earlier}
    for cell, match in zip(cells, map_outputs_to_inputs(cells, earlier), strict=True):
        if match is not None:
            cell.id = earlier[match].id
            continue
        name = cell.source
        while (name := sha256(name.encode()).hexdigest()[:8]) in taken:
            pass
        cell.id = name
        taken.add(name)


def problem(lesson: Unit, language: str = ENGLISH) -> str | None:
    """What is wrong between a source and its notebook, and how to mend it."""
    path = notebook_of(lesson, language)
    for each in path, *(path.with_name(data.name) for data in lesson.data):
        if not each.is_file():
            return f"{shown(each)} is missing. Run `make refresh`."
    if loss := edits_at_risk(lesson, language):
        return loss
    saved, wanted = nbformat.read(path, 4), read(lesson, language)
    if fingerprint(saved) != built_from(wanted) or _settings(saved) != _settings(wanted):
        return (
            f"{shown(path)} is older than {shown(lesson.folder)} or the list. Run `make refresh`."
        )
    return None


def edits_at_risk(lesson: Unit, language: str = ENGLISH) -> str | None:
    """A warning, if the notebook or its data holds writing that building it would destroy."""
    path = notebook_of(lesson, language)
    if not path.exists():
        return None
    try:
        saved = nbformat.read(path, 4)
    except (ValueError, nbformat.ValidationError):
        return f"{shown(path)} has changes that leave it unreadable. Mend them, or {_undo(path)}."
    now = fingerprint(saved)
    if now != built_from(saved) and now != built_from(read(lesson, language)):
        source = lesson.text if language == ENGLISH else lesson.folder / f"{language}.po"
        return _edited(path, source)
    as_built = saved.metadata.get("kurs", {}).get("data", {})
    for data in lesson.data:
        copy = path.with_name(data.name)
        if copy.exists() and digest(copy) not in (digest(data), as_built.get(data.name)):
            return _edited(copy, data)
    return None


def _undo(path: Path) -> str:
    return f"drop them with `git restore {shown(path)}` or by moving the file away"


def _edited(path: Path, source: Path) -> str:
    return (
        f"{shown(path)} was edited after it was built. Copy the edits to "
        f"{shown(source)}, or {_undo(path)}. Then run `make refresh`."
    )
