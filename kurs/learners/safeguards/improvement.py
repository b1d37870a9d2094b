"""Policy iteration's loop, in a form that also serves the other safeguards."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from kurs.learners.safeguards.equations import chain_values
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
        anything = np.ones(stopping.shape, bool)
        return Problem(mdp.expected_rewards, going, stopping, anything, np.arange(len(stopping)))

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
        links, shape = self.going.tocoo(), self.rewards.shape
        with np.errstate(invalid="ignore"):
            rise = links.data * (values[links.col] - values[links.row // shape[1]])
            gains = np.bincount(links.row, rise, self.rewards.size).reshape(shape)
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


def improve(
    problem: Problem, actions: np.ndarray, faint_gains: bool = False
) -> tuple[np.ndarray, np.ndarray, int]:
    """Improve a policy with finite values. Returns the best values, their rows and the rounds.

    A gain no larger than rounding can add up over very long episodes. With `faint_gains`, those
    are tried last, and kept if the values show that they were real.
    """
    rows = problem.rows(actions)
    (values, sizes), tried = problem.evaluate(rows), {hash(rows.tobytes())}
    while True:
        gains = problem.gains(values)
        sure = np.where(gains > problem.noise(sizes), gains, 0)
        better = problem.switched(rows, gains if faint_gains and not sure.any() else sure)
        if hash(better.tobytes()) in tried:
            return values, rows, len(tried)
        new_values, new_sizes = problem.evaluate(better)
        if not sure.any() and not NOISE * sizes.max() < (new_values - values).sum() < np.inf:
            return values, rows, len(tried)
        new_values[np.isnan(new_values)] = np.inf  # a loop closed by a sure gain gains on balance
        rows, values, sizes = better, new_values, new_sizes
        tried.add(hash(rows.tobytes()))
