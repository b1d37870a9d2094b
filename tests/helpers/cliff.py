"""Agents on the cliff, and their walks."""

import numpy as np

from kurs import book

CLIFF, START, GOAL = book.cliff(), 36, 47
NAMES = {"sarsa": "SARSA", "expected_sarsa": "Expected SARSA", "q_learning": "Q-learning"}
WAYS = "up", "right", "down", "left"


def moved(state, action):
    """The cliff's rules, written again."""
    row = min(max(state // 12 + (-1, 0, 1, 0)[action], 0), 3)
    after = 12 * row + min(max(state % 12 + (0, 1, 0, -1)[action], 0), 11)
    return (START, -100) if START < after < GOAL else (after, -1)


NEXT, PAID = np.moveaxis([[moved(s, a) for a in range(4)] for s in range(48)], 2, 0)


def walked(table):
    """Each square that greedy moves can come to, with those moves."""
    found, waiting = {}, [START]
    while waiting:
        if (state := waiting.pop()) not in found:
            best = np.flatnonzero(table[state] == table[state].max()) if state != GOAL else []
            found[state] = {WAYS[action] for action in best}
            waiting += NEXT[state, best].tolist()
    return found


def marching(env, episodes, exploration, step_size, discount, rng):
    """Along the top, whatever the settings."""
    q = np.zeros((48, 4))
    q[:12, 1], q[12::12, 0], q[11::12, 2] = 1, 1, 2
    for _episode in range(episodes):
        state, over = env.reset()[0], False
        while not over:
            state, _reward, over, *_rest = env.step(q[state].argmax())
    return q


def counting(agent, steps):
    def counted(env, *settings):
        step = env.step
        env.step = lambda action: steps.append(action) or step(action)
        return agent(env, *settings)

    return counted
