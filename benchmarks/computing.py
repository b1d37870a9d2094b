"""One slider move's arithmetic, and many data sets, against plain Python."""

from collections.abc import Iterator
from math import isclose

import kurs
from benchmarks.rows import Row, faster, seconds, tenfold
from kurs.labs.course import RATES, WORLD
from kurs.labs.many_data_sets import five_rows
from tools import plain

RULE = plain.hand_rule()
PLAIN_DATA_SETS = 3


def move(episodes: int = 300, sweeps: int = 40) -> float:
    trace = kurs.collect(WORLD, WORLD.hand_rule, 0.2, episodes)
    kurs.td_values(trace, sweeps=sweeps)
    kurs.coverage(trace)
    return kurs.exact_return(WORLD, kurs.q_learning(trace, sweeps=sweeps).greedy())


def plain_score(rate: float, seed: int, with_v: bool) -> float:
    steps = plain.collect(RULE, rate, seed=seed)
    if with_v:
        plain.td(steps, 0.1, 40)
    plain.coverage(steps)
    return plain.exact_return(plain.greedy(plain.q_learning(steps, 0.1, 40)))


def measure() -> Iterator[Row]:
    assert isclose(move(), plain_score(0.2, kurs.SEED, True))
    one = seconds(move, 101)
    yield faster("one slider move", one, seconds(lambda: plain_score(0.2, kurs.SEED, True), 7), 50)
    yield tenfold("3,000 episodes against 300", seconds(lambda: move(episodes=3000), 21), one)
    yield tenfold("400 sweeps against 40", seconds(lambda: move(sweeps=400), 21), one)

    seeds = [kurs.data_set_seed(k) for k in range(PLAIN_DATA_SETS)]
    few = seconds(lambda: [plain_score(rate, seed, False) for seed in seeds for rate in RATES], 1)
    ours = seconds(
        lambda: kurs.over_data_sets(lambda seed: five_rows(seed, 0.1, 40), 200, "all"), 3
    )
    what = f"200 data sets, 5 rates (baseline scaled from {PLAIN_DATA_SETS})"
    yield faster(what, ours, few * 200 / PLAIN_DATA_SETS, 100)
