"""The model that a trace's counts suggest: each cell does what it did in the trace, as often."""

from functools import cached_property
from typing import Any
from weakref import WeakKeyDictionary, proxy

import numpy as np
from scipy.sparse import csr_array

from kurs import checks
from kurs.compiled import compiled
from kurs.worlds.trace import Trace

NEGLIGIBLE = 1e-10
ENDLESS = 100_000  # steps that stand for no horizon
LATE = 0.8  # of the longest episode
MAX_KEPT = 2_000_000  # values kept by `tables`


class Counted:
    """An untried cell has no outcomes, so here it pays nothing and ends the episode.

    `horizon` is where episodes were cut off, or None.
    """

    _made: WeakKeyDictionary[Trace, "Counted"] = WeakKeyDictionary()

    def __init__(self, trace: Trace) -> None:
        self.trace: Trace = proxy(trace)  # so that `_made` does not keep every trace for ever
        self.counts, self.visits = trace.counts, trace.counts.sum(axis=1)
        self.cells = trace.states * trace.layout.n_actions + trace.actions
        self.rewards = self.means(trace.rewards)
        self.episode = np.arange(len(trace.episode_starts)).repeat(trace.lengths)
        self.time = np.arange(len(trace)) - trace.episode_starts[self.episode]
        self.timed_out = self._timed_out()
        self.horizon = trace.reach or (int(self.time.max()) + 1 if self.timed_out.any() else None)
        self._followed = np.maximum(np.bincount(self.cells, ~self.timed_out), 1)
        weights = trace.discounts / self._followed[self.cells]
        shape = self.counts.size, trace.layout.n_states
        links = csr_array((weights, (self.cells, trace.next_states)), shape)
        self.links = links.indptr.astype(np.uint32), links.indices.astype(np.uint32), links.data

    def _timed_out(self) -> np.ndarray:
        """Logs often mark a month's last day as terminal. That ending is the clock's doing.

        The sign is that cells which are tried all month nearly always end only late in it.
        """
        ends, late = self.trace.terminated, self.time >= LATE * self.time.max()
        telling = ends & (np.bincount(self.cells, ~late & ~ends) > 0)[self.cells]
        return ends & late & (telling.sum() > 1 and late[telling].mean() >= 0.9)

    @staticmethod
    def of(trace: Trace) -> "Counted":
        checks.instance("trace", trace, Trace)
        if trace not in Counted._made:
            Counted._made[trace] = Counted(trace)
        return Counted._made[trace]

    def means(self, amounts: np.ndarray) -> np.ndarray:
        """Each cell's mean of an amount given per step."""
        totals = np.bincount(self.cells, amounts, self.counts.size).reshape(self.counts.shape)
        return totals / np.maximum(self.counts, 1)

    def surprises(self, amounts: np.ndarray) -> np.ndarray:
        """How far each step's amount lies from its cell's mean."""
        return amounts - self.means(amounts).ravel()[self.cells]

    @cached_property
    def behaviour(self) -> np.ndarray:
        return np.asarray(self.trace.behaviour)

    @cached_property
    def halves(self) -> list[tuple[np.ndarray, Trace]]:
        """A mask of the even episodes with a trace of the odd ones, and the other way round."""
        even = np.arange(len(self.trace.episode_starts)) % 2 == 0
        return [(half, self.trace.part(~half)) for half in (even, ~even) if not even.all()]

    def state_values(self, chances: np.ndarray, q: np.ndarray) -> np.ndarray:
        """V from Q. A state with no samples gets the worst value of those that have some."""
        values = (chances * q).sum(axis=1)
        return np.where(self.visits > 0, values, values[self.visits > 0].min())

    def later(self, values: np.ndarray) -> np.ndarray:
        """Each step's discounted next value. If time ran out, it is the usual one for the cell."""
        later = self.trace.discounts * values[self.trace.next_states]
        if self.timed_out.any():
            usual = np.bincount(self.cells, later) / self._followed
            later[self.timed_out] = usual[self.cells[self.timed_out]]
        return later

    def _steps(self, horizon: int | None) -> int:
        most = checks.MAX_READS // (len(self.links[2]) + self.counts.size)
        return min(horizon or ENDLESS, most)

    def tables(
        self, chances: np.ndarray, horizon: int | None, keep: int = 1, wary: bool = False
    ) -> np.ndarray:
        """A policy's Q with 1, 2, … steps to go, in `keep` tables at most. The last is for all.

        If `wary`, a state with no samples is worth as little as the worst state that has some.
        """
        tables = np.zeros((max(1, min(keep, MAX_KEPT // self.counts.size)), *self.counts.shape))
        unknown = wary & (self.visits == 0)
        made = _back_up(self.links, self.rewards, chances, unknown, self._steps(horizon), tables)
        return tables[:made]

    def uses(self, chances: np.ndarray, horizon: int | None) -> tuple[np.ndarray, float]:
        """How often an episode of a policy uses each cell, with later steps discounted.

        Also the weight of the episodes that go on too long to be followed to their end.
        """
        starts = np.bincount(self.trace.start_states, minlength=len(chances))
        visits, left = _carry(self.links, chances, starts / starts.sum(), self._steps(horizon))
        return visits[:, None] * chances, left * (
            left > NEGLIGIBLE and self._steps(horizon) != horizon
        )

    def variances(self, values: np.ndarray, extra: float | None = None) -> np.ndarray:
        """The squared standard error of each cell's mean target. An untried cell has 0.

        A few samples can agree by luck. So each cell gets one more, whose squared distance from
        the mean is `extra`, or by default what is usual in this trace.
        """
        trace, counts = self.trace, self.counts
        squares = self.surprises(trace.rewards + self.later(values)) ** 2
        if extra is None:
            extra = squares.sum() / max(len(squares) - np.count_nonzero(counts), 1)
        return (counts > 0) * (self.means(squares) * counts + extra) / np.maximum(counts, 1) ** 2


@compiled
def _back_up(
    links: Any, rewards: Any, chances: Any, unknown: Any, horizon: int, tables: np.ndarray
) -> int:
    """Fill the tables by expectation backups, and give the number filled."""
    first, next_state, weight = links
    n_states, n_actions = rewards.shape
    values, made, settled = np.zeros(n_states), 0, False
    for sweep in range(horizon):
        made = min(made + 1, len(tables))
        q = tables[made - 1]
        kept = made < len(tables) or settled or sweep == horizon - 1
        for state in range(n_states):
            for action in range(n_actions):
                if kept or chances[state, action] > 0:
                    cell, total = state * n_actions + action, rewards[state, action]
                    for k in range(first[cell], first[cell + 1]):
                        total += weight[k] * values[next_state[k]]
                    q[state, action] = total
        if settled:
            break
        change, size, worst = 0.0, 0.0, np.inf
        for state in range(n_states):
            if not unknown[state]:
                value = 0.0
                for action in range(n_actions):
                    value += chances[state, action] * q[state, action]
                change, size = max(change, abs(value - values[state])), max(size, abs(value))
                values[state], worst = value, min(worst, value)
        for state in range(n_states):
            if unknown[state]:
                values[state] = worst
        settled = change <= NEGLIGIBLE * size
    return made


@compiled
def _carry(links: Any, chances: Any, here: np.ndarray, horizon: int) -> tuple[np.ndarray, float]:
    """Carry each state's discounted chance forward. Gives their totals, and what is left."""
    first, next_state, weight = links
    n_states, n_actions = chances.shape
    visits, there, left = np.zeros(n_states), np.zeros(n_states), 1.0
    for _ in range(horizon):
        left = 0.0
        for state in range(n_states):
            visits[state] += here[state]
            for action in range(n_actions):
                cell, chance = state * n_actions + action, here[state] * chances[state, action]
                if chance > 0:
                    for k in range(first[cell], first[cell + 1]):
                        there[next_state[k]] += chance * weight[k]
                        left += chance * weight[k]
            here[state] = 0
        here, there = there, here
        if left <= NEGLIGIBLE:
            break
    return visits, left
