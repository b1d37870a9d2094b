"""Discount 1. A value is then finite only if episodes end, or settle in a loop that pays nothing.

A first reading of the package can skip this file.
"""

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import connected_components, dijkstra

from kurs.compiled import compiled
from kurs.worlds.mdp import MDP


class NotFinite(ValueError):
    """A sum of rewards never settles."""

    def __init__(self, mdp: MDP, state: int, reason: str) -> None:
        super().__init__(
            f"At discount 1, state {mdp.layout.name(state)} has no finite value: {reason}. "
            "Use a discount below 1, or let the episode end."
        )


def idle_states(mdp: MDP, chances: np.ndarray, chain: csr_array) -> np.ndarray:
    """The states of the loops that a policy never leaves. Each such loop must pay nothing."""
    _, loop = connected_components(chain, connection="strong")
    origin, destination = chain.nonzero()
    can_end = (chances * mdp.ending_chances).any(axis=1)
    has_exit = np.union1d(loop[can_end], loop[origin[loop[origin] != loop[destination]]])
    endless = ~np.isin(loop, has_exit)
    rewards = chances * mdp.expected_rewards
    paying = endless & (np.abs(rewards.sum(axis=1)) > 1e-14 * np.abs(rewards).sum(axis=1))
    if paying.any():
        raise NotFinite(
            mdp, int(paying.argmax()), "a policy loops through it for ever, and rewards keep coming"
        )
    return endless


@compiled
def _prune(lasting: np.ndarray, first: np.ndarray, pairs: np.ndarray) -> None:
    """Strike out every action that may lead to a state with no action left."""
    dead_ends = [state for state in range(len(lasting)) if not lasting[state].any()]
    while dead_ends:
        dead_end = dead_ends.pop()
        for pair in pairs[first[dead_end] : first[dead_end + 1]]:
            state, action = divmod(pair, lasting.shape[1])
            if lasting[state, action]:
                lasting[state, action] = False
                if not lasting[state].any():
                    dead_ends.append(state)


def idle_actions(mdp: MDP) -> np.ndarray:
    """The actions with which an episode can go on for ever, for certain, and pay nothing."""
    lasting = (mdp.expected_rewards == 0) & (mdp.ending_chances == 0)
    arrivals = mdp.continuing.tocsc()  # for each state, the (state, action) pairs that lead to it
    _prune(lasting, arrivals.indptr.astype(np.int64), arrivals.indices.astype(np.int64))
    return lasting


def heading_for(mdp: MDP, targets: np.ndarray, allowed: np.ndarray) -> np.ndarray:
    """For each state, an allowed action that leads towards a target action, or else -1."""
    n_states, n_actions = allowed.shape
    pair, after = mdp.continuing.nonzero()
    state, used = pair // n_actions, allowed.ravel()[pair]
    backwards = csr_array((np.ones(used.sum()), (after[used], state[used])), (n_states, n_states))
    sources = np.flatnonzero(targets.any(axis=1))
    distance = dijkstra(backwards, indices=sources, unweighted=True, min_only=True)
    # Prefer the likeliest progress. An action that gets there only by slipping may take aeons.
    closer = np.bincount(
        pair, mdp.continuing.data * (distance[after] < distance[state]), allowed.size
    )
    progress = allowed * closer.reshape(allowed.shape) + targets * (1 + mdp.ending_chances)
    return np.where(np.isfinite(distance), progress.argmax(axis=1), -1)


def finite_policy(mdp: MDP) -> np.ndarray:
    """A policy with finite values. It makes for an end if it can, or else for a free loop."""
    anything = np.ones(mdp.expected_rewards.shape, bool)
    policy = heading_for(mdp, mdp.ending_chances > 0, anything)
    policy = np.where(policy >= 0, policy, heading_for(mdp, idle_actions(mdp), anything))
    if (policy < 0).any():
        raise NotFinite(
            mdp, int(policy.argmin()), "no end can be reached from it, and rewards keep coming"
        )
    return policy


def ties_to_finishing(mdp: MDP, policy: np.ndarray, best: np.ndarray) -> np.ndarray:
    """Where a policy idles for ever and finishing is worth as much, finish."""
    ending, chosen = mdp.ending_chances > 0, np.arange(best.shape[1]) == policy[:, None]
    idling = heading_for(mdp, ending & chosen, chosen) < 0
    finishing = heading_for(mdp, ending & best, best)
    return np.where(idling & (finishing >= 0), finishing, policy)


def can_start_from_zero(mdp: MDP) -> bool:
    """With gains, losses and a free loop, sweeps from 0 can hold on to a gain and skip its cost."""
    rewards = mdp.expected_rewards
    if (rewards >= 0).all() or (rewards <= 0).all():
        return True
    return bool((rewards[mdp.ending_chances == 0] < 0).all())
