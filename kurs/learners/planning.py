"""Value iteration: the best values of a known model."""

from typing import Any

import numpy as np

from kurs.base.compiled import Index, compiled
from kurs.base.packing import WIDTH, Packed
from kurs.worlds.mdp import MDP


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


@compiled
def mean_next_value(model: Packed, state: int, action: int, values: np.ndarray) -> float:
    """The sum of chance × value over the next states. An outcome that ends the episode adds 0."""
    block = model.blocks[Index(state * model.reward.shape[1] + action)]
    mean = _add_up(block, values, -0.0)  # unlike 0.0, this costs nothing to add
    while model.has_more and block.more:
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
