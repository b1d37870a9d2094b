"""What a policy meets and earns in the field-visit world on average, with no sampling.

A state tells waits apart only up to 6, so the chance of each combination of waits capped at 6 is
carried forward a period at a time. Each carries the chances of every subscriber's condition.
"""

from functools import cache, lru_cache, reduce
from typing import NamedTuple

import numpy as np

from kurs.base import checks
from kurs.base.compiled import Index, compiled
from kurs.words import _
from kurs.worlds.dynamics import CLASS_WIDTH, START_WAITS, WORST, delay_class
from kurs.worlds.field_visits import FieldVisits

CAP = WORST * CLASS_WIDTH
MAX_SUBSCRIBERS = 6
MAX_WORK = 1_000_000_000  # periods × combinations of waits × actions


class WaitGraph(NamedTuple):
    successor: np.ndarray  # [combination, action]
    state: np.ndarray
    starts: np.ndarray


def require_small(world: FieldVisits) -> None:
    if world.home > MAX_SUBSCRIBERS:
        raise ValueError(
            _(
                "world has {count} subscribers, and exact scoring is limited to {limit}. Use "
                "sampled_return.",
                count=world.home,
                limit=MAX_SUBSCRIBERS,
            )
        )


@cache
def wait_graph(subscribers: int) -> WaitGraph:
    waits = np.arange(CAP + 1, dtype=np.uint32)

    def numbers(base: int, digits: list[np.ndarray]) -> np.ndarray:
        """Every number with its first digit from the first list, its second from the second…"""
        return reduce(lambda left, right: np.add.outer(base * left, right).ravel(), digits)

    older = np.minimum(waits + 1, CAP)
    successors = [
        numbers(CAP + 1, [older * (i != action) for i in range(subscribers)])
        for action in range(subscribers + 1)
    ]
    state = numbers(WORST + 1, [delay_class(waits)] * subscribers)
    starts = numbers(CAP + 1, [waits[:START_WAITS]] * subscribers)
    return WaitGraph(np.column_stack(successors), state, starts)


@lru_cache(4)
def _start_slots(world: FieldVisits) -> np.ndarray:
    waits = np.indices((START_WAITS,) * world.home).reshape(world.home, -1).T
    conditions = world.condition_chances[np.arange(world.home), waits, :WORST]
    return np.column_stack([conditions.reshape(len(waits), -1), np.ones(len(waits))]) / len(waits)


def _spans(policy: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """For each state, the shortest range of actions that holds all those with a chance."""
    used = policy > 0
    return Index(used.argmax(axis=1)), Index(used.shape[1] - used[:, ::-1].argmax(axis=1))


@compiled
def _age(slot: np.ndarray, visited: int, wear: np.ndarray) -> None:
    for i in range(len(wear)):
        good, fair = slot[2 * i], slot[2 * i + 1]
        slot[2 * i], slot[2 * i + 1] = good * (1 - wear[i]), good * wear[i] + fair * (1 - wear[i])
    if visited < len(wear):
        slot[2 * visited], slot[2 * visited + 1] = slot[-1], 0


@compiled
def _carry(
    graph: WaitGraph,
    slots: np.ndarray,
    policy: np.ndarray,
    wear: np.ndarray,
    pay: np.ndarray,
    weights: np.ndarray,
    settled: float,
    arrays: tuple,
) -> None:
    """Add up `met` and `earned`. Only combinations that can occur have a slot.

    For each subscriber, a slot holds the part of its chance in which the condition is 0, and in
    which it is 1. Last comes the whole chance.
    """
    first, last, met, earned, room, names, slot_of, led_by = arrays
    n, width = len(wear), slots.shape[1]
    live, count, calm, last_gain = graph.starts, len(slots), 0, 0.0
    for period in range(len(weights)):
        weight = weights[period]
        if calm == CAP:
            for later in range(period + 1, len(weights)):
                weight += weights[later]
        next_slots, next_live, next_count, gain = room[period % 2], names[period % 2], 0, 0.0
        for slot in range(count):
            here, chance = live[slot], slots[slot, -1]
            state = graph.state[here]
            met[here] += weight * chance
            for action in range(first[state], last[state]):
                share = policy[state, action]
                if share == 0:
                    continue
                there = graph.successor[here, action]
                if slot_of[there] < 0:
                    slot_of[there], next_live[next_count] = next_count, there
                    for k in range(width):
                        next_slots[Index(next_count), k] = share * slots[slot, k]
                    led_by[next_count] = action
                    next_count += 1
                else:
                    for k in range(width):
                        next_slots[Index(slot_of[there]), k] += share * slots[slot, k]
                if action < n:
                    good, fair = slots[slot, 2 * action], slots[slot, 2 * action + 1]
                    paid = share * (good * pay[0] + fair * pay[1] + (chance - good - fair) * pay[2])
                    earned[state, action] += weight * paid
                    gain += paid
        if calm == CAP:
            break
        calm, last_gain = calm + 1 if weight * abs(gain - last_gain) < settled else 0, gain
        for slot in range(next_count):  # only one action leads to a combination: see its wait of 0
            _age(next_slots[slot], led_by[slot], wear)
            slot_of[next_live[slot]] = -1
        slots, live, count = next_slots, next_live, next_count


def expected_totals(
    world: FieldVisits, chances: np.ndarray, periods: int, discount: float, settled: float = 0.0
) -> tuple[np.ndarray, np.ndarray]:
    """Discounted totals per episode: visits to each combination of waits, and each cell's pay.

    Once the discounted pay changes by less than `settled` a period, one period stands for the rest.
    """
    require_small(world)
    graph = wait_graph(world.home)
    if periods > (most := min(MAX_WORK // graph.successor.size, checks.MAX_STEPS)):
        raise ValueError(
            _(
                "discount={discount} needs {periods:,} periods, and here the limit is {most:,}",
                discount=discount,
                periods=periods,
                most=most,
            )
        )
    weights = discount ** np.arange(periods)
    slots, size = _start_slots(world), len(graph.state)
    met, earned = np.zeros(size), np.zeros(chances.shape)
    room, names = np.empty((2, size, slots.shape[1])), np.empty((2, size), Index)
    slot_of, led_by = np.full(size, -1, np.int32), np.empty(size, Index)
    arrays = *_spans(chances), met, earned, room, names, slot_of, led_by
    _carry(graph, slots, chances, world.wear, world.pay, weights, settled, arrays)
    return met, earned
