"""Targets that take in n rewards before they lean on a value."""

from kurs.base.compiled import compilable
from kurs.base.draws import draw_index
from kurs.learners.acting import Agent, Env, act, begin, epsilon_greedy, over, step_size_for
from kurs.learners.td import td_update


@compilable
def n_step_update(agent: Agent, first: int, last: int) -> None:
    """Update the cell of step `first`, from the rewards before step `last` and the cell there."""
    states, actions, rewards, _next_states, discounts = agent.memory
    earned, weight = 0.0, 1.0
    for t in range(first, last):
        earned += weight * rewards[t]
        weight *= discounts[t]  # 0 after a terminal step
    q, state, action = agent.q, states[first], actions[first]
    last_value, step_size = q[states[last], actions[last]], step_size_for(agent, state, action)
    q[state, action] = td_update(q[state, action], earned, last_value, weight, step_size)


@compilable
def n_step_sarsa(env: Env, agent: Agent) -> None:
    states, actions, rewards, _next_states, discounts = agent.memory
    n, t = agent.method.n, 0
    states[0] = begin(env)
    actions[0] = epsilon_greedy(agent, states[0])
    while not over(env):
        rewards[t], states[t + 1], discounts[t] = act(env, states[t], actions[t])
        t += 1
        actions[t] = epsilon_greedy(agent, states[t])
        if t >= n:
            n_step_update(agent, t - n, t)
    for first in range(max(0, t - n + 1), t):  # the last steps have fewer than n rewards ahead
        n_step_update(agent, first, t)


@compilable
def n_step_td(env: Env, agent: Agent) -> None:
    """State values are a table with one column, so every remembered action is 0."""
    states, actions, rewards, _next_states, discounts = agent.memory
    n, t = agent.method.n, 0
    states[0], actions[0] = begin(env), 0
    while not over(env):
        action = draw_index(agent.method.policy[states[t]], agent.stream)
        rewards[t], states[t + 1], discounts[t] = act(env, states[t], action)
        t += 1
        actions[t] = 0
        if t >= n:
            n_step_update(agent, t - n, t)
    for first in range(max(0, t - n + 1), t):  # the last steps have fewer than n rewards ahead
        n_step_update(agent, first, t)
