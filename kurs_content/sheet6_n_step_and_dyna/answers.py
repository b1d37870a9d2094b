"""Sheet 6's model answers. Each stands alone, as a student's must."""

from collections.abc import Callable
from typing import Any

import numpy as np

from kurs_content.shared.worlds import Array, Episode, Step


def n_step_targets(episode: Episode, values: Array, n: int, discount: float) -> list[float]:
    """One n-step target for each step of the episode, in order. The table does not change."""
    targets = []
    for t in range(len(episode)):
        ahead = episode[t : t + n]
        *_, last_state, terminated = ahead[-1]
        target = 0.0 if terminated else values[last_state]
        for _state, _action, reward, _next_state, _terminated in reversed(ahead):
            target = reward + discount * target
        targets.append(target)
    return targets


def n_step_values(
    episodes: list[Episode], states: int, n: int, step_size: float, discount: float
) -> list[float]:
    """The value of each state after n-step TD has gone through the episodes once, from all 0."""
    values = [0.0] * states
    for episode in episodes:
        for t, (state, *_) in enumerate(episode):
            ahead = episode[t : t + n]
            *_, last_state, terminated = ahead[-1]
            target = 0.0 if terminated else values[last_state]
            for _state, _action, reward, _next_state, _terminated in reversed(ahead):
                target = reward + discount * target
            values[state] += step_size * (target - values[state])
    return values


def tuned_errors(
    learner: Callable[..., Array],
    tuning: list[Any],
    testing: list[Any],
    exact: Array,
    lengths: list[int],
    step_sizes: list[float],
) -> dict[str, Array]:
    """Tune a step size for each n in `lengths`, and then score it on other data sets.

    Returns {"step_sizes": one for each n, "errors": RMS errors as [n][testing data set]}.
    """

    def rms_errors(data_sets: list, n: int, step_size: float) -> np.ndarray:
        tables = np.array([learner(data_set, n, step_size) for data_set in data_sets])
        return np.sqrt(np.mean((tables - exact) ** 2, axis=1))

    chosen, errors = [], []
    for n in lengths:
        means = [rms_errors(tuning, n, step_size).mean() for step_size in step_sizes]
        best = step_sizes[np.argmin(means)]
        chosen.append(best)
        errors.append(rms_errors(testing, n, best))
    return {"step_sizes": chosen, "errors": errors}


def model_from_counts(steps: list[Step], states: int, actions: int) -> dict[str, Array]:
    """{"R": mean rewards as [state][action], "P": shares as [state][action][next state]}.

    A terminated step counts as a sample, but goes on to no state. An untried cell is all 0.
    """
    samples = np.zeros((states, actions))
    paid = np.zeros((states, actions))
    went_on = np.zeros((states, actions, states))
    for state, action, reward, next_state, terminated in steps:
        samples[state, action] += 1
        paid[state, action] += reward
        if not terminated:
            went_on[state, action, next_state] += 1
    samples = np.maximum(samples, 1)
    return {"R": paid / samples, "P": went_on / samples[:, :, None]}


def dyna_table(
    steps: list[Step],
    draws: list[list[float]],
    states: int,
    actions: int,
    step_size: float,
    discount: float,
) -> Array:
    """Dyna-Q's table as [state][action], from all 0, with the last-outcome model.

    Real step t is followed by one planning step for each number in draws[t].
    """
    q = [[0.0] * actions for _ in range(states)]
    model = {}  # a key keeps its place when its value is replaced

    def update(state: int, action: int, reward: float, next_state: int, terminated: bool) -> None:
        target = reward if terminated else reward + discount * max(q[next_state])
        q[state][action] += step_size * (target - q[state][action])

    for t, step in enumerate(steps):
        update(*step)
        model[step[0], step[1]] = step
        remembered = list(model.values())
        for u in draws[t]:
            update(*remembered[int(u * len(remembered))])
    return q
