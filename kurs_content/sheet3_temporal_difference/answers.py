"""Sheet 3's model answers. A student is given each one's first line and docstring."""

from collections.abc import Callable
from typing import Any

import numpy as np

from kurs_content.shared.worlds import Array, Episode


def td_errors(episode: Episode, values: Array, discount: float) -> Array:
    """The TD error of each step, in order. The values stay as they are."""
    errors = []
    for state, _action, reward, next_state, terminated in episode:
        target = reward if terminated else reward + discount * values[next_state]
        errors.append(target - values[state])
    return errors


def td_zero(
    episodes: list[Episode],
    n_states: int,
    discount: float,
    step_size: float,
    sweeps: int,
    initial: float,
) -> Array:
    """The value of each of the n_states states, after so many sweeps of TD from `initial`."""
    values = [initial] * n_states
    for _ in range(sweeps):
        for episode in episodes:
            for state, _action, reward, next_state, terminated in episode:
                target = reward if terminated else reward + discount * values[next_state]
                values[state] += step_size * (target - values[state])
    return values


def td_falling(episodes: list[Episode], n_states: int, discount: float, sweeps: int) -> Array:
    """The value of each state after TD from 0, where a state's nth update has step size 1 / n."""
    values, updates = [0.0] * n_states, [0] * n_states
    for _ in range(sweeps):
        for episode in episodes:
            for state, _action, reward, next_state, terminated in episode:
                target = reward if terminated else reward + discount * values[next_state]
                updates[state] += 1
                values[state] += (target - values[state]) / updates[state]
    return values


def settled_values(episodes: list[Episode], n_states: int, discount: float) -> Array:
    """The values at which each state's TD errors average 0. A state with no samples has 0."""
    samples, paid = np.zeros(n_states), np.zeros(n_states)
    moves = np.zeros((n_states, n_states))
    for episode in episodes:
        for state, _action, reward, next_state, terminated in episode:
            samples[state] += 1
            paid[state] += reward
            if not terminated:
                moves[state, next_state] += 1
    # samples × V = paid + discount × moves @ V. With no samples, 1 × V = 0.
    return np.linalg.solve(np.diag(np.maximum(samples, 1)) - discount * moves, paid)


def error_by_step_size(
    learn: Callable[..., Array], data_sets: list[Any], step_sizes: list[float], exact: Array
) -> dict[str, Array]:
    """{"mean": [...], "margin": [...]}, with one entry in each for each step size.

    They describe the errors of the tables learn(data, step_size), over the data sets.
    """
    means, margins = [], []
    for step_size in step_sizes:
        tables = np.array([learn(data, step_size) for data in data_sets])
        errors = np.sqrt(np.mean((tables - exact) ** 2, axis=1))
        means.append(errors.mean())
        margins.append(2 * errors.std(ddof=1) / np.sqrt(len(errors)))
    return {"mean": means, "margin": margins}
