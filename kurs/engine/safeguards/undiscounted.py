"""At discount 1, a value is finite only if episodes end or settle in a loop that pays nothing."""

from dataclasses import replace

import numpy as np

from kurs.engine.safeguards import reach
from kurs.engine.safeguards.improvement import improve
from kurs.engine.safeguards.problem import STOP, Problem
from kurs.words import _
from kurs.worlds.mdp import MDP


def require_finite_start(mdp: MDP, values: np.ndarray) -> None:
    """A state that episodes do not start from may keep a value that is not finite."""
    if (endless := (mdp.start > 0) & ~np.isfinite(values)).any():
        raise ValueError(
            _(
                "At discount 1, state {state} has no finite value: "
                "an episode can go on from it for ever, while rewards keep coming. "
                "Use a discount below 1, or let the episode end.",
                state=mdp.layout.name(int(endless.argmax())),
            )
        )


def free_loops(problem: Problem) -> tuple[np.ndarray, np.ndarray]:
    """The actions with which an episode can go on for ever and pay nothing, and their groups."""
    free = problem.allowed & (problem.rewards == 0) & (problem.stopping == 0)
    return reach.loops(problem.going, free)


def best_values(mdp: MDP) -> tuple[np.ndarray, np.ndarray, int]:
    """As `improve`. Only the states that have a finite value take part."""
    problem = Problem.of(mdp)
    going, allowed, ending = problem.going, problem.allowed, problem.stopping > 0
    idling, groups = free_loops(problem)
    safe = reach.sure_to_reach(going, allowed, ending | idling)

    values = np.where(safe.any(axis=1), 0, -np.inf)
    if (~ending & (problem.rewards > 0)).any():
        looping = reach.loops(going, allowed & ~ending)[0]
        mixed = reach.can_reach(going, allowed, looping & (problem.rewards > 0))
        values[mixed & (values < 0)] = np.nan
        gains = improve(replace(problem, allowed=looping), np.full(len(values), STOP))[0]
        values[reach.can_reach(going, allowed, np.isinf(gains)[:, None])] = np.inf
    require_finite_start(mdp, values)

    # Free, slippery moves can make the best way out of a group take trillions of steps. One
    # backup would show a gain below rounding, so each group is planned for as one state.
    finite = values == 0
    safe &= finite[:, None]
    first = reach.heading_for(going, safe, safe * (problem.stopping + idling))
    first[idling.any(axis=1)] = STOP
    grouped = replace(problem, allowed=safe & ~idling, groups=groups)
    found, rows, rounds = improve(grouped, first, faint_gains=True)
    return np.where(finite, found, values), rows, rounds
