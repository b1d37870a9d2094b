"""The exact scores that every policy of the five-subscriber world is read against."""

from dataclasses import astuple, dataclass
from functools import cache, reduce
from typing import Any

import numpy as np
from numpy.polynomial import Chebyshev

from kurs.base import checks
from kurs.base.plottable import Plottable
from kurs.base.tables import Table, Tabular
from kurs.measures.expectation import expected_totals
from kurs.measures.returns import exact_return, follow_rule
from kurs.words import N_, _
from kurs.worlds.dynamics import START_WAITS
from kurs.worlds.field_visits import FieldVisits

ENDLESS = 200  # periods, after which the discount leaves nothing
# Each state's action, as `hill_climb` leaves it from the hand rule. That takes seconds to find.
FOUND_BY_SEARCH = (
    "544544534222224224222222222544554534224224224222222222544544134224224224222222222"
    "044544344222224224222222222544544544224224224222222222544544544224224224111111111"
    "044044044220220220000000000004004004220020000000000000004004004220200200000000000"
)
# By backward induction over the true waits, which the tests repeat. That takes a second.
CEILING = 28.685406404620384
RUNG_NAMES = (
    N_("random"),
    N_("hand rule"),
    N_("longest waiting"),
    N_("best pay now, from true waits"),
    N_("found by search, from the 243 states"),
    N_("ceiling: the best use of true waits"),
    N_("the best if conditions were visible"),
)


def best_with_conditions(world: FieldVisits) -> float:
    """The optimum for a policy that could see the hidden conditions, which are the axes here."""

    def age(values: np.ndarray, axis: int) -> np.ndarray:
        return np.moveaxis(np.tensordot(world.wear_matrices[axis], values, (1, axis)), 0, axis)

    values, axes = np.zeros((len(world.pay),) * world.home), range(world.home)
    for _period in range(world.horizon):
        values *= world.discount
        best = reduce(age, axes, values)
        for i in axes:
            later = reduce(age, [j for j in axes if j != i], values.take([0], axis=i))
            best = np.maximum(best, later + world.pay.reshape([-1 if j == i else 1 for j in axes]))
        values = best
    start = reduce(np.multiply.outer, world.condition_chances[:, :START_WAITS].mean(axis=1))
    return float((start * values).sum())


@dataclass(frozen=True, repr=False)
class Ladder(Tabular, Plottable):
    random: float
    hand_rule: float
    longest_waiting: float
    best_pay_now: float
    found_by_search: float
    ceiling: float
    conditions_visible: float

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> np.ndarray:
        return np.array(astuple(self), dtype, copy=copy)

    @property
    def rungs(self) -> list[tuple[str, float]]:
        """Each rung's name and score, in the order of the fields."""
        return list(zip(RUNG_NAMES, astuple(self), strict=True))

    def table(self, **others: float) -> Table:
        """The rungs in order, with any other scores marked among them."""
        marked = [(f"▶ {name.replace('_', ' ')}", score) for name, score in others.items()]
        rungs = sorted(self.rungs + marked, key=lambda rung: -rung[1])
        return Table([_("policy"), _("exact return")], rungs)


@cache
def ladder() -> Ladder:
    """Exact 30-period returns in the default `FieldVisits` world."""
    world = FieldVisits()
    scores = [exact_return(world, policy) for policy in (world.random_policy, world.hand_rule)]
    scores += [follow_rule(world, rule)[0] for rule in (world.longest_waiting, world.best_pay_now)]
    scores.append(exact_return(world, list(map(int, FOUND_BY_SEARCH))))
    scores += CEILING, best_with_conditions(world)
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
        policies = (world.layout.probabilities(world.hand_rule, rate) for rate in rates)
        return [expected_totals(world, p, ENDLESS, world.discount, 4e-6)[1].sum() for p in policies]

    return Chebyshev.interpolate(exact, 10, [0, 1])
