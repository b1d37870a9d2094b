"""Build and run the lessons' notebooks: `python -m tools.refresh [authoring/LESSON.md ...]`."""

import os
import sys
from collections.abc import Sequence
from pathlib import Path

import nbformat
from nbclient import NotebookClient

from tools import sources


def refresh(source: Path) -> bool:
    """Returns whether the notebook changed."""
    notebook, path = sources.read(source), sources.notebook_of(source)
    metadata = nbformat.from_dict(notebook.metadata)  # a copy: the kernel adds its own version
    os.environ["KURS_ANSWERS"] = "off"  # an author's own answers are not for her students
    NotebookClient(
        notebook,
        resources={"metadata": {"path": path.parent}},
        record_timing=False,
        store_widget_state=False,
        coalesce_streams=True,
        extra_arguments=["--log-level=ERROR"],
    ).execute()
    notebook.metadata = metadata
    for cell in notebook.cells:
        for output in cell.get("outputs", []):
            # A saved widget shows as an error until it is run. Its picture stays.
            data = output.get("data", {})
            for kind in [kind for kind in data if "jupyter.widget" in kind]:
                del data[kind]
    if loss := sources.edits_at_risk(source):  # JupyterLab may have saved it during the run
        raise ValueError(loss)
    before = path.read_text(encoding="utf-8") if path.exists() else ""
    sources.keep_ids(notebook.cells, nbformat.reads(before, 4).cells if before else [])
    text = nbformat.writes(notebook) + "\n"
    if text != before:
        path.write_text(text, encoding="utf-8", newline="\n")
    return text != before


def main(names: Sequence[str]) -> None:
    paths = [Path(name) for name in names] or sorted(sources.SOURCES.glob("[0-9]*.md"))
    for path in paths:
        if path.suffix != ".md" or not path.is_file():
            raise ValueError(f"{path} is not a lesson's source, such as authoring/01-returns.md")
    if losses := list(filter(None, map(sources.edits_at_risk, paths))):
        raise ValueError("\n".join([*losses, "Nothing was built."]))
    for path in paths:
        print(sources.notebook_of(path).name, "updated" if refresh(path) else "unchanged")


if __name__ == "__main__":
    try:
        main(sys.argv[1:])
    except ValueError as error:
        sys.exit(str(error))
