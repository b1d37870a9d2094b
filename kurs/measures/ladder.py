"""The exact scores that every policy of the five-subscriber world is read against."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, reduce
from typing import Any

import numpy as np
from numpy.polynomial import Chebyshev

from kurs import checks
from kurs.measures.returns import exact_return
from kurs.tables import Table, Tabular
from kurs.worlds.dynamics import START_WAITS
from kurs.worlds.field_visits import FieldVisits

WAIT_CAPS = (14, 34, 9, 22, 11)  # smaller caps understate the optimum
# Each state's action, as `hill_climb` leaves it from the hand rule. That takes seconds to find.
FOUND_BY_SEARCH = (
    "544544534222224224222222222544554534224224224222222222544544134224224224222222222"
    "044544344222224224222222222544544544224224224222222222544544544224224224111111111"
    "044044044220220220000000000004004004220020000000000000004004004220200200000000000"
)


def _induct(world: FieldVisits, pay: Sequence[np.ndarray], age: Any) -> np.ndarray:
    """Backward induction. Axis i describes subscriber i, a visit pays pay[i] and resets it to 0.

    `age(values, axis)` gives the values as seen one period earlier along that axis.
    """
    values = np.zeros([len(row) for row in pay])
    axes = range(world.home)
    for _ in range(world.horizon):
        values *= world.discount
        best = reduce(age, axes, values)
        for i in axes:
            later = reduce(age, [j for j in axes if j != i], values.take([0], axis=i))
            np.maximum(best, later + pay[i].reshape([-1 if j == i else 1 for j in axes]), out=best)
        values = best
    return values


def best_with_waits(world: FieldVisits, caps: Sequence[int]) -> float:
    """The optimum for a policy that knows the true waits, counted up to `caps`, and the period."""

    def age(values: np.ndarray, axis: int) -> np.ndarray:
        return values.take(np.arange(1, caps[axis] + 2), axis, mode="clip")

    pay = [row[: cap + 1] for row, cap in zip(world.expected_pay, caps, strict=True)]
    return float(_induct(world, pay, age)[(slice(START_WAITS),) * world.home].mean())


def best_with_conditions(world: FieldVisits) -> float:
    """The optimum for a policy that could see the hidden conditions."""

    def age(values: np.ndarray, axis: int) -> np.ndarray:
        return np.moveaxis(np.tensordot(world.wear_matrices[axis], values, (1, axis)), 0, axis)

    start = reduce(np.multiply.outer, world.condition_chances[:, :START_WAITS].mean(axis=1))
    return float((start * _induct(world, [world.pay] * world.home, age)).sum())


@dataclass(frozen=True, repr=False)
class Ladder(Tabular):
    random: float
    hand_rule: float
    longest_waiting: float
    best_pay_now: float
    found_by_search: float
    ceiling: float
    conditions_visible: float

    def table(self, **others: float) -> Table:
        """The rungs in order, with any other scores marked among them."""
        rungs = {
            "random": self.random,
            "hand rule": self.hand_rule,
            "longest waiting": self.longest_waiting,
            "best pay now, from true waits": self.best_pay_now,
            "found by search, from the 243 states": self.found_by_search,
            "ceiling: the best use of true waits": self.ceiling,
            "the best if conditions were visible": self.conditions_visible,
        } | {f"▶ {name.replace('_', ' ')}": score for name, score in others.items()}
        return Table(["policy", "exact return"], sorted(rungs.items(), key=lambda rung: -rung[1]))


@cache
def ladder() -> Ladder:
    """Exact 30-period returns in the default `FieldVisits` world."""
    world = FieldVisits()
    policies = world.random_policy, world.hand_rule, world.longest_waiting, world.best_pay_now
    scores = [exact_return(world, policy) for policy in policies]
    scores.append(exact_return(world, list(map(int, FOUND_BY_SEARCH))))
    scores += best_with_waits(world, WAIT_CAPS), best_with_conditions(world)
    return Ladder(*scores)


def behaviour_value(exploration: float) -> float:
    """The hand rule's unlimited-horizon value at an exploration rate, fast enough for a slider.

    The value is smooth in the rate. A polynomial through a few exact values is within 0.0001.
    """
    return float(_behaviour_curve()(checks.rate("exploration", exploration)))


@cache
def _behaviour_curve() -> Chebyshev:
    world = FieldVisits()

    def exact(rates: np.ndarray) -> Any:
        return [exact_return(world, world.hand_rule, rate, unlimited=True) for rate in rates]

    return Chebyshev.interpolate(exact, 10, [0, 1])
