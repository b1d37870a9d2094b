"""How much of a table a trace has samples for."""

from dataclasses import dataclass

import numpy as np

from kurs import checks
from kurs.tables import Table, Tabular
from kurs.worlds.trace import Trace

WELL_SAMPLED = 5


@dataclass(frozen=True, repr=False)
class Coverage(Tabular):
    filled: int  # cells with a sample
    empty: int
    thin: int  # filled cells with 1 to 4 samples
    states: int  # met as a state or as a next state

    @property
    def well_sampled(self) -> int:
        return self.filled - self.thin

    def table(self) -> Table:
        row = [self.filled, self.empty, self.thin, self.states]
        return Table(["filled cells", "empty cells", "thin cells", "states met"], [row])


def coverage(trace: Trace) -> Coverage:
    """Count samples, not updates: sweeping a trace again adds none."""
    checks.instance("trace", trace, Trace)
    samples = trace.counts
    met = samples.sum(axis=1) > 0
    met[trace.next_states] = True
    return Coverage(
        filled=int(np.sum(samples >= 1)),
        empty=int(np.sum(samples == 0)),
        thin=int(np.sum((samples >= 1) & (samples < WELL_SAMPLED))),
        states=int(met.sum()),
    )
