"""Worlds of many shapes, for the labs that take any."""

import gymnasium
import numpy as np

import kurs


def robot(scale=1):
    """The recycling robot. It can recharge only when its battery is low."""
    chances = [[[0.7, 0.3], [1, 0], [0, 0]], [[0.4, 0.6], [0, 1], [1, 0]]]
    rewards = [[[3, 3], [1, 1], [-np.inf] * 2], [[-3, 3], [1, 1], [0, 0]]]
    names = {"state_names": ["high", "low"], "action_names": ["search", "wait", "recharge"]}
    return kurs.MDP(chances, scale * np.array(rewards), 0.9, start="high", horizon=100, **names)


def gambler():
    rows = [
        (s, stake - 1, chance, s + sign * stake, s + sign * stake == 100, 0)
        for s in range(1, 100)
        for stake in range(1, min(s, 100 - s) + 1)
        for sign, chance in [(1, 0.4), (-1, 0.6)]
    ]
    stakes = [str(stake) for stake in range(1, 51)]
    return kurs.MDP.from_outcomes(101, 50, rows, 1, terminal={0, 100}, action_names=stakes)


def scattered(n_states, n_actions, scale=1):
    rng = np.random.default_rng(0)
    rows = [
        (s, a, 0.5, rng.integers(n_states), scale * rng.normal(s / n_states + a / n_actions), 0)
        for s, a, _ in np.ndindex(n_states, n_actions, 2)
    ]
    return kurs.MDP.from_outcomes(n_states, n_actions, rows, 0.9, horizon=50)


def open_field(side):
    return "\n".join(["S" + "." * (side - 1), *["." * side] * (side - 2), "." * (side - 1) + "+7"])


PIT = "S . . . G\n. # . . .\n. . -100 . ."
WORLDS = {
    "robot": robot,
    "tiny robot": lambda: robot(1e-9),
    "huge robot": lambda: robot(1e9),
    "gambler": gambler,
    "pit": lambda: kurs.Grid(PIT, slip=0.1, discount=0.95),
    "undiscounted grid": lambda: kurs.Grid("S..\n...\n..G"),
    "lake": lambda: kurs.MDP.from_gymnasium(gymnasium.make("FrozenLake-v1")),
    "cliff": lambda: kurs.MDP.from_gymnasium(gymnasium.make("CliffWalking-v1")),
    "taxi": lambda: gymnasium.make(next(n for n in gymnasium.registry if n.startswith("Taxi"))),
    "1,000 by 25": lambda: scattered(1000, 25),
    "12 by 25": lambda: scattered(12, 25),
    "one action": lambda: scattered(40, 1),
    "no rewards": lambda: scattered(3, 2, 0),
    "large grid": lambda: kurs.Grid(open_field(60), slip=0.2, discount=0.99),
    "one subscriber": lambda: kurs.FieldVisits([0.5]),
    "three subscribers": lambda: kurs.FieldVisits(kurs.WEAR[:3], discount=1),
    "seven subscribers": lambda: kurs.FieldVisits(kurs.WEAR[:7]),
}
