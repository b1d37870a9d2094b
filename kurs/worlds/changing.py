"""A world that changes once, while a learner is in it."""

import numpy as np

from kurs.base import checks, world_checks, world_tables
from kurs.words import N_
from kurs.worlds.dynamics import Switch
from kurs.worlds.mdp import MDP
from kurs.worlds.world import World


class Changing(World):
    """The MDP `before`, and from episode number `at` on, the MDP `after`.

    Score a policy on either of the two. A square where their maps differ is drawn as free.
    """

    instead = N_("Use its .before or its .after.")  # said where only an MDP will do

    def __init__(self, before: MDP, after: MDP, at: int) -> None:
        checks.instance("before", before, MDP)
        checks.instance("after", after, MDP)
        self._layout = world_checks.common_layout(before, after)
        self._discount, self._horizon = before.discount, before.horizon
        self._worlds, self._at = (before, after), checks.whole("at", at, 0, checks.MAX_STEPS)

    before = property(lambda self: self._worlds[0])
    after = property(lambda self: self._worlds[1])
    at = property(lambda self: self._at)

    def simulator(self) -> Switch:
        return Switch(self.before.simulator(), self.after.simulator(), self.at, np.zeros(1, bool))

    @property
    def reward_range(self) -> tuple[float, float]:
        ends = *self.before.reward_range, *self.after.reward_range
        return min(ends), max(ends)

    @property
    def deterministic(self) -> bool:
        return all(world.deterministic for world in self._worlds)

    table = world_tables.of_changing
