"""Lesson 09: what it says in general, tried on data sets that it does not use."""

import numpy as np
from pytest import approx

import kurs
from tests.helpers.claims import (
    GRID,
    RULE,
    WORLD,
    claim,
    clearly_above,
    data,
    fresh,
    score,
    table_scores,
)
from tests.helpers.student_plots import plot_of

RATES = 0, 0.05, 0.1, 0.2, 0.4, 0.7, 1


@claim(9, "Coverage grows steadily.", "Exploring also costs")
def test_exploring_fills_cells_and_earns_less():
    filled = fresh(lambda seed: [kurs.coverage(data(r, seed)).filled for r in RATES], 100)
    assert (np.diff(filled, axis=0) > 0).all()
    assert (np.diff([score(RULE, exploration=rate) for rate in RATES]) < 0).all()


@claim(9, "The mean rises at every rate.", "single tables vary by more than the gaps between rates")
def test_more_exploration_helps_on_average():
    scores = np.array([table_scores(rate, count=500) for rate in RATES])
    assert all(map(clearly_above, np.diff(scores, axis=0)))
    assert scores[1:].std(axis=1).min() > np.diff(scores.mean(axis=1)).max()


@claim(9, "It is a weak warning at low rates, and almost none at rate 1.")
def test_leaning_on_thin_cells():
    def correlation(rate):
        def experiment(seed):
            policy = kurs.q_learning(trace := data(rate, seed)).greedy()
            replay = kurs.collect(WORLD, policy, episodes=100, seed=seed)
            return np.mean(trace.counts[replay.states, replay.actions] < 5), score(policy)

        return np.corrcoef(fresh(experiment, 500))[0, 1]

    assert -0.5 < correlation(0.05) < -0.05 and -0.5 < correlation(0.2) < -0.05
    assert abs(correlation(1)) < 0.1


@claim(9, "At exploration 0.2, more sweeps make the policy *worse*.", "any harm is too small")
def test_more_sweeps():
    low, high = (table_scores(rate) - table_scores(rate, sweeps=400) for rate in (0.2, 1))
    assert clearly_above(low, 2) and high.mean() < low.mean() / 3


@claim(9, "More data alone helps.", "the gain is larger still")
def test_more_data():
    more = table_scores(0.2, 3000, count=500)
    assert clearly_above(more - table_scores(0.2, count=500))
    assert clearly_above(table_scores(0.2, 3000, step_size=0.02) - more[:200])


@claim(9, "With a Markov state, endless data would give the same table at any exploration above 0.")
def test_only_a_state_that_is_not_markov_makes_the_table_depend_on_the_rate():
    policy = kurs.value_iteration(GRID).policy
    low, high = (kurs.q_learning(kurs.collect(GRID, policy, rate, 5000)) for rate in (0.5, 1))
    assert low.values == approx(high.values, abs=1e-6)
    low, high = (kurs.value_iteration(kurs.endless_data_model(WORLD, RULE, r)) for r in (0.5, 1))
    assert abs(low.q - high.q).max() > 1


def test_a_few_cells_take_most_of_the_samples():
    for line in plot_of(9).lines[:2]:
        assert line.get_ydata().sum() == 9000 and line.get_ydata()[:30].sum() > 4500
