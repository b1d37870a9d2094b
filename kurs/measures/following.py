"""The exact return of a field-visit policy that never draws its action: the quick case.

Waits then move without chance. So when a subscriber is visited, the period of its next visit is
already fixed, and with it that visit's expected pay. No conditions need to be carried along.
"""

import numpy as np

from kurs.base.compiled import compiled
from kurs.measures.expectation import MAX_SUBSCRIBERS, WaitGraph, require_small, wait_graph
from kurs.worlds.field_visits import FieldVisits


@compiled
def _forwards(graph: WaitGraph, policy: np.ndarray, periods: int) -> tuple[np.ndarray, ...]:
    """An entry for each combination of waits in each period. Starts that meet share one."""
    first = np.zeros(periods + 2, np.uint32)  # each period's first entry
    first[1] = count = np.uint64(len(graph.starts))
    combination, chance = graph.starts.copy(), np.full(count, 1 / count)
    action, following = np.empty(count, np.uint32), np.empty(count, np.uint32)
    entry_of = np.zeros(len(graph.state), np.uint32)
    for period in range(periods):
        begin, end = first[period], first[period + 1]
        if 2 * end - begin > len(chance):  # the next period needs at most as many as this one
            combination, chance = _roomier(combination), _roomier(chance)
            action, following = _roomier(action), _roomier(following)
        for entry in range(begin, end):
            here = combination[entry]
            action[entry] = policy[graph.state[here]]
            there = graph.successor[here, action[entry]]
            if entry_of[there] < end:
                entry_of[there], combination[count], chance[count] = count, there, 0
                count += np.uint64(1)
            following[entry] = entry_of[there]
            chance[following[entry]] += chance[entry]
        first[period + 2] = count
    return first, chance, action, following


@compiled
def _roomier(values: np.ndarray) -> np.ndarray:
    longer = np.empty(4 * len(values), values.dtype)
    for k in range(len(values)):
        longer[k] = values[k]
    return longer


@compiled
def _backwards(graph: WaitGraph, entries: tuple, pay: np.ndarray, weights: np.ndarray) -> float:
    first, chance, action, following = entries
    never = len(weights) - 1
    next_visit = np.empty((first[-1], MAX_SUBSCRIBERS + 1), np.uint16)  # a period, by action
    next_visit[first[-2] :] = never
    total = 0.0
    for period in range(never - 1, -1, -1):
        for entry in range(first[period], first[period + 1]):
            visited, after = action[entry], following[entry]
            again = next_visit[after, visited]
            total += chance[entry] * weights[again] * pay[visited, np.uint16(again - period - 1)]
            for i in range(MAX_SUBSCRIBERS + 1):
                next_visit[entry, i] = next_visit[after, i]
            next_visit[entry, visited] = period
    for start in range(first[1]):  # each subscriber's first visit
        earned = 0.0
        for i in range(graph.start_waits.shape[1]):
            visit = next_visit[start, i]
            earned += weights[visit] * pay[i, graph.start_waits[start, i] + visit]
        total += chance[start] * earned
    return total


def followed_return(world: FieldVisits, policy: np.ndarray) -> float:
    """The expected return up to the horizon, for a checked policy of one action a state."""
    require_small(world)
    graph = wait_graph(world.home)
    pay = np.zeros((world.home + 1, world.expected_pay.shape[1]))  # staying home pays 0
    pay[:-1] = world.expected_pay
    weights = world.discount ** np.arange(world.horizon + 1)
    weights[-1] = 0  # for a visit that never comes
    return _backwards(graph, _forwards(graph, policy, world.horizon), pay, weights)
