"""Playing a world's episodes, and recording them."""

from typing import Any, NamedTuple

import numpy as np

from kurs.base import checks
from kurs.base.compiled import compilable, specialised
from kurs.words import _
from kurs.worlds.dynamics import (
    CHOOSING,
    EXPLORING,
    SEED,
    draw,
    draw_allowed,
    draw_index,
    new_stream,
    reset,
    step,
    stream_start,
)
from kurs.worlds.trace import Trace
from kurs.worlds.world import World, check_seed, check_world


class Log(NamedTuple):
    """Room for the steps of a trace."""

    states: np.ndarray
    actions: np.ndarray
    rewards: np.ndarray
    next_states: np.ndarray
    ended: np.ndarray

    @staticmethod
    def of_size(room: int) -> "Log":
        return Log(*(np.empty(room, kind) for kind in (np.int64, np.int64, float, np.int64, bool)))


@compilable
def record(
    log: Log, t: int, state: int, action: int, reward: float, next_state: int, ended: bool
) -> None:
    log.states[t], log.actions[t], log.rewards[t] = state, action, reward
    log.next_states[t], log.ended[t] = next_state, ended


class Behaviour(NamedTuple):
    chances: np.ndarray
    sure: np.ndarray  # the policy as one action a state, or empty if it leaves any to chance
    allowed: np.ndarray
    exploration: float
    overall: np.ndarray  # the chances with exploration mixed in
    exploring: np.ndarray  # the two streams that it draws from
    choosing: np.ndarray


@compilable
def _choose(behaviour: Behaviour, state: int) -> int:
    if draw(behaviour.exploring) < behaviour.exploration:
        return draw_allowed(behaviour.allowed[state], behaviour.exploring)
    if len(behaviour.sure):
        return behaviour.sure[state]
    return draw_index(behaviour.chances[state], behaviour.choosing)


def _play(simulator: Any, behaviour: Behaviour, horizon: int, seed: int, out: tuple) -> int:
    """Fill the log and the episodes' starts, until either is full. Gives the number of steps."""
    log, probabilities, starts, stream = out
    t = 0
    for episode in range(len(starts)):
        starts[episode] = t
        stream[0], stream[1] = stream_start(seed, episode)
        state = reset(simulator, 0, episode, stream)
        for _turn in range(min(horizon, len(log.states) - t)):
            action = _choose(behaviour, state)
            reward, next_state, ended = step(simulator, state, action, stream)
            record(log, t, state, action, reward, next_state, ended)
            probabilities[t] = behaviour.overall[state, action]
            state, t = next_state, t + 1
            if ended:
                break
    return t


def collect(
    world: World,
    policy: Any,
    exploration: float = 0.0,
    episodes: int = 300,
    seed: int = SEED,
) -> Trace:
    """Record episodes. With chance `exploration`, a random allowed action replaces the policy's.

    `policy` is an action per state, or the chance of each action, [state, action].
    """
    check_world(world)
    chances = world.layout.probabilities(policy)
    exploration = checks.rate("exploration", exploration)
    episodes = checks.whole("episodes", episodes, 1, checks.MAX_STEPS // world.shortest_episode)
    seed = check_seed(seed)

    sure = chances.argmax(axis=1) if np.count_nonzero(chances) == len(chances) else np.empty(0, int)
    streams = new_stream(seed, EXPLORING), new_stream(seed, CHOOSING)
    overall = world.layout.exploring(chances, exploration)
    behaviour = Behaviour(chances, sure, world.layout.allowed, exploration, overall, *streams)
    log = Log.of_size(min(episodes * world.horizon, checks.MAX_STEPS + 1))
    starts, simulator = np.empty(episodes, np.int64), world.simulator()
    probabilities = np.empty(len(log.states))
    out = log, probabilities, starts, new_stream(seed, 0)
    steps = specialised(_play, simulator.__class__)(simulator, behaviour, world.horizon, seed, out)
    if steps > checks.MAX_STEPS:
        raise ValueError(
            _(
                "episodes={episodes:,} would pass the limit of {limit:,} steps in a trace",
                episodes=episodes,
                limit=checks.MAX_STEPS,
            )
        )
    if steps < len(log.states):
        log = Log(*(column[:steps].copy() for column in log))  # to let the unused room go
        probabilities = probabilities[:steps].copy()
    return trace_of(world, log, starts, checks.read_only(probabilities))


def trace_of(world: World, log: Log, starts: np.ndarray, probabilities: Any = None) -> Trace:
    discounts, unrecorded = np.where(log.ended, 0.0, world.discount), np.zeros_like(log.ended)
    return Trace(
        world.layout,
        *map(checks.read_only, [*log[:4], discounts, starts]),
        terminated=checks.read_only(log.ended),
        terminal=world.layout.terminal,
        reward_range=checks.read_only(np.array(world.reward_range)),
        probabilities=probabilities,
        horizon=world.horizon,
        unrecorded=checks.read_only(unrecorded),
        _simulated=True,
    )
