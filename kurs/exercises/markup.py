"""An exercise's words as HTML, for a card and for a web page alike."""

import re
from html import escape

from kurs.exercises.formulas import formula
from kurs.exercises.verdicts import Authored, Feedback, Verbatim
from kurs.language.direction import code_as_html
from kurs.words import right_to_left

LOOK = "margin: 3px 0; font-size: 15px; line-height: 1.45; white-space: pre-wrap; "
LOOK += "overflow-wrap: anywhere; text-align: "


# As in Pandoc, no space lies just inside a formula and no digit follows it. So prices are text.
FORMULA = re.compile(r"\$\$(?P<wide>[^$]+)\$\$|(?<!\\)\$(?P<tex>[^\s$](?:[^$]*[^\s$\\])?)\$(?!\d)")
_MARKED = re.compile(rf"`(?P<code>[^`]+)`|\\(?P<sign>\$)|{FORMULA.pattern}")


def _text(text: str) -> str:
    """MathJax, which reads a saved card, pairs no signs that lie in separate tags."""
    return escape(text).replace("$", "<span>$</span>")


def _marked_up(text: str) -> str:
    html, end = "", 0
    for found in _MARKED.finditer(text):
        html += _text(text[end : found.start()])
        if found["code"]:
            html += f'<code dir="ltr">{escape(found["code"])}</code>'
        elif found["sign"]:
            html += _text("$")
        else:
            html += formula(found["wide"] or found["tex"], wide=bool(found["wide"]))
        end = found.end()
    return html + _text(text[end:])


def paragraph(text: str, *, with_code: bool = False, bold: bool = False) -> str:
    """`with_code` takes the text as `Authored`. It is not for what a student typed."""
    html, direction = _text(text), "rtl" if right_to_left() else "ltr"
    if isinstance(text, Verbatim):
        code = code_as_html(text) if right_to_left() else escape(text)
        html, direction = f"<code>{code}</code>", "ltr"
    elif with_code or isinstance(text, Authored):
        html = _marked_up(text)
    look = LOOK + ("right" if direction == "rtl" else "left")  # an untrusted notebook drops "start"
    return f'<p dir="{direction}" style="{look}">{f"<b>{html}</b>" if bold else html}</p>'


def sign(verdict: Feedback) -> str:
    return "✓" if verdict.right else "←" if right_to_left() else "→"


def feedback(verdict: Feedback) -> str:
    first = f"{sign(verdict)} {verdict.headline}"
    is_authored = verdict.right or verdict.mistake is not None  # others may quote the student
    headline = paragraph(first, with_code=is_authored, bold=verdict.right)
    return headline + "".join(map(paragraph, verdict.details))
