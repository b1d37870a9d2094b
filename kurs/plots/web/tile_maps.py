"""Maps. All the tiles of one colour are one path, which a browser draws quickly."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable
from functools import lru_cache
from html import escape

from kurs.plots import reading
from kurs.plots.colours import GREY
from kurs.plots.lettering import directed
from kurs.plots.scales import Scale
from kurs.plots.tiles import Maps, Marks, TileMap, Tiling

# Only the browser knows how wide a tile map is. It hides the labels that need more ems than that.
ROOMS = [round(3 * 1.04**step, 1) for step in range(100)]
ROOM_RULES = "".join(
    f"@container tile-map (width < {ems}em) {{ .k-room-{step} {{ display: none; }} }}\n"
    for step, ems in enumerate(ROOMS)
)


@lru_cache(maxsize=16)
def _shapes(rows: int, columns: int, shape: str) -> list[str]:
    return [shape.format(x=x, y=y) for y in range(rows) for x in range(columns)]


def _paths(tiling: Tiling, kind: str, shape: str, groups: Iterable[tuple[str, list[int]]]) -> str:
    shape_of = _shapes(tiling.rows, tiling.columns, shape).__getitem__
    paths = "".join(
        f'<path stroke="{colour}" d="{"".join(map(shape_of, tiles))}"/>'
        for colour, tiles in groups
        if tiles
    )
    return f'<g class="k-{kind}">{paths}</g>' if paths else ""


def _drawing(marks: Marks) -> str:
    tiling, picked = marks.tiling, marks.tile_map.picked
    parts = [
        _paths(tiling, "full", "M{x} {y}.5h1", marks.fills()),
        _paths(tiling, "thin", "M{x}.5 {y}.5h0", marks.dots()),
        _paths(tiling, "crossed", "M{x} {y}l1 1", [(GREY, marks.crossed.tolist())]),
        _paths(tiling, "ends", "M{x} {y}h1v1h-1z", [("#000", marks.ends.tolist())]),
        '<path class="k-rules" d="{}"/>'.format(
            "".join("M{} {}L{} {}".format(*r) for r in tiling.rules())
        ),
    ]
    for ink, triangles in marks.triangles().items():
        if triangles:
            corners = ("L".join(f"{x:.2f} {y:.2f}" for x, y in triangle) for triangle in triangles)
            parts.append(f'<path class="k-arrows" fill="{ink}" d="M{"zM".join(corners)}z"/>')
    if picked is not None:
        x, y, width, height = tiling.outline_of(picked)
        outline = f"M{x} {y}h{width}v{height}h-{width}z"
        parts.append(f'<path class="k-halo" d="{outline}"/><path class="k-picked" d="{outline}"/>')
    box = f"0 0 {tiling.columns} {tiling.rows}"
    return f'<svg viewBox="{box}" preserveAspectRatio="none">{"".join(parts)}</svg>'


def _writing(marks: Marks, height: float) -> str:
    if not (marks.board or marks.tile_map.texts):
        return ""
    tiling, groups = marks.tiling, defaultdict(list)
    for x, y, drop, text, ink, strong, (across, down) in marks.labels():
        room = tiling.columns * (max(across, down) if tiling.board else across)
        if down * tiling.rows <= height and room <= ROOMS[-1]:
            kind = f"k-room-{bisect_left(ROOMS, room / 1.02)}" + (" k-strong" if strong else "")
            groups[kind, ink].append(
                f'<text x="{x / tiling.columns:.2%}" y="{y / tiling.rows:.2%}" '
                f'dy="{drop + 0.35:.2f}em">{escape(directed(text))}</text>'
            )
    labels = "".join(
        f'<g class="{kind}" fill="{ink}">{"".join(texts)}</g>'
        for (kind, ink), texts in groups.items()
    )
    badges = ""
    for tile, text in marks.badges():
        # Moved back by the share that it is along, a badge covers its tile and stays on the map.
        row, column = divmod(tile, tiling.columns)
        x, y = column / max(tiling.columns - 1, 1), row / max(tiling.rows - 1, 1)
        badges += (
            f'<b style="left:{x:.2%};top:{y:.2%};translate:-{x:.2%} -{y:.2%};'
            f'min-width:{1 / tiling.columns:.2%};min-height:{1 / tiling.rows:.2%}">{text}</b>'
        )
    return (f'<svg class="k-labels">{labels}</svg>' if labels else "") + badges


def _tile_map(panel: Maps, tile_map: TileMap, at_the_bottom: bool) -> str:
    tiling, marks, height = tile_map.tiling, panel.marks(tile_map), panel.tile_map_height
    rows, columns, every = tiling.rows, tiling.columns, tiling.columns_per_label
    size, widest = f"height:{height:.2f}em", ""
    if tiling.board:
        size = f"aspect-ratio:{columns}/{rows}"
        widest = f' style="--widest:{height * columns / rows:.2f}em"'
    dot = f"max(2.2px,min({0.62 * height / rows:.2f}em,{62 / columns:.2f}cqw))"
    left = "".join(
        f'<span style="top:{(row + 0.5) / rows:.2%}"><bdi>{escape(directed(text))}</bdi></span>'
        for row, text in tiling.labelled_rows(height)
    )
    below = "".join(
        f"<span>{escape(directed(text))}</span>" for text in tiling.column_labels if at_the_bottom
    )
    spoken, tiles = reading.tile_map_text(panel, tile_map), [rows, columns, *tiling.steps]
    return (
        f'<div class="k-map" dir="ltr"{widest}>'
        f'<div class="k-name">{escape(directed(tile_map.title))}</div>'
        f'<div class="k-left" aria-hidden="true">{left}</div>'
        f'<div class="k-tile-map" role="img" aria-label="{escape(spoken)}" data-tiles="{tiles}" '
        f'style="{size};--dot:{dot}">{_drawing(marks)}{_writing(marks, height)}</div>'
        f'<div class="k-columns{" k-spaced" if every > 1 else ""}" aria-hidden="true" '
        f'style="--each:{every / columns:.3%}">{below}</div></div>'
    )


def _colour_key(scale: Scale) -> str:
    stops = "".join(f'<span style="--shade:{colour}">{text}</span>' for text, colour in scale.key)
    return f'<div class="k-scale" dir="ltr" aria-hidden="true">{stops}</div>'


def maps(panel: Maps) -> str:
    last_line = len(panel.tile_maps) - panel.across
    tile_maps = "".join(
        _tile_map(panel, tile_map, i >= last_line) for i, tile_map in enumerate(panel.tile_maps)
    )
    look = f"--across:{panel.across};--least:{panel.width or min(18, 37 / panel.across):.1f}em"
    key = _colour_key(panel.scale) if panel.scale else ""
    return f'<div class="k-maps" style="{look}">{tile_maps}</div>{key}'
