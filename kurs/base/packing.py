"""An MDP's arrays, laid out so that a sweep reads them quickly."""

from typing import Any, NamedTuple

import numpy as np
from scipy.sparse import csr_array

from kurs.base.compiled import compiled

WIDTH = 3  # the next states of a slippery move. A loop of a fixed length is twice as quick.
_BLOCK = np.dtype([("chance", float, WIDTH), ("next_state", np.uint32, WIDTH), ("more", np.uint32)])


class Packed(NamedTuple):
    """Block k has cell k's first next states. If it has others, `more` names their block."""

    reward: np.ndarray  # the mean, [state, action]; -inf if the action is not allowed
    blocks: np.ndarray
    has_more: bool  # whether any block does. If none, a sweep need not look.


def pack(reward: np.ndarray, going: csr_array) -> Packed:
    """`going` has the chance of each next state, with a row for each cell."""
    further = np.maximum(np.diff(going.indptr) - 1, 0) // WIDTH
    blocks = np.zeros(reward.size + further.sum(), _BLOCK)
    _fill(blocks, reward.shape[1], going.indptr, going.indices, going.data)
    return Packed(reward, blocks, bool(further.any()))


@compiled
def _fill(blocks: Any, n_actions: int, first: Any, next_state: Any, chance: Any) -> None:
    unused = len(first) - 1
    for cell in range(len(first) - 1):
        block, k, last = blocks[cell], first[cell], first[cell + 1]
        while True:
            for place in range(WIDTH):
                # A spare place names the state itself, as 0 × another's infinite value is NaN.
                block.chance[place] = chance[k] if k < last else 0.0
                block.next_state[place] = next_state[k] if k < last else cell // n_actions
                k += 1
            if k >= last:
                break
            block.more, block, unused = unused, blocks[unused], unused + 1
