"""Which actions tie for best, and which of them ends the episode soonest."""

import numpy as np

from kurs.engine.safeguards import reach, shortcuts
from kurs.engine.safeguards.improvement import improve
from kurs.engine.safeguards.problem import STOP, Problem
from kurs.engine.safeguards.undiscounted import free_loops
from kurs.worlds.mdp import MDP


def best_actions(q: np.ndarray, within: float = 0.0) -> np.ndarray:
    """True for every action that ties with the best of its row, up to rounding and `within`."""
    q = np.where(np.isnan(q), -np.inf, q)
    best = np.asfortranarray(q).max(axis=1, keepdims=True)  # column by column is quicker
    size = np.where(np.isfinite(best), np.abs(best), 0)
    return q >= best - (within + 1e-12 * size + 1e-14 * size.max())


def quickest(mdp: MDP, tied: np.ndarray, resting: np.ndarray | None = None) -> np.ndarray:
    """The tied actions with the fewest steps on average until an end, to a part in a thousand.

    Where no end is certain, coming to a `resting` action counts as one. By default those are the
    tied actions of states that can reach no end.
    """
    has_action = tied.any(axis=1, keepdims=True)
    fallback = np.where(has_action, tied, mdp.layout.allowed).argmax(axis=1)
    if tied.sum() == has_action.sum():
        return fallback
    going, ending = mdp.continuing, mdp.ending_chances
    targets, rests = tied * ending, np.zeros(len(tied), bool)
    distance = reach.distances(going, tied, targets)
    if (endless := np.isinf(distance)).any():
        finishing = reach.sure_to_reach(going, tied, ending > 0)
        finishes = finishing.any(axis=1, keepdims=True)
        resting = (tied & endless[:, None] if resting is None else resting) & ~finishes
        tied, rests = np.where(finishes, finishing, tied), resting.any(axis=1)
        targets, fallback = tied * ending + resting, np.where(rests, resting.argmax(1), fallback)
        distance = np.where(rests, np.inf, reach.distances(going, tied, targets))

    steps, groups = np.full(tied.shape, -1.0), np.arange(len(tied))
    problem = Problem(steps, going, ending, tied, groups, least_gain=1e-3)
    rows = shortcuts.quickest_rows(problem, distance) if shortcuts.worthwhile(problem) else None
    if rows is None:
        first = np.where(rests, STOP, reach.heading_for(going, tied, targets))
        _, rows, _ = improve(problem, first)
    return np.where(rows == STOP, fallback, rows % tied.shape[1])


def undiscounted_policy(
    mdp: MDP, values: np.ndarray, tied: np.ndarray, rows: np.ndarray
) -> np.ndarray:
    """`rows` are the actions that `values` were found with, one for each group of states."""
    problem, finite = Problem.of(mdp), np.isfinite(values)
    idling, _ = free_loops(problem)
    proven = idling.copy()
    proven.flat[rows[rows != STOP]] = True
    resting = idling & (rows == STOP)[:, None]

    trusted = np.ones(len(values), bool)
    while True:
        policy = quickest(mdp, finite[:, None] & (proven | tied & trusted[:, None]), resting)
        # A near-tie that is repeated for long enough can add up to a real loss.
        earned, sizes = problem.evaluate(problem.rows(policy))
        losing = trusted & finite & ~(earned >= values - 1e-10 * sizes)
        if not losing.any():
            return policy
        trusted &= ~losing
