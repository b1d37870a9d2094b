"""Holding a lesson to what it says in general."""

from functools import cache, wraps

import kurs
from kurs import contents
from kurs.worlds.examples import SMALL_MAP
from tests.helpers.cells import code_cells
from tests.helpers.course import ROOT
from tests.helpers.prose import prose

WORLD, EIGHT, GRID = kurs.FieldVisits(), kurs.FieldVisits(kurs.WEAR), kurs.Grid(SMALL_MAP)
RULE, RULE_SCORE = WORLD.hand_rule, 20.748021


def built(number):
    (lesson,) = (each for each in contents.LESSONS if each.number == f"{number:02}")
    return ROOT / "lessons" / f"{lesson.name}.ipynb"


def code_of(number):
    return [cell.source for cell in code_cells(built(number))]


@cache
def prose_of(number):
    return prose(built(number))


def lesson_says(number, *sentences):
    """A test quotes its sentences, so that rewording a claim means looking at its test."""
    assert [sentence for sentence in sentences if sentence not in prose_of(number)] == []


def claim(number, *sentences):
    def checked(test):
        @wraps(test)
        def both():
            lesson_says(number, *sentences)
            test()

        return both

    return checked


def clearly_above(samples, level=0):
    return kurs.Estimate(samples).interval[0] > level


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
