"""A mean of independent samples, with its uncertainty."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
from scipy.special import stdtrit

from kurs.base import checks
from kurs.base.plottable import Plottable
from kurs.base.tables import Table, Tabular
from kurs.words import N_, _

ENOUGH = 30  # with fewer samples, an interval too often rests on the rare ones being absent
UNSEEN = 3  # what has a chance of 3 in n is missing from n samples one time in twenty
TOO_FEW = N_("too few samples")


def margin_95(mean: Any, count: Any, squares: Any, cubes: Any, stake: float) -> Any:
    """Half the width of a 95% interval, or NaN if the samples cannot support one.

    `squares` and `cubes` are sums over the samples' distances from their mean. `stake` is how far
    from the others a sample could lie, if something happened that has not yet been seen.
    """
    with np.errstate(invalid="ignore", divide="ignore"):
        error = np.sqrt(np.divide(squares, count * (count - 1)))
        # Student's t assumes a bell, for which this is near 0. It is 1 if one sample is the spread.
        lopsided = np.abs(cubes) / np.maximum(np.power(squares, 1.5), np.finfo(float).tiny)
        margin = stdtrit(count - 1, 0.975) * error * (1 + 2 * np.maximum(lopsided - 0.1, 0))
        margin = np.maximum(margin, UNSEEN * stake / count)
    return np.where((count >= ENOUGH) & (error > 1e-14 * np.abs(mean)), margin, np.nan)


@dataclass(frozen=True, repr=False, eq=False)
class Estimate(Tabular, Plottable):
    """`samples` is a flat list of independent numbers. For `stake`, see `margin_95`."""

    samples: np.ndarray
    name: str = N_("mean")
    stake: float = field(default=0.0, kw_only=True)

    def __post_init__(self) -> None:
        samples = checks.array("samples", self.samples, -1e90, 1e90)
        if samples.ndim != 1 or not samples.size:
            raise ValueError(
                _(
                    "samples must be a flat list of numbers, not of shape {shape}. For a table of "
                    "results, make one Estimate from each column.",
                    shape=samples.shape,
                )
            )
        checks.number("stake", self.stake, 0, 1e90)
        object.__setattr__(self, "samples", samples)

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> np.ndarray:
        return np.array(self.samples, dtype, copy=copy)

    @property
    def mean(self) -> float:
        return float(self.samples.mean())

    @property
    def spread(self) -> float:
        """The standard deviation of the samples. One sample has none, so that is NaN."""
        return float(self.samples.std(ddof=1)) if len(self.samples) > 1 else np.nan

    @property
    def standard_error(self) -> float:
        return self.spread / len(self.samples) ** 0.5

    @cached_property
    def margin(self) -> float:
        """NaN with fewer than 30 samples, or when they are all the same."""
        gaps = self.samples - self.mean
        squares = gaps * gaps
        cubes = (squares * gaps).sum()
        return float(margin_95(self.mean, len(gaps), squares.sum(), cubes, self.stake))

    @property
    def interval(self) -> tuple[float, float]:
        return self.mean - self.margin, self.mean + self.margin

    def __str__(self) -> str:
        if not np.isnan(self.margin):
            return _("{mean:z.2f} ± {margin:.2f}", mean=self.mean, margin=self.margin)
        if len(self.samples) < ENOUGH:
            return _("{mean:z.2f} (too few samples)", mean=self.mean)
        return _("{mean:z.2f} (too few samples differ)", mean=self.mean)

    def table(self) -> Table:
        if np.isnan(self.margin):
            header = [self.name, _("95% interval"), _("samples")]
            return Table(header, [[self.mean, TOO_FEW, len(self.samples)]])
        ends = _("95% interval from"), _("95% interval to")
        header = [self.name, _("standard error"), *ends, _("samples")]
        return Table(header, [[self.mean, self.standard_error, *self.interval, len(self.samples)]])
