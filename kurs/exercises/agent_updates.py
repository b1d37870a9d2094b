"""Whether an agent's table is what its method makes of the agent's own steps, and if not, why."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import Any

import numpy as np

from kurs.measures.recording import Step
from kurs.words import N_

CLOSE = 1e-3  # far above the rounding of a 32-bit table, and far below any slip
Rows = list[list[float]]
Episodes = Sequence[Sequence[Step]]
Slips = dict[str, list[dict[str, Any]]]  # each diagnosis, with the keywords that replay it


@dataclass(frozen=True, eq=False)
class Played:
    """What an agent was given, what it did, and the table that it returned.

    `ahead` gives the next state's value in a right target.
    """

    exploration: float
    step_size: float
    discount: float
    episodes: Episodes
    table: np.ndarray
    ahead: Callable[..., float]

    def replay(
        self,
        q: Rows,
        *,
        steps: Callable[[Episodes], Episodes] = list,
        ahead: Callable[..., float] | None = None,
        ends: Callable[[Step], bool] = lambda step: step.terminated,
        moved: Callable[..., float] = lambda old, target, share: old + share * (target - old),
        discount: float | None = None,
    ) -> Iterator[Step]:
        """Gives each step just before it updates `q`. Each keyword is a place to slip."""
        ahead = ahead or self.ahead
        discount = self.discount if discount is None else discount
        for episode in steps(self.episodes):
            for step, following in zip(episode, [*episode[1:], episode[-1]], strict=True):
                yield step
                later = ahead(q, step, taken=following.action, exploration=self.exploration)
                target = step.reward + (0 if ends(step) else discount * later)
                row = q[step.state]
                row[step.action] = moved(row[step.action], target, self.step_size)

    def zeros(self) -> Rows:
        return [[0.0] * len(row) for row in self.table]

    def expected(self, **slips: Any) -> np.ndarray:
        for _step in self.replay(q := self.zeros(), **slips):
            pass
        return np.array(q)

    def is_wrong(self, **slips: Any) -> bool:
        return bool(self.wrong_cells(**slips).size)

    def wrong_cells(self, **slips: Any) -> np.ndarray:
        """Rows of a state and an action."""
        return np.argwhere(~np.isclose(self.table, self.expected(**slips), CLOSE / 10, CLOSE))


WHOLE_NUMBERS = N_("Your table holds whole numbers, so updates are cut short. Fill it with `0.0`.")
UNCHANGED = N_("The table is still all 0. Update one cell after each step.")
SHARED_ROWS = N_("All the rows of your table are one list. Make it with `np.zeros`.")
NOT_FROM_ZERO = N_("Start from a new table of zeros, made inside your function.")


def slip_in(played: Played, known: Slips, others: Sequence[Played]) -> str | None:
    """The known mistake that explains a wrong table, alone or together with one other.

    It must explain the tables of the agent's `others` too.
    """
    table = played.table
    if table.dtype.kind != "f":
        return WHOLE_NUMBERS
    if not table.any():
        return UNCHANGED
    if (table == table[0]).all() and np.ptp(table[0]):
        return SHARED_ROWS
    met = {s for each in played.episodes for step in each for s in (step.state, step.next_state)}
    if np.delete(table, list(met), axis=0).any():
        return NOT_FROM_ZERO
    alone = [(why, slip) for why, slips in known.items() for slip in slips]
    pairs = [(why, a | b) for (why, a), (_, b) in combinations(alone, 2) if a.keys() != b.keys()]
    for why, slips in alone + pairs:
        if not any(each.is_wrong(**slips) for each in (*others, played)):
            return why
    return None
