"""A bandit: one state, and arms whose rewards are noisy."""

from typing import Any

import numpy as np

from kurs.base import checks, world_checks, world_tables
from kurs.base.outcomes import Listing, layout_of
from kurs.worlds.dynamics import Arms
from kurs.worlds.mdp import MDP, NOISE_REACH


class Bandit(MDP):
    """An episode is one pull. It pays the arm's mean, plus normal noise with the spread `noise`.

    `means` has one number for each arm, or one row for each of several problems. Online run k then
    plays problem k, and starts again from the first after the last. The exact methods and
    `collect` see problem 0, so score run k on `problem(k)`.
    """

    def __init__(self, means: Any, noise: float = 1.0) -> None:
        self._means, noise = world_checks.means(means), checks.number("noise", noise, 0)
        pulls = [(0, arm, 1, 0, mean, True) for arm, mean in enumerate(self.means[0])]
        listing = Listing(layout_of(1, len(pulls), None, None), pulls)
        super().__init__(listing, discount=1, horizon=1, noise=noise)

    spread = property(lambda self: float(self.noise[0, 0]), doc="Of the noise.")
    means = property(lambda self: self._means, doc="[problem, arm]")

    def problem(self, run: int) -> "Bandit":
        """The one that this run plays, alone."""
        number = checks.whole("run", run, 0, checks.MAX_STEPS) % len(self.means)
        return Bandit(self.means[number], self.spread)

    def simulator(self) -> Arms:
        return Arms(self.means, self.spread, np.zeros(1, np.int64))

    @property
    def reward_range(self) -> tuple[float, float]:
        reach = NOISE_REACH * self.spread
        return float(self.means.min() - reach), float(self.means.max() + reach)

    table = world_tables.of_bandit
