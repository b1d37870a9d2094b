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
    return _carry(links, start.copy(), horizon, negligible)


@compiled
def _carry(
    links: tuple, here: np.ndarray, horizon: int, negligible: float
) -> tuple[np.ndarray, float]:
    first, next_state, weight = links
    total, there, left = np.zeros(len(here)), np.empty(len(here)), 1.0
    for to_go in range(horizon - 1, -1, -1):
        there.fill(0)
        for state, chance in enumerate(here):
            if chance > 0:
                total[state] += chance
                for k in range(first[state], first[state + 1]):
                    there[next_state[k]] += chance * weight[k]
        before, left = left, there.sum()
        if left <= negligible:
            break
        if _in_proportion(here, there, left / before):  # so every later step shrinks alike
            later = (left / before) ** np.arange(to_go + 1.0)
            return total + there * later[:-1].sum(), left * later[-1]
        here, there = there, here
    return total, left


@compiled
def _in_proportion(old: np.ndarray, new: np.ndarray, ratio: float) -> bool:
    for state in range(len(old)):  # noqa: SIM110, since Numba compiles no all()
        if abs(new[state] - ratio * old[state]) > 1e-14 * new[state]:
            return False
    return True
