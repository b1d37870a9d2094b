"""When value iteration may stop, and the plan that either solver hands back."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property, partial

import numpy as np

from kurs.base import checks
from kurs.base.results import ExactValues
from kurs.engine.safeguards import reach, ties, undiscounted
from kurs.engine.safeguards.improvement import improve
from kurs.engine.safeguards.problem import Problem
from kurs.learners.bellman import action_values
from kurs.worlds.mdp import MDP

UNDISCOUNTED_SWEEPS = 10_000


@dataclass(frozen=True, repr=False, eq=False)
class Plan(ExactValues):
    best: np.ndarray  # [state, action]: True for all the actions that tie for best
    iterations: int
    break_ties: Callable[[], np.ndarray]

    @cached_property
    def policy(self) -> np.ndarray:
        """A best action for each state. A tie goes to the quickest way to an end."""
        return self.break_ties()


def exact_plan(mdp: MDP) -> Plan:
    allowed = mdp.layout.allowed
    if mdp.discount == 1:
        values, rows, rounds = undiscounted.best_values(mdp)
        # In a state with no finite value, even an action that is not allowed would tie.
        best = ties.best_actions(q := q_of(mdp, values)) & allowed
        policy = partial(ties.undiscounted_policy, mdp, values, best, rows)
    else:
        # Making for the nearest end saves most of the rounds on a large map.
        first = reach.heading_for(mdp.continuing, allowed, allowed * mdp.ending_chances)
        first = np.where(first < 0, allowed.argmax(axis=1), first)
        values, _, rounds = improve(Problem.of(mdp), first, faint_gains=True)
        best = ties.best_actions(q := q_of(mdp, values))
        policy = partial(ties.quickest, mdp, best)
    return Plan(mdp.layout, values, q, best, rounds, policy)


def reads_per_sweep(mdp: MDP) -> int:
    return mdp.continuing.nnz + mdp.expected_rewards.size + 10


class StoppingRule:
    """Stops at a change that proves the tolerance, or after a few seconds' work.

    At discount 1 no change is small enough to prove anything. There, and when the work runs out,
    the plan has policy iteration's values.
    """

    def __init__(self, mdp: MDP, tolerance: float) -> None:
        checks.instance("mdp", mdp, MDP)
        self.mdp, self.tolerance = mdp, checks.number("tolerance", tolerance, 1e-15, 1e6)
        self.small_change = self.tolerance * (1 - mdp.discount) / max(mdp.discount, 1e-9)
        self.most_sweeps = min(checks.MAX_SWEEPS, checks.MAX_READS // reads_per_sweep(mdp))
        self.zeros, self.exact = np.zeros(mdp.layout.n_states), None
        if mdp.discount == 1:
            self.exact, self.small_change = exact_plan(mdp), self.tolerance
            self.most_sweeps = min(self.most_sweeps, UNDISCOUNTED_SWEEPS)
            # A state with no finite value would never stop changing.
            self.zeros[~np.isfinite(self.exact.values)] = -np.inf

    def plan(self, values: np.ndarray, change: float, sweeps: int) -> Plan:
        if self.exact or change > self.small_change:
            return replace(self.exact or exact_plan(self.mdp), iterations=sweeps)
        q = q_of(self.mdp, values)
        best = ties.best_actions(q, within=2 * self.tolerance)
        # A loose tolerance is no reason to take an action that is plainly worse.
        close = best & ties.best_actions(q, within=1e-8 * np.abs(values).max())
        policy = partial(ties.quickest, self.mdp, close)
        return Plan(self.mdp.layout, values, q, best, sweeps, policy)


def q_of(mdp: MDP, values: np.ndarray) -> np.ndarray:
    """`action_values` for a solver's own values, which may hold NaN."""
    if not (unknown := np.isnan(values)).any():
        return action_values(mdp, values)
    q = action_values(mdp, np.where(unknown, 0, values))
    return np.where((mdp.continuing @ unknown).reshape(q.shape) > 0, np.nan, q)
