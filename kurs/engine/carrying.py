"""Carrying the chance of being in each state forward, a step at a time."""

import numpy as np
from scipy.sparse import csr_array

from kurs.base.compiled import Index, compiled


def visits(
    chain: csr_array, start: np.ndarray, horizon: int, negligible: float
) -> tuple[np.ndarray, float]:
    """Each state's discounted visits in an episode, and the weight that is left at the end.

    `chain` is the discounted chance of each next state. It stops once `negligible` is left.
    """
    links = Index(chain.indptr), Index(chain.indices), chain.data
    total, turns = np.zeros(len(start)), np.array([start, start])
    return total, _carry(links, turns, total, horizon, negligible)


@compiled
def _carry(
    links: tuple, turns: np.ndarray, total: np.ndarray, horizon: int, negligible: float
) -> float:
    first, next_state, weight = links
    left = 1.0
    for to_go in range(horizon - 1, -1, -1):
        here, there = turns[to_go % 2], turns[1 - to_go % 2]
        there[:] = 0
        for state, chance in enumerate(here):
            if chance > 0:
                total[state] += chance
                for k in range(first[state], first[state + 1]):
                    there[next_state[k]] += chance * weight[k]
        before, left = left, 0.0
        for chance in there:
            left += chance
        if left <= negligible:
            break
        ratio = left / before
        if _in_proportion(here, there, ratio):  # so every later step shrinks alike
            later = 0.0
            for step in range(to_go):
                later += ratio ** (step + 0.0)
            for state in range(len(here)):
                total[state] += there[state] * later
            return left * ratio ** (to_go + 0.0)
    return left


@compiled
def _in_proportion(old: np.ndarray, new: np.ndarray, ratio: float) -> bool:
    for state in range(len(old)):  # noqa: SIM110, since Numba compiles no all()
        if abs(new[state] - ratio * old[state]) > 1e-14 * new[state]:
            return False
    return True
