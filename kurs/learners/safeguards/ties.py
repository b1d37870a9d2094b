"""Which actions tie for best, and which of them ends the episode soonest."""

import numpy as np

from kurs.learners.safeguards import routes
from kurs.learners.safeguards.improvement import STOP, Problem, improve
from kurs.learners.safeguards.undiscounted import free_loops
from kurs.worlds.mdp import MDP


def best_actions(q: np.ndarray, within: float = 0.0) -> np.ndarray:
    """True for every action that ties with the best of its row, up to rounding and `within`."""
    q = np.where(np.isnan(q), -np.inf, q)
    best = q.max(axis=1, keepdims=True)
    size = np.where(np.isfinite(best), np.abs(best), 0)
    return q >= best - (within + 1e-12 * size + 1e-14 * size.max())


def _quickest(mdp: MDP, tied: np.ndarray, resting: np.ndarray) -> np.ndarray:
    """The tied actions with the fewest steps on average until an end, to a part in a thousand.

    Where no end is certain, coming to a `resting` action counts as one.
    """
    going, ending = mdp.continuing, mdp.ending_chances
    finishing = routes.sure_to_reach(going, tied, ending > 0)
    finishes = finishing.any(axis=1, keepdims=True)
    allowed, resting = np.where(finishes, finishing, tied), resting & ~finishes
    first = routes.heading_for(going, allowed, allowed * ending + resting)
    first[resting.any(axis=1)] = STOP

    steps, groups = np.full(tied.shape, -1.0), np.arange(len(tied))
    _, rows, _ = improve(Problem(steps, going, ending, allowed, groups, least_gain=1e-3), first)
    stopped = np.where(resting.any(axis=1), resting.argmax(axis=1), tied.argmax(axis=1))
    return np.where(rows == STOP, stopped, rows % tied.shape[1])


def discounted_policy(mdp: MDP, tied: np.ndarray) -> np.ndarray:
    if tied.sum() == len(tied):
        return tied.argmax(axis=1)
    endless = ~routes.can_reach(mdp.continuing, tied, tied & (mdp.ending_chances > 0))
    return _quickest(mdp, tied, tied & endless[:, None])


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
        policy = _quickest(mdp, finite[:, None] & (proven | tied & trusted[:, None]), resting)
        # A near-tie that is repeated for long enough can add up to a real loss.
        earned, sizes = problem.evaluate(problem.rows(policy))
        losing = trusted & finite & ~(earned >= values - 1e-10 * sizes)
        if not losing.any():
            return policy
        trusted &= ~losing
