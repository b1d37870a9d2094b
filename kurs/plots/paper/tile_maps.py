"""A tile map on one matplotlib Axes. The middle of a tile is at (column, row), as with `imshow`."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable
from matplotlib.collections import LineCollection, PolyCollection
from matplotlib.colors import FuncNorm, ListedColormap

from kurs.plots.colours import BLACK, GREY, PALETTE, WHITE
from kurs.plots.lettering import directed
from kurs.plots.paper.axes import PLAIN
from kurs.plots.scales import Scale
from kurs.plots.tiles import Marks

SQUARE = np.array([[0, 0], [1, 0], [1, 1], [0, 1]])


def _middles(marks: Marks, tiles: Any) -> np.ndarray:
    return np.column_stack(np.divmod(np.array(tiles, int), marks.tiling.columns)[::-1])


def _drawing(ax: Axes, marks: Marks, points: float) -> None:
    """`points` is a tile's shorter side."""

    def polygons(corners: Any, **look: Any) -> None:
        if len(corners):
            ax.add_collection(PolyCollection(np.subtract(corners, 0.5), **look), autolim=False)

    def squares(tiles: Any) -> np.ndarray:
        return _middles(marks, tiles)[:, None] + SQUARE

    def pooled(groups: list[tuple[str, list[int]]]) -> tuple[list[int], list[str]]:
        return [t for _, tiles in groups for t in tiles], [c for c, tiles in groups for _ in tiles]

    tiles, colours = pooled(marks.fills())
    polygons(squares(tiles), facecolors=colours, linewidths=0, antialiased=False)
    tiles, colours = pooled(marks.dots())
    if tiles:
        x, y = _middles(marks, tiles).T
        ax.scatter(x, y, s=max(0.62 * points, 1.7) ** 2, c=colours, linewidths=0)
    polygons(squares(marks.crossed)[:, ::2], edgecolors=GREY, linewidths=min(0.7, points / 10))
    polygons(
        squares(marks.ends), facecolors="none", edgecolors=BLACK, linewidths=min(1.2, points / 5)
    )
    rules = np.reshape(marks.tiling.rules(), (-1, 2, 2)) - 0.5
    ax.add_collection(LineCollection(list(rules), colors=GREY, linewidths=0.7), autolim=False)
    for ink, triangles in marks.triangles().items():
        polygons(triangles, facecolors=ink, linewidths=0)
    if marks.tile_map.picked is not None:
        left, top, *size = marks.tiling.outline_of(marks.tile_map.picked)
        for ink, width in (WHITE, 4), (BLACK, 1.7):
            outline = [SQUARE * size + (left, top)]
            polygons(outline, facecolors="none", edgecolors=ink, linewidths=width, clip_on=False)


def _writing(ax: Axes, marks: Marks, font_size: float, width: float, height: float) -> None:
    """A tile is `width` by `height` ems."""
    look: Any = {"ha": "center", "va": "center_baseline", "fontsize": font_size, **PLAIN}
    for x, y, drop, text, ink, strong, room in marks.labels():
        if room[0] <= width and room[1] <= height:
            weight = "bold" if strong else "normal"
            ax.text(
                x - 0.5, y - 0.5 + drop / height, directed(text), color=ink, weight=weight, **look
            )
    edge = 0.8 if width < 2.5 else 0
    for tile, text in marks.badges():
        box = {"boxstyle": "square,pad=0.1", "facecolor": WHITE, "linewidth": edge}
        x, y = _middles(marks, [tile])[0]
        ax.text(x, y, text, color=BLACK, weight="bold", bbox=box, **look)


def draw(ax: Axes, marks: Marks, font_size: float, column_labels: bool = True) -> None:
    tiling = marks.tiling
    ax.set(xlim=(-0.5, tiling.columns - 0.5), ylim=(tiling.rows - 0.5, -0.5), facecolor=WHITE)
    ax.grid(False)
    if tiling.board:
        ax.set_aspect("equal")
    ax.apply_aspect()
    ems = 72 / ax.figure.dpi / font_size
    width, height = ems * ax.bbox.width / tiling.columns, ems * ax.bbox.height / tiling.rows
    _drawing(ax, marks, font_size * min(width, height))
    _writing(ax, marks, font_size, width, height)

    named = tiling.labelled_rows(height * tiling.rows)
    ax.set_yticks([row for row, _ in named], [directed(text) for _, text in named], **PLAIN)
    below = list(map(directed, tiling.column_labels)) if column_labels else []
    ax.set_xticks(tiling.columns_per_label * np.arange(len(below)), below, **PLAIN)


def colour_bar(ax: Axes, scale: Scale, label: str) -> None:
    even = np.arange(len(scale.stops))
    warps = (lambda v: np.interp(v, scale.stops, even), lambda k: np.interp(k, even, scale.stops))
    norm = FuncNorm(warps, scale.stops[0], scale.stops[-1])
    bar = ax.figure.colorbar(ScalarMappable(norm, ListedColormap(PALETTE)), ax=ax, label=label)
    bar.set_ticks(list(scale.stops), labels=[text for text, _ in scale.key])
