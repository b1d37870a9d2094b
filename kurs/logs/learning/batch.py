"""Batch TD and Q-learning, for a log: a cell moves by the mean of its samples' updates.

So all of its samples count alike, however many they are and in whatever order. An untried cell
holds -inf, and enters no target.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from kurs.base import checks
from kurs.base.compiled import Index, compiled, with_update
from kurs.base.results import ActionValues, StateValues
from kurs.engine.safeguards.endless import require_finite_values
from kurs.logs.learning.counted import pooled, remembered
from kurs.worlds.trace import Trace

SETTLED = 1e-9  # of the largest value

Update = Callable[..., float] | None


class _Pooled(NamedTuple):
    """A trace in which steps from the same cell to the same next state are pooled."""

    states: np.ndarray  # of each tried cell, in order
    actions: np.ndarray
    first: np.ndarray  # where each tried cell's pools begin
    shares: np.ndarray  # of each pool, among its cell's samples
    rewards: np.ndarray
    next_states: np.ndarray
    discounts: np.ndarray
    starts: np.ndarray  # each state's share of the episodes
    unseen: np.ndarray  # the states that a step is cut off in, and that have no samples
    undiscounted: float  # what those are worth at discount 1, and otherwise NaN


@remembered
def _pooled(trace: Trace, best: bool) -> _Pooled:
    """Unless it is for the `best` actions, a state's actions count as one, which makes Q a V."""
    require_finite_values(trace, best)
    n_states, width = trace.layout.n_states, trace.layout.n_actions if best else 1
    cells = trace.states * width + trace.actions % width
    pools, owners, next_states = pooled(trace, cells)
    sizes = np.bincount(pools)
    tried, first = np.unique(owners, return_index=True)
    finished = np.add.reduceat(trace.rewards, trace.episode_starts)[~trace.cut_off]
    return _Pooled(
        Index(tried // width),
        Index(tried % width),
        Index(np.append(first, len(sizes))),
        sizes / np.bincount(cells)[owners],
        np.bincount(pools, trace.rewards) / sizes,
        Index(next_states),
        np.bincount(pools, trace.discounts) / sizes,
        np.bincount(trace.start_states, minlength=n_states) / len(trace.episode_starts),
        np.setdiff1d(trace.next_states[~trace.terminated], tried // width),
        finished.min(initial=0) if trace.discounts.max() == 1 else np.nan,
    )


@compiled
def _update(q: np.ndarray, best: np.ndarray, step: tuple, step_size: float) -> float:
    state, action, reward, next_state, discount = step
    target = reward + discount * best[next_state]
    return q[state, action] + step_size * (target - q[state, action])


@compiled
def _sweeps(q: np.ndarray, best: np.ndarray, log: _Pooled, step_size: float, curves: tuple) -> None:
    """`best` has each row's largest cell. Notes each sweep's start value and largest update."""
    states, actions, first, shares, rewards, next_states, discounts, starts, unseen, fixed = log
    start_values, largest_updates = curves
    start_values[0] = worst = best[states[0]]
    for sweep in range(1, len(start_values)):
        # An unseen state is worth as little as the worst. Undiscounted, that could loop for ever.
        for s in unseen:
            q[s] = best[s] = worst if np.isnan(fixed) else fixed
        top, worst, size, largest = -np.inf, np.inf, 0.0, 0.0
        for cell in range(len(states)):
            s, a, new = states[cell], actions[cell], 0.0
            for k in range(first[cell], first[cell + 1]):
                step = s, a, rewards[k], next_states[k], discounts[k]
                new += shares[k] * _update(q, best, step, step_size)
            largest, top = max(largest, abs(new - q[s, a])), max(top, new)
            q[s, a] = new
            if cell + 1 == len(states) or states[cell + 1] != s:
                start_values[sweep] += starts[s] * top
                best[s], worst, size, top = top, min(worst, top), max(size, abs(top)), -np.inf
        largest_updates[sweep] = largest if np.isfinite(start_values[sweep]) else np.inf
        if largest_updates[sweep] < SETTLED * size:
            start_values[sweep:] = start_values[sweep]
            break


def _learn(
    trace: Trace, best: bool, step_size: float, sweeps: int, initial: float, update: Update
) -> tuple[np.ndarray, tuple[np.ndarray, np.ndarray]]:
    log = _pooled(trace, best)
    step_size, sweeps = checks.step_size(step_size), checks.sweeps(sweeps, len(log.shares))
    tried = (trace.counts if best else trace.counts.sum(axis=1, keepdims=True)) > 0
    q = np.where(tried, float(initial), -np.inf)
    q[~tried.any(axis=1)] = 0  # after a terminal step, 0 × -inf would be NaN
    curves = np.zeros(sweeps + 1), np.zeros(sweeps + 1)
    with_update(_sweeps, _update, update)(q, q.max(axis=1), log, step_size, curves)
    return np.where(tried, q, -np.inf), curves


def batch_q(
    trace: Trace, step_size: float, sweeps: int, initial: float = 0, update: Update = None
) -> ActionValues:
    """As `q_learning`. At a step size of 1, it is value iteration on the trace's counts."""

    def yours(q: np.ndarray, _best: np.ndarray, step: tuple, step_size: float) -> Any:
        return update and update(q, *step, step_size)

    q, _curves = _learn(trace, True, step_size, sweeps, initial, update and yours)
    return ActionValues(trace.layout, q, trace.counts)


def batch_td(
    trace: Trace, step_size: float, sweeps: int, initial: float = 0, update: Update = None
) -> StateValues:
    """As `td_values`."""

    def yours(_q: np.ndarray, v: np.ndarray, step: tuple, step_size: float) -> Any:
        state, _action, reward, next_state, discount = step
        return update and update(v[state], reward, v[next_state], discount, step_size)

    v, curves = _learn(trace, False, step_size, sweeps, initial, update and yours)
    return StateValues(trace.layout, v[:, 0], trace.counts.sum(axis=1), *curves)
