"""Discount 1. A value is then finite only if episodes end, or settle in a loop that pays nothing.

A first reading of the package can skip this file.
"""

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import connected_components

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


@compiled
def _spread(policy: np.ndarray, allowed: np.ndarray, first: np.ndarray, pairs: np.ndarray) -> None:
    """Give each state without an action (-1) one that may lead to a state with one."""
    reached = [state for state in range(len(policy)) if policy[state] >= 0]
    position = 0
    while position < len(reached):
        target = reached[position]
        position += 1
        for pair in pairs[first[target] : first[target + 1]]:
            state, action = divmod(pair, allowed.shape[1])
            if policy[state] < 0 and allowed[state, action]:
                policy[state] = action
                reached.append(state)


def _arrivals(mdp: MDP) -> tuple[np.ndarray, np.ndarray]:
    """For each state, the (state, action) pairs that may lead to it."""
    by_destination = mdp.continuing.tocsc()
    return by_destination.indptr.astype(np.int64), by_destination.indices.astype(np.int64)


def lasting_actions(mdp: MDP, allowed: np.ndarray) -> np.ndarray:
    """Those of the allowed actions with which an episode can go on for ever, for certain."""
    lasting = allowed & (mdp.ending_chances == 0)
    _prune(lasting, *_arrivals(mdp))
    return lasting


def heading_for(mdp: MDP, targets: np.ndarray, allowed: np.ndarray) -> np.ndarray:
    """An allowed action per state that may lead to one of the target actions, or else -1."""
    policy = np.where(targets.any(axis=1), targets.argmax(axis=1), -1)
    _spread(policy, allowed, *_arrivals(mdp))
    return policy


def finite_policy(mdp: MDP) -> np.ndarray:
    """A policy with finite values: it idles where that is free, or else makes for an end."""
    idle = lasting_actions(mdp, mdp.expected_rewards == 0)
    targets = np.where(idle.any(axis=1, keepdims=True), idle, mdp.ending_chances > 0)
    policy = heading_for(mdp, targets, np.ones_like(idle))
    if (policy < 0).any():
        raise NotFinite(
            mdp, int(policy.argmin()), "no end can be reached from it, and rewards keep coming"
        )
    return policy


def can_start_from_zero(mdp: MDP) -> bool:
    """With gains, losses and a free loop, sweeps from 0 can hold on to a gain and skip its cost."""
    rewards = mdp.expected_rewards
    if (rewards >= 0).all() or (rewards <= 0).all():
        return True
    return bool((rewards[mdp.ending_chances == 0] < 0).all())
