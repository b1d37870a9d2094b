"""Solving V = r + P·V to nearly every digit, however long the episodes last.

Row s of `chain` has the discounted chances of going on from state s. `stopping[s]` is what they
lack of 1. It is given apart, because the subtraction would round a small chance away.
"""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from heapq import heappop, heappush

import numpy as np
from scipy.linalg import lu_factor, lu_solve
from scipy.sparse import csr_array
from scipy.sparse.linalg import SuperLU, splu

from kurs.base.compiled import compiled
from kurs.engine.safeguards import reach
from kurs.words import _

LONG = 1e9  # steps in an episode, beyond which an ordinary solver has too few digits left
HUB = 30  # links of one state. With more, the best order takes longer to find than it saves.
TINY, MOST_DENSE = 64, 2000  # states. The second makes a matrix of 32 MB.
SMALLEST_CHANCE = 1e-280  # a little above where floats begin to lose digits


def chain_values(
    chain: csr_array, stopping: np.ndarray, rewards: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Each state's value, and its value if no reward had a sign: the scale of its rounding.

    A loop that is never left is worth 0 if it pays nothing. Otherwise the states that can come
    to it get inf for gains, -inf for losses, and NaN for both.
    """
    values, sizes = np.zeros((2, len(rewards)))
    unknown = np.ones(len(rewards), bool)
    anything = np.ones((len(rewards), 1), bool)
    if not stopping.all() and not reach.can_reach(chain, anything, stopping[:, None]).all():
        groups, leaving = reach.circuits(chain, anything)
        endless = ~np.isin(groups, groups[leaving[:, 0] | (stopping > 0)])
        for sign in 1, -1:
            if (paying := endless & (sign * rewards > 0)).any():
                with np.errstate(invalid="ignore"):
                    values[reach.can_reach(chain, anything, paying[:, None])] += sign * np.inf
        unknown = ~endless & (values == 0)
    if unknown.all():
        return _solve(chain, stopping, rewards)
    if unknown.any():
        stopping = stopping + chain @ ~unknown
        chain = chain[unknown][:, unknown]
        values[unknown], sizes[unknown] = _solve(chain, stopping[unknown], rewards[unknown])
    return values, sizes


def _factors(chain: csr_array, diagonal: float) -> SuperLU:
    """Factorise diagonal·I − chain, with the pivots on the diagonal."""
    states, first = np.arange(chain.shape[0] + 1), chain.indptr[:-1]
    entries = np.insert(-chain.data, first, diagonal), np.insert(chain.indices, first, states[:-1])
    matrix = csr_array((*entries, chain.indptr + states), chain.shape).tocsc()
    if max(np.diff(chain.indptr).max(), np.diff(matrix.indptr).max()) > HUB:
        return splu(matrix, diag_pivot_thresh=0)
    alike = {"SymmetricMode": True}  # on a map, this order fills in half as many entries
    return splu(matrix, "MMD_AT_PLUS_A", diag_pivot_thresh=0, relax=1, panel_size=4, options=alike)


def _solver(chain: csr_array, stopping: np.ndarray) -> Callable[[np.ndarray], np.ndarray]:
    size = len(stopping)
    # Dense arithmetic is quicker on a tiny world, and when many links a state fill the factors in.
    # A clear chance of stopping keeps its pivots on the diagonal too.
    dense = size <= TINY or (size <= MOST_DENSE and chain.nnz > 5 * size)
    if dense and stopping.min() * LONG > 1:
        factors = lu_factor((np.eye(size) - chain.toarray()).T, overwrite_a=True)
        return partial(lu_solve, factors, trans=1, check_finite=False)
    return _factors(chain, 1).solve


def _solve(
    chain: csr_array, stopping: np.ndarray, rewards: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    sums = np.column_stack([rewards, np.abs(rewards), np.ones(len(rewards))])
    with suppress(RuntimeError):  # rounding made the equations singular
        solve = _solver(chain, stopping)
        values, sizes, steps = solve(sums).T
        if 0 < steps.min() <= steps.max() < LONG:
            state = reach.entry_rows(chain)
            for _again in range(2):  # solve again for the error that is left
                rise = chain.data * (values[chain.indices] - values[state])
                values += solve(rewards + np.bincount(state, rise, len(values)) - stopping * values)
            return values, sizes

    place = _factors(chain, 2).perm_c  # an order that keeps the work sparse
    order = np.argsort(place)
    chain, totals = chain[order][:, order], np.column_stack([sums[:, :2], stopping])[order]
    first, next_state = chain.indptr.astype(np.int64), chain.indices.astype(np.int64)
    if not (np.abs(_eliminate(first, next_state, chain.data, totals)) < 1 / SMALLEST_CHANCE).all():
        raise ValueError(_("Episodes under this policy last too long for any float to count them."))
    return totals[place, 0], totals[place, 1]


@compiled
def _eliminate(
    first: np.ndarray, next_state: np.ndarray, chance: np.ndarray, totals: np.ndarray
) -> np.ndarray:
    """Gaussian elimination that never subtracts, after Grassmann, Taksar and Heyman.

    Each state's equation is rewritten to name later states only. `totals` comes in as columns of
    rewards, with `stopping` last, and goes out as values. If floats fall short, one is infinite.
    """
    onward, onward_chances = [next_state[:0]], [chance[:0]]  # state s has entry s + 1
    row, met = np.zeros(len(totals)), np.full(len(totals), -1)
    for state in range(len(totals)):
        earlier, later = [0 for _k in range(0)], [0 for _k in range(0)]
        links = slice(first[state], first[state + 1])
        targets, chances, share = next_state[links], chance[links], 1.0
        while True:
            for k in range(len(targets)):
                target = targets[k]
                if met[target] != state:
                    met[target], row[target] = state, 0.0
                    if target < state:
                        heappush(earlier, target)
                    elif target > state:
                        later.append(target)
                row[target] += share * chances[k]
            if not earlier:
                break
            via = heappop(earlier)
            targets, chances, share = onward[via + 1], onward_chances[via + 1], row[via]
            for column in range(totals.shape[1]):
                totals[state, column] += share * totals[via, column]
        targets = np.array(later)
        leaving = totals[state, -1] + row[targets].sum()
        if leaving < SMALLEST_CHANCE:
            totals[state, 0] = np.inf
            return totals
        totals[state] /= leaving
        onward.append(targets)
        onward_chances.append(row[targets] / leaving)
    for state in range(len(totals) - 1, -1, -1):
        for k, target in enumerate(onward[state + 1]):
            for column in range(totals.shape[1]):
                totals[state, column] += onward_chances[state + 1][k] * totals[target, column]
    return totals
