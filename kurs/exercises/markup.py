"""An exercise's words as HTML, for a card and for a web page alike."""

import re
from html import escape

from kurs.exercises.verdicts import Feedback, Verbatim
from kurs.language.direction import code_as_html
from kurs.words import right_to_left

LOOK = "margin: 3px 0; font-size: 15px; line-height: 1.45; white-space: pre-wrap; "
LOOK += "overflow-wrap: anywhere; text-align: "


def paragraph(text: str, *, with_code: bool = False, bold: bool = False) -> str:
    """`with_code` sets what lies between backticks as code. It is not for what a student typed."""
    html, direction = escape(text), "rtl" if right_to_left() else "ltr"
    if isinstance(text, Verbatim):
        html, direction = f"<code>{code_as_html(text) if right_to_left() else html}</code>", "ltr"
    elif with_code:
        html = re.sub("`([^`]+)`", r'<code dir="ltr">\1</code>', html)
    look = LOOK + ("right" if direction == "rtl" else "left")  # an untrusted notebook drops "start"
    return f'<p dir="{direction}" style="{look}">{f"<b>{html}</b>" if bold else html}</p>'


def sign(verdict: Feedback) -> str:
    return "✓" if verdict.right else "←" if right_to_left() else "→"


def feedback(verdict: Feedback) -> str:
    first = f"{sign(verdict)} {verdict.headline}"
    headline = paragraph(first, with_code=verdict.mistake is not None, bold=verdict.right)
    return headline + "".join(map(paragraph, verdict.details))
