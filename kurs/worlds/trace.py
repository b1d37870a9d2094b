"""A trace is the record of some episodes. It is all that a learner sees of a world."""

from dataclasses import KW_ONLY, InitVar, dataclass
from functools import cached_property
from os import PathLike
from typing import Any

import numpy as np

from kurs.base import checks, trace_checks, world_tables
from kurs.base.draws import SEED, check_seed
from kurs.base.layout import Layout
from kurs.base.tables import Tabular
from kurs.base.trace_tools import TraceTools


@dataclass(frozen=True, repr=False, eq=False)
class Trace(TraceTools, Tabular):
    """One entry a step in each array, and in `episode_starts` the first step of each episode.

    A terminal step has discount 0, so nothing after it counts. A cut-off step keeps its discount.

    Parameters
    ----------
    discounts : one for each step, with 0 for a terminal step, or one number for all
    terminated : True for each terminal step, if `discounts` does not show them
    terminal : states known to end an episode, as for `MDP`. By default, the layout's.
    reward_range : the least and the most that a step could have paid, if that is known
    probabilities : the chance that each step's action had of being taken, if that is known
    horizon : the steps after which any episode would have been cut off, if that is known
    unrecorded : True for each cut-off step whose next state is not known. Its entry in
        `next_states` is then borrowed from another step of the same cell.
    """

    layout: Layout
    states: np.ndarray
    actions: np.ndarray
    rewards: np.ndarray
    next_states: np.ndarray
    discounts: Any
    episode_starts: np.ndarray
    _: KW_ONLY
    terminated: Any = None
    terminal: Any = None
    reward_range: Any = None
    probabilities: Any = None
    horizon: int | None = None
    unrecorded: Any = None
    _simulated: InitVar[bool] = False  # checks would add half to the time of `collect`

    def __post_init__(self, _simulated: bool) -> None:
        if not _simulated:
            trace_checks.check(self)

    def __len__(self) -> int:
        return len(self.states)

    @property
    def steps(self) -> tuple[np.ndarray, ...]:
        """States, actions, rewards, next states and discounts, as the compiled loops take them."""
        # As unsigned numbers, indices spare Numba its test for counting from the end.
        states, actions, next_states = (
            column.view(np.uint64) for column in (self.states, self.actions, self.next_states)
        )
        return states, actions, self.rewards, next_states, self.discounts

    @property
    def start_states(self) -> np.ndarray:
        return self.states[self.episode_starts]

    @property
    def lengths(self) -> np.ndarray:
        """The number of steps in each episode."""
        return np.diff(self.episode_starts, append=len(self))

    @property
    def time(self) -> np.ndarray:
        """Each step's place in its episode, from 0."""
        return np.arange(len(self)) - self.episode_starts.repeat(self.lengths)

    @property
    def cells(self) -> np.ndarray:
        """Each step's place in a flattened table of [state, action]."""
        return self.states * self.layout.n_actions + self.actions

    @property
    def cut_off(self) -> np.ndarray:
        """True for each episode that was stopped while later rewards still counted."""
        return self.discounts[np.append(self.episode_starts[1:], len(self)) - 1] > 0

    @cached_property
    def end_states(self) -> np.ndarray:
        """True for `terminal` states, and for those that only terminal steps have come to."""
        ends = np.zeros(self.layout.n_states, bool)
        if self.terminated.any():
            ends[self.next_states[self.terminated]] = True
            ends[self.states] = ends[self.next_states[~self.terminated]] = False
        return checks.read_only(ends | self.terminal)

    @cached_property
    def counts(self) -> np.ndarray:
        """How many samples each cell has, [state, action]."""
        return checks.read_only(self.per_cell(None))

    def per_cell(self, amounts: np.ndarray | None) -> np.ndarray:
        """Add up an amount given per step, [state, action]."""
        table = self.layout.allowed
        return np.bincount(self.cells, amounts, table.size).reshape(table.shape)

    def split(self, share: float = 0.5, *, seed: int = SEED) -> tuple["Trace", "Trace"]:
        """Deal whole episodes at random into two traces. The first gets `share` of them."""
        episodes = len(self.episode_starts)
        first = round(checks.rate("share", share) * episodes)
        trace_checks.require_two_parts(share, first, episodes)
        # RandomState draws the same numbers in every version of NumPy.
        places = np.random.RandomState(check_seed(seed)).permutation(episodes)
        return self.part(places < first), self.part(places >= first)

    def save(self, path: str | PathLike) -> None:
        """Write a CSV file, with one row for each step, that `read_log` reads back whole."""
        from kurs.logs.saving import save  # only now, as logs/ stands on worlds/

        save(self, path)

    table = world_tables.of_trace
