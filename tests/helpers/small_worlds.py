"""Sutton and Barto's two examples in which the actions depend on the state."""

import numpy as np

import kurs

ROBOT_NAMES = {"state_names": ["high", "low"], "action_names": ["search", "wait", "recharge"]}
ROBOT_ALLOWED = [[True, True, False], [True, True, True]]


def robot_arrays(shift=0.0):
    """Example 3.3, as P[s, a, s'] and R[s, a, s']. `shift` is added to every reward."""
    transitions = [[[0.8, 0.2], [1, 0], [0, 0]], [[0.4, 0.6], [0, 1], [1, 0]]]
    rewards = [[[3, 3], [1, 1], [0, 0]], [[-3, 3], [1, 1], [0, 0]]]
    return np.array(transitions), np.array(rewards, float) + shift


def robot(shift=0.0, **options):
    return kurs.MDP(*robot_arrays(shift), 0.9, allowed=ROBOT_ALLOWED, **ROBOT_NAMES, **options)


def gambler(goal=100, heads=0.4, **options):
    """Example 4.3. Action k stakes k + 1."""
    rows = [
        (capital, stake - 1, chance, after, after == goal, False)
        for capital in range(1, goal)
        for stake in range(1, min(capital, goal - capital) + 1)
        for chance, after in [(heads, capital + stake), (1 - heads, capital - stake)]
    ]
    stakes = range(1, goal // 2 + 1)
    return kurs.MDP.from_outcomes(
        goal + 1, goal // 2, rows, 1, {0, goal}, action_names=stakes, **options
    )
