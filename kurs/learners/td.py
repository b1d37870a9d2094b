"""Temporal-difference learning of state values."""

import numpy as np

from kurs.base.compiled import compiled


@compiled
def td_update(
    value: float, reward: float, next_value: float, discount: float, step_size: float
) -> float:
    target = reward + discount * next_value
    return value + step_size * (target - value)


@compiled
def td_sweeps(v: np.ndarray, steps: tuple, step_size: float, sweeps: int) -> float:
    states, actions, rewards, next_states, discounts = steps
    largest_update = 0.0
    for _ in range(sweeps):
        for t in range(len(states)):
            s, after = states[t], next_states[t]
            new = td_update(v[s], rewards[t], v[after], discounts[t], step_size)
            largest_update = max(largest_update, abs(new - v[s]))
            v[s] = new
    return largest_update


@compiled
def td_curves(
    v: np.ndarray, steps: tuple, start_states: np.ndarray, step_size: float, curves: tuple
) -> None:
    """Note the mean start value and the largest update, at first and after each sweep."""
    start_values, largest_updates = curves
    for sweep in range(len(start_values)):
        if sweep:
            largest_update, total = td_sweeps(v, steps, step_size, 1), 0.0
            for state in range(len(v)):
                total += v[state]
            largest_updates[sweep] = largest_update if abs(total) < np.inf else np.inf
        total = 0.0
        for k in range(len(start_states)):
            total += v[start_states[k]]
        start_values[sweep] = total / len(start_states)
