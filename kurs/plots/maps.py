"""Values and decisions as maps. Untried is blank, thin is a dot, and well sampled is full."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from kurs.base.layout import Layout
from kurs.measures.coverage import WELL_SAMPLED
from kurs.plots import tilings
from kurs.plots.colours import GREY, INK, OVERFLOWED, PALETTE, PIT, SURE, UNSURE, WHITE
from kurs.plots.digits import Format, brief, first_few
from kurs.plots.panels import Key, Words
from kurs.plots.scales import Scale
from kurs.plots.tiles import MOST_BADGES, MOST_TO_WRITE_ON, Maps, TileMap, Tiling
from kurs.words import _, ngettext

MOST_NUMBERED = 160  # tiles


def tile_map(
    title: str,
    tiling: Tiling,
    values: np.ndarray,
    lines: Callable[[int], Sequence[str]] = lambda _tile: (),
    counts: np.ndarray | None = None,
    possible: np.ndarray | None = None,
    **marks: Any,
) -> TileMap:
    """`lines(tile)` is written on a tile. With no `counts`, all but NaN is filled in."""
    if possible is None:
        possible = np.ones(len(values), bool)
    if tiling.board:
        possible = possible & np.isin(tiling.board.symbols.ravel(), ["S", "."])
    known = possible & (~np.isnan(values) if counts is None else counts > 0)
    full = known if counts is None else known & (counts >= WELL_SAMPLED)
    numbered = np.flatnonzero(possible).tolist() if len(values) <= MOST_NUMBERED else []
    texts = {tile: text for tile in numbered if (text := lines(tile))}
    return TileMap(
        title, tiling, values, full, dotted=known & ~full, absent=~possible, texts=texts, **marks
    )


def numbers(values: np.ndarray, counts: np.ndarray, number: Format) -> Callable[[int], list[str]]:
    """A well-sampled tile's value. A thin tile has its dot there."""
    return lambda tile: [number(values[tile])] if counts[tile] >= WELL_SAMPLED else []


def _within(layout: Layout, *arrays: Any) -> list[np.ndarray]:
    return [array[: layout.n_states] for array in arrays]


def _prizes(prizes: np.ndarray) -> str:
    return " ".join(first_few([brief(prize, sign="+") for prize in prizes], MOST_BADGES))


def _board_key(tile_maps: Sequence[TileMap]) -> list[Key]:
    key = []
    if board := tile_maps[0].tiling.board:
        goals, pits = (np.unique(board.prizes[board.symbols == symbol]) for symbol in "GP")
        if len(goals):
            text = _("goal {rewards}", rewards=_prizes(goals))
            key.append(Key("▢", INK, text if goals.any() else _("G is the goal")))
        if len(pits):
            text = _("pit {rewards}", rewards=_prizes(pits))
            key.append(Key("▣", PIT, text if pits.any() else _("P is a pit")))
        if (board.symbols == "#").any():
            key.append(Key("▧", GREY, _("wall")))
    elif any(s.absent is not None and s.absent.any() for s in tile_maps):
        key.append(Key("▧", GREY, _("cannot be tried")))
    return key


def panel(
    title: str,
    tile_maps: Sequence[TileMap],
    scale: Scale,
    notes: Sequence[Words] = (),
    sampled: bool = True,
    **room: Any,
) -> Maps:
    """Tile maps under one colour scale, which is stretched to hold all their values."""
    shown, middle = np.concatenate([s.coloured for s in tile_maps]), PALETTE[len(PALETTE) // 2]
    samples = [
        Key("□", INK, _("untried")),
        Key("●", middle, _("1–4 samples")),
        Key("■", middle, _("5 or more")),
    ]
    key = (samples if sampled else []) + _board_key(tile_maps)
    if lost := np.count_nonzero(~np.isfinite(shown)):
        text = ngettext("{n:,} value overflowed", "{n:,} values overflowed", lost)
        key.append(Key("■", OVERFLOWED, text))
    return Maps(title, tile_maps, scale.covering(shown), legend=key, notes=notes, **room)


def table_tile_map(
    layout: Layout,
    values: np.ndarray,
    counts: np.ndarray,
    possible: np.ndarray,
    number: Format,
    picked: int | None = None,
) -> TileMap:
    """A whole table, [state, action], on one tile map."""
    tiling = tilings.of_cells(layout)
    order: Any = "C" if tiling.steps[0] else "F"
    values, counts, possible = (array.ravel(order) for array in (values, counts, possible))
    return tile_map(
        "", tiling, values, numbers(values, counts, number), counts, possible, picked=picked
    )


def of_states(
    title: str,
    layout: Layout,
    tables: Sequence[tuple[str, np.ndarray, np.ndarray, np.ndarray]],
    scale: Scale,
    number: Format,
    picked: int | None,
    height: float,
    notes: Sequence[Words] = (),
) -> Maps:
    """A map for each (title, values, counts, possible), with `height` ems for them all."""
    layout = tilings.drawn(layout)
    across, each = tilings.arranged(layout, len(tables), height)
    tiling = tilings.of_states(layout, min(34, 68 / across))
    if each < 4:
        tiling = replace(tiling, row_labels=())
    tile_maps = []
    for name, *arrays in tables:
        values, counts, possible = _within(layout, *arrays)
        lines = numbers(values, counts, number)
        tile_maps.append(tile_map(name, tiling, values, lines, counts, possible, picked=picked))
    return panel(
        title, tile_maps, scale, [*tilings.how_to_read(layout), *notes], across=across, height=each
    )


def of_actions(
    title: str,
    layout: Layout,
    values: np.ndarray,
    counts: np.ndarray,
    possible: np.ndarray,
    scale: Scale,
    number: Format,
    picked: int | None,
    height: float,
) -> Maps:
    """A table, [state, action], as the layout suits."""
    layout = tilings.drawn(layout)
    values, counts, possible = _within(layout, values, counts, possible)
    if tilings.fits_one_tile_map(layout):
        whole = table_tile_map(layout, values, counts, possible, number, picked)
        notes = [_("A row is an action, and a column is a state.")] if whole.tiling.steps[1] else []
        return panel(title, [whole], scale, notes, height=height - 1)
    tables = list(zip(tilings.action_labels(layout), values.T, counts.T, possible.T, strict=True))
    return of_states(title, layout, tables, scale, number, picked, height)


def of_decisions(
    layout: Layout,
    policy: np.ndarray,
    counts: np.ndarray,
    possible: np.ndarray,
    picked: int | None,
    height: float,
) -> Maps:
    """What a policy does in each state, and on how many samples. It has no choice where -1."""
    layout = tilings.drawn(layout)
    policy, counts, possible = _within(layout, policy, counts, possible)
    tiling, acting = tilings.of_states(layout), np.any(possible, axis=1)
    kinds = np.digitize(counts[np.arange(len(policy)), policy], [1, WELL_SAMPLED])
    codes, names = tilings.action_codes(layout, tiling.columns), tilings.action_labels(layout)
    written = np.flatnonzero(acting & (policy >= 0)).tolist()
    texts = {s: [codes[policy[s]]] for s in written} if len(policy) <= MOST_TO_WRITE_ON else {}
    tile_maps = [TileMap("", tiling, kinds, acting, absent=~acting, texts=texts, picked=picked)]

    none, few, many = np.bincount(kinds[acting], minlength=3).tolist()
    key = [
        Key("□", INK, ngettext("no samples: {n:,} state", "no samples: {n:,} states", none)),
        Key("■", UNSURE, ngettext("1–4 samples: {n:,} state", "1–4 samples: {n:,} states", few)),
        Key("■", SURE, ngettext("5 or more: {n:,} state", "5 or more: {n:,} states", many)),
        *_board_key(tile_maps),
    ]
    notes = tilings.how_to_read(layout)
    if codes != names and not layout.board:
        notes.insert(0, " · ".join(map("{}: {}".format, codes, names)))
    title = _("The greedy choice, and its samples")
    return Maps(
        title, tile_maps, colours=[WHITE, UNSURE, SURE], legend=key, notes=notes, height=height - 1
    )
