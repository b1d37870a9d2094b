"""Panels as HTML and small SVGs, for a moving slider. The stylesheet places and sizes them."""

from collections.abc import Sequence
from pathlib import Path

from kurs import words
from kurs.plots.colours import INK
from kurs.plots.panels import Bars, Cards, Column, Curves, Intervals, Key, Panel, Part, Rows, Text
from kurs.plots.tiles import Maps
from kurs.plots.web import boxes, charts, tile_maps

STYLE = Path(__file__).with_name("panels.css").read_text("utf-8") + tile_maps.ROOM_RULES
COLUMN = 20  # ems that a column needs for each share, or else it wraps


def _body(panel: Panel) -> str:
    match panel:
        case Curves():
            return charts.curves(panel)
        case Bars():
            return charts.bars(panel)
        case Intervals():
            return charts.intervals(panel)
        case Maps():
            return tile_maps.maps(panel)
        case Rows():
            return boxes.rows(panel)
        case Cards():
            return boxes.cards(panel)
        case Text():
            return "".join(boxes.written("div", line, "k-line") for line in panel.lines)
    raise TypeError(f"A lab draws panels, such as Curves and Text, not {panel!r:.60}")


def _entry(key: Key) -> str:
    blank = ' class="k-blank"' if key.sign == "□" and key.colour == INK else ""
    kind = ' class="k-swatch"' if key.sign == "■" else blank
    sign = f'<i aria-hidden="true"{kind} style="color:{key.colour}">{key.sign}</i>'
    return f'<span class="k-key">{sign} {boxes.plain(key.text)}</span>'


def inside(panel: Panel) -> str:
    body = _body(panel)
    key = "".join(map(_entry, panel.key))
    key = f'<div class="k-keys">{key}</div>' if key else ""
    title = f"<b>{boxes.plain(panel.title)}</b>" if panel.title else ""
    notes = "".join(boxes.written("div", note, "k-note") for note in panel.notes)
    return f'<div class="k-head">{title}{key}</div>{body}{notes}'


def frame(parts: Sequence[Part]) -> str:
    """The columns, with `{}` in the place of each panel."""

    def column(part: Part) -> str:
        if isinstance(part, Column):
            panels, flex = part.panels, f"{part.share:g} 1 {COLUMN * part.share:g}em"
        else:
            panels, flex = (part,), "1 1 100%"
        kinds = ("k-panel k-grows" if isinstance(p, Curves) else "k-panel" for p in panels)
        slots = "".join(f'<div role="group" class="{kind}">{{}}</div>' for kind in kinds)
        return f'<div class="k-column" style="flex:{flex}">{slots}</div>'

    direction = "rtl" if words.right_to_left() else "ltr"
    return f'<div class="kurs-picture" dir="{direction}">{"".join(map(column, parts))}</div>'
