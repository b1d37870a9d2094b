"""The best values and policy of a known model, by value iteration or policy iteration."""

import numpy as np

from kurs import checks
from kurs.compiled import compiled
from kurs.learners.safeguards.finishing import Plan, StoppingRule, exact_plan, reads_per_sweep
from kurs.worlds.mdp import MDP

MAX_HISTORY = 20_000_000  # values kept by value_sweeps


@compiled
def sweep(old: np.ndarray, new: np.ndarray, model: tuple, discount: float) -> float:
    """Back up every state and return the largest change. Pass one array twice to work in place."""
    rewards, first, last, probability, next_state = model
    largest_change = 0.0
    for state in range(len(old)):
        best = -np.inf
        for action in range(rewards.shape[1]):
            later = 0.0
            for outcome in range(first[state, action], last[state, action]):
                later += probability[outcome] * old[next_state[outcome]]
            best = max(best, rewards[state, action] + discount * later)
        largest_change = max(largest_change, abs(best - old[state]))
        new[state] = best
    return largest_change


def value_iteration(mdp: MDP, tolerance: float = 1e-9, in_place: bool = False) -> Plan:
    """Sweep until every value is within `tolerance` of the optimal one."""
    checks.instance("in_place", in_place, bool)
    rule, model = StoppingRule(mdp, tolerance), _unpack(mdp)

    values, change, sweeps = rule.zeros, np.inf, 0
    while change > rule.small_change and sweeps < rule.most_sweeps:
        old = values if in_place else values.copy()
        change = sweep(old, values, model, mdp.discount)
        sweeps += 1
    return rule.plan(values, change, sweeps)


def value_sweeps(mdp: MDP, sweeps: int, in_place: bool = False) -> np.ndarray:
    """Value iteration's estimates, [sweep, state], from zeros in row 0.

    With two arrays, row k has the best returns over k steps.
    """
    checks.instance("mdp", mdp, MDP)
    checks.instance("in_place", in_place, bool)
    checks.whole("sweeps", sweeps, 0, min(checks.MAX_SWEEPS, MAX_HISTORY // mdp.layout.n_states))
    history = np.zeros((checks.sweeps(sweeps, reads_per_sweep(mdp)) + 1, mdp.layout.n_states))
    model = _unpack(mdp)
    for before, after in zip(history, history[1:], strict=False):
        after[:] = before
        sweep(after if in_place else before, after, model, mdp.discount)
    return history


def policy_iteration(mdp: MDP) -> Plan:
    """Evaluate a policy exactly, switch to better actions, and repeat until none is better."""
    checks.instance("mdp", mdp, MDP)
    return exact_plan(mdp)


def _unpack(mdp: MDP) -> tuple[np.ndarray, ...]:
    rewards, matrix = mdp.expected_rewards, mdp.continuing
    bounds = matrix.indptr.astype(np.uint32)  # unsigned indices are quicker in Numba
    first, last = bounds[:-1].reshape(rewards.shape), bounds[1:].reshape(rewards.shape)
    return rewards, first, last, matrix.data, matrix.indices.astype(np.uint32)
