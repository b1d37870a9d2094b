"""The Bellman backups, and the exact values of a policy."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.sparse import csr_array, eye_array
from scipy.sparse.linalg import splu

from kurs import checks
from kurs.learners.results import Values
from kurs.learners.undiscounted import idle_states
from kurs.tables import Table
from kurs.worlds.mdp import MDP


def action_values(mdp: MDP, values: Any) -> np.ndarray:
    """Look one step ahead: Q from V. Nothing is added after a step that ends the episode."""
    checks.instance("mdp", mdp, MDP)
    values = checks.array("values", values, -1e300, 1e300)
    checks.shape("values", values, (mdp.layout.n_states,))
    later = (mdp.continuing @ values).reshape(mdp.expected_rewards.shape)
    return mdp.expected_rewards + mdp.discount * later


def expectation_backup(mdp: MDP, values: Any, policy: Any) -> np.ndarray:
    q = action_values(mdp, values)
    return (mdp.layout.probabilities(policy) * q).sum(axis=1)


def optimality_backup(mdp: MDP, values: Any) -> np.ndarray:
    return action_values(mdp, values).max(axis=1)


def best_actions(q: np.ndarray, within: float = 0.0) -> np.ndarray:
    """True for every action that ties with the best of its row, up to rounding and `within`."""
    best = q.max(axis=1, keepdims=True)
    return q >= best - (within + 1e-12 * np.abs(best) + 1e-14 * np.abs(best).max())


@dataclass(frozen=True, repr=False, eq=False)
class ExactValues(Values):
    q: np.ndarray

    def table(self) -> Table:
        shown = range(min(self.layout.n_states, 10))
        rows = [[self.layout.name(s), self.values[s], *self.q[s]] for s in shown]
        header = ["state", "V", *(f"Q {name}" for name in self.layout.action_names)]
        cut = len(shown) < self.layout.n_states
        return Table(header, rows, f"The first 10 of {self.layout.n_states:,} states" * cut)


def policy_chain(mdp: MDP, chances: np.ndarray) -> csr_array:
    """The chance of going on from each state to each state under a policy."""
    first = np.arange(0, chances.size + 1, mdp.layout.n_actions)
    choosing = csr_array((chances.ravel(), np.arange(chances.size), first))
    chain = choosing @ mdp.continuing
    chain.eliminate_zeros()
    return chain


def evaluate_policy(mdp: MDP, policy: Any) -> ExactValues:
    """Solve V = r + γ·P·V, one linear equation a state.

    `policy` is an action per state, or the chance of each action, [state, action].
    """
    checks.instance("mdp", mdp, MDP)
    chances = mdp.layout.probabilities(policy)
    chain = policy_chain(mdp, chances)
    rewards = (chances * mdp.expected_rewards).sum(axis=1)
    unknown = np.ones(len(rewards), bool)
    if mdp.discount == 1:
        unknown = ~idle_states(mdp, chances, chain)
    values = np.zeros(len(rewards))
    if unknown.any():
        equations = eye_array(unknown.sum()) - mdp.discount * chain[unknown][:, unknown]
        solve, links = splu(equations.tocsc()).solve, chain.tocoo()
        stopping = 1 - mdp.discount + mdp.discount * (chances * mdp.ending_chances).sum(axis=1)
        # Very long episodes magnify rounding, so solve again for the error that is left.
        for _ in range(4):
            rise = np.bincount(
                links.row, links.data * (values[links.col] - values[links.row]), len(values)
            )
            values[unknown] += solve((rewards + mdp.discount * rise - stopping * values)[unknown])
    return ExactValues(mdp.layout, values, action_values(mdp, values))
