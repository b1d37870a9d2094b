"""The best values and policy of a known model, by value iteration or policy iteration."""

from typing import Any

import numpy as np
from numba import njit

from kurs.base import checks
from kurs.base.compiled import Index, compiled
from kurs.base.packing import WIDTH, Packed
from kurs.engine.safeguards.finishing import Plan, StoppingRule, exact_plan, reads_per_sweep
from kurs.worlds.mdp import MDP

MAX_HISTORY = 20_000_000  # values kept by value_sweeps


@compiled
def sweep(old: np.ndarray, new: np.ndarray, model: Packed, discount: float) -> float:
    """Back up every state and return the largest change. Pass one array twice to work in place."""
    n_states, n_actions = model.reward.shape
    largest_change = 0.0
    for state in range(n_states):
        best = -np.inf
        for action in range(n_actions):
            q = model.reward[state, action] + discount * mean_next_value(model, state, action, old)
            best = max(best, q)
        largest_change = max(largest_change, abs(best - old[state]))
        new[state] = best
    return largest_change


@njit(inline="always")  # as a call, it would make a sweep twenty times as slow
def mean_next_value(model: Packed, state: int, action: int, values: np.ndarray) -> float:
    """The sum of chance × value over the next states. An outcome that ends the episode adds 0."""
    block = model.blocks[Index(state * model.reward.shape[1] + action)]
    mean = _add_up(block, values, 0.0)
    while block.more:
        block = model.blocks[block.more]
        mean = _add_up(block, values, mean)
    return mean


@compiled
def _add_up(block: Any, values: np.ndarray, total: float) -> float:
    for k in range(WIDTH):
        total += block.chance[k] * values[block.next_state[k]]
    return total


def sweep_until(
    small_change: float, most_sweeps: int, values: np.ndarray, mdp: MDP, in_place: bool
) -> tuple[np.ndarray, float, int]:
    """Value iteration. Gives the values, the last sweep's largest change, and the sweeps."""
    change, sweeps = np.inf, 0
    old = values if in_place else values.copy()
    while change > small_change and sweeps < most_sweeps:
        old, values = values, old
        change = sweep(old, values, mdp.packed, mdp.discount)
        sweeps += 1
    return values, change, sweeps


def value_iteration(mdp: MDP, tolerance: float = 1e-9, in_place: bool = False) -> Plan:
    """Sweep until every value is within `tolerance` of the optimal one."""
    checks.instance("in_place", in_place, bool)
    rule = StoppingRule(mdp, tolerance)
    return rule.plan(*sweep_until(rule.small_change, rule.most_sweeps, rule.zeros, mdp, in_place))


def value_sweeps(mdp: MDP, sweeps: int, in_place: bool = False) -> np.ndarray:
    """Value iteration's estimates, [sweep, state], from zeros in row 0.

    With two arrays, row k has the best returns over k steps.
    """
    checks.instance("mdp", mdp, MDP)
    checks.instance("in_place", in_place, bool)
    checks.whole("sweeps", sweeps, 0, min(checks.MAX_SWEEPS, MAX_HISTORY // mdp.layout.n_states))
    history = np.zeros((checks.sweeps(sweeps, reads_per_sweep(mdp)) + 1, mdp.layout.n_states))
    for before, after in zip(history, history[1:], strict=False):
        after[:] = before
        sweep(after if in_place else before, after, mdp.packed, mdp.discount)
    return history


def policy_iteration(mdp: MDP) -> Plan:
    """Evaluate a policy exactly, switch to better actions, and repeat until none is better.

    A large world is also swept between evaluations. `iterations` counts the policies evaluated.
    """
    checks.instance("mdp", mdp, MDP)
    return exact_plan(mdp)
