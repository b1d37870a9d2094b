"""Q-learning with a linear function of features in place of the table."""

from itertools import combinations
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from kurs.base import checks
from kurs.base.compiled import compiled
from kurs.base.layout import Layout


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
