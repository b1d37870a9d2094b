"""An MDP's arrays, laid out so that compiled loops read them quickly."""

from typing import Any, NamedTuple

import numpy as np
from scipy.sparse import csc_array, csr_array

from kurs.base.compiled import compiled
from kurs.worlds.mdp import MDP

FEW = 3  # next states of a slippery move. A loop of a fixed length is twice as quick.
_FEW_OUTCOMES = np.dtype([("chance", float, FEW), ("next_state", np.uint32, FEW)])


class Packed(NamedTuple):
    """A pair's next states are in `few`, or if that is empty, listed from `first` up to `last`."""

    reward: np.ndarray  # the mean, [state, action]; -inf if the action is not allowed
    few: np.ndarray
    first: np.ndarray
    last: np.ndarray
    chance: np.ndarray
    next_state: np.ndarray


def links(matrix: csr_array | csc_array) -> tuple[np.ndarray, np.ndarray]:
    """Where each row's entries begin, and their columns. Unsigned indices are quicker in Numba."""
    return matrix.indptr.astype(np.uint32), matrix.indices.astype(np.uint32)


@compiled
def _fill(
    few: np.ndarray, first: np.ndarray, last: np.ndarray, chance: np.ndarray, next_state: np.ndarray
) -> None:
    for state, action in np.ndindex(first.shape):
        outcomes: Any = few[state, action]
        for place in range(FEW):
            k = first[state, action] + place
            used = k < last[state, action]
            # A spare place names the state itself, since 0 × another's infinite value would be NaN.
            outcomes.chance[place] = chance[k] if used else 0.0
            outcomes.next_state[place] = np.int64(next_state[k]) if used else state


def pack(mdp: MDP) -> Packed:
    reward = np.where(mdp.layout.allowed, mdp.expected_rewards, -np.inf)
    (bounds, next_state), chance = links(mdp.continuing), mdp.continuing.data
    first, last = bounds[:-1].reshape(reward.shape), bounds[1:].reshape(reward.shape)
    fits = (last - first).max() <= FEW
    few = np.zeros(reward.shape if fits else (0, 0), _FEW_OUTCOMES)
    if fits:
        _fill(few, first, last, chance, next_state)
    return Packed(reward, few, first, last, chance, next_state)
