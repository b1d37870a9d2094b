"""Panels set out on a canvas. Places are in ems."""

from collections.abc import Sequence
from itertools import groupby
from typing import Any

from matplotlib import rc_context, rcParamsDefault
from matplotlib.figure import Figure

from kurs.plots.colours import BLUE, GREY
from kurs.plots.lettering import length
from kurs.plots.panels import (
    Bars,
    Cards,
    Column,
    Curves,
    Intervals,
    Panel,
    Part,
    Phrase,
    Rows,
    Text,
    phrase,
)
from kurs.plots.paper import axes, tile_maps
from kurs.plots.paper.canvas import EM, LINE, Canvas, lines_of
from kurs.plots.tiles import Maps

GAP = 1.6
STYLED = "font.", "text.", "axes.", "xtick.", "ytick."  # a page ignores the user's own styles
LOOK = {key: rcParamsDefault[key] for key in rcParamsDefault if key.startswith(STYLED)} | {
    "font.size": EM, "xtick.labelsize": 9, "ytick.labelsize": 9, "axes.labelsize": 9,
    "ytick.major.size": 0, "axes.edgecolor": GREY, "figure.autolayout": False,
    "figure.constrained_layout.use": False,
}  # fmt: skip


def _widest(cells: Any) -> float:
    return max((length(cell.text, cell.strong) for cell in map(phrase, cells)), default=0)


class Page(Canvas):
    """Each method draws at (x, y) in the given width, and returns the y below what it drew."""

    def panel(self, x: float, y: float, width: float, panel: Panel) -> float:
        y = self.write(x, y, width, Phrase(panel.title, strong=True))
        used, below = 0.0, y
        for sign, colour, text in panel.key:
            if used and used + 1.3 + length(text) > width:
                used, y = 0, below
            self.write(x + used, y, 1, Phrase(sign, colour))
            below = self.write(x + used + 1.3, y, width - used - 1.3, text)
            used += 2.5 + length(text)
        y = getattr(self, type(panel).__name__.lower())(x, below + 0.2, width, panel)
        return self.text(x, y, width, Text("", panel.notes))

    def text(self, x: float, y: float, width: float, panel: Text) -> float:
        for line in panel.lines:
            y = self.write(x, y, width, line)
        return y

    def curves(self, x: float, y: float, width: float, panel: Curves) -> float:
        left = _widest(panel.y.texts) + 0.6 + (LINE if self.mirrored and panel.y.label else 0)
        with self.from_the_left(x, width) as x:
            axes.curves(self.axes(x + left, y + 0.5, width - left - 1.2, panel.height), panel)
        return y + panel.height + 2.4 + (LINE if panel.x.label else 0)

    def bars(self, x: float, y: float, width: float, panel: Bars) -> float:
        left = min(0.45 * width, _widest(bar.label for bar in panel.bars))
        right = min(0.4 * width, _widest(bar.text for bar in panel.bars))
        lines = max(
            max(len(lines_of(bar.label, left)), len(lines_of(bar.text, right)))
            for bar in panel.bars
        )
        step = max(LINE * lines, 1.5 * panel.thickness)
        before, after = (side + 0.6 if side else 0 for side in (left, right))
        ax = self.axes(x + before, y, width - before - after, step * len(panel.bars))
        axes.bars(ax, panel)
        ax.set_axis_off()
        for row, bar in enumerate(panel.bars):
            level = y + step * (row + 0.5) - LINE * lines / 2
            self.write(x, level, left, bar.label)
            self.write(x + width - right, level, right, bar.text, self.figures)
        return y + step * len(panel.bars)

    def intervals(self, x: float, y: float, width: float, panel: Intervals) -> float:
        left, right, height = 0.22 * width, 0.16 * width, panel.step * len(panel.intervals)
        axes.intervals(self.axes(x + left + 0.8, y, width - left - right - 1.6, height), panel)
        for place, row in enumerate(panel.intervals):
            for at, room, words in (x, left, row.label), (x + width - right, right, row.text):
                lines = len(lines_of(words, room))
                self.write(at, y + panel.step * (place + 0.5) - LINE * lines / 2, room, words)
        return y + height + 1.9 + (LINE if panel.axis.label else 0)

    def rows(self, x: float, y: float, width: float, panel: Rows) -> float:
        table = [[Phrase(name, strong=True) for name in panel.header], *panel.rows]
        needs = [
            _widest(row[k] for row in table if k < len(row)) + 0.6
            for k in range(max(map(len, table)))
        ]
        spare = (width - sum(needs)) / len(needs)
        widths = [need + spare if spare > 0 else need * width / sum(needs) for need in needs]
        for index, row in enumerate(table):
            below = y
            for k, cell in enumerate(row):
                align = self.figures if k else "left"
                below = max(below, self.write(x + sum(widths[:k]), y, widths[k], cell, align))
            if index - 1 == panel.lit:
                self.box(x, y, width, below - y, facecolor=BLUE, alpha=0.18)
            if row and not index:
                self.box(x, below, width, 0, edgecolor=GREY, linewidth=0.7)
            y = below + 0.2
        return y

    def cards(self, x: float, y: float, width: float, panel: Cards) -> float:
        with self.from_the_left(x, width, panel.in_order) as x:
            across = max(1, min(len(panel.cards), int(width // panel.width)))
            room = width / across
            for first in range(0, len(panel.cards), across):
                line, below = panel.cards[first : first + across], y
                most = max(len(card.lines) for card in line)
                for place, card in enumerate(line):
                    level = y + 0.2 + LINE * (most - len(card.lines)) / 2
                    for words in card.lines:
                        level = self.write(x + room * place, level, room - 0.3, words, "center")
                    below = max(below, level + 0.2)
                for place, card in enumerate(line):
                    lit = {"edgecolor": BLUE, "facecolor": BLUE + "30", "linewidth": 1.5}
                    if card.look != "bare":
                        look = lit if card.look == "lit" else {"edgecolor": GREY, "fill": False}
                        self.box(x + room * place, y, room - 0.3, below - y, **look)
                y = below + 0.3
        return y

    def maps(self, x: float, y: float, width: float, panel: Maps) -> float:
        tiling, room = panel.tile_maps[0].tiling, width / panel.across
        left = _widest(tiling.row_labels) + 0.5 if tiling.row_labels else 0
        wide, high = room - left - 0.6, panel.tile_map_height
        if tiling.board:
            high = min(high, wide * tiling.rows / tiling.columns)
            wide = high * tiling.columns / tiling.rows
        margin = 0 if self.mirrored else left  # rows are named on their left
        for first in range(0, len(panel.tile_maps), panel.across):
            here = panel.tile_maps[first : first + panel.across]
            line = [(x + margin + room * place, each) for place, each in enumerate(here)]
            y = max(self.write(at, y, room - left, Phrase(s.title, strong=True)) for at, s in line)
            last = first + panel.across >= len(panel.tile_maps)
            for at, tile_map in line:
                tile_maps.draw(self.axes(at, y, wide, high), panel.marks(tile_map), EM, last)
            y += high + 0.4 + (LINE if last and tiling.column_labels else 0)
        if panel.scale:
            each = min(width, 46) / len(key := panel.scale.key)
            with self.from_the_left(x, each * len(key)) as x:
                for place, (text, colour) in enumerate(key):
                    self.box(x + each * place, y, each, 0.7, facecolor=colour)
                    self.write(x + each * place, y + 0.7, each, text, "center")
            y += 0.7 + LINE
        return y


def figure(parts: Sequence[Part], width: float) -> Figure:
    with rc_context(LOOK):  # type: ignore[arg-type]
        page, y = Page(width + 2), 0.8
        for beside, group in groupby(parts, lambda part: isinstance(part, Column)):
            run: list[Any] = list(group)
            for line in [run] if beside else [[Column(panel)] for panel in run]:
                unit = (width - GAP * (len(line) - 1)) / sum(column.share for column in line)
                x, top = 1.0, y
                for column in line:
                    level = top
                    for panel in column.panels:
                        level = page.panel(x, level, unit * column.share, panel) + 0.7
                    x, y = x + unit * column.share + GAP, max(y, level)
        return page.finish(y)
