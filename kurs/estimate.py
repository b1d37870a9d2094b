"""A mean of independent samples, with its uncertainty."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.special import stdtrit

from kurs.tables import Table, Tabular


def margin_95(standard_error: Any, count: Any) -> Any:
    """Half the width of a 95% interval: about two standard errors, and more with few samples."""
    return stdtrit(np.maximum(count - 1, 1), 0.975) * standard_error


@dataclass(frozen=True, repr=False, eq=False)
class Estimate(Tabular):
    samples: np.ndarray
    name: str = "mean"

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

    @property
    def margin(self) -> float:
        return float(margin_95(self.standard_error, len(self.samples)))

    @property
    def interval(self) -> tuple[float, float]:
        return self.mean - self.margin, self.mean + self.margin

    def __str__(self) -> str:
        if len(self.samples) == 1:
            return f"{self.mean:z.2f} (one sample)"
        return f"{self.mean:z.2f} ± {self.margin:.2f}"

    def table(self) -> Table:
        header = [self.name, "standard error", "95% interval from", "to", "samples"]
        return Table(header, [[self.mean, self.standard_error, *self.interval, len(self.samples)]])
