"""The inputs that sheet 3's functions are tried on."""

from random import Random
from typing import Any

import numpy as np

from kurs.exercises.trials import Case
from kurs_content.shared.episodes import any_episodes, log_and_settings, pay, share
from kurs_content.shared.worlds import Array


def for_errors(rng: Random, size: int, ending: str = "plain", discounted: bool = False) -> Case:
    episodes, states = any_episodes(rng, size, ending)
    values = np.array([pay(rng, size) for _ in range(states - 1)] + [0], float)
    return episodes[0], values, share(rng, size) if discounted else 1


def for_falling(rng: Random, size: int, **kind: Any) -> Case:
    episodes, states, discount, _step_size, sweeps, _initial = log_and_settings(rng, size, **kind)
    return episodes, states, discount, sweeps


def for_settled(rng: Random, size: int, ending: str) -> Case:
    return *any_episodes(rng, size, ending), share(rng, size)


def single_steps(rng: Random, size: int) -> Case:
    episodes, states, discount = for_settled(rng, size + 1, "plain")
    return [episode[-1:] for episode in episodes], states, discount


def scaled(data: list[float], step_size: float) -> Array:
    return np.multiply(data, step_size)


def shifted(data: list[float], step_size: float) -> Array:
    return np.add(data, step_size)


def for_experiment(
    rng: Random, size: int, states: int = 1, steps: int = 1, alike: bool = False
) -> Case:
    states, steps = (min(most, 2 + size**2 // 30) for most in (states, steps))
    exact, *data_sets = ([pay(rng, size) for _ in range(states)] for _ in range(3 + size // 2))
    data_sets = [list(data_sets[0] if alike else data) for data in data_sets]
    step_sizes = rng.sample([0.5, 1, 0.25, 0.1, 0.8][: steps + size // 3], steps)
    return scaled if size < 8 else shifted, data_sets, step_sizes, np.array(exact, float)
