"""A lesson's Markdown source, and the unrun notebook that it stands for.

A heading starts a slide. Any other cell is a fragment, unless it is marked `slide=true`.
Two blank lines part one cell of prose from the next.
"""

from hashlib import sha256
from pathlib import Path

import jupytext
import nbformat
from jupytext.combine import map_outputs_to_inputs
from nbformat import NotebookNode

from kurs import words
from kurs.language import texts
from kurs.words import ENGLISH
from kurs.work.lessons import built_from, fingerprint, link_to_edition, place_of

SOURCES = Path(__file__).parents[1] / "authoring"
METADATA = {
    "kernelspec": {"display_name": "Python 3 (ipykernel)", "language": "python", "name": "python3"},
    "language_info": {"name": "python"},
}


def _name_of(source: Path, language: str) -> str:
    return f"lessons/{place_of(language)}{source.stem}.ipynb"


def notebook_of(source: Path, language: str = ENGLISH) -> Path:
    return source.resolve().parents[1] / _name_of(source, language)


def _editions(here: str) -> str:
    def entry(language: str) -> str:
        with words.speaking(language) as spoken:
            link = link_to_edition(language, here)
            return f"**{spoken.name}**" if language == here else f"[{spoken.name}]({link})"

    return " · ".join(map(entry, words.languages()))


def read(source: Path, language: str = ENGLISH) -> NotebookNode:
    with words.speaking(language):
        return _read(source, words.present())


def _read(source: Path, language: words.Language) -> NotebookNode:
    text = texts.markdown(source.read_text("utf-8"), texts.from_catalogue(f"lessons/{source.stem}"))
    text = text.replace("<!-- editions -->", _editions(language.code))
    cells = jupytext.reads(text, fmt={"extension": ".md", "split_at_heading": True}).cells
    for cell in cells:
        if cell.metadata not in ({}, {"slide": True}):
            raise ValueError(f"{source}: the only mark is slide=true, not {dict(cell.metadata)}")
        starts = cell.metadata or (cell.cell_type == "markdown" and cell.source.startswith("#"))
        cell.metadata = {"slideshow": {"slide_type": "slide" if starts else "fragment"}}
        if cell.cell_type == "markdown":
            cell.source = texts.directed(cell.source)
    notebook = nbformat.from_dict(nbformat.v4.new_notebook(cells=cells, metadata=METADATA))
    notebook.metadata["kurs"] = {"built_from": fingerprint(notebook)}
    if language.code != ENGLISH:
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


def problem(source: Path, language: str = ENGLISH) -> str | None:
    """What is wrong between a source and its notebook, and how to mend it."""
    path = notebook_of(source, language)
    text, built = f"{source.parent.name}/{source.name}", _name_of(source, language)
    if not source.is_file():
        return f"{built} has no source. Write {text}, or delete the notebook."
    if not path.is_file():
        return f"{built} is missing. Run `make refresh`."
    if loss := edits_at_risk(source, language):
        return loss
    saved = nbformat.read(path, 4)
    if (
        fingerprint(saved) != built_from(saved)
        or saved.metadata.kurs != read(source, language).metadata.kurs
    ):
        text += " or its translation" * (language != ENGLISH)
        return f"{built} is older than {text}. Run `make refresh`."
    return None


def edits_at_risk(source: Path, language: str = ENGLISH) -> str | None:
    """A warning, if the notebook holds writing that building it again would destroy."""
    path, built = notebook_of(source, language), _name_of(source, language)
    if not path.exists():
        return None
    undo = f"drop them with `git restore {built}` or by moving the notebook away"
    try:
        saved = nbformat.read(path, 4)
    except (ValueError, nbformat.ValidationError):
        return f"{built} has changes that leave it unreadable. Mend them, or {undo}."
    if fingerprint(saved) in (built_from(saved), built_from(read(source, language))):
        return None
    text = f"{source.parent.name}/{source.name}"
    if language != ENGLISH:
        text = f"kurs/locale/{language}/lessons/{source.stem}.po"
    return (
        f"{built} was edited after it was built. Copy the edits to "
        f"{text}, or {undo}. Then run `make refresh`."
    )
