"""Heatmaps and grids: tile maps of tiles, and the marks on them.

Places are counted in tiles from the top left corner. Tiles are numbered row by row.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from math import ceil, dist
from typing import NamedTuple

import numpy as np

from kurs.base.layout import Board
from kurs.plots.colours import ABSENT, BLACK, PIT, WHITE, ink_on
from kurs.plots.digits import brief
from kurs.plots.lettering import length
from kurs.plots.panels import Panel
from kurs.plots.scales import SHADES, Scale

LINE = 1.15  # ems
HEAD = 0.09  # of a tile: an arrow beside a number
MOST_TO_WRITE_ON, MOST_FOR_ARROWS, MOST_BADGES = 1000, 2500, 12  # tiles


@dataclass(frozen=True, eq=False)
class Tiling:
    """How tiles lie, and what they are called."""

    rows: int
    columns: int
    name: Callable[[int], str]
    _: KW_ONLY
    steps: tuple[int, int]  # what a row down, and a column across, add to the state's number
    row_labels: Sequence[str] = ()
    column_labels: Sequence[str] = ()
    columns_per_label: int = 1
    block: tuple[int, int] | None = None  # rows and columns between ruled lines
    board: Board | None = None  # its tiles are square

    def outline_of(self, state: int) -> tuple[int, int, int, int]:
        """The left, top, width and height of a state's tiles."""
        down, across = self.steps
        if down and across:
            return state % self.columns, state // self.columns, 1, 1
        return (0, state, self.columns, 1) if down else (state, 0, 1, self.rows)

    def labelled_rows(self, height: float) -> list[tuple[int, str]]:
        """As many as have room."""
        every = ceil(len(self.row_labels) / max(height, LINE) / 1.001)
        step = self.block[0] if self.block else 5 if every > 3 else 1
        if every > 1:
            every = step * ceil(every / step)
        return list(enumerate(self.row_labels))[:: every or 1]

    def rules(self) -> list[tuple[int, int, int, int]]:
        """Lines, from x and y to x and y."""
        down, across = self.block or (self.rows, self.columns)
        lines = [(0, y, self.columns, y) for y in range(0, self.rows + 1, down)]
        return lines + [(x, 0, x, self.rows) for x in range(0, self.columns + 1, across)]


class Label(NamedTuple):
    x: float
    y: float
    drop: float  # ems below y
    text: str
    ink: str
    strong: bool
    room: tuple[float, float]  # the ems that a tile needs, across and down, for this to show


@dataclass(frozen=True, eq=False)
class TileMap:
    """Each array has an entry for each tile.

    Parameters
    ----------
    values : coloured by the panel's scale, or else indices into the panel's `colours`
    full, dotted : masks of the tiles that are filled in, and of those that get a dot
    absent : a mask of the tiles that stand for nothing
    texts : lines to write on tiles, where there is room
    sides : on a board, a text for each tile and move, written on the side that the move leads to
    arrows : on a board, [tile, move]: True for a triangle that points the way of the move
    """

    title: str
    tiling: Tiling
    values: np.ndarray
    full: np.ndarray
    _: KW_ONLY
    dotted: np.ndarray | None = None
    absent: np.ndarray | None = None
    texts: Mapping[int, Sequence[str]] = field(default_factory=dict)
    sides: Mapping[int, Sequence[str]] = field(default_factory=dict)
    arrows: np.ndarray | None = None
    picked: int | None = None  # a state

    @property
    def coloured(self) -> np.ndarray:
        return self.values[self.full if self.dotted is None else self.full | self.dotted]


class Marks:
    """What a renderer draws on a tile map."""

    def __init__(self, tile_map: TileMap, shades: np.ndarray, colours: Sequence[str]) -> None:
        self.tile_map, self.shades, self.colours = tile_map, shades, colours
        self.tiling, self.board = tile_map.tiling, tile_map.tiling.board
        self.symbols = self.board.symbols.ravel() if self.board else np.zeros(0, str)
        self.moves = self.board.moves if self.board else ()
        ended = (self.symbols == "G") | (self.symbols == "P")
        self.ends = np.flatnonzero(ended)
        self.crossed = np.flatnonzero(self.symbols == "#")
        if tile_map.absent is not None:
            self.crossed = np.flatnonzero(tile_map.absent & (~ended if self.board else True))

    def _by_colour(self, mask: np.ndarray) -> list[tuple[str, list[int]]]:
        groups: dict[str, list[int]] = {}
        for tile, shade in zip(
            np.flatnonzero(mask).tolist(), self.shades[mask].tolist(), strict=True
        ):
            groups.setdefault(self.colours[shade], []).append(tile)
        return list(groups.items())

    def fills(self) -> list[tuple[str, list[int]]]:
        spare = range(len(self.shades), self.tiling.rows * self.tiling.columns)
        pits = np.flatnonzero(self.symbols == "P").tolist()
        return [
            *self._by_colour(self.tile_map.full),
            (ABSENT, [*self.crossed.tolist(), *spare]),
            (PIT, pits),
        ]

    def dots(self) -> list[tuple[str, list[int]]]:
        return [] if self.tile_map.dotted is None else self._by_colour(self.tile_map.dotted)

    def _ink(self, tile: int) -> str:
        return ink_on(self.colours[self.shades[tile]]) if self.tile_map.full[tile] else BLACK

    def _middle(self, tile: int) -> tuple[float, float]:
        row, column = divmod(tile, self.tiling.columns)
        return column + 0.5, row + 0.5

    def triangles(self) -> dict[str, list[list[tuple[float, float]]]]:
        """For each ink, the corners of its triangles, tip first."""
        found: dict[str, list[list[tuple[float, float]]]] = {BLACK: [], WHITE: []}
        if self.board and self.tile_map.arrows is not None and len(self.shades) <= MOST_FOR_ARROWS:
            head = 0.07 if self.tile_map.sides else HEAD if self.tile_map.texts else 0.24
            for tile, move in np.argwhere(self.tile_map.arrows).tolist():
                (x, y), (down, right) = self._middle(tile), self.moves[move]
                x, y = x + 0.48 * right, y + 0.48 * down
                back = x - head * right, y - head * down
                wings = [(back[0] + side * down, back[1] + side * right) for side in (head, -head)]
                found[self._ink(tile)].append([(x, y), *wings])
        return found

    def badges(self) -> list[tuple[int, str]]:
        """Goals whose rewards show however small the tiles are, if they are few and apart."""
        goals, kept = np.flatnonzero(self.symbols == "G").tolist(), list[int]()
        apart = max(self.tiling.rows, self.tiling.columns) / 12
        for goal in goals if len(goals) <= MOST_BADGES else ():
            if all(dist(self._middle(goal), self._middle(other)) >= apart for other in kept):
                kept.append(goal)
        return [(tile, self._prize(tile)) for tile in kept]

    def _prize(self, tile: int) -> str:
        assert self.board
        prize = self.board.prizes.flat[tile]  # "+0" would pass for a value
        return brief(prize, sign="+") if prize else str(self.board.symbols.flat[tile])

    def labels(self) -> Iterator[Label]:
        if len(self.shades) > MOST_TO_WRITE_ON:
            return
        texts, sides, badged = dict(self.tile_map.texts), self.tile_map.sides, dict(self.badges())
        texts |= {tile: [self._prize(tile)] for tile in self.ends.tolist() if tile not in badged}
        high = LINE * max(map(len, texts.values()), default=0) - 0.25
        strong = any(len(lines[0]) > 1 for lines in texts.values())  # single letters stand close
        first = _longest((lines[0] for lines in texts.values()), strong) - (0 if strong else 0.1)
        first /= 1 if self.tile_map.arrows is None else 1 - 2 * HEAD
        rest = max(first, _longest(line for lines in texts.values() for line in lines[1:]))
        for tile, lines in texts.items():
            (x, y), ink = self._middle(tile), self._ink(tile)
            for index, line in enumerate(lines):
                drop = LINE * (index - (len(lines) - 1) / 2)
                yield Label(
                    x, y, drop, line, ink, strong and not index, (rest if index else first, high)
                )

        room = 2.15 * _longest(line for lines in sides.values() for line in lines), 6.0
        for tile, lines in sides.items():
            x, y = self._middle(tile)
            for line, (down, right) in zip(lines, self.moves, strict=True):
                at = x + 0.25 * right, y + 0.33 * down + 0.17 * abs(right)
                yield Label(*at, 0, line, self._ink(tile), False, room)
        for tile in np.flatnonzero(self.symbols == "S").tolist():
            x, y = self._middle(tile)
            yield Label(x - 0.38, y - 0.5, 0.6, "S", self._ink(tile), True, (3.5, high + 2.15))


def _longest(texts: Iterable[str], strong: bool = False) -> float:
    return 0.1 + max((length(text, strong) for text in set(texts)), default=0)


@dataclass(frozen=True, eq=False)
class Maps(Panel):
    """Tile maps that share their colours, `across` in a line while there is room."""

    tile_maps: Sequence[TileMap]
    scale: Scale | None = None
    _: KW_ONLY
    colours: Sequence[str] = ()
    across: int = 1
    height: float = 20  # of each tile map, at most
    width: float | None = None  # of each tile map, below which fewer go in a line

    @property
    def tile_map_height(self) -> float:
        tiling = self.tile_maps[0].tiling
        return min(self.height, tiling.rows * (10.5 if tiling.board else 4.5))

    def marks(self, tile_map: TileMap) -> Marks:
        if self.scale:
            return Marks(tile_map, self.scale.shades(tile_map.values), SHADES)
        return Marks(tile_map, tile_map.values, self.colours)
