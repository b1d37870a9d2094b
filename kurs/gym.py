"""Any world as a Gymnasium environment. Importing this module registers the field visits."""

from typing import Any

import gymnasium
import numpy as np

from kurs.base.checks import MAX_STEPS
from kurs.base.draws import LOW_32_BITS
from kurs.engine.playing import Episode, check_world
from kurs.words import _
from kurs.worlds.field_visits import FieldVisits
from kurs.worlds.world import World


class WorldEnv(gymnasium.Env):
    """States and actions are numbers. If some actions are not allowed, `info` has `action_mask`.

    After `reset(seed=…)` the episodes are `collect`'s for that seed, until `np_random` is replaced
    or drawn from. All other episodes are drawn from `np_random`.
    """

    def __init__(self, world: World) -> None:
        check_world(world)
        self.world = world
        self.observation_space = gymnasium.spaces.Discrete(world.layout.n_states)
        self.action_space = gymnasium.spaces.Discrete(world.layout.n_actions)
        self._episode: Episode | None = None
        self._seeded: Any = None  # the generator as `reset(seed=…)` left it
        self._seed, self._number = 0, -1

    def _generator(self) -> Any:
        return self.np_random, self.np_random.bit_generator.state

    def reset(self, *, seed: int | None = None, options: Any = None) -> tuple[int, dict[str, Any]]:
        super().reset(seed=seed)
        self._number = self._number + 1 if seed is None else 0
        if seed is not None and seed <= LOW_32_BITS:
            self._seeded, self._seed = self._generator(), seed
        if self._seeded and self._seeded == self._generator() and self._number <= MAX_STEPS:
            self._episode = Episode(self.world, self._number, self._seed)
        else:
            self._seeded = None
            drawn, number = divmod(int(self.np_random.integers(LOW_32_BITS * MAX_STEPS)), MAX_STEPS)
            self._episode = Episode(self.world, number, drawn, played=self._number)
        return self._episode.state, self._info(self._episode.state)

    def step(self, action: Any) -> tuple[int, float, bool, bool, dict[str, Any]]:
        if (episode := self._episode) is None or episode.over:
            raise ValueError(_("No episode is under way. Call env.reset() to begin one."))
        if isinstance(action, np.ndarray | bool) and self.action_space.contains(action):
            action = int(action)  # agents often pass an array with no dimensions
        reward = episode.step(action)
        cut_off = episode.over and not episode.terminated
        return episode.state, reward, episode.terminated, cut_off, self._info(episode.state)

    def _info(self, state: int) -> dict[str, Any]:
        layout = self.world.layout
        return {"action_mask": layout.allowed[state].astype(np.int8)} if layout.restricted else {}


class FieldVisitsEnv(WorldEnv):
    """Takes the keywords of `FieldVisits`."""

    def __init__(self, render_mode: None = None, **keywords: Any) -> None:
        super().__init__(FieldVisits(**keywords))


gymnasium.register("kurs/FieldVisits-v0", entry_point="kurs.gym:FieldVisitsEnv")
