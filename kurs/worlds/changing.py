"""A world that changes once, while a learner is in it."""

from dataclasses import replace

import numpy as np

from kurs.base import checks, world_tables
from kurs.words import N_, _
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
        old, new = before.layout, after.layout
        names = [(each.state_shape, each.state_names, each.action_names) for each in (old, new)]
        if names[0] != names[1] or not np.array_equal(old.allowed, new.allowed):
            raise ValueError(_("before and after must have the same states, actions and names"))
        if (before.discount, before.horizon) != (after.discount, after.horizon):
            raise ValueError(_("before and after must have the same discount and horizon"))
        self._worlds, self._at = (before, after), checks.whole("at", at, 0, checks.MAX_STEPS)
        self._discount, self._horizon, board = before.discount, before.horizon, None
        if old.board and new.board:
            same = old.board.symbols == new.board.symbols
            board = replace(old.board, symbols=np.where(same, old.board.symbols, "."))
        self._layout = replace(old, terminal=old.terminal & new.terminal, board=board)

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
