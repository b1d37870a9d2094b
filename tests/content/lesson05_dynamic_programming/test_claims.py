"""Lesson 05: what it says in general, tried on data sets that it does not use."""

import numpy as np

import kurs
from kurs.worlds.examples import SLIPPERY_MAP
from tests.helpers.claims import claim
from tests.helpers.student_plots import plot_of


@claim(5, "the last sweep's change bounds the error that is left", "often far above the true error")
def test_the_bound():
    ratios = []
    for slip, discount in np.random.default_rng(0).uniform(0.05, 0.98, (50, 2)):
        grid = kurs.Grid(SLIPPERY_MAP, slip=slip, discount=discount)
        *_, before, last = kurs.value_sweeps(grid, 6)
        bound = abs(last - before).max() * discount / (1 - discount)
        ratios.append(bound / abs(last - kurs.policy_iteration(grid).values).max())
    assert min(ratios) > 1 - 1e-6 and max(ratios) > 2


def test_the_error_stays_under_the_bound():
    bound, error = (line.get_ydata() for line in plot_of(5, '"linear"', '"log"').lines)
    assert (error < bound).all() and bound[-1] < bound[0] / 1000
