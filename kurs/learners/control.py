"""One episode of each method that learns a Q-table while it acts."""

import numpy as np

from kurs.base.compiled import Index, compilable
from kurs.base.draws import draw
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
from kurs.learners.q import double_q_update, largest, q_update
from kurs.learners.td import td_update


@compilable
def sarsa(env: Env, agent: Agent) -> None:
    q, state = agent.q, begin(env)
    action = epsilon_greedy(agent, state)
    while not over(env):
        reward, next_state, discount = act(env, state, action)
        next_action = epsilon_greedy(agent, next_state)
        next_value = q[next_state, next_action]
        step_size = step_size_for(agent, state, action)
        q[state, action] = td_update(q[state, action], reward, next_value, discount, step_size)
        state, action = next_state, next_action


@compilable
def expected_value(row: np.ndarray, allowed: np.ndarray, exploration: float) -> float:
    """The mean of a row under the ε-greedy policy."""
    total, choices = 0.0, 0
    for action in range(len(row)):
        if allowed[action]:
            total, choices = total + row[action], choices + 1
    return (1 - exploration) * largest(row) + exploration / choices * total


@compilable
def expected_sarsa(env: Env, agent: Agent) -> None:
    q, state = agent.q, begin(env)
    while not over(env):
        action = epsilon_greedy(agent, state)
        reward, next_state, discount = act(env, state, action)
        next_value = expected_value(q[next_state], agent.allowed[next_state], agent.exploration)
        step_size = step_size_for(agent, state, action)
        q[state, action] = td_update(q[state, action], reward, next_value, discount, step_size)
        state = next_state


@compilable
def q_learning(env: Env, agent: Agent) -> None:
    q, state = agent.q, begin(env)
    while not over(env):
        action = epsilon_greedy(agent, state)
        reward, next_state, discount = act(env, state, action)
        step_size = step_size_for(agent, state, action)
        q[state, action] = q_update(q, state, action, reward, next_state, discount, step_size)
        state = next_state


@compilable
def double_q_learning(env: Env, agent: Agent) -> None:
    state = begin(env)
    while not over(env):
        action = epsilon_greedy(agent, state)  # on agent.q, the mean of the two tables
        reward, next_state, discount = act(env, state, action)
        coin = Index(2 * draw(agent.stream))
        own, other = agent.pair[coin], agent.pair[1 - coin]
        chosen = argmax(own[next_state], agent.stream)
        step = state, action, reward, next_state, discount
        step_size = step_size_for(agent, state, action, coin)
        own[state, action] = double_q_update(own, other, step, chosen, step_size)
        agent.q[state, action] = (own[state, action] + other[state, action]) / 2
        state = next_state


@compilable
def monte_carlo(env: Env, agent: Agent) -> None:
    """Play to the end. Then move each cell towards the return after its first visit."""
    states, actions, rewards, _next_states, discounts = agent.memory
    q, visits, steps = agent.q, agent.notes[0], 0
    states[0] = begin(env)
    while not over(env):
        state = states[steps]
        action = actions[steps] = epsilon_greedy(agent, state)
        rewards[steps], states[steps + 1], discounts[steps] = act(env, state, action)
        visits[state, action] += 1
        steps += 1
    later = 0.0  # the return after step t
    for t in range(steps - 1, -1, -1):
        state, action = states[t], actions[t]
        visits[state, action] -= 1
        if visits[state, action] == 0:
            size = step_size_for(agent, state, action)
            q[state, action] = td_update(q[state, action], rewards[t], later, discounts[t], size)
        later = rewards[t] + discounts[t] * later
