"""What every kind of world has, and an episode of any of them."""

from typing import Any

import numpy as np

from kurs.base import checks
from kurs.base.layout import Layout
from kurs.base.tables import Tabular
from kurs.words import _, ngettext
from kurs.worlds import dynamics


class World(Tabular):
    """All that `collect`, the online learners and `Episode` know of a world."""

    _layout: Layout
    _discount: float
    _horizon: int

    # Read-only, because compiled code trusts what was checked when the world was made.
    layout = property(lambda self: self._layout)
    discount = property(lambda self: self._discount)
    horizon = property(lambda self: self._horizon, doc="The steps after which it cuts off.")

    def simulator(self) -> Any:
        """A NamedTuple with `reset` and `step`, as in `dynamics`. What it changes is its own."""
        raise NotImplementedError

    @property
    def reward_range(self) -> tuple[float, float]:
        raise NotImplementedError

    @property
    def shortest_episode(self) -> int:
        """No episode has fewer steps. It lets too much work be refused before it begins."""
        return 1

    @property
    def deterministic(self) -> bool:
        """Whether each action of each state is known to have just one outcome."""
        return False

    @property
    def random_policy(self) -> np.ndarray:
        return self.layout.random_policy


def check_world(world: Any) -> None:
    if not isinstance(world, World):
        refusal = _(
            "world must be a kurs world, such as a FieldVisits or an MDP, not {kind}",
            kind=type(world).__name__,
        )
        if hasattr(world, "unwrapped"):
            refusal += ". " + _("Read it with kurs.MDP.from_gymnasium")
        raise TypeError(refusal)


def check_seed(seed: Any) -> int:
    return checks.whole("seed", seed, 0, dynamics.LOW_32_BITS)


class Episode:
    """One episode, played a step at a time. Number k starts as episode k of a trace does.

    A world that changes is as it stands after `played` episodes, which by default is `number`.
    """

    def __init__(
        self, world: World, number: int = 0, seed: int = dynamics.SEED, *, played: int | None = None
    ) -> None:
        check_world(world)
        number = checks.whole("number", number, 0, checks.MAX_STEPS)
        self._world, self._simulator = world, world.simulator()
        self._stream = dynamics.new_stream(check_seed(seed), number)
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
