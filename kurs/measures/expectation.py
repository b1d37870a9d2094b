"""What a policy meets and earns in the field-visit world on average, with no sampling.

A state tells waits apart only up to 6, so the chance of each combination of waits capped at 6 is
carried forward a period at a time. Each carries the chances of every subscriber's condition.
"""

from functools import cache, reduce
from typing import NamedTuple

import numpy as np

from kurs.base import checks
from kurs.base.compiled import compiled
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
    start_waits: np.ndarray  # [start, subscriber]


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
    start_waits = np.indices((START_WAITS,) * subscribers, np.uint8).reshape(subscribers, -1).T
    return WaitGraph(np.column_stack(successors), state, starts, start_waits.copy())


@compiled
def _carry(
    graph: WaitGraph,
    policy: np.ndarray,
    condition_chances: np.ndarray,
    wear: np.ndarray,
    pay: np.ndarray,
    weights: np.ndarray,
    settled: float,
) -> tuple[np.ndarray, np.ndarray]:
    combinations, n = len(graph.state), len(wear)
    met, earned = np.zeros(combinations), np.zeros(policy.shape)
    # Only combinations that can occur get a slot. A slot holds the combination's chance and,
    # per subscriber, the part of that chance in which the condition is 0, and in which it is 1.
    live, next_live = np.empty((2, combinations), np.uint32)
    chance, next_chance = np.empty((2, combinations))
    part, next_part = np.empty((2, combinations, n, 2))
    slot_of = np.full(combinations, -1, np.int32)

    count = len(graph.starts)
    live[:count], chance[:count] = graph.starts, 1 / count
    for slot in range(count):
        for i in range(n):
            for condition in range(2):
                start_chance = condition_chances[i, graph.start_waits[slot, i], condition]
                part[slot, i, condition] = start_chance * chance[slot]

    calm, last_gain = 0, 0.0
    for period in range(len(weights)):
        weight = weights[period] if calm < CAP else weights[period:].sum()
        next_count, gain = 0, 0.0
        for slot in range(count):
            here = live[slot]
            state = graph.state[here]
            met[here] += weight * chance[slot]
            for action in range(n + 1):
                share = policy[state, action]
                if share == 0:
                    continue
                there = graph.successor[here, action]
                if slot_of[there] < 0:
                    slot_of[there], next_live[next_count] = next_count, there
                    next_chance[next_count] = 0
                    for i in range(n):
                        next_part[next_count, i, 0] = next_part[next_count, i, 1] = 0
                    next_count += 1
                target = np.uint32(slot_of[there])
                next_chance[target] += share * chance[slot]
                for i in range(n):
                    good, fair = share * part[slot, i, 0], share * part[slot, i, 1]
                    if i == action:
                        poor = share * chance[slot] - good - fair
                        paid = good * pay[0] + fair * pay[1] + poor * pay[2]
                        earned[state, i] += weight * paid
                        gain += paid
                        next_part[target, i, 0] += share * chance[slot]
                    else:
                        next_part[target, i, 0] += good * (1 - wear[i])
                        next_part[target, i, 1] += good * wear[i] + fair * (1 - wear[i])
        if calm == CAP:
            break
        calm, last_gain = calm + 1 if weight * abs(gain - last_gain) < settled else 0, gain
        for slot in range(next_count):
            slot_of[next_live[slot]] = -1
        live, chance, part, next_live, next_chance, next_part = (
            next_live, next_chance, next_part, live, chance, part,
        )  # fmt: skip
        count = next_count
    return met, earned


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
    return _carry(graph, chances, world.condition_chances, world.wear, world.pay, weights, settled)
