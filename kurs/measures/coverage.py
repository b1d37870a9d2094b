"""How much of a table a trace has samples for."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from kurs.base import checks
from kurs.base.plottable import Plottable
from kurs.base.tables import Table, Tabular
from kurs.engine.runs import OnlineRuns
from kurs.words import _
from kurs.worlds.trace import Trace

WELL_SAMPLED = 5


@dataclass(frozen=True, repr=False)
class Coverage(Tabular, Plottable):
    filled: int  # cells with a sample
    empty: int  # cells that could have a sample, and have none
    thin: int  # filled cells with 1 to 4 samples
    states: int  # met as a state or as a next state

    @property
    def well_sampled(self) -> int:
        return self.filled - self.thin

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> np.ndarray:
        return np.array([self.filled, self.empty, self.thin], dtype, copy=copy)

    def table(self) -> Table:
        row = [self.filled, self.empty, self.thin, self.states]
        return Table([_("filled cells"), _("empty cells"), _("thin cells"), _("states met")], [row])


def coverage(trace: Trace) -> Coverage:
    """Count samples, not updates: sweeping a trace again adds none."""
    checks.instance("trace", trace, Trace)
    return _mean(trace.counts[None], trace.possible, trace.met)


def mean_coverage(runs: OnlineRuns) -> Coverage:
    """The mean over online runs, rounded. Its states are those in which they acted."""
    checks.instance("runs", runs, OnlineRuns)
    if runs.counts.ndim != 3:
        raise ValueError(
            _("runs learned state values. Take the coverage of runs.trace(k) instead.")
        )
    return coverage_of_counts(runs.counts, runs.layout.allowed & runs.layout.acting[:, None])


def coverage_of_counts(counts: np.ndarray, possible: np.ndarray) -> Coverage:
    """`counts` is [run, state, action]."""
    return _mean(counts, possible, counts.sum(axis=2) > 0)


def _mean(counts: np.ndarray, possible: np.ndarray, met: np.ndarray) -> Coverage:
    sampled = (counts > 0) & possible
    filled, thin, states = (
        round(int(np.count_nonzero(chosen)) / len(counts))
        for chosen in (sampled, sampled & (counts < WELL_SAMPLED), met)
    )
    empty = int(np.count_nonzero(possible)) - filled  # a cell that cannot exist is not empty
    return Coverage(filled, empty, thin, states)
