"""From values to places and colours. Both renderers use these, so they agree."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
from matplotlib.ticker import MaxNLocator

from kurs.plots.colours import OVERFLOWED, PALETTE
from kurs.plots.digits import distinct
from kurs.words import number

WARPS: dict[str, Any] = {
    "linear": np.asarray,
    "root": np.sqrt,
    "log": np.log10,
    "costs": lambda x: np.abs(x) ** -0.5,  # for returns below 0, which may fall a long way
}
SHADES = [*PALETTE, OVERFLOWED]


def _finite(values: Sequence[Any]) -> np.ndarray:
    pooled = np.concatenate([np.ravel(part) for part in values], dtype=float)
    return pooled[np.isfinite(pooled)]


def _rounded(stops: np.ndarray) -> np.ndarray:
    """Each with as few digits as keep it well apart from its neighbours."""
    gaps = np.minimum(np.diff(stops, prepend=-np.inf), np.diff(stops, append=np.inf))
    if not gaps.all():
        return stops
    units = 10 ** np.floor(np.log10(gaps / 1.7))
    return np.round(stops / units + 1e-6) * units


@dataclass(frozen=True)
class Axis:
    """Runs from the first tick to the last, unless `limits` says otherwise."""

    ticks: Sequence[float]
    label: str = ""
    warp: Literal["linear", "root", "log", "costs"] = "linear"
    limits: tuple[float, float] | None = None
    names: Sequence[str] | None = None

    @staticmethod
    def over(*values: Any, label: str = "") -> "Axis":
        """Round ticks that take in all these numbers or arrays."""
        pooled = _finite(values)
        low, high = (pooled.min(), pooled.max()) if pooled.size else (0, 1)
        if high - low <= 1e-9 * abs(high):
            low, high = low - (abs(low) or 1) / 2, high + (abs(high) or 1) / 2
        unit = 10 ** np.floor(np.log10(high - low))  # the locator takes a tiny range for none
        ticks = MaxNLocator(4, steps=[1, 2, 5, 10]).tick_values(low / unit, high / unit)
        return Axis((unit * np.round(ticks, 9)).tolist(), label)

    @property
    def ends(self) -> tuple[float, float]:
        return self.limits or (self.ticks[0], self.ticks[-1])

    def share(self, values: Any) -> np.ndarray:
        """How far along the axis each value lies, from 0 to 1."""
        warp = WARPS[self.warp]
        low, high = warp(self.ends)
        inside = np.minimum(np.maximum(values, self.ends[0]), self.ends[1])
        return (warp(inside) - low) / (high - low)

    @property
    def texts(self) -> Sequence[str]:
        return self.names or distinct(self.ticks)


def percent_axis() -> Axis:
    return Axis(range(0, 101, 25), names=[number(k / 4, ".0%") for k in range(5)])


@dataclass(frozen=True)
class Scale:
    """Colours. The `stops` are spread evenly over the palette, so close stops get more contrast."""

    stops: Sequence[float]

    @staticmethod
    def of(*values: Any, reaching: Sequence[float] = ()) -> "Scale":
        """Each colour gets an equal share of each array's values, so outliers take few colours.

        Values in `reaching` that lie beyond them get one more stop.
        """
        finite = (_finite([array]) for array in values)
        parts = [part for part in finite if part.size] or [np.zeros(1)]
        pooled = np.ravel([np.quantile(p, np.linspace(0, 1, 60), method="nearest") for p in parts])
        for figures in 3, 7:  # values that tie count once, and tiny differences come last
            levels = np.unique([float(f"{value:.{figures}g}") for value in pooled])
            levels = np.unique(np.where(np.abs(levels) > 1e-12 * np.abs(levels).max(), levels, 0))
            if len(levels) > 3:
                break
        stops = _rounded(np.quantile(levels, np.linspace(0, 1, 7)))
        further = _finite([reaching, stops])
        ends = further.min(), further.max()
        far = [end for end in ends if np.abs(stops - end).min() > 0.1 * np.ptp(stops)]
        stops = np.unique([*stops, *far])
        if len(stops) == 1:
            stops = stops + (abs(stops[0]) or 1) * np.array([-1, 0, 1])
        return Scale(stops.tolist()).covering(pooled, further)

    def covering(self, *values: Any) -> "Scale":
        """The same, with its two ends moved out to any value beyond. No other colour changes."""
        pooled = _finite([*values, self.stops])
        return Scale([float(pooled.min()), *self.stops[1:-1], float(pooled.max())])

    def shades(self, values: np.ndarray) -> np.ndarray:
        """An index into SHADES for each value."""
        along = np.interp(values, self.stops, range(len(self.stops))) * (
            (len(PALETTE) - 1) / (len(self.stops) - 1)
        )
        return np.where(np.isfinite(values), along.round(), len(PALETTE)).astype(int)

    @property
    def key(self) -> list[tuple[str, str]]:
        """Each stop's text and colour."""
        colours = [SHADES[shade] for shade in self.shades(np.array(self.stops))]
        return list(zip(distinct(self.stops), colours, strict=True))
