"""Draws that can be counted, and a world with uneven outcomes."""

from typing import NamedTuple

import numpy as np

import kurs
from kurs.worlds.world import World


def lumpy():
    """Chance, noise, forbidden actions, terminal steps to live states, and cut-offs."""
    rng, rows = np.random.default_rng(3), []
    for state, action in np.ndindex(7, 9):
        if action == 4 or rng.random() < 0.7:
            for chance in rng.dirichlet([1] * rng.integers(1, 4)):
                after, reward = rng.integers(7), rng.integers(-2, 3)
                rows.append((state, action, chance, after, reward, rng.random() < 0.08))
    noise = rng.integers(0, 2, (7, 9)) / 2
    return kurs.MDP.from_outcomes(7, 9, rows, 0.8, horizon=12, noise=noise)


class Counter(NamedTuple):
    """Action 1 counts up, and the third in a row pays. The count is hidden."""

    streak: np.ndarray

    def reset(self, run, episode, stream):
        self.streak[0] = 0
        return 0

    def step(self, state, action, stream):
        self.streak[0] = self.streak[0] + 1 if action else 0
        return 1.0 * (self.streak[0] == 3), 0, self.streak[0] == 3


class Counting(World):
    _layout, _discount, _horizon, reward_range = (
        kurs.Layout((1,), ("rest", "count")),
        0.9,
        50,
        (0, 1),
    )

    def simulator(self):
        return Counter(np.zeros(1, int))
