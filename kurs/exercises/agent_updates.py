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


def _filed_under(row: Callable[..., int]) -> dict[str, Any]:
    def steps(episodes: Episodes) -> Episodes:
        return [[step._replace(state=row(each, step)) for step in each] for each in episodes]

    return {"steps": steps}


def looking_at(value: Callable[..., float]) -> dict[str, Any]:
    """`value` takes the next state's row, and names what else it needs."""
    return {"ahead": lambda q, step, **more: value(q[step.next_state], step=step, q=q, **more)}


def expected_value(row: list[float], exploration: float, **_more: Any) -> float:
    """What an ε-greedy choice from the row is worth."""
    return (1 - exploration) * max(row) + exploration * sum(row) / len(row)


def _fixed_share(size: float) -> dict[str, Any]:
    return {"moved": lambda old, target, _share: old + size * (target - old)}


SLIPS: Slips = {
    N_("Your agent never moves on. After each update, set `state = next_state`."): [
        _filed_under(lambda episode, step: episode[0].state)
    ],
    N_("The update lands in the next state's row. Set `state = next_state` after it."): [
        _filed_under(lambda episode, step: step.next_state)
    ],
    N_("The table holds only the last episode. Make it once, before the loop over episodes."): [
        {"steps": lambda episodes: episodes[-1:]}
    ],
    N_("Only an episode's last step is learned from. Put the update in the loop over steps."): [
        {"steps": lambda episodes: [each[-1:] for each in episodes]}
    ],
    N_("An episode's last step is never learned from. Update first, and then leave the loop."): [
        {"steps": lambda episodes: [each[:-1] for each in episodes if each[1:]]}
    ],
    N_(
        "That is SARSA: your target uses the action taken next. Q-learning's uses the largest "
        "value of the next row."
    ): [looking_at(lambda row, taken, **_more: row[taken])],
    N_(
        "That is Expected SARSA: your target averages over the next row. Q-learning's uses its "
        "largest value."
    ): [
        looking_at(expected_value),
        looking_at(lambda row, **_more: expected_value(row, 1)),
    ],
    N_("Your target uses the same action in the next state. Use that row's largest value."): [
        looking_at(lambda row, step, **_more: row[step.action])
    ],
    N_("Your target uses the best action's number. It needs its value: `max`, not `argmax`."): [
        looking_at(lambda row, **_more: row.index(max(row)))
    ],
    N_("Your target looks at this state's row. It needs the next state's."): [
        looking_at(lambda row, q, step, **_more: max(q[step.state]))
    ],
    N_("The best so far started at 0, but a whole row can be below 0."): [
        looking_at(lambda row, **_more: max(0, *row))
    ],
    N_("Your target is the reward alone. Add `discount` times the next row's largest value."): [
        {"discount": 0}
    ],
    N_("Your target does not use `discount`. Multiply the next row's largest value by it."): [
        {"discount": fixed} for fixed in (1, 0.9, 0.95, 0.99)
    ],
    N_("Your update does not use `step_size`. Move that share of the way to the target."): [
        _fixed_share(size) for size in (1, 0.1, 0.5)
    ],
    N_("You forgot to subtract the old value. The step is α times (target − Q)."): [
        {"moved": lambda old, target, share: old + share * target}
    ],
    N_("The change replaces the old value. Add it to the old value, with `+=`."): [
        {"moved": lambda old, target, share: share * (target - old)}
    ],
    N_("The two shares are swapped. The target gets α, and the old value keeps 1 − α."): [
        {"moved": lambda old, target, share: target + share * (old - target)}
    ],
    N_(
        "Your agent treats a cut-off as a terminal step. When only `truncated` is true, the "
        "future still counts: keep the next row in the target."
    ): [
        {"ends": lambda step: step.terminated or step.truncated},
        {"ends": lambda step: step.truncated},
    ],
    N_(
        "Your agent bootstraps past a terminal step. When `terminated` is true, the target is the "
        "reward alone: the next state's row need not be 0."
    ): [{"ends": lambda step: False}],
}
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
