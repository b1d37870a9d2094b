"""Playing a world's episodes, and recording them."""

from typing import Any

import numpy as np

from kurs import checks
from kurs.worlds import dynamics
from kurs.worlds.field_visits import FieldVisits
from kurs.worlds.mdp import MDP
from kurs.worlds.trace import Trace

World = FieldVisits | MDP


def collect(
    world: World,
    policy: Any,
    exploration: float = 0.0,
    episodes: int = 300,
    seed: int = dynamics.SEED,
) -> Trace:
    """Record episodes. With chance `exploration`, a random allowed action replaces the policy's.

    `policy` is an action per state, or the chance of each action, [state, action].
    """
    checks.instance("world", world, FieldVisits, MDP)
    chances = world.layout.probabilities(policy)
    exploration = checks.rate("exploration", exploration)
    shortest = world.horizon if isinstance(world, FieldVisits) else 1
    episodes = checks.whole("episodes", episodes, 1, checks.MAX_STEPS // shortest)
    seed = checks.whole("seed", seed, 0, dynamics.LOW_32_BITS)

    room = min(episodes * world.horizon, checks.MAX_STEPS + 1)
    sure = chances.argmax(axis=1) if np.count_nonzero(chances) == len(chances) else np.empty(0, int)
    settings = chances, sure, world.layout.allowed, exploration, episodes, world.horizon, seed, room
    if isinstance(world, FieldVisits):
        played = dynamics.play(world.subscribers, None, None, *settings)
    else:
        totals = world.start.cumsum()
        played = dynamics.play(None, world.model, totals / totals[-1], *settings)
    *steps, starts = played
    if len(steps[0]) > checks.MAX_STEPS:
        raise ValueError(
            f"episodes={episodes:,} would pass the limit of {checks.MAX_STEPS:,} steps in a trace"
        )
    if len(steps[0]) < room:
        steps = [column.copy() for column in steps]  # to let the unused room go
    return _unchecked_trace(world, steps, starts)


def _unchecked_trace(world: World, steps: list[np.ndarray], starts: np.ndarray) -> Trace:
    """The simulator's steps need no checks, which would add a third to the time."""
    states, actions, rewards, next_states, ended = steps
    discounts = np.full(len(ended), world.discount)
    discounts[ended] = 0
    arrays = {
        "states": states, "actions": actions, "rewards": rewards, "next_states": next_states,
        "discounts": discounts, "episode_starts": starts, "terminated": ended,
        "terminal": world.layout.terminal, "reward_range": np.array(world.reward_range),
    }  # fmt: skip
    trace = Trace.__new__(Trace)
    vars(trace).update({name: checks.read_only(values) for name, values in arrays.items()})
    vars(trace)["layout"] = world.layout
    return trace
