"""A panel as text, for screen readers and for places that show no pictures."""

from collections import Counter
from collections.abc import Iterator, Sequence

from kurs.base.board import MOVES
from kurs.plots.digits import brief
from kurs.plots.panels import Bars, Cards, Curves, Intervals, Panel, Rows, Text, Words, phrase
from kurs.plots.tiles import Maps, TileMap
from kurs.words import _, listed, ngettext, said

MOST_TO_LIST = 30  # tiles


def _range(name: str, low: float, high: float) -> str:
    return _("{name}: from {low} to {high}.", name=name, low=brief(low), high=brief(high))


def curves_text(panel: Curves) -> Iterator[str]:
    for series in panel.series:
        x, y, top = series.points(panel.x)
        if series.style in ("line", "dashed") and len(x):
            x0, y0, x1, y1 = map(brief, (x[0], y[0], x[-1], y[-1]))
            name = series.label or panel.title
            yield _(
                "{name}: from {y0} at {x0} to {y1} at {x1}.", name=name, x0=x0, y0=y0, x1=x1, y1=y1
            )
        elif series.label and series.style != "level" and len(x):
            yield _range(series.label, y.min(), top.max())


def _marks(tile_map: TileMap) -> list[str]:
    """What is written on the tiles, or else which way their arrows point."""
    if tile_map.texts or tile_map.arrows is None or not (board := tile_map.tiling.board):
        return [lines[0] for lines in tile_map.texts.values()]
    ways = {move: said(word) for word, move in MOVES.items()}
    return [ways.get(board.moves[move], str(move)) for move in tile_map.arrows.nonzero()[1]]


def tile_map_text(panel: Maps, tile_map: TileMap) -> str:
    name, values = tile_map.title or panel.title, tile_map.coloured
    if 0 < len(tile_map.texts) <= MOST_TO_LIST:
        tiles = (
            f"{tile_map.tiling.name(t)}: {' '.join(lines)}" for t, lines in tile_map.texts.items()
        )
        return f"{name}. {listed(tiles, ';')}."
    if not panel.scale:
        tally = Counter(_marks(tile_map)).most_common()
        parts = (
            ngettext("{mark} in {n:,} state", "{mark} in {n:,} states", n, mark=m) for m, n in tally
        )
        return f"{name}. {listed(parts, ';')}."
    if not len(values):
        return _("{name}: no data.", name=name)
    return _range(name, values.min(), values.max())


def _joined(cells: Sequence[Words]) -> str:
    return " | ".join(text for cell in cells if (text := phrase(cell).text))


def _body(panel: Panel) -> Iterator[str]:
    match panel:
        case Curves():
            yield from curves_text(panel)
        case Maps():
            yield from (tile_map_text(panel, tile_map) for tile_map in panel.tile_maps)
        case Bars():
            yield from (_joined([bar.label, bar.text]) for bar in panel.bars)
        case Intervals():
            yield from (_joined([row.label, row.text]) for row in panel.intervals)
        case Rows():
            yield from map(_joined, [panel.header, *panel.rows])
        case Cards():
            yield from (_joined(card.lines) for card in panel.cards)
        case Text():
            yield from (phrase(line).text for line in panel.lines)


def text(panel: Panel) -> str:
    key, notes = _joined([entry.text for entry in panel.key]), map(phrase, panel.notes)
    return "\n".join(filter(None, [panel.title, key, *_body(panel), *(n.text for n in notes)]))
