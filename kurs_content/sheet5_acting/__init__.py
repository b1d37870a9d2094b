"""Sheet 5, on learners that act: a courier chooses where to wait, and which way to ride."""

from collections.abc import Callable
from random import Random
from typing import Any

import numpy as np

from kurs.homework.sheets import Drawn, Key
from kurs.words import N_
from kurs_content.shared.worlds import Array, Step
from kurs_content.sheet5_acting import bandits, double
from kurs_content.sheet5_acting.agent import AGENT

TASKS = [bandits.UCB, bandits.REGRET, double.DOUBLE, AGENT]
RUNS, DAYS, TRIPS, STREETS, HORIZON = 100, 100, 80, 4, 50


def make_table(means: list[int], noise: float, days: int, rng: Random) -> Array:
    """What each stand would pay on each day: its true mean, give or take `noise`."""
    return [[mean + noise * (2 * rng.random() - 1) for mean in means] for _ in range(days)]


def make_log(
    fare: float, noise: float, streets: int, trips: int, rng: Random
) -> tuple[list[Step], list[int]]:
    """The steps of some trips, and a coin for each step."""
    steps = []
    for _ in range(trips):
        street, paid = int(streets * rng.random()), fare + noise * (2 * rng.random() - 1)
        steps += [(0, 0, -2.0, 1, False), (1, street, paid, 2, True)]
    return steps, [int(2 * rng.random()) for _ in steps]


def route_return(moves: Array, route: list[int], exploration: float, horizon: int) -> float:
    """The exact return of a rider who takes action route[state], unless she explores."""
    values = np.zeros(len(moves) + 1)
    for _ in range(horizon):
        q = np.array([[reward + values[onward] for onward, reward in row] for row in moves])
        planned = q[range(len(moves)), route]
        values[:-1] = (1 - exploration) * planned + exploration * q.mean(axis=1)
    return values[0]


def _stands(rng: Random) -> Drawn:
    best = rng.randint(50, 70)
    means = [best, *(best - rng.randint(least, least + 5) for least in (5, 13, 21))]
    rng.shuffle(means)
    noise, c, rounds = rng.randint(30, 40), rng.randint(14, 22), rng.randint(2, 4)
    maker = Random(seed := rng.randrange(10**6))
    tables = [make_table(means, noise, DAYS, maker) for _ in range(RUNS)]

    def regret(learner: Any, setting: int, measure: Any = bandits.regret_by_run) -> float:
        return measure(learner, setting, tables, means)[:, -1].mean()

    sticking, wrong = (bandits.try_then_stick, rounds), bandits.REGRET_MISTAKES
    slips: dict[str, float] = {
        why: regret(*sticking, wrong[why]) for why in (bandits.SHORTFALLS, bandits.PAID)
    }
    bonuses: dict[str, float] = {
        why: regret(bandits.UCB.mistakes[why], c) for why in (bandits.LOG_TEN, bandits.FROM_ZERO)
    }
    given = {"means": means, "noise": noise, "c": c, "rounds": rounds, "table_seed": seed}
    keys = {
        "sticking_regret": Key(regret(*sticking), mistakes=slips),
        "ucb_regret": Key(regret(bandits.ucb_pulls, c), mistakes=bonuses),
    }
    return Drawn(given, keys)


def _trips(rng: Random) -> Drawn:
    fare, noise = rng.randint(22, 80), rng.randint(30, 45)
    maker = Random(seed := rng.randrange(10**6))
    logs = [make_log(fare, noise, STREETS, TRIPS, maker) for _ in range(RUNS)]

    def values(learner: Callable[..., Any]) -> np.ndarray:
        learned = [learner(np.zeros((2, 3, STREETS)), *log, 0.5, 0.9) for log in logs]
        return np.mean(learned, axis=0)[:, 0, 0]

    both = values(double.double_q_pass)
    slips: dict[str, float] = {
        why: values(double.DOUBLE.mistakes[why]).mean() for why in (double.ALONE, double.SWAPPED)
    }
    slips[N_("That is table 0 alone. Take the mean of the two tables.")] = both[0]
    slips[N_("That is the exact value. The question asks what the tables learned.")] = (
        0.9 * fare - 2
    )
    given = {"fare": fare, "fare_noise": noise, "log_seed": seed}
    return Drawn(given, {"setting_out": Key(both.mean(), mistakes=slips)})


def _canal(rng: Random) -> dict[str, Any]:
    fall = -rng.randint(60, 80)
    moves = [
        [(1, -2), (3, -1), (0, -2)],
        [(2, -2), (0, -2), (1, -2)],
        [(5, -2), (1, -2), (2, -2)],
        [(4, -1), (0, -1), (0, fall)],
        [(5, -1), (3, -1), (0, fall)],
    ]
    return {"moves": moves, "fall": -fall, "exploration": rng.choice([0.2, 0.25, 0.3])}


def propose(rng: Random) -> Drawn:
    printed = make_table, make_log, route_return, bandits.try_then_stick
    given = {function.__name__: function for function in printed} | _canal(rng)
    given |= {"runs": RUNS, "days": DAYS, "trips": TRIPS, "streets": STREETS, "horizon": HORIZON}
    stands, trips = _stands(rng), _trips(rng)
    return Drawn({**given, **stands.given, **trips.given}, {**stands.keys, **trips.keys})
