"""All the English that an edition must translate, as one gettext template for each catalogue."""

from collections import defaultdict
from functools import cache
from pathlib import Path

import nbformat
from babel.messages.catalog import Catalog
from babel.messages.extract import extract_from_dir

from kurs import exercises, words
from kurs.homework import sheets
from kurs.homework.notebooks import source_notebook
from kurs.language import texts
from kurs.work.lessons import lessons

ROOT = Path(__file__).parents[1]
STUDENTS = ROOT / "docs/students.md"
PROGRAMS = {"kurs": ("**.py", "python"), "extension": ("*.js", "javascript")}


def documents() -> dict[str, Path]:
    """The Markdown that is built into editions ahead of time, by the name of its catalogue."""
    found = sorted((ROOT / "authoring").glob("[0-9]*.md"))
    return {f"lessons/{path.stem}": path for path in found} | {"students": STUDENTS}


def noting_in(template: Catalog, place: str) -> texts.Translate:
    def note(context: str | None, english: str) -> str:
        template.add(english, context=context, locations=[(place, 0)])
        return english

    return note


def messages() -> Catalog:
    """Of the package and the extension, with the comments of listings and of solutions."""
    template = Catalog()
    for folder, method in PROGRAMS.items():
        found = extract_from_dir(ROOT / folder, [method], comment_tags=["Translators:"])
        for file, _line, text, comments, context in found:
            if text:
                place = f"{folder}/{file}", 0
                template.add(text, context=context, locations=[place], auto_comments=comments)
    for lesson in lessons():
        for cell in nbformat.read(lesson, 4).cells:
            for output in cell.get("outputs", []):
                listing = output.get("data", {}).get("text/markdown", "")
                texts.markdown(listing, noting_in(template, f"lessons/{lesson.name}"))
    for name, exercise in exercises.EXERCISES.items():
        if isinstance(exercise, exercises.Code):
            texts.code(
                exercise.solution, noting_in(template, f"kurs/exercises/lesson{name[:2]}.py")
            )
    return template


@cache
def templates() -> dict[str, Catalog]:
    found: dict[str, Catalog] = defaultdict(Catalog)

    def of_a_sheet(name: str) -> texts.Translate:
        return noting_in(found[name], f"kurs/homework/{name}.md")

    with words.speaking(words.ENGLISH):
        found["kurs"] = messages()
        for name, path in documents().items():
            place = path.relative_to(ROOT).as_posix()
            texts.markdown(path.read_text("utf-8"), noting_in(found[name], place))
        for sheet in sheets.NAMES:
            source_notebook(sheet, "any", written=True, catalogues=of_a_sheet)
    return dict(found)
