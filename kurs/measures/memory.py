"""Does the past still matter once the state is known? If so, the counts are no model."""

from weakref import WeakKeyDictionary

import numpy as np

from kurs.learners.counted import Counted

ALARM = 5  # standard errors: a high bar, since there are several tests and their tails are long

_scores: WeakKeyDictionary[Counted, float] = WeakKeyDictionary()


def has_memory(model: Counted) -> bool:
    """Whether the trace shows that its state is not Markov. A small one may show nothing."""
    if model not in _scores:
        _scores[model] = memory_score(model)
    return _scores[model] > ALARM


def memory_score(model: Counted) -> float:
    """In a Markov world, two samples of a cell are no more alike for having a like past."""
    trace = model.trace
    chances = model.behaviour
    values = model.state_values(chances, model.tables(chances, model.horizon, wary=True)[-1])
    outcomes = trace.rewards, model.later(values)
    surprises = [_scaled(model, outcome) for outcome in outcomes]
    time = model.time
    pasts = [
        np.where(time > 0, np.roll(model.cells, 1) + 1, 0),  # the state and action before
        (time > 0) & np.roll(surprises[0] > 0, 1),  # whether the last reward was a good one
        time,
        model.episode,
    ]
    if trace.probabilities is not None:  # whoever acted may have known more than the log
        pasts.append(np.round(20 * trace.probabilities).astype(int))
    scores = [0.0]
    for past in pasts:
        keys = model.cells * (int(past.max()) + 1) + past
        groups, group = np.unique(keys, return_inverse=True)
        in_cell = model.counts.ravel()[groups // (int(past.max()) + 1)]
        scores += [_likeness(each, group, in_cell) for each in surprises]
    return max(scores)


def _scaled(model: Counted, amounts: np.ndarray) -> np.ndarray:
    """Surprises with a mean square of 1 in each cell, or all 0 in a cell that never varies."""
    surprises = model.surprises(amounts)
    spreads = np.sqrt(model.means(surprises**2)).ravel()[model.cells]
    return surprises / np.where(spreads > 1e-9 * np.abs(amounts).max(), spreads, np.inf)


def _likeness(surprises: np.ndarray, group: np.ndarray, in_cell: np.ndarray) -> float:
    """How far the products of pairs within groups exceed what shuffling each cell would give."""
    sizes = np.bincount(group, surprises != 0)
    pairs = sizes * (sizes - 1)
    products = np.bincount(group, surprises) ** 2 - np.bincount(group, surprises**2)
    expected = -pairs / np.maximum(in_cell - 1, 1)
    variance = 2 * pairs * (1 - pairs / np.maximum(in_cell * (in_cell - 1), 1))
    return float((products - expected).sum() / np.sqrt(variance.sum() + 1))
