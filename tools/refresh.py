"""Build the course that course.toml lists: `python -m tools.refresh [LANGUAGE ...] [LESSON ...]`.

A lesson is given by its name or number. If any is given, the others are only brought up to date
with their text and the list, and keep their outputs unless their code or data has changed.
"""

import json
import os
import re
import shutil
import sys
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

import nbformat
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError
from nbformat import NotebookNode

from kurs import contents, words
from kurs.command import fragments, outputs
from kurs.contents import ENGLISH, Unit
from kurs.exercises.formulas import unknown_in
from kurs.work.lessons import UNREADABLE, built_from, examine
from tools import guide, listing, palette, sources
from tools.listing import shown


def _run(notebook: NotebookNode, folder: Path) -> None:
    metadata = nbformat.from_dict(notebook.metadata)  # a copy: the kernel adds its own version
    os.environ["KURS_ANSWERS"] = "off"  # an author's own answers are not for her students
    NotebookClient(
        notebook,
        resources={"metadata": {"path": folder}},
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
    palette.shrink(notebook)


def _take_outputs(notebook: NotebookNode, saved: NotebookNode) -> bool:
    """Returns whether it could: the code and the data must be the same."""
    code, ran = ([c for c in each.cells if c.cell_type == "code"] for each in (notebook, saved))
    same_data = notebook.metadata.kurs.get("data") == saved.metadata.get("kurs", {}).get("data")
    if not same_data or [cell.source for cell in code] != [cell.source for cell in ran]:
        return False
    for cell, earlier in zip(code, ran, strict=True):
        cell.outputs, cell.execution_count = earlier.outputs, earlier.execution_count
    return True


def _require_known_tex(notebook: NotebookNode, path: Path) -> None:
    """In all that its page would show, which includes the questions' hints."""
    prose = [cell.source for cell in notebook.cells if cell.cell_type == "markdown"]
    saved = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    page = "".join([*map(fragments.markdown, prose), *map(outputs.output, saved)])
    if faults := [f"Unknown or broken TeX: {tex}" for tex in unknown_in(page)]:
        raise ValueError("\n".join([*faults, f"{shown(path)} was not built."]))


def _write(path: Path, text: str) -> bool:
    """Returns whether the file changed."""
    if path.exists() and path.read_text("utf-8") == text:
        return False
    path.write_text(text, encoding="utf-8", newline="\n")
    return True


def refresh(lesson: Unit, language: str = ENGLISH, run: bool = True) -> bool:
    """Returns whether the notebook changed."""

    def require_no_loss() -> None:
        if loss := sources.edits_at_risk(lesson, language):
            raise ValueError(loss)

    require_no_loss()
    notebook, path = sources.read(lesson, language), sources.notebook_of(lesson, language)
    saved = nbformat.read(path, 4) if path.exists() else nbformat.v4.new_notebook()
    path.parent.mkdir(parents=True, exist_ok=True)
    for data in lesson.data:
        shutil.copyfile(data, path.with_name(data.name))
    if run or not _take_outputs(notebook, saved):
        try:
            _run(notebook, path.parent)
        except CellExecutionError as error:
            raise ValueError(f"{error}\n{shown(path)} was not built: that cell failed.") from error
    with words.speaking(language):
        _require_known_tex(notebook, path)
    require_no_loss()  # JupyterLab may have saved it meanwhile
    sources.keep_ids(notebook.cells, saved.cells)
    return _write(path, nbformat.writes(notebook) + "\n")


def _editions() -> list[str]:
    """Also those that are no longer listed."""
    return [ENGLISH, *sorted(path.parent.name for path in words.CATALOGUES.glob("*/kurs.po"))]


def left_over() -> Iterator[Path]:
    """The notebooks that were built for a lesson or a language that is no longer listed."""
    names = [lesson.notebook for lesson in [contents.START, *contents.LESSONS]]
    for language in _editions():
        for path in sorted(sources.edition_folder(language).glob("*.ipynb")):
            listed = language in words.languages() and path.name in names
            if not listed and re.fullmatch(r"\d[a-z0-9-]+", path.stem):
                with suppress(*UNREADABLE):
                    if built_from(json.loads(path.read_bytes())):
                        yield path


def _remove(path: Path) -> None:
    path.unlink()
    print(shown(path), "removed")


def _remove_left_over() -> None:
    """With the data that came with them. Whatever has been edited stays."""
    in_use = {
        sources.edition_folder(language) / data.name
        for language in words.languages()
        for lesson in contents.LESSONS
        for data in lesson.data
    }
    for path in left_over():
        if examine(content := path.read_bytes()).edited:
            continue
        for name, digest in json.loads(content)["metadata"]["kurs"].get("data", {}).items():
            copy = path.with_name(name)
            if copy not in in_use and copy.is_file() and sources.digest(copy) == digest:
                _remove(copy)
        _remove(path)
    for language in sorted({*_editions()} - {*words.languages()}):
        if (page := guide.docs() / f"students.{language}.md").exists():
            _remove(page)
        with suppress(OSError):  # it is not there, or holds someone's files
            sources.edition_folder(language).rmdir()


def _chosen(names: Sequence[str], lessons: list[Unit]) -> list[Unit]:
    known = {key: lesson for lesson in lessons for key in (lesson.name, lesson.number)}
    if unknown := [name for name in names if name not in known]:
        raise ValueError(f"{unknown[0]} is not a lesson or a language that course.toml lists.")
    return [known[name] for name in names] or lessons


def build(names: Sequence[str]) -> None:
    if faults := [f"kurs_content/course.toml: {fault}." for fault in listing.faults()]:
        raise ValueError("\n".join([*faults, "Nothing was built."]))
    languages = [name for name in words.languages() if name in names] or words.languages()
    lessons = [contents.START, *contents.LESSONS]
    chosen = _chosen([name for name in names if name not in languages], lessons)
    every = [(lesson, language) for language in languages for lesson in lessons]
    if losses := list(filter(None, (sources.edits_at_risk(*each) for each in every))):
        raise ValueError("\n".join([*losses, "Nothing was built."]))
    _remove_left_over()
    for path, text in guide.pages().items():
        if _write(path, text):
            print(shown(path), "updated")
    for lesson, language in every:
        if lesson in chosen or sources.problem(lesson, language):
            changed = refresh(lesson, language, run=lesson in chosen)
            path = sources.notebook_of(lesson, language)
            print(shown(path), "updated" if changed else "unchanged")


def main(names: Sequence[str]) -> str | None:
    """Returns what is left for the author to do."""
    try:
        build(names)
    except ValueError as error:
        # A passage may be the very cause, such as a cell that asks a dropped lesson's question.
        return "\n".join([str(error), *([] if any(listing.faults()) else listing.passages())])
    kept = "is not in course.toml, but has edits and was kept. Move it away, or delete it."
    to_do = [*(f"{shown(path)} {kept}" for path in left_over()), *listing.passages()]
    return (
        "\n".join(["The course is built. Mend these, and build again:", *to_do]) if to_do else None
    )


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
