"""Dyna-Q: learn from each real step, remember it, and learn again from remembered steps."""

import numpy as np

from kurs.base.compiled import Index, compilable
from kurs.base.draws import draw
from kurs.learners.acting import Agent, Env, act, begin, epsilon_greedy, over, step_size_for
from kurs.learners.q import q_update

PLACE, TRIED_AT = 0, 1  # a cell's notes: its place in the memory from 1, and when it was last tried


@compilable
def dyna_q(env: Env, agent: Agent) -> None:
    q, state = agent.q, begin(env)
    while not over(env):
        action = epsilon_greedy(agent, state)
        reward, next_state, discount = act(env, state, action)
        step_size = step_size_for(agent, state, action)
        q[state, action] = q_update(q, state, action, reward, next_state, discount, step_size)
        remember(env, agent, state, action, (reward, next_state, discount))
        for _ in range(agent.method.planning_steps):
            plan(env, agent)
        state = next_state


@compilable
def plan(env: Env, agent: Agent) -> None:
    """The same update, on a remembered step that is drawn at random."""
    states, actions, rewards, next_states, discounts = agent.memory
    k = Index(env.tally.remembered * draw(agent.stream))
    q, state, action, reward = agent.q, states[k], actions[k], rewards[k]
    if agent.method.bonus:  # Dyna-Q+: an action that has long been left alone may have changed
        steps_ago = env.tally.steps - agent.notes[TRIED_AT, state, action]
        reward += agent.method.bonus * np.sqrt(steps_ago)
    step_size = step_size_for(agent, state, action)
    q[state, action] = q_update(q, state, action, reward, next_states[k], discounts[k], step_size)


@compilable
def remember(env: Env, agent: Agent, state: int, action: int, outcome: tuple) -> None:
    """The outcome replaces the cell's last one, unless every step is kept."""
    if agent.method.bonus and not agent.notes[PLACE, state, action]:
        for other in range(agent.q.shape[1]):  # to earn a bonus, untried actions need an outcome
            if agent.allowed[state, other]:
                _keep(env, agent, state, other, (0.0, state, env.discount))
    if agent.method.remembers_all and env.counts[state, action] > 1:
        agent.notes[PLACE, state, action] = 0
    _keep(env, agent, state, action, outcome)
    agent.notes[TRIED_AT, state, action] = env.tally.steps


@compilable
def _keep(env: Env, agent: Agent, state: int, action: int, outcome: tuple) -> None:
    states, actions, rewards, next_states, discounts = agent.memory
    if not agent.notes[PLACE, state, action]:
        if env.tally.remembered < len(states):
            env.tally.remembered += 1
            agent.notes[PLACE, state, action] = env.tally.remembered
        else:  # the memory is full, so its steps give way in turn
            agent.notes[PLACE, state, action] = (env.tally.steps - 1) % len(states) + 1
    k = agent.notes[PLACE, state, action] - 1
    states[k], actions[k] = state, action
    rewards[k], next_states[k], discounts[k] = outcome
