"""Playing a world's episodes, and recording them."""

from typing import Any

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
    settings = chances, world.layout.allowed, exploration, episodes, world.horizon, seed, room
    if isinstance(world, FieldVisits):
        played = dynamics.play(world.subscribers, None, None, *settings)
    else:
        totals = world.start.cumsum()
        played = dynamics.play(None, world.model, totals / totals[-1], *settings)
    states, actions, rewards, next_states, ended, starts = played
    if len(ended) > checks.MAX_STEPS:
        raise ValueError(
            f"episodes={episodes:,} would pass the limit of {checks.MAX_STEPS:,} steps in a trace"
        )
    return Trace(
        world.layout, states, actions, rewards, next_states, world.discount, starts,
        terminated=ended,
        terminal=world.terminal if isinstance(world, MDP) else None,
        reward_range=world.reward_range,
    )  # fmt: skip
