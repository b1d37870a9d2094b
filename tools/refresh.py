"""Build and run lessons: `python -m tools.refresh [LANGUAGE ...] [authoring/LESSON.md ...]`."""

import os
import shutil
import sys
from collections.abc import Sequence
from pathlib import Path

import nbformat
from nbclient import NotebookClient

from kurs import words
from kurs.language import texts
from kurs.words import ENGLISH
from kurs.work.lessons import EXAMPLE_LOG
from tools import sources, translate
from tools.templates import STUDENTS


def refresh(source: Path, language: str = ENGLISH) -> bool:
    """Returns whether the notebook changed."""
    notebook, path = sources.read(source, language), sources.notebook_of(source, language)
    if language != ENGLISH:
        path.parent.mkdir(exist_ok=True)
        shutil.copyfile(path.parents[1] / EXAMPLE_LOG, path.with_name(EXAMPLE_LOG))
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
    if loss := sources.edits_at_risk(source, language):  # JupyterLab may have saved it meanwhile
        raise ValueError(loss)
    before = path.read_text(encoding="utf-8") if path.exists() else ""
    sources.keep_ids(notebook.cells, nbformat.reads(before, 4).cells if before else [])
    text = nbformat.writes(notebook) + "\n"
    if text != before:
        path.write_text(text, encoding="utf-8", newline="\n")
    return text != before


def students_page(language: str) -> tuple[Path, str]:
    with words.speaking(language):
        text = texts.markdown(STUDENTS.read_text("utf-8"), texts.from_catalogue("students"))
        return STUDENTS.with_suffix(f".{language}.md"), texts.directed(text.strip()) + "\n"


def main(names: Sequence[str]) -> None:
    languages = [name for name in words.languages() if name in names] or words.languages()
    chosen = [Path(name) for name in names if name not in languages]
    paths = chosen or sorted(sources.SOURCES.glob("[0-9]*.md"))
    for path in paths:
        if path.suffix != ".md" or not path.is_file():
            raise ValueError(f"{path} is not a lesson's source, such as authoring/01-returns.md")
    ready = [(p, language) for language in languages for p in paths if _is_written(p, language)]
    if losses := list(filter(None, (sources.edits_at_risk(*each) for each in ready))):
        raise ValueError("\n".join([*losses, "Nothing was built."]))
    for path, language in ready:
        name = sources.notebook_of(path, language).relative_to(sources.notebook_of(path).parent)
        print(name.as_posix(), "updated" if refresh(path, language) else "unchanged")
    for language in () if chosen else set(languages) - {ENGLISH}:
        page, text = students_page(language)
        page.write_text(text, encoding="utf-8", newline="\n")


def _is_written(source: Path, language: str) -> bool:
    """A new lesson is built in English before its translations exist."""
    return language == ENGLISH or translate.path_of(language, f"lessons/{source.stem}").exists()


if __name__ == "__main__":
    try:
        main(sys.argv[1:])
    except ValueError as error:
        sys.exit(str(error))
