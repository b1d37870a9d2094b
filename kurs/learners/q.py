"""Action values from a trace: mean rewards, Q-learning and double Q-learning."""

from collections.abc import Callable

import numpy as np

from kurs import checks
from kurs.compiled import compiled, with_update
from kurs.learners.results import ActionValues
from kurs.learners.safeguards.endless import require_finite_values
from kurs.worlds.trace import Trace


class MeanRewards(ActionValues):
    quantity = "mean"


def mean_rewards(trace: Trace) -> MeanRewards:
    """Each cell's mean reward. An untried cell holds 0."""
    checks.instance("trace", trace, Trace)
    totals = trace.per_cell(trace.rewards)
    means = totals / np.maximum(trace.counts, 1)
    return MeanRewards(trace.layout, means, trace.counts)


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
    best = q[next_state, 0]
    for other in range(1, q.shape[1]):
        best = max(best, q[next_state, other])
    target = reward + discount * best
    return q[state, action] + step_size * (target - q[state, action])


@compiled
def q_sweeps(q: np.ndarray, steps: tuple, step_size: float, sweeps: int) -> None:
    states, actions, rewards, next_states, discounts = steps
    for _ in range(sweeps):
        for t in range(len(states)):
            s, a = states[t], actions[t]
            q[s, a] = q_update(q, s, a, rewards[t], next_states[t], discounts[t], step_size)


@compiled
def double_q_sweeps(
    tables: np.ndarray, owners: np.ndarray, steps: tuple, step_size: float, sweeps: int
) -> None:
    states, actions, rewards, next_states, discounts = steps
    for _ in range(sweeps):
        for t in range(len(states)):
            own, other, s, a, after = (
                owners[t],
                1 - owners[t],
                states[t],
                actions[t],
                next_states[t],
            )
            chosen = tables[own, after].argmax()
            target = rewards[t] + discounts[t] * tables[other, after, chosen]
            tables[own, s, a] += step_size * (target - tables[own, s, a])


def _prepare(
    trace: Trace, step_size: float, sweeps: int, initial: float
) -> tuple[np.ndarray, float, int]:
    checks.instance("trace", trace, Trace)
    sweeps = checks.sweeps(sweeps, (trace.layout.n_actions + 1) * len(trace))
    require_finite_values(trace, best=True)
    q = np.full(trace.counts.shape, checks.number("initial", initial))
    q[trace.end_states] = 0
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
