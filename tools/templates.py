"""All the English that an edition must translate, as one gettext template for each folder."""

import ast
import inspect
from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import cache
from pathlib import Path
from typing import Any

from babel.messages.catalog import Catalog
from babel.messages.extract import extract_from_file
from IPython.core.inputtransformer2 import TransformerManager

from kurs import contents, words
from kurs.contents import START, Unit
from kurs.exercises import Code
from kurs.homework.notebooks import source_notebook
from kurs.language import texts
from tools import guide, navigation, sources

ROOT = Path(__file__).parents[1]
LIBRARY = ROOT / "kurs"


def _place(path: Path) -> str:
    """From the top of the checkout, or in the course's folder from there."""
    in_the_course = path.is_relative_to(contents.FOLDER)
    return path.name if in_the_course or path.suffix == ".md" else path.relative_to(ROOT).as_posix()


def _noting(template: Catalog, path: Path) -> texts.Translate:
    def note(context: str | None, english: str) -> str:
        template.add(english, context=context, locations=[(_place(path), 0)])
        return english

    return note


def _add_messages(template: Catalog, paths: list[Path], known: Catalog | None = None) -> None:
    for path in sorted(paths):
        method = "javascript" if path.suffix == ".js" else "python"
        for _line, text, comments, context in extract_from_file(
            method, path, comment_tags=["Translators:"]
        ):
            if text and not (known and (had := known.get(text, context)) and had.id == text):
                place = _place(path), 0
                template.add(text, context=context, locations=[place], auto_comments=comments)


def _listed_in(lesson: Unit) -> Iterator[Callable[..., Any]]:
    """The functions that it imports and shows with `labs.source`."""
    names: dict[str, Any] = {}
    code = (cell.source for cell in sources.read(lesson).cells if cell.cell_type == "code")
    for cell in map(TransformerManager().transform_cell, code):
        for node in ast.walk(ast.parse(cell)):
            if isinstance(node, ast.Import | ast.ImportFrom):
                exec(ast.unparse(node), names)
            elif isinstance(node, ast.Call) and ast.unparse(node.func) == "labs.source":
                shown = map(ast.unparse, node.args)
                yield from (eval(each, names) for each in shown if each.split(".")[0] in names)


def _on_show() -> Iterator[Callable[..., Any]]:
    """The functions whose comments a student reads: listings, and solutions."""
    for lesson in contents.LESSONS:
        yield from _listed_in(lesson)
        asked = lesson.module("exercises").EXERCISES.values() if lesson.has("exercises") else ()
        yield from (each.reference for each in asked if isinstance(each, Code))


def _add_prose(found: dict[Path, Catalog]) -> None:
    shared = sorted((contents.FOLDER / "shared").glob("*.md"))
    lessons = [lesson.text for lesson in [START, *contents.LESSONS]]
    for path in *lessons, *shared, guide.docs() / "students.md":
        texts.markdown(path.read_text("utf-8"), _noting(found[path.parent], path))
    for lesson in filter(navigation.book, contents.LESSONS):
        _noting(found[lesson.folder], lesson.text)(None, navigation.book(lesson))
    for part in contents.COURSE["part"]:
        for text in filter(None, [part["title"], part.get("about")]):
            _noting(found[START.folder], contents.FOLDER / "course.toml")(None, text)

    def of_a_sheet(name: str) -> texts.Translate:
        folder = texts.folder_named(name)
        included = folder / f"{name.removeprefix('sheets/')}.md"
        return _noting(found[folder], included if included in shared else folder / "sheet.md")

    for sheet in contents.SHEETS:
        source_notebook(sheet.name, "any", written=True, catalogues=of_a_sheet)


@cache
def templates() -> dict[Path, Catalog]:
    """A folder's code leaves out the messages that the library has too."""
    found: dict[Path, Catalog] = defaultdict(Catalog)
    with words.speaking(words.ENGLISH):
        _add_messages(found[LIBRARY], [*LIBRARY.rglob("*.py"), *ROOT.glob("extension/**/*.js")])
        _add_prose(found)
        _add_messages(found[START.folder], [Path(navigation.__file__)])
        units = [*contents.LESSONS, *contents.SHEETS]
        for folder in *(unit.folder for unit in units), contents.FOLDER / "shared":
            _add_messages(found[folder], list(folder.rglob("*.py")), known=found[LIBRARY])
        for function in _on_show():
            if (module := function.__module__).startswith(("kurs.", "kurs_content.")):
                plain = getattr(function, "py_func", function)
                template = found[contents.folder_of(module) or LIBRARY]
                texts.code(
                    inspect.getsource(plain), _noting(template, Path(inspect.getfile(plain)))
                )
    return dict(found)
