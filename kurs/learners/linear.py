"""Q-learning with a linear function of features in place of the table."""

from dataclasses import dataclass
from itertools import combinations
from typing import Any, NamedTuple

import numpy as np
from scipy.sparse import csr_array, issparse

from kurs import words
from kurs.base import checks
from kurs.base.compiled import compiled
from kurs.base.layout import Layout
from kurs.base.results import ActionValues
from kurs.base.tables import Table
from kurs.engine.safeguards.endless import require_finite_values
from kurs.words import N_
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


class Features(NamedTuple):
    """Only the features that are not 0. State s has the entries first[s] to last[s]."""

    first: np.ndarray
    last: np.ndarray
    number: np.ndarray
    amount: np.ndarray | None  # None if all are 1, which compiles to a quicker loop


@compiled
def _amount(amounts: np.ndarray | None, entry: int) -> float:
    return 1.0 if amounts is None else amounts[entry]


@compiled
def _entries(x: Features, state: int) -> range:
    return range(x.first[state], x.last[state])


@compiled
def value_of(w: np.ndarray, x: Features, state: int, action: int) -> float:
    """Q(state, action): each of the state's features times its weight, added up."""
    value = 0.0
    for k in _entries(x, state):
        value += _amount(x.amount, k) * w[x.number[k], action]
    return value


@compiled
def best_value(w: np.ndarray, x: Features, state: int, allowed: np.ndarray) -> float:
    """The largest `value_of` an allowed action. Adding up three at once is twice as fast."""
    best, last = -np.inf, w.shape[1] - 1
    for action in range(0, last + 1, 3):
        a, b, c = (
            np.uint64(action),
            np.uint64(min(action + 1, last)),
            np.uint64(min(action + 2, last)),
        )
        qa = qb = qc = 0.0
        for k in _entries(x, state):
            feature, amount = x.number[k], _amount(x.amount, k)
            qa += amount * w[feature, a]
            qb += amount * w[feature, b]
            qc += amount * w[feature, c]
        best = qa if allowed[state, a] & (qa > best) else best
        best = qb if allowed[state, b] & (qb > best) else best
        best = qc if allowed[state, c] & (qc > best) else best
    return best


@compiled
def nudge(w: np.ndarray, x: Features, state: int, action: int, change: float) -> None:
    """Add `change` times each of the state's features to that feature's weight for the action."""
    for k in _entries(x, state):
        w[x.number[k], action] += change * _amount(x.amount, k)


@compiled
def linear_sweeps(
    w: np.ndarray, x: Features, allowed: np.ndarray, steps: tuple, step_size: float, sweeps: int
) -> None:
    states, actions, rewards, next_states, discounts = steps
    for _ in range(sweeps):
        for t in range(len(states)):
            s, a = states[t], actions[t]
            target = rewards[t] + discounts[t] * best_value(w, x, next_states[t], allowed)
            error = target - value_of(w, x, s, a)
            nudge(w, x, s, a, step_size * error)


class Diverged(ValueError):
    """The weights ran away, so there is no table to return."""


@dataclass(frozen=True, repr=False, eq=False)
class LinearValues(ActionValues):
    """`values` is features @ weights, so it fills untried cells too. Terminal states hold 0."""

    weights: np.ndarray  # [feature, action]

    def table(self) -> Table:
        row = [
            self.weights.size,
            np.count_nonzero(self.layout.allowed),
            np.count_nonzero(self.counts),
        ]
        return Table([N_("weights"), N_("cells given a value"), N_("cells with samples")], [row])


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
    amounts = None if (matrix.data == 1).all() else matrix.data
    x = Features(bounds[:-1], bounds[1:], matrix.indices.astype(np.uint32), amounts)
    linear_sweeps(weights, x, trace.layout.allowed, trace.steps, step_size, sweeps)
    values = matrix @ weights
    values[trace.end_states] = 0
    rewards_that_count = 1 / max(1 - trace.discounts.max(), 1 / len(trace))
    if not np.abs(values).max() <= 10 * np.abs(trace.rewards).max() * rewards_that_count:
        raise Diverged(
            words._(
                "The weights diverged at step_size={step_size:g}. Try a smaller one.",
                step_size=step_size,
            )
        )
    values[~trace.layout.allowed] = -np.inf
    return LinearValues(trace.layout, values, trace.counts, weights)


def _feature_matrix(layout: Layout, features: Any) -> csr_array:
    if features is None:
        return indicator_features(layout)
    given = features if issparse(features) else checks.array("features", features)
    if given.ndim != 2 or given.shape[0] != layout.n_states:
        raise ValueError(
            words._(
                "features must have shape ({states}, features), not {shape}",
                states=layout.n_states,
                shape=given.shape,
            )
        )
    # Translators: this fills {name} in “{name} must be …”.
    checks.whole(N_("features × actions"), given.shape[1] * layout.n_actions, 1, checks.MAX_CELLS)
    matrix = csr_array(given, dtype=float)
    matrix.check_format()
    checks.array("features", matrix.data)
    return matrix
