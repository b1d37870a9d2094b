"""Small worlds as plain arrays, and episodes as plain lists. The sheets print this code.

A sheet holds its own copy of what makes its data, so no upgrade of kurs can change its keys.
"""

import re
from random import Random
from typing import Any

import numpy as np

Array = Any  # a NumPy array, or lists that stand for one
Step = tuple[int, int, float, int, bool]  # state, action, reward, next state, terminated
Episode = list[Step]


def play(
    P: Array, R: Array, terminal: Array, policy: Array, start: int, horizon: int, rng: Random
) -> Episode:
    """One episode, as a list of (state, action, reward, next_state, terminated)."""
    steps, state = [], start
    for _ in range(horizon):
        (action,) = rng.choices(range(len(policy[state])), policy[state])
        (next_state,) = rng.choices(range(len(P)), P[state][action])
        terminated = bool(terminal[next_state])
        steps.append((state, action, float(R[state][action][next_state]), next_state, terminated))
        if terminated:
            break
        state = next_state
    return steps


def chances(rng: Random, count: int, possible: int | None = None) -> list[float]:
    """Tenths that sum to 1, spread over `possible` of `count` places. None of those is 0."""
    places = rng.sample(range(count), min(possible or count, count, 10))
    tenths = places + rng.choices(places, k=10 - len(places))
    return [tenths.count(place) / 10 for place in range(count)]


def random_world(rng: Random, states: int, actions: int, possible: int = 3) -> tuple[Array, Array]:
    """P and R, both [state, action, next state]. An action leads to `possible` states at most."""
    P = np.array([[chances(rng, states, possible) for _ in range(actions)] for _ in range(states)])
    R = np.array([rng.randint(-9, 9) for _ in range(P.size)], float).reshape(P.shape)
    return P, np.where(P > 0, R, 0)


def literal(array: Array) -> str:
    """Nested lists, with one line for each state."""
    rows = "".join(f"    {row},\n" for row in array.tolist())
    return "[\n" + re.sub(r"\.0\b", "", rows) + "]"
