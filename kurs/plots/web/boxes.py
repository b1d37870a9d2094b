"""Text, tables and cards."""

from collections.abc import Iterable
from html import escape
from itertools import zip_longest
from math import inf

from kurs.language.direction import rest_in_order
from kurs.plots.colours import INK
from kurs.plots.lettering import length
from kurs.plots.panels import Cards, Phrase, Rows, Words, phrase
from kurs.words import right_to_left

NARROWEST = 23  # ems: a lab on a phone
BROKEN = 2.5  # ems: a word in shorter pieces cannot be read


def plain(text: str) -> str:
    """As HTML. Words from a lesson's code come without direction marks."""
    return escape(rest_in_order(text) if right_to_left() else text)


def written(tag: str, words: Words, kind: str = "") -> str:
    words = phrase(words)
    classes = f"{kind} k-strong".strip() if words.strong else kind
    look = f' class="{classes}"' if classes else ""
    look += f' style="color:{words.colour}"' if words.colour != INK else ""
    text = f'<bdi dir="ltr">{escape(words.text)}</bdi>' if words.formula else plain(words.text)
    return f"<{tag}{look}>{text}</{tag}>"


def _least_width(column: Iterable[Words], broken_at: float) -> float:
    """In ems, with a cell's padding. A long word may be broken, but never a number."""
    return 0.5 + max(
        min(length(word, cell.strong), inf if cell.formula else broken_at)
        for cell in map(phrase, column)
        for word in cell.text.split(" ")
    )


def rows(panel: Rows) -> str:
    head = "".join(written("th", name) for name in panel.header)
    body = "".join(
        ('<tr class="k-lit">' if index == panel.lit else "<tr>")
        + "".join(written("td" if place else "th", cell) for place, cell in enumerate(row))
        + "</tr>"
        for index, row in enumerate(panel.rows)
    )
    head = f"<thead><tr>{head}</tr></thead>" if head else ""
    header = [Phrase(name, strong=True) for name in panel.header]
    columns = list(zip_longest(header, *panel.rows, fillvalue=""))
    whole = [_least_width(column, inf) for column in columns]
    kind, least = "k-rows", sum(whole)
    if least > NARROWEST:
        kind, least = "k-rows k-tight", sum(_least_width(column, BROKEN) for column in columns)
    sizes = f"--least:{least or 1:.1f};--cell:{max(whole[1:], default=0):.1f}em"
    table = f'<table class="{kind}">{head}<tbody>{body}</tbody></table>'
    return f'<div class="k-table" style="{sizes}">{table}</div>'


def cards(panel: Cards) -> str:
    boxes = "".join(
        f'<div role="listitem" class="k-{look}">{"".join(written("div", x) for x in lines)}</div>'
        for lines, look in panel.cards
    )
    direction = ' dir="ltr"' if panel.in_order else ""
    size = f"--least:{panel.width:g}em;max-width:{2.6 * panel.width * len(panel.cards):.0f}em"
    return f'<div role="list" class="k-cards" style="{size}"{direction}>{boxes}</div>'
