"""The ladder's ceiling, by backward induction."""

from collections.abc import Sequence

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
