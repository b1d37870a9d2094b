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
    samples = trace.counts[trace.possible]  # a cell that cannot exist is not empty
    return Coverage(
        filled=int(np.count_nonzero(samples >= 1)),
        empty=int(np.count_nonzero(samples == 0)),
        thin=int(np.count_nonzero((samples >= 1) & (samples < WELL_SAMPLED))),
        states=int(np.count_nonzero(trace.met)),
    )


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
    samples = counts[:, possible]
    filled, thin, states = (
        round(int(np.count_nonzero(chosen)) / len(counts))
        for chosen in (samples, (samples > 0) & (samples < WELL_SAMPLED), counts.any(axis=2))
    )
    return Coverage(filled, samples.shape[1] - filled, thin, states)
