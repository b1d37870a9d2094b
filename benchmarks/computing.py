"""One slider move's arithmetic, and many data sets, against plain Python."""

from collections.abc import Iterator
from functools import partial
from math import isclose

import kurs
from benchmarks.rows import Row, faster, tenfold
from benchmarks.timing import by_turns, seconds
from tools import plain

WORLD = kurs.FieldVisits()
RATES = 0.0, 0.05, 0.2, 0.4, 1.0
RULE = plain.hand_rule()
PLAIN_DATA_SETS = 3


def move(episodes: int = 300, sweeps: int = 40) -> float:
    trace = kurs.collect(WORLD, WORLD.hand_rule, 0.2, episodes)
    kurs.td_values(trace, sweeps=sweeps)
    kurs.coverage(trace)
    return kurs.exact_return(WORLD, kurs.q_learning(trace, sweeps=sweeps).greedy())


def five_rates(seed: int) -> list[float]:
    scores = []
    for rate in RATES:
        trace = kurs.collect(WORLD, WORLD.hand_rule, rate, seed=seed)
        kurs.coverage(trace)
        scores.append(kurs.exact_return(WORLD, kurs.q_learning(trace).greedy()))
    return scores


def plain_score(rate: float, seed: int, with_v: bool) -> float:
    steps = plain.collect(RULE, rate, seed=seed)
    if with_v:
        plain.td(steps, 0.1, 40)
    plain.coverage(steps)
    return plain.exact_return(plain.greedy(plain.q_learning(steps, 0.1, 40)))


def measure() -> Iterator[Row]:
    plain_move = partial(plain_score, 0.2, kurs.SEED, True)
    assert isclose(move(), plain_move())
    quick, baseline = by_turns(11, move, plain_move, repeats=30)
    yield faster("one slider move", quick, baseline, 100)
    one = seconds(move, 101)
    yield tenfold("3,000 episodes against 300", seconds(lambda: move(episodes=3000), 21), one)
    yield tenfold("400 sweeps against 40", seconds(lambda: move(sweeps=400), 21), one)

    seeds = [kurs.data_set_seed(k) for k in range(PLAIN_DATA_SETS)]
    few = seconds(lambda: [plain_score(rate, seed, False) for seed in seeds for rate in RATES], 1)
    ours = seconds(lambda: kurs.over_data_sets(five_rates, 200, "all"), 3)
    what = f"200 data sets, 5 rates (baseline scaled from {PLAIN_DATA_SETS})"
    yield faster(what, ours, few * 200 / PLAIN_DATA_SETS, 100)
