"""A translation may change a sheet's words, and nothing else."""

import ast
import re
from itertools import zip_longest
from textwrap import shorten
from typing import TYPE_CHECKING

from kurs import words
from kurs.language import direction, texts

if TYPE_CHECKING:  # loading nbformat would add most of a second to the start of every kernel
    from nbformat import NotebookNode

_JINJA = re.compile(r"\{\{.*?\}\}|\{[{%#]")


def in_order(line: str) -> str:
    """Keep lists and minus signs the right way round, if the line has right-to-left words."""
    return direction.in_order(line) if direction.RIGHT_TO_LEFT.search(line) else line


def for_code(message: str) -> str:
    """Without the marks of direction, which an editor shows as red dots."""
    return direction.MARKS.sub("", message)


def keeping_gaps(translate: texts.Translate) -> texts.Translate:
    """A sheet is a template, which would obey a stray `{%` and hide all that follows a `{#`."""

    def checked(context: str | None, english: str) -> str:
        text = translate(context, english)
        if odd := set(_JINJA.findall(text)) ^ set(_JINJA.findall(english)):
            raise _refusal(english, f"differs from the English in {', '.join(sorted(odd))}")
        return text

    return checked


def require_same_cells(english: list["NotebookNode"], translated: list["NotebookNode"]) -> None:
    for ours, theirs in zip_longest(english, translated):
        if not (ours and theirs) or _shape(ours) != _shape(theirs):
            advice = "Look for a stray quote, brace, heading or line break"
            raise _refusal((ours or theirs).source, f"changes more than words. {advice}")


def _refusal(where: str, why: str) -> ValueError:
    return ValueError(f"the {words.present().code} translation at “{shorten(where, 70)}” {why}")


def _shape(cell: "NotebookNode") -> object:
    if cell.cell_type != "code":
        return cell.metadata
    try:
        return ast.dump(_Wordless().visit(ast.parse(cell.source)))
    except SyntaxError as error:
        return error


class _Wordless(ast.NodeTransformer):
    def visit_Constant(self, node: ast.Constant) -> ast.AST:
        return ast.Constant("") if isinstance(node.value, str) else node

    def visit_JoinedStr(self, node: ast.JoinedStr) -> ast.AST:
        """Its gaps may come in any order."""
        gaps = {ast.dump(part) for part in node.values if isinstance(part, ast.FormattedValue)}
        return ast.Constant(" ".join(sorted(gaps)))
