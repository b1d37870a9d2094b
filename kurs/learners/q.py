"""Action values from a trace: mean rewards, Q-learning and double Q-learning."""

from collections.abc import Callable

import numpy as np

from kurs.base import checks
from kurs.base.compiled import compiled, with_update
from kurs.base.results import ActionValues
from kurs.engine.safeguards.endless import require_finite_values
from kurs.words import N_
from kurs.worlds.trace import Trace


class MeanRewards(ActionValues):
    quantity = N_("mean")


def mean_rewards(trace: Trace) -> MeanRewards:
    """Each cell's mean reward. An untried cell holds 0."""
    checks.instance("trace", trace, Trace)
    totals = trace.per_cell(trace.rewards)
    means = totals / np.maximum(trace.counts, 1)
    means[~trace.layout.allowed] = -np.inf  # never the largest
    return MeanRewards(trace.layout, means, trace.counts)


@compiled
def largest(row: np.ndarray) -> float:
    """The same as max(row). A short row is read without a loop, which is quicker."""
    n = len(row)
    if 3 <= n <= 6:
        return max(max(row[0], row[1], row[2]), max(row[n - 3], row[n - 2], row[n - 1]))
    low, high = row[0], row[n - 1]  # from both ends at once, so that neither waits for the other
    for k in range(1, (n + 1) // 2):
        low, high = max(low, row[k]), max(high, row[np.uint64(n - 1 - k)])
    return max(low, high)


@compiled
def q_update(
    q: np.ndarray,
    state: int,
    action: int,
    reward: float,
    next_state: int,
    discount: float,
    step_size: float,
) -> float:
    target = reward + discount * largest(q[next_state])
    return q[state, action] + step_size * (target - q[state, action])


@compiled
def q_sweeps(q: np.ndarray, steps: tuple, step_size: float, sweeps: int) -> None:
    states, actions, rewards, next_states, discounts = steps
    for _ in range(sweeps):
        for t in range(len(states)):
            s, a = states[t], actions[t]
            q[s, a] = q_update(q, s, a, rewards[t], next_states[t], discounts[t], step_size)


@compiled
def double_q_update(
    own: np.ndarray, other: np.ndarray, step: tuple, chosen: int, step_size: float
) -> float:
    """`chosen` is the best next action in the table `own`. The other table prices it."""
    state, action, reward, next_state, discount = step
    target = reward + discount * other[next_state, chosen]
    return own[state, action] + step_size * (target - own[state, action])


@compiled
def double_q_sweeps(
    tables: np.ndarray, owners: np.ndarray, steps: tuple, step_size: float, sweeps: int
) -> None:
    states, actions, rewards, next_states, discounts = steps
    for _ in range(sweeps):
        for t in range(len(states)):
            s, a, after = states[t], actions[t], next_states[t]
            own, other = tables[owners[t]], tables[1 - owners[t]]
            step = s, a, rewards[t], after, discounts[t]
            own[s, a] = double_q_update(own, other, step, own[after].argmax(), step_size)


def _prepare(
    trace: Trace, step_size: float, sweeps: int, initial: float
) -> tuple[np.ndarray, float, int]:
    checks.instance("trace", trace, Trace)
    sweeps = checks.sweeps(sweeps, (trace.layout.n_actions + 1) * len(trace))
    require_finite_values(trace, best=True)
    q = np.full(trace.counts.shape, checks.number("initial", initial))
    q[trace.end_states] = 0
    q[~trace.layout.allowed] = -np.inf  # so that no max, ours or a student's, can choose it
    return q, checks.step_size(step_size), sweeps


def q_learning(
    trace: Trace,
    step_size: float = 0.1,
    sweeps: int = 40,
    initial: float = 0.0,
    update: Callable[..., float] | None = None,
) -> ActionValues:
    """Estimate what each action is worth if the best actions follow it.

    `update` replaces `q_update` with your own function. The loop then runs as ordinary Python.
    """
    q, step_size, sweeps = _prepare(trace, step_size, sweeps, initial)
    with_update(q_sweeps, q_update, update)(q, trace.steps, step_size, sweeps)
    return ActionValues(trace.layout, q, trace.counts)


def double_q_learning(
    trace: Trace, step_size: float = 0.1, sweeps: int = 40, initial: float = 0.0
) -> ActionValues:
    """Learn two tables. One picks the next action and the other prices it. Returns their mean."""
    q, step_size, sweeps = _prepare(trace, step_size, sweeps, initial)
    tables = np.stack([q, q])
    # Episodes alternate between the tables for good. With a fresh coin in every sweep, both
    # tables would learn the same lucky samples.
    owners = np.searchsorted(trace.episode_starts, np.arange(len(trace)), side="right") % 2
    double_q_sweeps(tables, owners, trace.steps, step_size, sweeps)
    # A cell that only one table has tried takes that table's value.
    tried = np.stack([trace.per_cell(1.0 * (owners == own)) > 0 for own in (0, 1)])
    values = np.average(tables, axis=0, weights=tried | (trace.counts == 0))
    return ActionValues(trace.layout, values, trace.counts)
