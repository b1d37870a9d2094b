"""Sheet 4's model answers. A student is given each one's first line and docstring."""

from collections.abc import Callable
from typing import Any

import numpy as np

from kurs_content.shared.worlds import Array, Episode


def q_from_log(
    episodes: list[Episode],
    n_states: int,
    n_actions: int,
    discount: float,
    step_size: float,
    sweeps: int,
    initial: float,
) -> Array:
    """The table q[state][action], after so many sweeps of Q-learning from `initial`."""
    q = [[initial] * n_actions for _ in range(n_states)]
    for _ in range(sweeps):
        for episode in episodes:
            for state, action, reward, next_state, terminated in episode:
                target = reward if terminated else reward + discount * max(q[next_state])
                q[state][action] += step_size * (target - q[state][action])
    return q


def careful_policy(q: Array, episodes: list[Episode], fallback: Array, min_samples: int) -> Array:
    """An action for each state: the best with min_samples or more, or else the fallback's."""
    counts = np.zeros(np.shape(q))
    for episode in episodes:
        for state, action, _reward, _next_state, _terminated in episode:
            counts[state, action] += 1
    trusted = counts >= min_samples
    best = np.where(trusted, q, -np.inf).argmax(axis=1)
    return np.where(trusted.any(axis=1), best, fallback)


def expected_decisions(
    P: Array, terminal: Array, policy: Array, counts: Array, start: int, horizon: int
) -> dict[str, float]:
    """{"empty": ..., "thin": ..., "well sampled": ...}: mean decisions in one episode."""
    states = np.arange(len(P))
    here, visits = 1.0 * (states == start), np.zeros(len(P))
    for _ in range(horizon):
        here[terminal] = 0
        visits += here
        here = here @ P[states, policy]
    samples = counts[states, policy]
    return {
        "empty": visits[samples == 0].sum(),
        "thin": visits[(samples > 0) & (samples < 5)].sum(),
        "well sampled": visits[samples >= 5].sum(),
    }


def linear_q_weights(
    episodes: list[Episode],
    features: Array,
    n_actions: int,
    discount: float,
    step_size: float,
    sweeps: int,
) -> Array:
    """The weights w[feature][action], after so many sweeps of linear Q-learning from 0."""
    w = np.zeros((features.shape[1], n_actions))
    for _ in range(sweeps):
        for episode in episodes:
            for state, action, reward, next_state, terminated in episode:
                later = 0 if terminated else max(features[next_state] @ w)
                error = reward + discount * later - features[state] @ w[:, action]
                w[:, action] += step_size * error * features[state]
    return w


def audit_promises(
    learn: Callable[..., Array], score: Callable[..., float], data_sets: list[Any], start: int
) -> dict[str, Array]:
    """{"promised": [mean, margin], "delivered": [mean, margin], "gap": [mean, margin]}.

    learn(data) gives a Q-table, and score(policy) gives what a policy really earns.
    """
    tables = [learn(data) for data in data_sets]
    promised = np.array([q[start].max() for q in tables])
    delivered = np.array([score(q.argmax(axis=1)) for q in tables])
    found = {"promised": promised, "delivered": delivered, "gap": promised - delivered}
    root = np.sqrt(len(data_sets))
    return {name: [x.mean(), 2 * x.std(ddof=1) / root] for name, x in found.items()}
