"""The inputs that sheet 4's functions are tried on."""

from random import Random
from typing import Any

import numpy as np

from kurs.exercises.trials import Case
from kurs_content.shared.episodes import log_and_settings, pay
from kurs_content.shared.worlds import Array, Episode, random_world


def samples_in(episodes: list[Episode], shape: tuple[int, ...]) -> Array:
    counts = np.zeros(shape, int)
    for episode in episodes:
        for step in episode:
            counts[step[:2]] += 1
    return counts


def for_table(rng: Random, size: int, **kind: Any) -> Case:
    actions = 2 + size**2 // 36
    episodes, states, *settings = log_and_settings(rng, size, actions=actions, **kind)
    return episodes, states, actions, *settings


def for_linear(rng: Random, size: int, shared: bool = False, **kind: Any) -> Case:
    """Each state has one feature of its own, unless they are `shared`."""
    episodes, states, actions, discount, step_size, sweeps, _ = for_table(rng, size, **kind)
    if not shared:
        return episodes, np.eye(states), actions, discount, step_size, sweeps
    amounts, width = [0, 0.5, 1, 1, -0.5][: 4 + size // 4], 2 + size**2 // 36
    features = np.array([rng.choices(amounts, k=width) for _ in range(states)], float)
    if "ending" not in kind:  # so that a slip about endings costs only the parts about them
        features[-1] = 0
    return episodes, features, actions, discount, step_size / (1 + size // 4), sweeps


def _table(rng: Random, states: int, actions: int, tied: bool, low: int = 1) -> Array:
    values = range(low, low + (2 if tied else 9))
    pick: Any = rng.choices if tied else rng.sample
    return np.array([pick(values, k=actions) for _ in range(states)], float)


def for_careful(
    rng: Random, size: int, kinds: str = "+", least: int = 1, tied: bool = False, low: int = 1
) -> Case:
    """A row has enough samples in all its cells (+), in some (?) or in none (-)."""
    states, actions = 2 + size // 3, 2 + size**2 // 36
    needed = rng.randint(min(least, 2), min(least, 2 + size // 3))
    cells = []
    for state in range(states):
        kind = rng.choice(kinds) if state else kinds[0]  # so that the log is never empty
        enough = {"+": actions, "?": rng.randint(1, actions - 1), "-": 0}[kind]
        for place, action in enumerate(rng.sample(range(actions), actions)):
            samples = (
                needed + rng.randint(0, size // 4) if place < enough else rng.randrange(needed)
            )
            cells += [(state, action)] * samples
    rng.shuffle(cells)
    after = [state for state, _action in cells[1:]] + [rng.randrange(states)]
    steps = [(s, a, 0, to, False) for (s, a), to in zip(cells, after, strict=False)]
    episodes = [steps[first : first + 4] for first in range(0, len(steps), 4)]
    episodes = [[*each[:-1], (*each[-1][:4], rng.random() < 0.5)] for each in episodes]
    fallback = np.array([rng.randrange(actions) for _ in range(states)])
    return _table(rng, states, actions, tied, low), episodes, fallback, needed


def for_decisions(
    rng: Random, size: int, long: bool = True, ends: bool = False, edges: bool = False
) -> Case:
    states, actions = 2 + size**2 // 30, 2 + size // 8
    start, end = rng.sample(range(states), 2)
    samples = [0, 1, 4, 5, 6] if edges else [0, 2, 3, 9]
    counts = np.array([rng.choices(samples, k=actions) for _ in range(states)])
    policy = np.array([rng.randrange(actions) for _ in range(states)])
    terminal = (np.arange(states) == end) & ends
    horizon = rng.randint(2, 1 + size) if long else 1
    return random_world(rng, states, actions)[0], terminal, policy, counts, start, horizon


def doubled(data: list[list[float]]) -> Array:
    return 2 * np.array(data)


def halved(data: list[list[float]]) -> Array:
    return np.array(data) / 2


def action_total(policy: Array) -> float:
    return float(np.sum(policy))


def weighted_total(policy: Array) -> float:
    return float(np.arange(1, len(policy) + 1) @ np.asarray(policy))


def for_audit(
    rng: Random,
    size: int,
    alike: bool = False,
    rows: bool = False,
    tied: bool = False,
    one_policy: bool = False,
) -> Case:
    states, actions = 2 + size**2 // 30 if rows else 1, 2 + size**2 // 36
    tables = [_table(rng, states, actions, tied, -size // 3) for _ in range(2 + size // 2)]
    if alike or one_policy:
        tables = [tables[0] + (0 if alike else pay(rng, size)) for _ in tables]
    stand_ins = (doubled, action_total) if size < 8 else (halved, weighted_total)
    return *stand_ins, [table.tolist() for table in tables], rng.randrange(states)
