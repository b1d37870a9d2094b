"""The model that a trace's counts suggest: each cell does what it did in the trace, as often."""

from collections.abc import Callable
from typing import Any, TypeVar
from weakref import WeakKeyDictionary, proxy

import numpy as np
from scipy.sparse import csr_array

from kurs.base import checks
from kurs.base.compiled import Index, compiled
from kurs.engine import carrying
from kurs.worlds.trace import Trace

NEGLIGIBLE = 1e-10
ENDLESS = 100_000  # steps that stand for no horizon
MAX_KEPT = 2_000_000  # values kept by `tables`

Result = TypeVar("Result")


def remembered(function: Callable[..., Result]) -> Callable[..., Result]:
    """As `functools.cache`, but a result is dropped together with its first argument."""
    results: WeakKeyDictionary[Any, dict] = WeakKeyDictionary()

    def remembering(owner: Any, *rest: Any) -> Result:
        if rest not in results.setdefault(owner, {}):
            results[owner][rest] = function(owner, *rest)
        return results[owner][rest]

    return remembering


def pooled(trace: Trace, cells: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Pool the steps from one cell to one next state, with the terminal ones apart.

    Gives each step's pool, each pool's cell in rising order, and each pool's next state.
    """
    n_states = trace.layout.n_states
    keys = 2 * (cells * n_states + trace.next_states) + trace.terminated
    keys, pools = np.unique(keys, return_inverse=True)
    return pools, keys // 2 // n_states, keys // 2 % n_states


class Counted:
    """An untried cell has no outcomes, so here it pays nothing and ends the episode.

    A cell whose next states are all unrecorded leads to one more state, of which nothing is known.
    """

    def __init__(self, trace: Trace) -> None:
        self.trace: Trace = proxy(trace)  # so that `of` does not keep every trace for ever
        self.counts, self.visits = trace.counts, trace.counts.sum(axis=1)
        self.cells, self.time = trace.cells, trace.time
        self.rewards = self.means(trace.rewards)
        self.episode = np.arange(len(trace.episode_starts)).repeat(trace.lengths)
        # A cell's recorded next states also speak for its unrecorded ones.
        recorded = ~trace.terminated & ~trace.unrecorded
        n_going, n_recorded = self._in_cell(~trace.terminated), self._in_cell(recorded)
        self._share = recorded * n_going / np.maximum(n_recorded, 1)
        lost = trace.unrecorded & (n_recorded == 0)
        weights = trace.discounts * (self._share + lost) / self.counts.ravel()[self.cells]
        pools, self._linked, next_states = pooled(trace, self.cells)
        next_states[pools[lost]] = len(self.counts)
        first = np.searchsorted(self._linked, np.arange(self.counts.size + 1))
        self.links = Index(first), Index(next_states), np.bincount(pools, weights)

    def _in_cell(self, amounts: np.ndarray) -> np.ndarray:
        """For each step, the total over the steps of its cell."""
        return np.bincount(self.cells, amounts)[self.cells]

    @staticmethod
    def of(trace: Trace) -> "Counted":
        checks.instance("trace", trace, Trace)
        return _model_of(trace)

    def means(self, amounts: np.ndarray) -> np.ndarray:
        """Each cell's mean of an amount given per step."""
        totals = np.bincount(self.cells, amounts, self.counts.size).reshape(self.counts.shape)
        return totals / np.maximum(self.counts, 1)

    def surprises(self, amounts: np.ndarray) -> np.ndarray:
        """How far each step's amount lies from its cell's mean."""
        return amounts - self.means(amounts).ravel()[self.cells]

    def state_values(self, chances: np.ndarray, q: np.ndarray) -> np.ndarray:
        """V from Q. A state with no samples gets the worst value of those that have some."""
        values = (chances * q).sum(axis=1)
        return np.where(self.visits > 0, values, values[self.visits > 0].min())

    def later(self, values: np.ndarray) -> np.ndarray:
        """Each step's discounted next value, so weighed that a cell's mean and error are right."""
        later = self.trace.discounts * values[self.trace.next_states]
        if not self.trace.unrecorded.any():
            return later
        usual = self._in_cell(self._share * later) / np.maximum(self._in_cell(self._share), 1)
        return ~self.trace.terminated * usual + self._share * (later - usual)

    def _steps(self, horizon: int | None) -> int:
        most = checks.MAX_READS // (len(self.links[2]) + self.counts.size)
        return min(horizon or ENDLESS, most)

    def tables(
        self,
        chances: np.ndarray,
        horizon: int | None,
        keep: int = 1,
        wary: bool = False,
        rewards: Any = None,
    ) -> np.ndarray:
        """A policy's Q with 1, 2, … steps to go, in `keep` tables at most. The last is for all.

        If `wary`, a state with no samples is worth as little as the worst state that has some.
        `rewards` replaces the cells' means.
        """
        tables = np.zeros((max(1, min(keep, MAX_KEPT // self.counts.size)), *self.counts.shape))
        rewards = self.rewards if rewards is None else rewards
        out = tables, np.zeros(len(rewards) + 1)
        made = _back_up(
            self.links, rewards, chances, self.visits > 0, wary, self._steps(horizon), out
        )
        return tables[:made]

    def uses(self, chances: np.ndarray, horizon: int | None) -> tuple[np.ndarray, float, float]:
        """How often an episode of a policy uses each cell, with later steps discounted.

        Also the weight of the episodes that go where the log did not record, and of those that go
        on too long to be followed to their end.
        """
        size, steps = len(chances) + 1, self._steps(horizon)
        _first, next_states, weights = self.links
        used = weights * chances.ravel()[self._linked]
        chain = csr_array((used, (self._linked // chances.shape[1], next_states)), (size, size))
        starts = np.bincount(self.trace.start_states, minlength=size)
        visits, left = carrying.visits(chain, starts / starts.sum(), steps, NEGLIGIBLE)
        unfinished = left if left > NEGLIGIBLE and steps != horizon else 0.0
        return visits[:-1, None] * chances, visits[-1], unfinished

    def variances(self, values: np.ndarray) -> np.ndarray:
        """The squared standard error of each cell's mean target. An untried cell has 0.

        A few samples can agree by luck. So each cell gets one more, as far out as is usual.
        """
        trace, counts = self.trace, self.counts
        squares = self.surprises(trace.rewards + self.later(values)) ** 2
        extra = squares.sum() / max(len(squares) - np.count_nonzero(counts), 1)
        return (counts > 0) * (self.means(squares) * counts + extra) / np.maximum(counts, 1) ** 2


_model_of = remembered(Counted)


@compiled
def _back_up(
    links: Any, rewards: Any, chances: Any, known: Any, wary: bool, horizon: int, out: Any
) -> int:
    """Fill the tables by expectation backups, and give the number filled."""
    first, next_state, weight = links
    n_states, n_actions = rewards.shape
    (tables, values), made, settled = out, 0, False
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
            if known[state]:
                value = 0.0
                for action in range(n_actions):
                    value += chances[state, action] * q[state, action]
                change, size = max(change, abs(value - values[state])), max(size, abs(value))
                values[state], worst = value, min(worst, value)
        for state in range(n_states + 1):
            if wary and (state == n_states or not known[state]):
                values[state] = worst
        settled = change <= NEGLIGIBLE * size
    return made
