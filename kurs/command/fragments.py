"""Markdown, code and a notebook's own HTML, as pieces of a page. Formulas become MathML."""

import re
from base64 import b64encode
from html import escape, unescape
from pathlib import Path
from typing import Any

from bs4 import BeautifulSoup
from markdown_it import MarkdownIt
from mdit_py_plugins.amsmath import amsmath_plugin
from mdit_py_plugins.dollarmath import dollarmath_plugin
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import PythonLexer

from kurs.exercises.formulas import formula
from kurs.language.direction import RIGHT_TO_LEFT, code_as_html, rest_in_order
from kurs.words import _, right_to_left

_FORMATTER = HtmlFormatter(nowrap=True)
CODE_STYLE = _FORMATTER.get_style_defs("code")
_FONT = b64encode((Path(__file__).parent / "font/kurs-math.woff2").read_bytes()).decode()
# Roots, sums and tall brackets are drawn from a maths font, which many machines lack.
MATH_STYLE = f'@font-face {{ font-family: "Kurs Math"; src: url(data:font/woff2;base64,{_FONT}); }}'
_TERMINAL_CODES = re.compile(r"\x1b\[[0-9;?]*[A-Za-z]|[^\r\n]*\r(?=[^\r\n])")


def _colour(source: str, *_fence: str) -> str:
    coloured = highlight(source, PythonLexer(), _FORMATTER)
    if not right_to_left():
        return coloured
    return re.sub("(?<=>)[^<]+", lambda token: code_as_html(unescape(token[0])), coloured)


def code(source: str) -> str:
    return f"<pre><code>{_colour(source)}</code></pre>"


def folded(source: str) -> str:
    label = escape(_("Code"))
    return f'<details class="code"><summary>{label}</summary>{code(source)}</details>'


def printed(text: str, kind: str = "printed") -> str:
    """Without a terminal's colours, or the lines that a progress bar wrote over."""
    lines = _TERMINAL_CODES.sub("", text).splitlines(keepends=True)
    return f'<pre class="{kind}">{"".join(map(_printed_line, lines))}</pre>'


def _printed_line(line: str) -> str:
    if not (right_to_left() and RIGHT_TO_LEFT.search(line)):
        return escape(line)
    return f'<span dir="rtl">{escape(rest_in_order(line))}</span>'


def _formula(tex: str, options: dict[str, Any]) -> str:
    return formula(tex, wide=options["display_mode"])


_MARKDOWN = (
    MarkdownIt("commonmark", {"highlight": _colour})
    .enable(["table", "strikethrough"])
    .use(dollarmath_plugin, renderer=_formula, double_inline=True)
    .use(amsmath_plugin, renderer=lambda tex: formula(tex, wide=True))
)


def markdown(text: str) -> str:
    return html(_MARKDOWN.render(text))


def html(text: str) -> str:
    """With its tags closed, and nothing that would run or restyle the rest of the page."""
    soup = BeautifulSoup(f"<div>{text}</div>", "html.parser")
    for tag in soup.select("script, style, link, meta, base, title"):
        tag.extract()
    for table in soup.select("table"):
        table.wrap(soup.new_tag("div", attrs={"class": "wide"}))
    for heading in soup.select(":is(h1, h2, h3, h4, h5, h6):not([id])"):
        heading["id"] = heading.get_text().replace(" ", "-")  # as Jupyter names it, for links
    return f'<div class="wide">{soup}</div>'
