"""The saved lessons as web pages. Pictures are embedded and formulas are MathML."""

import re
from html import escape
from pathlib import Path
from typing import Any

import nbformat
from latex2mathml.converter import convert
from markdown_it import MarkdownIt
from mdit_py_plugins.dollarmath import dollarmath_plugin
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import PythonLexer

from kurs.command.folders import START, lessons, write_new
from kurs.exercises import EXERCISES

STYLE = """
body { font: 17px/1.55 system-ui, sans-serif; color: #1c1c1c; background: #fff;
  max-width: 1100px; margin: 2em auto; padding: 0 1em; }
p, li { max-width: 46em; }
h2 { margin-top: 2em; }
img { max-width: 100%; }
pre { font-size: 14px; line-height: 1.4; overflow-x: auto; padding: 0.7em; }
pre:has(code) { background: #f5f5f5; }
table { border-collapse: collapse; margin: 1em 0; }
td, th { padding: 0.25em 0.8em; border-bottom: 1px solid #ccc; text-align: right; }
.math { font-size: 1.15em; max-width: 40em; margin: 1.1em 0; }
body code { background: none; }
aside, blockquote { border-left: 4px solid #2b7fd9; padding-left: 1em; margin: 1em 0; }
summary { cursor: pointer; }
details pre { white-space: pre-wrap; }
"""
NOTICE = "This copy has still pictures. To move the sliders, run the lessons in JupyterLab."
_FORMATTER = HtmlFormatter(nowrap=True)


def _colour(code: str, *_: str) -> str:
    return highlight(code, PythonLexer(), _FORMATTER)


def _formula(latex: str, options: dict[str, Any]) -> str:
    return convert(latex, display="block" if options["display_mode"] else "inline")


_MARKDOWN = (
    MarkdownIt("commonmark", {"highlight": _colour, "html": False})
    .enable("table")
    .use(dollarmath_plugin, renderer=_formula)
)


def _page_name(notebook: str) -> str:
    return "index.html" if notebook == START else notebook.replace(".ipynb", ".html")


def _output(output: Any) -> str:
    data = output.get("data", {})
    if "image/png" in data:
        source = "data:image/png;base64," + data["image/png"].strip()
        return f'<div><img src="{source}" alt="{escape(data["text/plain"])}"></div>'
    if name := output.get("metadata", {}).get("kurs_exercise"):
        folds = [(f"Hint {n}", hint) for n, hint in enumerate(EXERCISES[name].hints, start=1)]
        folded = "".join(
            f"<details><summary>{title}</summary><pre>{escape(text)}</pre></details>"
            for title, text in [*folds, ("Answer", EXERCISES[name].solution)]
        )
        return f"<aside>{data['text/html']}{folded}</aside>"
    if "text/markdown" in data:
        return _MARKDOWN.render(data["text/markdown"])
    return data.get("text/html") or f"<pre>{escape(output.get('text') or data['text/plain'])}</pre>"


def page(path: Path) -> str:
    cells, parts = nbformat.read(path, as_version=4).cells, []
    for cell in cells:
        if cell.cell_type == "markdown":
            text = re.sub(r"[\w-]+\.ipynb(?=\))", lambda link: _page_name(link[0]), cell.source)
            parts.append(_MARKDOWN.render(text))
        else:
            parts += [
                f"<pre><code>{_colour(cell.source)}</code></pre>",
                *map(_output, cell.outputs),
            ]
    title = escape(cells[0].source.splitlines()[0].lstrip("# "))
    return (
        '<!doctype html>\n<html lang="en"><meta charset="utf-8">\n'
        f'<meta name="viewport" content="width=device-width"><title>{title}</title>\n'
        f"<style>{STYLE}{_FORMATTER.get_style_defs('code')}</style>\n"
        f"<p><small>{NOTICE}</small></p>\n" + "\n".join(parts) + "</html>\n"
    )


def write_pages(folder: Path) -> tuple[list[str], list[str]]:
    return write_new(folder, {_page_name(path.name): page(path).encode() for path in lessons()})
