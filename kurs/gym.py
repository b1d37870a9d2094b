"""The field-visit world as a Gymnasium environment. Importing this module registers it."""

from typing import Any

import gymnasium

from kurs.worlds.field_visits import Episode, FieldVisits


class FieldVisitsEnv(gymnasium.Env):
    """Takes the keywords of `FieldVisits`. After `reset(seed=…)`, episodes are `collect`'s."""

    def __init__(self, render_mode: None = None, **keywords: Any) -> None:
        self.world = FieldVisits(**keywords)
        self.observation_space = gymnasium.spaces.Discrete(self.world.layout.n_states)
        self.action_space = gymnasium.spaces.Discrete(self.world.layout.n_actions)
        self._seed: int | None = None
        self._number = 0

    def reset(self, *, seed: int | None = None, options: Any = None) -> tuple[int, dict[str, Any]]:
        super().reset(seed=seed)
        self._number += 1
        if seed is not None or self._seed is None:
            self._seed, self._number = self.np_random_seed % 2**32, 0
        self._episode = Episode(self.world, self._number, self._seed)
        return self._episode.state, {}

    def step(self, action: Any) -> tuple[int, float, bool, bool, dict[str, Any]]:
        # Agents often pass an array with no dimensions, which the action space allows.
        reward = self._episode.step(int(action) if self.action_space.contains(action) else action)
        return self._episode.state, reward, False, self._episode.over, {}


gymnasium.register("kurs/FieldVisits-v0", entry_point="kurs.gym:FieldVisitsEnv")
