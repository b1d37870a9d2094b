"""The Bellman backups, and the exact values of a policy."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.sparse import csr_array

from kurs.base import checks
from kurs.base.results import Values
from kurs.base.tables import Table
from kurs.engine.safeguards.equations import chain_values
from kurs.engine.safeguards.undiscounted import require_finite_start
from kurs.words import _, ngettext
from kurs.worlds.mdp import MDP, net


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


def q_of(mdp: MDP, values: np.ndarray) -> np.ndarray:
    """`action_values` for a solver's own values, which may hold NaN."""
    if not (unknown := np.isnan(values)).any():
        return action_values(mdp, values)
    q = action_values(mdp, np.where(unknown, 0, values))
    return np.where((mdp.continuing @ unknown).reshape(q.shape) > 0, np.nan, q)


@dataclass(frozen=True, repr=False, eq=False)
class ExactValues(Values):
    q: np.ndarray

    def table(self) -> Table:
        def cell(value: float, allowed: bool = True) -> float | str:
            if not allowed:
                return _("not allowed")
            return value if np.isfinite(value) else _("no finite value")

        layout, shown = self.layout, min(self.layout.n_states, 10)
        rows = [
            [layout.name(s), cell(self.values[s]), *map(cell, self.q[s], layout.allowed[s])]
            for s in range(shown)
        ]
        actions = [_("Q {action}", action=name) for name in layout.action_names]
        title = ngettext(
            "The first {shown} of {n:,} state",
            "The first {shown} of {n:,} states",
            layout.n_states,
            shown=shown,
        )
        return Table([_("state"), _("V"), *actions], rows, title if shown < layout.n_states else "")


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
    chain = mdp.discount * policy_chain(mdp, chances)
    stopping = 1 - mdp.discount + mdp.discount * (chances * mdp.ending_chances).sum(axis=1)
    rewards = chances * mdp.expected_rewards
    values = chain_values(chain, stopping, net(rewards.sum(axis=1), abs(rewards).sum(axis=1)))[0]
    require_finite_start(mdp, values)
    return ExactValues(mdp.layout, values, q_of(mdp, values))
