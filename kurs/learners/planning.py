"""The best values and policy of a known model, by value iteration or policy iteration."""

from dataclasses import dataclass

import numpy as np

from kurs import checks
from kurs.compiled import compiled
from kurs.learners import undiscounted
from kurs.learners.bellman import ExactValues, action_values, best_actions, evaluate_policy
from kurs.worlds.mdp import MDP

MAX_HISTORY = 20_000_000  # values kept by value_sweeps
READS_BETWEEN_INTERRUPTS = 20_000_000


@dataclass(frozen=True, repr=False, eq=False)
class Plan(ExactValues):
    policy: np.ndarray
    best: np.ndarray  # [state, action]: True for all the actions that tie for best
    iterations: int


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


@compiled
def _sweep_until(
    values: np.ndarray, model: tuple, discount: float, in_place: bool, small: float, most: int
) -> tuple[np.ndarray, float, int]:
    spare = values if in_place else values.copy()
    change, sweeps = np.inf, 0
    while change > small and sweeps < most:
        change = sweep(values, spare, model, discount)
        values, spare = spare, values
        sweeps += 1
    return values, change, sweeps


def _unpack(mdp: MDP) -> tuple[np.ndarray, ...]:
    rewards, matrix = mdp.expected_rewards, mdp.continuing
    bounds = matrix.indptr.astype(np.uint32)  # unsigned indices are quicker in Numba
    first, last = bounds[:-1].reshape(rewards.shape), bounds[1:].reshape(rewards.shape)
    return rewards, first, last, matrix.data, matrix.indices.astype(np.uint32)


def _reads_per_sweep(mdp: MDP) -> int:
    return mdp.continuing.nnz + mdp.expected_rewards.size + 10


def _first_guess(mdp: MDP) -> np.ndarray:
    if mdp.discount < 1 or undiscounted.can_start_from_zero(mdp):
        return np.zeros(mdp.layout.n_states)
    return evaluate_policy(mdp, _first_policy(mdp)).values


def value_sweeps(mdp: MDP, sweeps: int, in_place: bool = False) -> np.ndarray:
    """Value iteration's estimates, [sweep, state]. Row 0 is the first guess."""
    checks.instance("mdp", mdp, MDP)
    checks.instance("in_place", in_place, bool)
    checks.whole("sweeps", sweeps, 0, min(checks.MAX_SWEEPS, MAX_HISTORY // mdp.layout.n_states))
    history = np.empty((checks.sweeps(sweeps, _reads_per_sweep(mdp)) + 1, mdp.layout.n_states))
    history[0], model = _first_guess(mdp), _unpack(mdp)
    for before, after in zip(history, history[1:], strict=False):
        after[:] = before
        sweep(after if in_place else before, after, model, mdp.discount)
    return history


def value_iteration(mdp: MDP, tolerance: float = 1e-9, in_place: bool = False) -> Plan:
    """Sweep until every value is within `tolerance` of the optimal one, or rounding stops it.

    If that would take more than a few seconds of sweeps, policy iteration finishes the job.
    """
    checks.instance("mdp", mdp, MDP)
    checks.instance("in_place", in_place, bool)
    tolerance = checks.number("tolerance", tolerance, 1e-15, 1e6)
    # At discount 1 small changes prove nothing, so the exact answer says when to stop.
    exact = policy_iteration(mdp) if mdp.discount == 1 else None
    small = tolerance if exact else tolerance * (1 - mdp.discount) / max(mdp.discount, 1e-9)

    values, model, reads, done = _first_guess(mdp), _unpack(mdp), _reads_per_sweep(mdp), 0
    while done * reads < checks.MAX_READS:
        batch = max(1, READS_BETWEEN_INTERRUPTS // reads)
        values, change, count = _sweep_until(values, model, mdp.discount, in_place, small, batch)
        done += count
        rounding_only = change <= np.spacing(np.abs(values).max())
        if exact is None and (change <= small or rounding_only):
            q = action_values(mdp, values)
            best = best_actions(q, within=2 * tolerance)
            return Plan(mdp.layout, values, q, q.argmax(axis=1), best, done)
        if exact and (np.abs(values - exact.values).max() <= tolerance or rounding_only):
            q = action_values(mdp, values)
            return Plan(mdp.layout, values, q, exact.policy, exact.best, done)
        if change <= small:
            small /= 10
    return exact or policy_iteration(mdp)


def policy_iteration(mdp: MDP) -> Plan:
    """Evaluate a policy exactly, switch to better actions, and repeat until none is better."""
    checks.instance("mdp", mdp, MDP)
    policy, states = _first_policy(mdp), np.arange(mdp.layout.n_states)
    exact, rounds = evaluate_policy(mdp, policy), 1
    while not (keep := best_actions(exact.q)[states, policy]).all():  # a near-tie keeps its action
        switched = np.where(keep, policy, exact.q.argmax(axis=1))
        better = evaluate_policy(mdp, switched)
        if not (better.values - exact.values).sum() > 0:  # the gain was only rounding
            break
        policy, exact, rounds = switched, better, rounds + 1
    best = best_actions(exact.q)
    if mdp.discount == 1:
        finishing = undiscounted.ties_to_finishing(mdp, policy, best)
        # A near-tie that is repeated for long enough can add up to a real loss.
        loss = exact.values - evaluate_policy(mdp, finishing).values
        policy = np.where(loss <= 1e-10 * np.abs(exact.q).max(), finishing, policy)
    return Plan(mdp.layout, exact.values, exact.q, policy, best, rounds)


def _first_policy(mdp: MDP) -> np.ndarray:
    """Making for the nearest end saves most of the rounds on a large map."""
    if mdp.discount < 1:
        ending = mdp.ending_chances > 0
        return np.maximum(undiscounted.heading_for(mdp, ending, np.ones_like(ending)), 0)
    # No single backup shows that idling for ever beats a loss, so start by idling there.
    policy, idle = undiscounted.finite_policy(mdp), undiscounted.idle_actions(mdp)
    losing = idle.any(axis=1) & (evaluate_policy(mdp, policy).values < 0)
    return np.where(losing, idle.argmax(axis=1), policy)
