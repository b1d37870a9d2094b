"""Learners that judge an action by its reward alone."""

import numpy as np

from kurs.base.compiled import compilable
from kurs.base.draws import draw_allowed, with_chance
from kurs.learners.acting import (
    Agent,
    Env,
    act,
    argmax,
    begin,
    epsilon_greedy,
    over,
    step_size_for,
)
from kurs.learners.td import td_update


@compilable
def upper_confidence(agent: Agent, state: int) -> int:
    """UCB: add to each value a bonus that shrinks with its samples. Untried actions go first."""
    values, pulls, hopes = agent.q[state], agent.notes[0, state], agent.pair[0, state]
    if with_chance(agent.exploration, agent.stream):
        chosen = draw_allowed(agent.allowed[state], agent.stream)
    else:
        so_far = 0
        for action in range(len(values)):
            so_far += pulls[action]
        reach = agent.method.bonus * np.sqrt(np.log(1 + so_far))
        for action in range(len(values)):
            if pulls[action]:
                hopes[action] = values[action] + reach / np.sqrt(pulls[action])
            elif agent.allowed[state, action]:
                hopes[action] = np.inf
        chosen = argmax(hopes, agent.stream)
    pulls[chosen] += 1
    return chosen


@compilable
def pull(env: Env, agent: Agent, state: int, row: int) -> int:
    """Choose from a row of the table, act, and move the choice's value towards its reward."""
    action = upper_confidence(agent, row) if agent.method.bonus else epsilon_greedy(agent, row)
    reward, next_state, _discount = act(env, state, action)
    step_size = step_size_for(agent, row, action)
    agent.q[row, action] = td_update(agent.q[row, action], reward, 0.0, 0.0, step_size)
    return next_state


@compilable
def bandit(env: Env, agent: Agent) -> None:
    state = begin(env)
    while not over(env):
        state = pull(env, agent, state, state)


@compilable
def blind_bandit(env: Env, agent: Agent) -> None:
    """The same, with one row for all states."""
    state = begin(env)
    while not over(env):
        state = pull(env, agent, state, 0)
