"""Lesson 08: what it says in general, tried on data sets that it does not use."""

import numpy as np
from pytest import approx

import kurs
from tests.helpers.claims import RULE, RULE_SCORE, WORLD, claim, data, fresh, score, table_scores
from tests.helpers.student_plots import dots, plot_of


@claim(8, "It loses in all 500.", "restores 20.748 but cannot pass it", "all ended above 0")
def test_a_table_fed_by_the_rule():
    def experiment(seed):
        q = kurs.q_learning(data(0, seed))
        return score(q.greedy()), score(q.greedy(RULE)), q.values[q.counts > 0].min()

    alone, with_fallback, lowest_cell = fresh(experiment)
    assert alone.max() < RULE_SCORE and lowest_cell.min() > 0
    assert with_fallback == approx(np.full(200, RULE_SCORE))


@claim(8, "Wherever the guess is above a row's learned value, it wins")
def test_a_high_initial_value_ruins_the_policy():
    scores = fresh(lambda seed: score(kurs.q_learning(data(0, seed), initial=30).greedy()))
    assert (scores < table_scores(0) - 5).all()


@claim(8, "This table beats its teacher with no sample of any other action.", "Most of its tried")
def test_a_poor_teacher_is_beaten_by_a_guess():
    def experiment(seed):
        q = kurs.q_learning(kurs.collect(WORLD, [0] * 243, seed=seed))
        return score(q.greedy()), np.mean(q.values[q.counts > 0] < 0)

    scores, below_0 = fresh(experiment, 50)
    assert score([0] * 243) < scores.min() <= scores.max() < 0 and below_0.min() > 0.5


@claim(8, "The tables promise about 33 and deliver about 23.", "overstate its policy here")
def test_promise_and_delivery():
    def experiment(seed):
        q = kurs.q_learning(trace := data(0.2, seed))
        return q.values.max(axis=1)[trace.start_states].mean(), score(q.greedy(), unlimited=True)

    promised, delivered = fresh(experiment)
    assert (promised > delivered).all()
    assert (promised.mean(), delivered.mean()) == approx((33, 23), abs=0.7)


def test_every_table_delivers_less_than_it_promised():
    ax = plot_of(8)
    promised, delivered = dots(ax)
    low, high = ax.get_ylim()
    assert len(promised) == 200 and (delivered < promised).all()
    assert low < delivered.min() and delivered.max() < high
