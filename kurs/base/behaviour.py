"""The policy that made a trace, as far as the trace shows it."""

from typing import Any

import numpy as np

from kurs.base.policy import Policy
from kurs.words import N_

ALARM = 5  # standard errors: a high bar, since many tests are made and their tails are long
ESTIMATED = N_("The log gives no chances for its actions, so they are estimated from counts.")
MISFIT = N_("The log's chances do not fit how often its actions were taken.")


def _levels(trace: Any) -> np.ndarray:
    """Each tried cell's logged chance. If that changed along the way, its harmonic mean."""
    return trace.counts / np.maximum(trace.per_cell(1 / trace.probabilities), 1)


def chances_misfit(trace: Any) -> bool:
    """A chance may be rounded too far, or be another action's, or hold for only part of a log."""
    if trace.probabilities is None:
        return False
    chances, levels = np.maximum(trace.probabilities, 1e-100), _levels(trace)
    expected = trace.counts.sum(axis=1, keepdims=True) * levels
    uneven = levels**2 * trace.per_cell((1 - chances) / chances**2)
    variance = np.maximum(expected * (1 - levels), uneven) + 1
    return bool(((trace.counts - expected) ** 2 > ALARM**2 * variance).any())


def behaviour_of(trace: Any) -> Policy:
    note = ESTIMATED if trace.probabilities is None else MISFIT if chances_misfit(trace) else ""
    chances = trace.layout.filled_in(trace.counts if note else _levels(trace))
    return Policy.of(trace.layout, chances, trace.counts.sum(axis=1), note)
