"""What every learner that acts is made of: its place in a world, its table, and its choices."""

from typing import Any, NamedTuple

import numpy as np

from kurs.base.compiled import Index, compilable
from kurs.base.draws import draw, draw_allowed, with_chance
from kurs.learners.q import largest
from kurs.worlds.collect import Log, record
from kurs.worlds.dynamics import reset, step

AVERAGE = 0.0  # as a step size, it stands for 1/n
TALLY = np.dtype(
    [(name, np.int64) for name in ("run", "episode", "steps", "left", "first_action", "remembered")]
    + [("earned", float), ("weight", float), ("streams", np.int64, (2, 2))]
    + [("first_run", np.int64), ("steps_before", np.int64), ("to_take", np.int64), ("row", Index)],
    align=True,
)


class Env(NamedTuple):
    """One run's world, and the books that are kept on it."""

    simulator: Any
    stream: np.ndarray
    discount: float
    horizon: int
    most_steps: int  # in a run
    tally: Any  # one record of TALLY
    counts: np.ndarray
    log: Log  # it has no room unless a trace is wanted


class Method(NamedTuple):
    """The settings that only some methods use."""

    n: int
    planning_steps: int
    remembers_all: bool
    bonus: float
    policy: np.ndarray  # for `n_step_td`, which learns its values


class Memory(NamedTuple):
    """Steps of the episode under way, or for Dyna, of the whole run."""

    states: np.ndarray
    actions: np.ndarray
    rewards: np.ndarray
    next_states: np.ndarray
    discounts: np.ndarray


class Agent(NamedTuple):
    q: np.ndarray
    allowed: np.ndarray
    exploration: float
    step_size: float
    stream: np.ndarray
    method: Method
    memory: Memory
    pair: np.ndarray  # [2, state, action]: the tables of double Q-learning
    updates: np.ndarray  # [2, state, action]: how many each table has had, if the step size is 1/n
    notes: np.ndarray  # [2, state, action]: whole numbers for a method's own use, 0 at first
    last_best: np.ndarray  # for each state, the action that `best_action` gave last


@compilable
def begin(env: Env) -> int:
    """Start an episode, and give its first state."""
    tally = env.tally
    tally.left = min(env.horizon, env.most_steps - tally.steps)
    tally.earned, tally.weight, tally.first_action = 0.0, 1.0, -1
    return Index(reset(env.simulator, tally.run, tally.episode, env.stream))


@compilable
def over(env: Env) -> bool:
    """Whether the episode has ended, or been cut off."""
    return env.tally.left == 0


@compilable
def act(env: Env, state: int, action: int) -> tuple[float, int, float]:
    """Give the reward, the next state and the discount, which is 0 after a terminal step."""
    reward, next_state, ended = step(env.simulator, state, action, env.stream)
    tally = env.tally
    if tally.steps < len(env.log.states):
        record(env.log, tally.steps, state, action, reward, next_state, ended)
    env.counts[state, action] += 1
    tally.first_action = action if tally.first_action < 0 else tally.first_action
    tally.earned += tally.weight * reward
    tally.weight *= env.discount
    tally.steps += 1
    tally.left = 0 if ended else tally.left - 1
    return reward, Index(next_state), 0.0 if ended else env.discount


@compilable
def argmax(row: np.ndarray, stream: np.ndarray) -> int:
    """Where the largest value is. A tie is broken at random."""
    best, ties, place = largest(row), 0, 0
    for action in range(len(row)):  # sums are quicker than an `if` that cannot be foreseen
        ties += row[action] == best
        place += action * (row[action] == best)
    if ties > 1:
        to_pass, place = ties - 1 - int(ties * draw(stream)), 0
        for action in range(len(row) - 1):
            to_pass -= row[action] == best
            place += to_pass >= 0
            if len(row) > 16 and to_pass < 0:  # only a long row is worth leaving early
                break
    return Index(place)


@compilable
def best_action(agent: Agent, state: int) -> int:
    """The greedy action. Most often it is the same as last time, which is quick to check."""
    row, last, as_good = agent.q[state], agent.last_best[state], 0
    for action in range(len(row)):
        as_good += row[action] >= row[last]
    if as_good != 1:
        last = agent.last_best[state] = argmax(row, agent.stream)
    return last


@compilable
def epsilon_greedy(agent: Agent, state: int) -> int:
    if with_chance(agent.exploration, agent.stream):
        return draw_allowed(agent.allowed[state], agent.stream)
    return best_action(agent, state)


@compilable
def step_size_for(agent: Agent, state: int, action: int, table: int = 0) -> float:
    """The step size for a cell's next update. With 1/n, the cell is the mean of its targets."""
    if agent.step_size == AVERAGE:
        agent.updates[table, state, action] += 1
        return 1 / agent.updates[table, state, action]
    return agent.step_size
