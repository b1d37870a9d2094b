"""The field-visit world: one crew, and subscribers whose equipment wears unseen."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from kurs.base import checks, world_checks, world_tables
from kurs.base.layout import Layout
from kurs.words import N_
from kurs.worlds import dynamics
from kurs.worlds.world import World

WEAR = (0.30, 0.05, 0.60, 0.15, 0.45, 0.10, 0.50, 0.25)  # A1 to A8
MAX_HORIZON = 1000


class FieldVisits(World):
    """Each period the crew visits one subscriber (action 0, 1, …) or stays home (the last action).

    Parameters
    ----------
    wear : per subscriber, 1 to 8 of them, the chance of worsening in a period with no visit
    gains : what a visit gains at condition 0, 1 and 2
    cost : what a visit costs
    discount : the weight of a reward, for each period that it lies ahead
    horizon : the periods after which an episode is cut off
    """

    def __init__(
        self,
        wear: Sequence[float] = WEAR[:5],
        gains: Sequence[float] = (0, 3, 9),
        cost: float = 2,
        discount: float = 0.9,
        horizon: int = 30,
    ) -> None:
        self._wear = world_checks.wear(wear, most=len(WEAR))
        gained = checks.shape("gains", checks.array("gains", gains), (3,))
        self._pay = checks.read_only(gained - checks.number("cost", cost))
        self._discount = checks.rate("discount", discount)
        self._horizon = checks.whole("horizon", horizon, 1, MAX_HORIZON)
        visits = tuple(f"A{i + 1}" for i in range(len(self.wear)))
        self._layout = Layout((3,) * len(visits), (*visits, N_("home")), coordinate_names=visits)

    # Read-only, because compiled code trusts what was checked above.
    wear = property(lambda self: self._wear)
    pay = property(lambda self: self._pay, doc="A visit's reward, by condition.")
    home = property(lambda self: len(self.wear), doc="The action of staying home.")

    def simulator(self) -> dynamics.Subscribers:
        conditions, waits = np.zeros((2, self.home), np.uint32)  # unsigned, to divide quickly
        return dynamics.Subscribers(self.wear, self.pay, conditions, waits)

    @property
    def shortest_episode(self) -> int:
        return self.horizon

    @property
    def reward_range(self) -> tuple[float, float]:
        return min(0.0, float(self.pay.min())), max(0.0, float(self.pay.max()))

    @cached_property
    def classes(self) -> np.ndarray:
        """Every state's delay classes, [state, subscriber]."""
        shape = self.layout.state_shape
        return checks.read_only(np.indices(shape).reshape(len(shape), -1).T.copy())

    @cached_property
    def hand_rule(self) -> np.ndarray:
        """Visit the highest delay class, the first on a tie. Stay home when all are 0."""
        overdue = self.classes.max(axis=1) > 0
        return checks.read_only(np.where(overdue, self.classes.argmax(axis=1), self.home))

    def longest_waiting(self, waits: Sequence[int]) -> int:
        """The hand rule with one more field: visit whoever has waited longest."""
        longest = max(waits)
        return list(waits).index(longest) if longest >= dynamics.CLASS_WIDTH else self.home

    def best_pay_now(self, waits: Sequence[int]) -> int:
        """The action with the highest expected reward this period, judged from the true waits."""
        rewards = [pay[wait] for pay, wait in zip(self._pay_lists, waits, strict=True)] + [0.0]
        return rewards.index(max(rewards))

    @cached_property
    def wear_matrices(self) -> np.ndarray:
        """The chance of each condition after one period's wear, [subscriber, before, after]."""
        return np.array([[[1 - p, p, 0], [0, 1 - p, p], [0, 0, 1]] for p in self.wear])

    @cached_property
    def condition_chances(self) -> np.ndarray:
        """The chance of each hidden condition, [subscriber, wait, condition]."""
        chances = np.zeros((self.home, self.horizon + dynamics.START_WAITS, 3))
        chances[:, 0, 0] = 1
        for wait in range(1, chances.shape[1]):
            chances[:, wait] = np.einsum("ic,icd->id", chances[:, wait - 1], self.wear_matrices)
        return checks.read_only(chances)

    @cached_property
    def expected_pay(self) -> np.ndarray:
        """The mean reward of a visit, [subscriber, wait]."""
        return checks.read_only(self.condition_chances @ self.pay)

    @cached_property
    def _pay_lists(self) -> list[list[float]]:
        return self.expected_pay.tolist()  # plain Python reads lists several times faster

    table = world_tables.of_field_visits
