"""Action values from a trace: mean rewards, Q-learning and double Q-learning."""

import numpy as np

from kurs.base import checks
from kurs.base.compiled import compilable, compiled
from kurs.base.results import MeanRewards
from kurs.worlds.trace import Trace


def mean_rewards(trace: Trace) -> MeanRewards:
    """Each cell's mean reward. An untried cell holds 0."""
    checks.instance("trace", trace, Trace)
    totals = trace.per_cell(trace.rewards)
    means = totals / np.maximum(trace.counts, 1)
    means[~trace.layout.allowed] = -np.inf  # never the largest
    return MeanRewards(trace.layout, means, trace.counts)


@compilable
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
