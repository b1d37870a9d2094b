"""A sheet's Markdown, with one course's numbers, as an nbgrader source notebook.

The first word after a code fence says what the block becomes: see docs/homework.md.
"""

import ast
import inspect
import re
from collections.abc import Callable, Iterator, Mapping
from functools import partial
from random import Random
from typing import Any

import jinja2
import nbformat
from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from kurs import contents
from kurs.homework import sheets
from kurs.homework.given import FIRST_LINE, defined_in
from kurs.homework.sheets import Drawn, Key
from kurs.homework.wording import for_code, keeping_gaps, require_same_cells
from kurs.language import texts
from kurs.words import ENGLISH, _, ngettext, present, said, speaking

FENCE = re.compile(r"^```(python|scratch|function|number|written)\b(.*)\n((?s:.*?))^```\n", re.M)
KERNEL = {"display_name": "Python 3 (ipykernel)", "language": "python", "name": "python3"}


def source_notebook(
    sheet: str,
    seed: str,
    written: bool = False,
    catalogues: Callable[[str], texts.Translate] = texts.from_catalogue,
) -> NotebookNode:
    """In the present language. A seed gives the same numbers in all."""
    build = partial(_all_cells, sheet, sheets.draw(sheet, seed), seed, written)
    cells = build(catalogues)
    metadata = {"kernelspec": KERNEL, "language_info": {"name": "python"}}
    if present().code != ENGLISH:
        with speaking(ENGLISH):
            english = build(texts.from_catalogue)
        require_same_cells(english, cells)
        metadata["kurs"] = texts.about_the_language()
    return nbformat.from_dict(new_notebook(cells=cells, metadata=metadata))


def _all_cells(
    sheet: str, drawn: Drawn, seed: str, written: bool, catalogues: Callable[[str], texts.Translate]
) -> list[NotebookNode]:
    given, keys = drawn
    translate = catalogues(f"sheets/{sheet}")

    def page(name: str) -> str:
        shared = contents.FOLDER / "shared" / name
        english = sheets.text_of(sheet) if name == sheet else shared.read_text("utf-8")
        catalogue = catalogues(f"sheets/{name.removesuffix('.md')}")
        return texts.markdown(english, keeping_gaps(catalogue))

    def code(function: Callable[..., Any], to_solve: bool = False) -> str:
        return texts.code(listing(function, to_solve), translate)

    pages = jinja2.Environment(
        loader=jinja2.FunctionLoader(page),
        undefined=jinja2.StrictUndefined,
        keep_trailing_newline=True,
    )
    text = pages.get_template(sheet).render(given, code=code, written=written)
    cells = []
    pieces = iter(FENCE.split(text))
    for prose in pieces:
        sections = filter(str.strip, re.split(r"^(?=#+ )", prose, flags=re.M))
        cells += [new_markdown_cell(texts.directed(section.strip())) for section in sections]
        if kind := next(pieces, None):
            words, body = next(pieces).split(), next(pieces).strip()
            cells += _cells(kind, words, body, keys, seed, code)
    for number, cell in enumerate(cells):
        cell.id = f"cell-{number}"
        if "nbgrader" not in cell.metadata:
            _as(cell, cell.id, locked=True)
    return cells


def _cells(
    kind: str,
    words: list[str],
    body: str,
    keys: Mapping[str, Key],
    seed: str,
    code: Callable[..., str],
) -> Iterator[NotebookNode]:
    if kind == "python":
        why = for_code(_("No cell of yours can change what this one defines."))
        is_data = (names := defined_in(body)) and "homework" not in names
        yield new_code_cell(f"{FIRST_LINE}  # {why}\n\n{body}" if is_data else body)
        return
    if kind == "scratch":
        yield _as(new_code_cell(_solution(body)), words[0], solution=True)
        return
    name, points = words[0], int(words[1])
    if kind == "written":
        model = texts.directed(f"BEGIN SOLUTION\n\n{body}\n\nEND SOLUTION")
        yield _as(new_markdown_cell(model), name, points, solution=True)
        return
    worth = ngettext("This is worth {n} point.", "This is worth {n} points.", points)
    if kind == "function":
        answer = code(sheets.task(name).reference, to_solve=True)
        hidden = Random(f"{seed} {name}").getrandbits(48)
        check = f'homework.check("{name}", {name})'
        mark = f'homework.mark("{name}", points={points}, seed={hidden})'
    else:
        answer = f"{name} = None\n{_solution(body)}"
        check, mark = f"homework.check_number({name})", _marking(name, keys[name], points)
    yield _as(new_code_cell(answer), name, solution=True)
    test = f"# {for_code(worth)}\n{check}\n### BEGIN HIDDEN TESTS\n{mark}\n### END HIDDEN TESTS"
    yield _as(new_code_cell(test), f"test-{name}", points, locked=True)


def _marking(name: str, key: Key, points: int) -> str:
    def rounded(number: float) -> float:
        return round(float(number), 5)

    lines = [f'    "{name}", {rounded(key.answer)}, within={key.within}, points={points},']
    if wrong := key.mistakes:
        slips = [f"        {for_code(said(why))!r}: {rounded(x)}," for why, x in wrong.items()]
        lines += ["    mistakes={", *slips, "    },"]
    return "\n".join(["homework.mark_number(", *lines, ")"])


def _solution(body: str) -> str:
    return f"### BEGIN SOLUTION\n{body}\n### END SOLUTION"


def listing(function: Callable[..., Any], to_solve: bool = False) -> str:
    """Its source, without the annotations, whose names a sheet does not import."""
    lines = inspect.getsource(function).rstrip().splitlines()
    (tree,) = ast.parse("\n".join(lines)).body
    assert isinstance(tree, ast.FunctionDef) and ast.get_docstring(tree)
    for argument in tree.args.args:
        argument.annotation = None
    docstring = tree.body[0]
    head = [f"def {tree.name}({ast.unparse(tree.args)}):"]
    head += lines[docstring.lineno - 1 : docstring.end_lineno]
    body = lines[docstring.end_lineno :]
    if to_solve:
        body = ["    ### BEGIN SOLUTION", *body, "    ### END SOLUTION"]
    return "\n".join(head + body)


def _as(cell: NotebookNode, name: str, points: int | None = None, **roles: bool) -> NotebookNode:
    graded = {} if points is None else {"grade": True, "points": points}
    plain = dict.fromkeys(["grade", "solution", "locked", "task"], False)
    cell.metadata["nbgrader"] = plain | roles | graded | {"grade_id": name, "schema_version": 3}
    return cell
