"""The course's world and its traces. Recent results are kept, so a slider redoes only its part."""

from collections.abc import Callable
from functools import lru_cache

import kurs
from kurs.learners.results import ActionValues
from kurs.learners.td import StateValues

WORLD = kurs.FieldVisits()
RATES = (0.0, 0.05, 0.2, 0.4, 1.0)
Update = Callable[..., float] | None


@lru_cache(maxsize=4)
def trace(exploration: float, data_set: int, episodes: int = 300) -> kurs.Trace:
    return kurs.collect(WORLD, WORLD.hand_rule, exploration, episodes, kurs.data_set_seed(data_set))


@lru_cache(maxsize=4)
def td(exploration: float, data_set: int, step_size: float, sweeps: int) -> StateValues:
    return kurs.td_values(trace(exploration, data_set), step_size, sweeps)


@lru_cache(maxsize=4)
def scored_q(
    exploration: float, data_set: int, step_size: float, sweeps: int, initial: float = 0
) -> tuple[ActionValues, float]:
    q = kurs.q_learning(trace(exploration, data_set), step_size, sweeps, initial)
    return q, kurs.exact_return(WORLD, q.greedy())
