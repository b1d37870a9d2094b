"""Run lessons and save their outputs: `python -m tools.refresh [NOTEBOOK ...]`."""

import sys
from pathlib import Path

import nbformat
from nbclient import NotebookClient

LESSONS = Path(__file__).parents[1] / "lessons"
# In Lab 4.7, jupyterlab-deck leaves the blank space after the last cell, and slides scroll out of
# view. jupyterlab-fonts, which it installs, applies these styles from the notebook's metadata.
DECK_STYLE = {
    "--jp-content-font-size1": "17px",
    "& .jp-WindowedPanel-outer::after": {"display": "none !important"},
    "& .jp-Collapser": {"visibility": "hidden"},
}
METADATA = {
    "@deathbeds/jupyterlab-fonts": {"styles": {":root": {"&.jp-Deck": DECK_STYLE}}},
    "kernelspec": {"display_name": "Python 3 (ipykernel)", "language": "python", "name": "python3"},
    "language_info": {"name": "python"},
}


def refresh(path: Path) -> bool:
    """Returns whether the file changed."""
    notebook = nbformat.read(path, as_version=4)
    NotebookClient(
        notebook,
        resources={"metadata": {"path": path.parent}},
        record_timing=False,
        store_widget_state=False,
        coalesce_streams=True,
        extra_arguments=["--log-level=ERROR"],
    ).execute()
    notebook.metadata = nbformat.from_dict(METADATA)
    for cell in notebook.cells:
        for output in cell.get("outputs", []):
            # A saved widget shows as an error until it is run. Its picture stays.
            data = output.get("data", {})
            for kind in [kind for kind in data if "jupyter.widget" in kind]:
                del data[kind]
    text = nbformat.writes(notebook) + "\n"
    changed = text != path.read_text(encoding="utf-8")
    if changed:
        path.write_text(text, encoding="utf-8", newline="\n")
    return changed


if __name__ == "__main__":
    for lesson in [Path(name) for name in sys.argv[1:]] or sorted(LESSONS.glob("*.ipynb")):
        print(lesson.name, "updated" if refresh(lesson) else "unchanged")
