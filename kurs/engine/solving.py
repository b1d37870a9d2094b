"""The exact values of a known model: of a policy, or of the best one."""

from typing import Any

import numpy as np

from kurs.base import checks
from kurs.base.results import ExactValues
from kurs.engine.safeguards.equations import chain_values
from kurs.engine.safeguards.finishing import Plan, StoppingRule, exact_plan, q_of, reads_per_sweep
from kurs.engine.safeguards.undiscounted import require_finite_start
from kurs.learners.bellman import policy_chain
from kurs.learners.planning import sweep, sweep_until
from kurs.worlds.mdp import MDP, net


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


MAX_HISTORY = 20_000_000  # values kept by value_sweeps


def value_iteration(mdp: MDP, tolerance: float = 1e-9, in_place: bool = False) -> Plan:
    """Sweep until every value is within `tolerance` of the optimal one."""
    checks.instance("in_place", in_place, bool)
    rule = StoppingRule(mdp, tolerance)
    return rule.plan(*sweep_until(rule.small_change, rule.most_sweeps, rule.zeros, mdp, in_place))


def value_sweeps(mdp: MDP, sweeps: int, in_place: bool = False) -> np.ndarray:
    """Value iteration's estimates, [sweep, state], from zeros in row 0.

    With two arrays, row k has the best returns over k steps.
    """
    checks.instance("mdp", mdp, MDP)
    checks.instance("in_place", in_place, bool)
    checks.whole("sweeps", sweeps, 0, min(checks.MAX_SWEEPS, MAX_HISTORY // mdp.layout.n_states))
    history = np.zeros((checks.sweeps(sweeps, reads_per_sweep(mdp)) + 1, mdp.layout.n_states))
    for before, after in zip(history, history[1:], strict=False):
        after[:] = before
        sweep(after if in_place else before, after, mdp.packed, mdp.discount)
    return history


def policy_iteration(mdp: MDP) -> Plan:
    """Evaluate a policy exactly, switch to better actions, and repeat until none is better.

    A large world is also swept between evaluations. `iterations` counts the policies evaluated.
    """
    checks.instance("mdp", mdp, MDP)
    return exact_plan(mdp)
