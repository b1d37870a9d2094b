"""Sheet 2's model answers. Each stands alone, since it is shown in a cell of its own."""

from collections.abc import Callable
from typing import Any

import numpy as np

from kurs_content.shared.worlds import Episode


def returns_after(episodes: list[Episode], state: int, discount: float) -> list[float]:
    """The return after the first visit to `state`, for each episode that visits it, in order."""
    returns = []
    for episode in episodes:
        states = [step[0] for step in episode]
        if state in states:
            rest = episode[states.index(state) :]
            returns.append(sum(discount**t * step[2] for t, step in enumerate(rest)))
    return returns


def mean_and_margin(returns: list[float]) -> dict[str, float]:
    """Return {"mean": ..., "spread": ..., "margin": ...} for two or more returns.

    The spread divides by n - 1. The margin is two standard errors.
    """
    n = len(returns)
    mean = sum(returns) / n
    spread = (sum((each - mean) ** 2 for each in returns) / (n - 1)) ** 0.5
    return {"mean": mean, "spread": spread, "margin": 2 * spread / n**0.5}


def first_visit_values(episodes: list[Episode], n_states: int, discount: float) -> dict[str, Any]:
    """First-visit Monte Carlo. Return {"values": ..., "counts": ...}, each with a cell per state.

    A count is the number of returns behind a value. A state with none has the value 0.
    """
    totals, counts = np.zeros(n_states), np.zeros(n_states, int)
    for episode in episodes:
        first, later = {}, 0.0
        for state, _, reward, _, _ in reversed(episode):
            later = reward + discount * later
            first[state] = later  # an earlier visit overwrites a later one
        for state, found in first.items():
            totals[state] += found
            counts[state] += 1
    return {"values": totals / np.maximum(counts, 1), "counts": counts}


def every_visit_q(
    episodes: list[Episode], n_states: int, n_actions: int, discount: float
) -> dict[str, Any]:
    """Every-visit Monte Carlo. Return {"q": ..., "counts": ...}, both [state, action].

    A count is the number of returns behind a cell. A cell with none holds 0.
    """
    totals, counts = np.zeros((n_states, n_actions)), np.zeros((n_states, n_actions), int)
    for episode in episodes:
        later = 0.0
        for state, action, reward, _, _ in reversed(episode):
            later = reward + discount * later
            totals[state, action] += later
            counts[state, action] += 1
    return {"q": totals / np.maximum(counts, 1), "counts": counts}


def judge_estimates(
    estimate: Callable[..., dict[str, float]],
    data_sets: list[list[Episode]],
    n: int,
    horizon: int,
    exact: float,
    discount: float,
) -> dict[str, float]:
    """Estimate from each data set's first n episodes, each cut to its first `horizon` steps.

    estimate(episodes, discount) gives a dictionary with a "mean" and a "margin".
    Return {"bias": ..., "typical_error": ..., "held": ...}, where `held` is a share from 0 to 1.
    """
    errors, held = [], []
    for episodes in data_sets:
        found = estimate([episode[:horizon] for episode in episodes[:n]], discount)
        error = found["mean"] - exact
        errors.append(error)
        held.append(abs(error) <= found["margin"])
    typical = np.sqrt(np.mean(np.square(errors)))
    return {"bias": np.mean(errors), "typical_error": typical, "held": np.mean(held)}


# This is printed in the sheet, where it calls the student's own functions.


def estimate(episodes: list[Episode], discount: float) -> dict[str, float]:
    """The value of state 0, with its margin."""
    return mean_and_margin(returns_after(episodes, 0, discount))
