"""Where policies can lead from the start."""

from typing import NamedTuple

import numpy as np

from kurs.worlds.mdp import MDP


class Routes(NamedTuple):
    taken: np.ndarray  # [policy, state, action]: True for a cell that the policy can come to use
    stuck: np.ndarray  # [policy]: True if no episode of it can ever end


def routes(mdp: MDP, chances: np.ndarray) -> Routes:
    """Follow every action that has a chance, for many policies [policy, state, action] at once."""
    chosen, leads_to = chances > 0, mdp.continuing.T
    reached = np.tile(mdp.start > 0, (len(chosen), 1))
    while True:
        taken = chosen & reached[:, :, None]
        further = reached | (leads_to @ taken.reshape(len(taken), -1).T > 0).T
        if np.array_equal(further, reached):
            return Routes(taken, ~(taken & (mdp.ending_chances > 0)).any(axis=(1, 2)))
        reached = further
