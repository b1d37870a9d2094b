"""Q-learning with a linear function of features in place of the table."""

from dataclasses import dataclass
from itertools import combinations
from typing import Any

import numpy as np
from scipy.sparse import csr_array, issparse

from kurs import checks
from kurs.compiled import compiled
from kurs.learners.results import ActionValues
from kurs.learners.safeguards.endless import require_finite_values
from kurs.tables import Table
from kurs.worlds.layout import Layout
from kurs.worlds.trace import Trace


def indicator_features(layout: Layout, together: int = 1) -> csr_array:
    """A 0-or-1 feature for each value of each state coordinate, or of each group of them."""
    checks.instance("layout", layout, Layout)
    shape = layout.state_shape
    together = checks.whole("together", together, 1, len(shape))
    coordinates = np.indices(shape).reshape(len(shape), -1)
    columns, width = [], 0
    for group in combinations(range(len(shape)), together):
        sizes = [shape[i] for i in group]
        columns.append(width + np.ravel_multi_index(tuple(coordinates[list(group)]), sizes))
        width += int(np.prod(sizes))
    on = np.column_stack(columns).ravel()
    first = np.arange(0, len(on) + 1, len(columns))
    return csr_array((np.ones(len(on)), on, first), (layout.n_states, width))


@compiled
def linear_sweeps(
    w: np.ndarray, features: tuple, steps: tuple, step_size: float, sweeps: int
) -> None:
    first, last, feature, amount = features  # state s has the entries first[s] to last[s]
    states, actions, rewards, next_states, discounts = steps
    for _ in range(sweeps):
        for t in range(len(states)):
            s, a, after = states[t], actions[t], next_states[t]
            value, best = 0.0, -np.inf
            for k in range(first[s], last[s]):
                value += amount[k] * w[feature[k], a]
            for other in range(w.shape[1]):
                next_value = 0.0
                for k in range(first[after], last[after]):
                    next_value += amount[k] * w[feature[k], other]
                best = max(best, next_value)
            error = rewards[t] + discounts[t] * best - value
            for k in range(first[s], last[s]):
                w[feature[k], a] += step_size * error * amount[k]


class Diverged(ValueError):
    """The weights ran away, so there is no table to return."""


@dataclass(frozen=True, repr=False, eq=False)
class LinearValues(ActionValues):
    """`values` is features @ weights, so it fills untried cells too. Terminal states hold 0."""

    weights: np.ndarray  # [feature, action]

    def table(self) -> Table:
        row = [self.weights.size, self.values.size, np.count_nonzero(self.counts)]
        return Table(["weights", "cells given a value", "cells with samples"], [row])


def linear_q_learning(
    trace: Trace, features: Any = None, step_size: float = 0.005, sweeps: int = 40
) -> LinearValues:
    """Learn a weight per feature and action. `features` is a matrix, [state, feature].

    The default is `indicator_features`. Raises `Diverged` if the values leave the range
    that the trace's rewards allow, ten times over.
    """
    checks.instance("trace", trace, Trace)
    matrix = _feature_matrix(trace.layout, features)
    busiest = max(1, int(np.diff(matrix.indptr).max()))
    step_size = checks.step_size(step_size)
    sweeps = checks.sweeps(sweeps, busiest * (trace.layout.n_actions + 2) * len(trace))
    require_finite_values(trace, best=True)

    weights = np.zeros((matrix.shape[1], trace.layout.n_actions))
    bounds = matrix.indptr.astype(np.uint32)
    entries = bounds[:-1], bounds[1:], matrix.indices.astype(np.uint32), matrix.data
    linear_sweeps(weights, entries, trace.steps, step_size, sweeps)
    values = matrix @ weights
    values[trace.end_states] = 0
    rewards_that_count = 1 / max(1 - trace.discounts.max(), 1 / len(trace))
    if not np.abs(values).max() <= 10 * np.abs(trace.rewards).max() * rewards_that_count:
        raise Diverged(f"The weights diverged at step_size={step_size:g}. Try a smaller one.")
    return LinearValues(trace.layout, values, trace.counts, weights)


def _feature_matrix(layout: Layout, features: Any) -> csr_array:
    if features is None:
        return indicator_features(layout)
    given = features if issparse(features) else checks.array("features", features)
    if given.ndim != 2 or given.shape[0] != layout.n_states:
        raise ValueError(
            f"features must have shape ({layout.n_states}, features), not {given.shape}"
        )
    checks.whole("features × actions", given.shape[1] * layout.n_actions, 1, checks.MAX_CELLS)
    matrix = csr_array(given, dtype=float)
    matrix.check_format()
    checks.array("features", matrix.data)
    return matrix
