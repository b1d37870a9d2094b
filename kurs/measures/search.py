"""Looking for a better policy by trying changes and scoring them exactly."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from kurs.base.plottable import Plottable
from kurs.base.tables import Table, Tabular
from kurs.measures.returns import exact_return
from kurs.words import _
from kurs.worlds.world import World


def one_pass(world: World, policy: np.ndarray, score: float) -> float:
    for state in range(len(policy)):
        for action in range(world.layout.n_actions):
            if action != policy[state] and world.layout.allowed[state, action]:
                trial = policy.copy()
                trial[state] = action
                trial_score = exact_return(world, trial)
                if trial_score > score + 1e-9:  # a smaller gain may be only rounding
                    policy[state], score = action, trial_score
    return score


@dataclass(frozen=True, repr=False, eq=False)
class Climb(Tabular, Plottable):
    policy: np.ndarray
    scores: list[float]  # at the start, and after each pass

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> np.ndarray:
        return np.array(self.scores, dtype, copy=copy)

    def table(self) -> Table:
        return Table([_("pass"), *range(len(self.scores))], [[_("exact return"), *self.scores]])


def hill_climb(world: World, policy: Any) -> Climb:
    """Change one state's action at a time, keeping each gain, until a whole pass finds none.

    `policy` is an action per state. The result depends on it, and may not be the best there is.
    """
    scores = [exact_return(world, policy)]
    policy = world.layout.actions(policy).copy()
    while len(scores) == 1 or scores[-1] > scores[-2]:
        scores.append(one_pass(world, policy, scores[-1]))
    return Climb(policy, scores)
