"""The ladder's top two rungs, by backward induction."""

from collections.abc import Sequence
from functools import reduce

import numpy as np

from kurs.worlds.dynamics import START_WAITS
from kurs.worlds.field_visits import FieldVisits

WAIT_CAPS = (14, 34, 9, 22, 11)  # smaller caps understate the optimum


def best_with_waits(world: FieldVisits, caps: Sequence[int]) -> float:
    """The optimum for a policy that knows the period and the true waits, counted up to `caps`."""
    older = [np.minimum(np.arange(cap + 1) + 1, cap) for cap in caps]
    values = np.zeros(np.add(caps, 1))  # each subscriber's wait is an axis
    for _period in range(world.horizon):
        later = world.discount * values
        values = later[np.ix_(*older)]
        for i, cap in enumerate(caps):
            pay = world.expected_pay[i, : cap + 1].reshape(-1, *[1] * (len(caps) - i - 1))
            waits = [*older[:i], np.zeros(1, int), *older[i + 1 :]]
            values = np.maximum(values, pay + later[np.ix_(*waits)])
    return float(values[(slice(START_WAITS),) * len(caps)].mean())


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
