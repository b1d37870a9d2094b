"""The compiled simulator: random draws, one step of each kind of world, and the episode loop.

The course's figures depend on the exact order of the draws made here.
"""

from typing import Any, NamedTuple

import numpy as np

from kurs.compiled import compilable, compiled

SEED = 20260218
DATA_SETS = 500  # their seeds are SEED, SEED + 2, SEED + 4, …
LOW_32_BITS = 0xFFFFFFFF
EXPLORING, CHOOSING = -1, -2  # a seed's streams, beside those of episodes 0, 1, 2, …
START_WAITS = 6  # an episode starts with waits from 0 to 5
WORST = 2  # the highest condition, and the highest delay class
CLASS_WIDTH = 3  # waits in each delay class but the last


class Subscribers(NamedTuple):
    wear: np.ndarray  # per subscriber
    pay: np.ndarray  # per condition: gain minus cost


class Model(NamedTuple):
    """Outcomes first[k] to first[k + 1] belong to the pair k = state * actions + action."""

    first: np.ndarray
    probability: np.ndarray
    next_state: np.ndarray
    reward: np.ndarray
    terminated: np.ndarray


@compiled
def _mixed(x: np.uint64) -> np.uint64:
    """SplitMix64's scrambler: no two inputs give one output, and near inputs give far outputs."""
    x = (x ^ (x >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    x = (x ^ (x >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return x ^ (x >> np.uint64(31))


@compiled
def new_stream(seed: int, use: int) -> np.ndarray:
    """The stream of an episode's number, of EXPLORING or of CHOOSING: its place, and its width.

    The data sets' figures are published, so they keep the 32-bit streams that made them. Those
    would repeat at other seeds, which get a 64-bit stream for each seed and use.
    """
    data_set = SEED <= seed < SEED + 2 * DATA_SETS and seed % 2 == SEED % 2
    if not data_set or (use == CHOOSING and seed != SEED):
        return np.array([np.int64(_mixed(np.uint64(seed << 31 | use - CHOOSING))), 64])
    x = seed + (11 if use == EXPLORING else 7 if use == CHOOSING else 1000 * use) & LOW_32_BITS
    x = ((x ^ (x >> 16)) * 2246822507) & LOW_32_BITS
    x = ((x ^ (x >> 13)) * 3266489909) & LOW_32_BITS
    return np.array([x ^ (x >> 16), 32])


@compiled
def draw(stream: np.ndarray) -> float:
    """The stream's next number: at least 0 and below 1."""
    if stream[1] == 32:
        stream[0] = (1664525 * stream[0] + 1013904223) & LOW_32_BITS
        return stream[0] / 2**32
    place = np.uint64(stream[0]) + np.uint64(0x9E3779B97F4A7C15)
    stream[0] = place
    return float(_mixed(place) >> np.uint64(11)) / 2**53


@compiled
def draw_index(probabilities: np.ndarray, stream: np.ndarray) -> int:
    left, chosen = draw(stream), 0
    for index in range(len(probabilities)):
        if probabilities[index] > 0:
            chosen = index
            left -= probabilities[index]
            if left < 0:
                break
    return chosen


@compiled
def draw_allowed(allowed: np.ndarray, stream: np.ndarray) -> int:
    """Each allowed action is as likely as any other."""
    to_pass = int(allowed.sum() * draw(stream))
    action = 0
    while to_pass or not allowed[action]:
        to_pass -= allowed[action]
        action += 1
    return action


@compiled
def worn(condition: int, wear: float, stream: np.ndarray) -> int:
    """At the worst condition, no draw is taken."""
    # Drawing and then undoing it is quicker than a branch that the processor cannot foresee.
    place, can_worsen = stream[0], condition < WORST
    worsens = (draw(stream) < wear) & can_worsen
    stream[0] = stream[0] if can_worsen else place
    return condition + worsens


@compilable
def delay_class(wait: Any) -> Any:
    """Waits of 0 to 2 are class 0, 3 to 5 are class 1, and longer ones class 2."""
    return np.minimum(WORST, wait // CLASS_WIDTH)


@compiled
def state_of(waits: np.ndarray) -> int:
    """The delay classes, read as a base-3 number."""
    state = 0
    for wait in waits:
        state = 3 * state + delay_class(wait)
    return state


@compiled
def begin(wear: np.ndarray, conditions: np.ndarray, waits: np.ndarray, stream: np.ndarray) -> None:
    for i in range(len(waits)):
        conditions[i] = 0
        waits[i] = int(START_WAITS * draw(stream))
        for _ in range(waits[i]):
            conditions[i] = worn(conditions[i], wear[i], stream)


@compiled
def dispatch(
    action: int, world: Subscribers, conditions: np.ndarray, waits: np.ndarray, stream: np.ndarray
) -> float:
    """Play one period and return its reward."""
    reward = 0.0
    for i in range(len(waits)):
        if i == action:
            reward = world.pay[conditions[i]]
            conditions[i] = waits[i] = 0
        else:
            waits[i] += 1
            conditions[i] = worn(conditions[i], world.wear[i], stream)
    return reward


@compiled
def play(
    subscribers: Subscribers | None,
    model: Model | None,
    start_totals: np.ndarray | None,
    policy: np.ndarray,
    sure: np.ndarray,
    allowed: np.ndarray,
    exploration: float,
    episodes: int,
    horizon: int,
    seed: int,
    room: int,
) -> tuple[np.ndarray, ...]:
    """Record episodes of the world that is not None. Stops early once `room` steps are used.

    `sure` is the policy as one action a state, or empty if it leaves any to chance.
    """
    states, actions, next_states = np.empty((3, room), np.int64)
    rewards, ended = np.empty(room), np.zeros(room, np.bool_)
    starts = np.empty(episodes, np.int64)
    n_actions = policy.shape[1]
    conditions, waits = np.zeros((2, n_actions - 1), np.uint32)  # unsigned, to divide quickly
    exploring, choosing = new_stream(seed, EXPLORING), new_stream(seed, CHOOSING)
    t = 0
    for episode in range(episodes):
        starts[episode] = t
        stream = new_stream(seed, episode)
        if subscribers is not None:
            begin(subscribers.wear, conditions, waits, stream)
            state = state_of(waits)
        if start_totals is not None:
            state = int(np.searchsorted(start_totals, draw(stream), side="right"))
        for _ in range(min(horizon, room - t)):
            if draw(exploring) < exploration:
                action = draw_allowed(allowed[state], exploring)
            elif len(sure):
                action = sure[state]
            else:
                action = draw_index(policy[state], choosing)
            states[t], actions[t] = state, action
            if subscribers is not None:
                rewards[t] = dispatch(action, subscribers, conditions, waits, stream)
                state = state_of(waits)
            if model is not None:
                pair = state * n_actions + action
                first, last = model.first[pair], model.first[pair + 1]
                outcome = first + draw_index(model.probability[first:last], stream)
                rewards[t], ended[t] = model.reward[outcome], model.terminated[outcome]
                state = model.next_state[outcome]
            next_states[t] = state
            t += 1
            if ended[t - 1]:
                break
    return states[:t], actions[:t], rewards[:t], next_states[:t], ended[:t], starts
