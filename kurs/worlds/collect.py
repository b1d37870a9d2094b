"""Playing a world's episodes, and recording them."""

from typing import Any, NamedTuple

import numpy as np

from kurs.base.compiled import Index, compilable
from kurs.base.draws import (
    draw,
    draw_allowed,
    draw_index,
    stream_start,
)
from kurs.worlds.dynamics import reset, step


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


def play(simulator: Any, behaviour: Behaviour, horizon: int, seed: int, out: tuple) -> int:
    """Fill the log and the episodes' starts, until either is full. Gives the number of steps."""
    log, probabilities, starts, stream = out
    t = 0
    for episode in range(len(starts)):
        starts[episode] = t
        stream[0], stream[1] = stream_start(seed, episode)
        state = Index(reset(simulator, 0, episode, stream))
        for _turn in range(min(horizon, len(log.states) - t)):
            action = Index(_choose(behaviour, state))
            reward, next_state, ended = step(simulator, state, action, stream)
            record(log, t, state, action, reward, next_state, ended)
            probabilities[t] = behaviour.overall[state, action]
            state, t = Index(next_state), t + 1
            if ended:
                break
    return t
