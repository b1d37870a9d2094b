"""A maze's values, with the greedy moves that they give."""

from collections.abc import Mapping

import numpy as np

from kurs.plots import maps, tilings
from kurs.plots.digits import brief
from kurs.plots.picture import Picture
from kurs.plots.scales import Scale
from kurs.plots.tiles import TileMap
from kurs.words import _
from kurs.worlds.mdp import MDP
from kurs.worlds.trace import Trace

SPREADING = Scale([0, 1e-9, 0.001, 0.1, 0.4, 0.6, 0.8, 1])  # a value is tiny when it first arrives


def values_tile_map(
    name: str, maze: MDP, q: np.ndarray, trace: Trace | None = None, picked: int | None = None
) -> TileMap:
    """Each square's best cell. A row of zeros gets no arrow. By default the start is outlined."""
    values, start = q.max(axis=1), int(maze.start.argmax())
    return maps.tile_map(
        _("{name}: start value {value}", name=name, value=brief(values[start], 2)),
        tilings.of_states(maze.layout),
        values,
        counts=None if trace is None else trace.counts.sum(axis=1),
        arrows=(q == values[:, None]) & ((values > 0) & ~maze.terminal)[:, None],
        picked=start if picked is None else picked,
    )


def maze_values(
    maze: MDP, trace: Trace, tables: Mapping[str, np.ndarray], exact: np.ndarray
) -> Picture:
    """Tables that rest on one trace, beside the exact one."""
    tile_maps = [values_tile_map(name, maze, q, trace) for name, q in tables.items()]
    tile_maps.append(values_tile_map(_("Exact"), maze, exact))
    title = _("Each square's best cell")
    return Picture([maps.panel(title, tile_maps, SPREADING, across=len(tile_maps), height=13)])
