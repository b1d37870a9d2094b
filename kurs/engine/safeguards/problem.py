"""An MDP in the form that the safeguards plan on."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from kurs.engine.safeguards import reach
from kurs.engine.safeguards.equations import chain_values
from kurs.worlds.mdp import MDP

STOP = -1  # in a first policy: stop here, for nothing
NOISE = 1e-13  # a gain below this share of the sums behind it may be only rounding


@dataclass(frozen=True)
class Problem:
    """An MDP's arrays, with the discount counted as a chance of stopping.

    The states of one group can get to one another for free, so they share their best way out.
    """

    rewards: np.ndarray
    going: csr_array
    stopping: np.ndarray
    allowed: np.ndarray
    groups: np.ndarray
    least_gain: float = 1e-300  # a smaller one is not worth a round

    @staticmethod
    def of(mdp: MDP) -> "Problem":
        going = mdp.discount * mdp.continuing
        going.eliminate_zeros()
        stopping = 1 - mdp.discount + mdp.discount * mdp.ending_chances
        groups = np.arange(len(stopping))
        return Problem(mdp.expected_rewards, going, stopping, mdp.layout.allowed, groups)

    def rows(self, actions: np.ndarray) -> np.ndarray:
        """Where each state's action is in `going`."""
        first = np.arange(0, self.rewards.size, self.rewards.shape[1])
        return np.where(actions == STOP, STOP, first + actions)

    def evaluate(self, rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        acting = rows != STOP
        chain = self.going[rows]
        chain.data *= np.repeat(acting, np.diff(chain.indptr))
        chain.eliminate_zeros()
        stopping = np.where(acting, self.stopping.flat[rows], 1)
        return chain_values(chain, stopping, acting * self.rewards.flat[rows])

    def gains(self, values: np.ndarray) -> np.ndarray:
        """Q − V, or 0 if that is no gain. Summed as differences, so that small ones survive."""
        going, row, shape = self.going, reach.entry_rows(self.going), self.rewards.shape
        own = np.repeat(values, np.diff(going.indptr[:: shape[1]]))
        with np.errstate(invalid="ignore"):
            rise = going.data * (values[going.indices] - own)
            gains = np.bincount(row, rise, self.rewards.size).reshape(shape)
            gains = gains + self.rewards - self.stopping * values[:, None]
        return np.where(self.allowed & (gains > 0), gains, 0)

    def noise(self, sizes: np.ndarray) -> np.ndarray:
        later = (self.going @ sizes).reshape(self.rewards.shape)
        return NOISE * (np.abs(self.rewards) + later + sizes[:, None]) + self.least_gain

    def switched(self, rows: np.ndarray, gains: np.ndarray) -> np.ndarray:
        """Each group takes the action with its largest gain, if it has one."""
        gain = gains.max(axis=1)
        ranked = np.lexsort((-gain, self.groups))
        leader = ranked[np.searchsorted(self.groups[ranked], self.groups)]
        return np.where(gain[leader] > 0, self.rows(gains.argmax(axis=1))[leader], rows)
