"""The field-visit world as a Gymnasium environment. Importing this module registers it."""

from typing import Any

import gymnasium

from kurs.checks import MAX_STEPS
from kurs.worlds.dynamics import LOW_32_BITS
from kurs.worlds.field_visits import Episode, FieldVisits


class FieldVisitsEnv(gymnasium.Env):
    """Takes the keywords of `FieldVisits`.

    After `reset(seed=…)` the episodes are `collect`'s for that seed, until `np_random` is replaced
    or drawn from. All other episodes are drawn from `np_random`.
    """

    def __init__(self, render_mode: None = None, **keywords: Any) -> None:
        self.world = FieldVisits(**keywords)
        self.observation_space = gymnasium.spaces.Discrete(self.world.layout.n_states)
        self.action_space = gymnasium.spaces.Discrete(self.world.layout.n_actions)
        self._seeded: Any = None  # the generator as `reset(seed=…)` left it
        self._seed = self._number = 0

    def _generator(self) -> Any:
        return self.np_random, self.np_random.bit_generator.state

    def reset(self, *, seed: int | None = None, options: Any = None) -> tuple[int, dict[str, Any]]:
        super().reset(seed=seed)
        if seed is not None and seed <= LOW_32_BITS:
            self._seeded, self._seed, self._number = self._generator(), seed, 0
        elif self._seeded == self._generator() and self._number < MAX_STEPS:
            self._number += 1
        else:
            self._seeded = None
            self._seed, self._number = self.np_random.integers([LOW_32_BITS, MAX_STEPS])
        self._episode = Episode(self.world, self._number, self._seed)
        return self._episode.state, {}

    def step(self, action: Any) -> tuple[int, float, bool, bool, dict[str, Any]]:
        # Agents often pass an array with no dimensions, which the action space allows.
        reward = self._episode.step(int(action) if self.action_space.contains(action) else action)
        return self._episode.state, reward, False, self._episode.over, {}


gymnasium.register("kurs/FieldVisits-v0", entry_point="kurs.gym:FieldVisitsEnv")
