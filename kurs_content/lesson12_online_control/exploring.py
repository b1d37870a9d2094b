"""The best that can be done by an agent that never stops exploring."""

import numpy as np

from kurs.base.results import ExactValues
from kurs.engine.solving import evaluate_policy, policy_iteration
from kurs.worlds.mdp import MDP

ROUNDING = 1e-9  # a smaller gain is no reason to change an action


def best_while_exploring(mdp: MDP, exploration: float) -> tuple[np.ndarray, ExactValues]:
    """The greedy actions of the best ε-greedy policy, and its values with the exploration counted.

    This is policy iteration, with no horizon. At exploration 0 the values are the optimal ones.
    """
    policy, states = np.asarray(policy_iteration(mdp).policy), np.arange(mdp.layout.n_states)
    while True:
        exact = evaluate_policy(mdp, mdp.layout.probabilities(policy, exploration))
        now = exact.q[states, policy]
        with np.errstate(invalid="ignore"):  # a state with no finite value keeps its action
            gains = exact.q.max(axis=1) > now + ROUNDING * (1 + np.abs(now))
        if not gains.any():
            return policy, exact
        policy = np.where(gains, exact.q.argmax(axis=1), policy)
