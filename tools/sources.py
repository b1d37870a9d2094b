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

from kurs.work.lessons import built_from, fingerprint

SOURCES = Path(__file__).parents[1] / "authoring"
METADATA = {
    "kernelspec": {"display_name": "Python 3 (ipykernel)", "language": "python", "name": "python3"},
    "language_info": {"name": "python"},
}


def notebook_of(source: Path) -> Path:
    return source.resolve().parents[1] / "lessons" / f"{source.stem}.ipynb"


def read(source: Path) -> NotebookNode:
    cells = jupytext.read(source, fmt={"extension": ".md", "split_at_heading": True}).cells
    for cell in cells:
        if cell.metadata not in ({}, {"slide": True}):
            raise ValueError(f"{source}: the only mark is slide=true, not {dict(cell.metadata)}")
        starts = cell.metadata or (cell.cell_type == "markdown" and cell.source.startswith("#"))
        cell.metadata = {"slideshow": {"slide_type": "slide" if starts else "fragment"}}
    notebook = nbformat.from_dict(nbformat.v4.new_notebook(cells=cells, metadata=METADATA))
    notebook.metadata["kurs"] = {"built_from": fingerprint(notebook)}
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


def problem(source: Path) -> str | None:
    """What is wrong between a source and its notebook, and how to mend it."""
    path = notebook_of(source)
    text, built = f"{source.parent.name}/{source.name}", f"lessons/{path.name}"
    if not source.is_file():
        return f"{built} has no source. Write {text}, or delete the notebook."
    if not path.is_file():
        return f"{built} is missing. Run `make refresh`."
    if loss := edits_at_risk(source):
        return loss
    saved = nbformat.read(path, 4)
    if not fingerprint(saved) == built_from(saved) == built_from(read(source)):
        return f"{built} is older than {text}. Run `make refresh`."
    return None


def edits_at_risk(source: Path) -> str | None:
    """A warning, if the notebook holds writing that building it again would destroy."""
    path = notebook_of(source)
    if not path.exists():
        return None
    undo = f"drop them with `git restore lessons/{path.name}` or by moving the notebook away"
    try:
        saved = nbformat.read(path, 4)
    except (ValueError, nbformat.ValidationError):
        return f"lessons/{path.name} has changes that leave it unreadable. Mend them, or {undo}."
    if fingerprint(saved) in (built_from(saved), built_from(read(source))):
        return None
    return (
        f"lessons/{path.name} was edited after it was built. Copy the edits to "
        f"{source.parent.name}/{source.name}, or {undo}. Then run `make refresh`."
    )
