"""What the measures and the logs ask of a trace. No learner needs any of it."""

from dataclasses import replace
from functools import cached_property
from typing import Any, TypeVar

import numpy as np

from kurs.base import checks
from kurs.base.behaviour import behaviour_of
from kurs.base.cut_offs import by_the_clock
from kurs.base.policy import Policy

Trace = TypeVar("Trace", bound=Any)  # worlds/ imports this file, so the class cannot be named


class TraceTools:
    """The rest of `Trace`, whose fields these read."""

    @cached_property
    def reach(self: Any) -> int | None:
        """The horizon, or if that is unknown, the longest episode's length if it was cut off."""
        longest = self.lengths == self.lengths.max()
        return self.horizon or (int(self.lengths.max()) if self.cut_off[longest].any() else None)

    @cached_property
    def paid(self: Any) -> tuple[float, float]:
        """The least and the most that a step paid, in this trace or the one that it is part of."""
        return float(self.rewards.min()), float(self.rewards.max())

    @cached_property
    def reward_limits(self: Any) -> tuple[float, float]:
        """The range that holds all that was paid, and `reward_range` or else 0."""
        known = [0] if self.reward_range is None else self.reward_range
        return float(min(*known, *self.paid)), float(max(*known, *self.paid))

    @cached_property
    def stake(self: Any) -> float:
        """How much one step could change a return by. Unknown rewards are taken to be no larger."""
        if self.reward_range is None:
            return 2 * max(map(abs, self.paid))
        return float(np.ptp(self.reward_limits))

    @cached_property
    def possible(self: Any) -> np.ndarray:
        """True for each cell that can have a sample: an allowed action, where one can be taken."""
        acting = self.layout.acting & ~self.end_states
        return checks.read_only(self.layout.allowed & acting[:, None] | (self.counts > 0))

    @property
    def met(self: Any) -> np.ndarray:
        """True for each state that is met, as a state or as a next state."""
        met = np.zeros(self.layout.n_states, bool)
        met[self.start_states] = met[self.next_states] = True
        return met

    @property
    def behaviour(self: Any) -> Policy:
        """The logged policy, over tried cells. Where the trace never acted, it is random.

        It has the logged chances if they fit the counts, and else each action's share of steps.
        """
        return behaviour_of(self)

    def part(self: Trace, episodes: np.ndarray) -> Trace:
        """The episodes for which a mask is True."""
        episodes = checks.mask("episodes", episodes, self.episode_starts.shape)
        kept, lengths = episodes.repeat(self.lengths), self.lengths[episodes]
        names = "states", "actions", "rewards", "next_states", "discounts", "terminated"
        columns = {name: getattr(self, name)[kept] for name in (*names, "unrecorded")}
        chances = None if self.probabilities is None else self.probabilities[kept]
        starts = lengths.cumsum() - lengths
        part = replace(
            self, **columns, episode_starts=starts, probabilities=chances, horizon=self.reach
        )
        vars(part).update(paid=self.paid, reach=self.reach)  # these it knows from the whole
        return part

    def with_cut_offs(self: Trace) -> Trace:
        """This trace, or one in which the endings that only the clock explains are cut-offs."""
        cut = by_the_clock(self)
        if not cut.any():
            return self
        return replace(
            self,
            discounts=np.where(cut, self.discounts.max(), self.discounts),
            terminated=self.terminated & ~cut,
            terminal=self.end_states,
            unrecorded=self.unrecorded | cut & self.end_states[self.next_states],
        )
