"""The inputs that sheet 3's functions are tried on."""

from collections.abc import Callable
from functools import partial
from random import Random
from typing import Any

import numpy as np

from kurs.exercises.trials import Case
from kurs.homework.tasks import Part
from kurs.words import N_
from kurs_content.shared.episodes import any_episodes, pay, share
from kurs_content.shared.worlds import Array


def for_errors(rng: Random, size: int, ending: str = "plain", discounted: bool = False) -> Case:
    episodes, states = any_episodes(rng, size, ending)
    values = np.array([pay(rng, size) for _ in range(states - 1)] + [0], float)
    return episodes[0], values, share(rng, size) if discounted else 1


def log_and_settings(
    rng: Random,
    size: int,
    ending: str = "plain",
    discounted: bool = False,
    swept: bool = False,
    guessed: bool = False,
    actions: int = 1,
) -> Case:
    """The arguments of `td_zero`."""
    discount = share(rng, size) if discounted else 1
    sweeps = rng.randint(2, 2 + size // 2) if swept else 1
    initial = pay(rng, size) if guessed else 0
    return *any_episodes(rng, size, ending, actions), discount, share(rng, size), sweeps, initial


def replay_parts(generate: Callable[..., Case], *more: Part, **also: bool) -> list[Part]:
    """The kinds of input for any learner that sweeps a log."""
    everything = partial(generate, ending="any", discounted=True, swept=True, **also)
    return [
        Part(N_("one sweep with no discount"), generate),
        Part(N_("a discount"), partial(generate, discounted=True)),
        Part(N_("several sweeps"), partial(generate, swept=True)),
        Part(N_("terminal steps into any state"), partial(generate, ending="terminal")),
        Part(N_("episodes that are cut off"), partial(generate, ending="cut off")),
        *more,
        Part(N_("all of these together"), everything, weight=2),
    ]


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
