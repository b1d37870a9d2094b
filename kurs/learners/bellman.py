"""The Bellman backups, and the Markov chain that a policy makes of an MDP."""

from typing import Any

import numpy as np
from scipy.sparse import csr_array

from kurs.base import checks
from kurs.worlds.mdp import MDP


def action_values(mdp: MDP, values: Any) -> np.ndarray:
    """Look one step ahead: Q from V. Nothing is added after a step that ends the episode."""
    values = _checked(mdp, values)
    later = (mdp.continuing @ values).reshape(mdp.expected_rewards.shape)
    q = mdp.expected_rewards + mdp.discount * later
    return np.where(mdp.layout.allowed, q, -np.inf)  # so that no max picks a forbidden action


def expectation_backup(mdp: MDP, values: Any, policy: Any) -> np.ndarray:
    q, chances = action_values(mdp, values), mdp.layout.probabilities(policy)
    return (chances * np.where(chances > 0, q, 0)).sum(axis=1)


def optimality_backup(mdp: MDP, values: Any) -> np.ndarray:
    return action_values(mdp, values).max(axis=1)


def _checked(mdp: MDP, values: Any) -> np.ndarray:
    checks.instance("mdp", mdp, MDP)
    largest = np.inf if mdp.discount == 1 else 1e300
    values = checks.array("values", values, -largest, largest)
    return checks.shape("values", values, (mdp.layout.n_states,))


def policy_chain(mdp: MDP, chances: np.ndarray) -> csr_array:
    """The chance of going on from each state to each state under a policy."""
    first = np.arange(0, chances.size + 1, mdp.layout.n_actions)
    choosing = csr_array((chances.ravel(), np.arange(chances.size), first))
    chain = choosing @ mdp.continuing
    chain.eliminate_zeros()
    return chain
