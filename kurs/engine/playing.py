"""Playing a world: an episode a step at a time, or many into a trace."""

from typing import Any

import numpy as np

from kurs.base import checks
from kurs.base.compiled import specialised
from kurs.base.draws import (
    CHOOSING,
    EXPLORING,
    SEED,
    check_seed,
    new_stream,
)
from kurs.words import _, ngettext
from kurs.worlds.collect import Behaviour, Log, play
from kurs.worlds.trace import Trace
from kurs.worlds.world import World


def check_world(world: Any) -> None:
    if not isinstance(world, World):
        refusal = _(
            "world must be a kurs world, such as a FieldVisits or an MDP, not {kind}",
            kind=type(world).__name__,
        )
        if hasattr(world, "unwrapped"):
            refusal += ". " + _("Read it with kurs.MDP.from_gymnasium")
        raise TypeError(refusal)


class Episode:
    """One episode, played a step at a time. Number k starts as episode k of a trace does.

    A world that changes is as it stands after `played` episodes, which by default is `number`.
    """

    def __init__(
        self, world: World, number: int = 0, seed: int = SEED, *, played: int | None = None
    ) -> None:
        check_world(world)
        number = checks.whole("number", number, 0, checks.MAX_STEPS)
        self._world, self._simulator = world, world.simulator()
        self._stream = new_stream(check_seed(seed), number)
        played = number if played is None else checks.whole("played", played, 0, 2**62)
        self._state = int(self._simulator.reset(0, played, self._stream))
        self.rewards: list[float] = []
        self.terminated = False

    state = property(lambda self: self._state)
    over = property(lambda self: self.terminated or len(self.rewards) >= self._world.horizon)
    # What the field visits hide.
    conditions = property(lambda self: tuple(self._simulator.conditions.tolist()))
    waits = property(lambda self: tuple(self._simulator.waits.tolist()))

    def step(self, action: Any) -> float:
        """Take an action and return its reward."""
        layout = self._world.layout
        if self.terminated:
            raise ValueError(_("The episode has ended in a terminal step."))
        if self.over:
            raise ValueError(
                ngettext(
                    "The episode was cut off after {n} step.",
                    "The episode was cut off after {n} steps.",
                    self._world.horizon,
                )
            )
        action = layout.action_index(action)
        if layout.restricted:
            layout.require_allowed("step", np.array([self._state]), np.array([action]))
        reward, state, ended = self._simulator.step(self._state, action, self._stream)
        self._state, self.terminated = int(state), bool(ended)
        self.rewards.append(float(reward))
        return self.rewards[-1]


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
    # With the types that the online learners use, the two share their compiled helpers.
    chances, allowed = checks.read_only(chances.view()), world.layout.allowed.copy()
    behaviour = Behaviour(chances, sure, allowed, exploration, overall, *streams)
    log = Log.of_size(min(episodes * world.horizon, checks.MAX_STEPS + 1))
    starts, simulator = np.empty(episodes, np.int64), world.simulator()
    probabilities = np.empty(len(log.states))
    out = log, probabilities, starts, new_stream(seed, 0)
    steps = specialised(play, simulator.__class__)(simulator, behaviour, world.horizon, seed, out)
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
