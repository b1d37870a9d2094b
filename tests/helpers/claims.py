"""Holding a lesson to what it says in general."""

from functools import cache, wraps

import kurs
from kurs.worlds.examples import SMALL_MAP
from tests.helpers.course import LESSONS
from tests.helpers.prose import prose


def claim(lesson, *sentences):
    def checked(test):
        @wraps(test)
        def both():
            assert [s for s in sentences if s not in prose(LESSONS[lesson])] == []
            test()

        return both

    return checked


def clearly_above(samples, level=0):
    return kurs.Estimate(samples).interval[0] > level


WORLD, EIGHT, GRID = kurs.FieldVisits(), kurs.FieldVisits(kurs.WEAR), kurs.Grid(SMALL_MAP)
RULE, RULE_SCORE = WORLD.hand_rule, 20.748021


def fresh(experiment, count=200):
    """[quantity, data set], or [data set] for one quantity."""
    return kurs.over_data_sets(lambda seed: experiment(seed - kurs.SEED), count, "all").T


def data(rate, seed, episodes=300):
    return kurs.collect(WORLD, RULE, rate, episodes, seed)


def score(policy, **options):
    return kurs.exact_return(WORLD, policy, **options)


@cache
def table_scores(rate, episodes=300, sweeps=40, step_size=0.1, count=200):
    def experiment(seed):
        return score(kurs.q_learning(data(rate, seed, episodes), step_size, sweeps).greedy())

    return fresh(experiment, count)
