"""Does the past still matter once the state is known? If so, the counts are no model."""

from functools import partial
from typing import Any

import numpy as np

from kurs.base.behaviour import ALARM
from kurs.logs.learning.counted import Counted, remembered


@remembered
def has_memory(model: Counted) -> bool:
    """In a Markov world, two samples of a cell are no more alike for having a like past.

    A small trace may show nothing.
    """
    trace, time, chances = model.trace, model.time, np.asarray(model.trace.behaviour)
    values = model.state_values(chances, model.tables(chances, trace.reach, wary=True)[-1])
    later = trace.discounts * values[trace.next_states]  # borrowed ones can only hide a likeness
    surprises = [_scaled(model, outcome) for outcome in (trace.rewards, later)]
    before = partial(_before, time)
    pasts = [before(model.cells), before(surprises[0] > 0), time, model.episode]
    if trace.probabilities is not None:  # whoever acted may have known more than the log
        pasts.append(np.round(20 * trace.probabilities).astype(int))
    scores = [_same_outcomes(model.cells, before(trace.actions), trace.next_states)]
    for past in pasts:
        group, cell = _groups(model.cells, past)
        scores += [_likeness(each, group, model.counts.ravel()[cell]) for each in surprises]
    return any(score > ALARM for score in scores)


def acts_on_memory(model: Counted) -> bool:
    """Whether the logged actions depend on more than the state, so that counts give no chances."""
    trace, time = model.trace, model.time
    pasts = _before(time, trace.actions), _before(time, trace.states), time, model.episode
    return any(_same_outcomes(trace.states, past, trace.actions) > ALARM for past in pasts)


def _before(time: np.ndarray, column: np.ndarray) -> np.ndarray:
    return np.where(time > 0, np.roll(column, 1) + 1, 0)


def _groups(first: np.ndarray, second: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Number the different pairs. Gives each step's number, and each number's `first`."""
    size = int(second.max()) + 1
    pairs, group = np.unique(first * size + second, return_inverse=True)
    return group, pairs // size


def _scaled(model: Counted, amounts: np.ndarray) -> np.ndarray:
    """Surprises with a mean square of 1 in each cell, or all 0 in a cell that never varies."""
    surprises = model.surprises(amounts)
    spreads = np.sqrt(model.means(surprises**2)).ravel()[model.cells]
    return surprises / np.where(spreads > 1e-9 * np.abs(amounts).max(), spreads, np.inf)


def _likeness(surprises: np.ndarray, group: np.ndarray, in_cell: np.ndarray) -> float:
    """Whether surprises within a group lean the same way."""
    products = np.bincount(group, surprises) ** 2 - np.bincount(group, surprises**2)
    return _excess(products, np.bincount(group, surprises != 0), in_cell, 1, 1)


def _same_outcomes(cells: np.ndarray, past: np.ndarray, outcomes: np.ndarray) -> float:
    """The same test, where a surprise is a 1 at the outcome, less the cell's chances."""
    counts, (outcome, _) = np.bincount(cells), _groups(cells, outcomes)
    chance = np.bincount(outcome)[outcome] / counts[cells]
    group, cell = _groups(cells, past)
    squares, cubes = (np.bincount(cells, each)[cell] / counts[cell] for each in (chance, chance**2))
    sizes, (alike, _) = np.bincount(group), _groups(group, outcomes)
    matches = np.bincount(group, np.bincount(alike)[alike] - 1)
    products = matches + (sizes - 1) * (sizes * squares - 2 * np.bincount(group, chance))
    return _excess(products, sizes, counts[cell], 1 - squares, squares - 2 * cubes + squares**2)


def _excess(products: Any, sizes: Any, in_cell: Any, own: Any, crossed: Any) -> float:
    """How far each group's sum over pairs exceeds what shuffling its cell would give.

    `own` is the mean of a surprise times itself, and `crossed` the mean square for two others.
    """
    pairs = sizes * (sizes - 1)
    expected = -pairs * own / np.maximum(in_cell - 1, 1)
    variance = 2 * pairs * crossed * (1 - pairs / np.maximum(in_cell * (in_cell - 1), 1))
    return float((products - expected).sum() / np.sqrt(variance.sum() + 1))
