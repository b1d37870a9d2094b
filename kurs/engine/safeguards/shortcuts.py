"""Sweeps that spare a large world most of its exact evaluations.

They only ever raise a value, so the actions that they note earn at least the values they reach.
"""

import numpy as np

from kurs.base.compiled import compiled
from kurs.engine.safeguards.problem import STOP, Problem
from kurs.engine.safeguards.reach import links

LARGE = 200  # states. Up to here an exact evaluation takes about a millisecond.
MOST_SWEEPS = 200  # about the work of two exact evaluations
ROUNDING = 1e-15
FAR = 1e6  # steps


def worthwhile(problem: Problem) -> bool:
    return len(problem.rewards) > LARGE


@compiled
def _raise_values(values: np.ndarray, rows: np.ndarray, actions: tuple) -> float:
    """One sweep in place, through a list of actions. Returns the largest rise."""
    row, group, reward, bounds, next_group, chance = actions
    largest_rise = 0.0
    for action in range(len(row)):
        q, value = reward[action], values[group[action]]
        for k in range(bounds[action], bounds[action + 1]):
            q += chance[k] * values[next_group[k]]
        if q > value + ROUNDING * abs(value):
            values[group[action]], rows[group[action]] = q, row[action]
            largest_rise = max(largest_rise, q - value)
    return largest_rise


def _actions(problem: Problem, states: np.ndarray) -> tuple[np.ndarray, ...]:
    """The allowed actions of these states, copied in that order so that they are quick to read."""
    place, action = np.nonzero(problem.allowed[states])
    row, groups = (
        states[place] * problem.allowed.shape[1] + action,
        problem.groups.astype(np.uint32),
    )
    going = problem.going[row]
    bounds, next_state = links(going)
    reward = problem.rewards.ravel()[row]
    return row, groups[states[place]], reward, bounds, groups[next_state], going.data


def suggested_rows(problem: Problem, rows: np.ndarray, values: np.ndarray) -> np.ndarray:
    """A policy as many rounds might leave it, from one with these values."""
    groups, states = problem.groups, np.arange(len(rows))
    group_values, group_rows = np.zeros_like(values), np.zeros_like(rows)
    group_values[groups], group_rows[groups] = values, rows
    both_ways = _actions(problem, states), _actions(problem, states[::-1])
    for _ in range(MOST_SWEEPS // 2):
        before = group_rows.copy()
        for actions in both_ways:
            _raise_values(group_values, group_rows, actions)
        if (group_rows == before).all():
            break
    return group_rows[groups]


def quickest_rows(problem: Problem, distance: np.ndarray) -> np.ndarray | None:
    """The best policy when each step pays −1, if sweeps prove it. Infinite distance means stop.

    Once no action gains `least_gain` a step, no policy is quicker by more than that share.
    """
    acting = np.isfinite(distance)
    values, rows = -FAR * acting, np.full(len(distance), STOP)
    actions = _actions(problem, np.argsort(distance, kind="stable")[: acting.sum()])
    for _ in range(MOST_SWEEPS):
        # A state can rise once for each of its actions.
        if _raise_values(values, rows, actions) <= problem.least_gain / problem.allowed.shape[1]:
            return rows if (rows[acting] != STOP).all() else None
    return None
