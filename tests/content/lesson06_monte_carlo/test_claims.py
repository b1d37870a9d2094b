"""Lesson 06: what it says in general, tried on data sets that it does not use."""

import numpy as np
from pytest import approx

import kurs
from tests.helpers.claims import GRID, RULE, RULE_SCORE, WORLD, claim, clearly_above, fresh, score
from tests.helpers.student_plots import plot_of


@claim(6, "Both close in on the true value.", "Halving the error takes about four times")
def test_monte_carlo_errors_shrink_with_the_square_root():
    exact = kurs.evaluate_policy(GRID, GRID.random_policy)[0]

    def errors(seed):
        traces = (kurs.collect(GRID, GRID.random_policy, 0, n, seed) for n in (100, 400))
        return [kurs.monte_carlo(t, first)[0] - exact for t in traces for first in (True, False)]

    typical = np.sqrt((fresh(errors, 400) ** 2).mean(axis=1))
    assert typical[:2] / typical[2:] == approx([2, 2], abs=0.3)


@claim(6, "With 300 episodes, it does.", "more episodes will not lead Monte Carlo to it")
def test_field_visit_intervals_hold_the_cut_off_return_and_not_the_value():
    def experiment(seed):
        found = kurs.sampled_return(WORLD, RULE, seed=seed)
        return found.mean, abs(found.mean - RULE_SCORE) <= found.margin

    means, held = fresh(experiment, 500)
    assert held.mean() == approx(0.95, abs=0.025)
    assert clearly_above(score(RULE, unlimited=True) - means, 0.8)


def test_the_means_gather_around_the_exact_return():
    ax = plot_of(6)
    tallest = max(ax.patches, key=lambda bar: bar.get_height())
    assert sum(bar.get_height() for bar in ax.patches) == 500
    assert abs(tallest.get_x() - ax.lines[0].get_xdata()[0]) < 0.2
