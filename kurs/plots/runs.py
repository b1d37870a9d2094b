"""A curve from many runs: their mean, and the band that most of them lie in."""

from typing import Any

import numpy as np

from kurs.plots.colours import BLUE
from kurs.plots.panels import Series, Style

MIDDLE = 0.1, 0.9  # the band holds the middle 80% of the runs


def mean_and_spread(
    x: Any,
    amounts: np.ndarray,
    label: str = "",
    colour: str = BLUE,
    style: Style = "line",
    points: int = 100,
) -> list[Series]:
    """The band, then the line. `amounts` is [run, x], averaged in blocks to at most `points`."""
    starts = np.arange(0, len(x), -(-len(x) // points))
    widths = np.diff(starts, append=len(x))
    places = np.add.reduceat(x, starts, dtype=float) / widths
    blocks = np.add.reduceat(amounts, starts, axis=1, dtype=float) / widths
    low, high = np.quantile(blocks, MIDDLE, axis=0)
    band = Series(places, low, "", colour, "band", top=high)
    return [band, Series(places, blocks.mean(axis=0), label, colour, style)]
