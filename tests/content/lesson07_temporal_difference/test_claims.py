"""Lesson 07: what it says in general, tried on data sets that it does not use."""

import numpy as np
from pytest import approx

import kurs
from tests.helpers.claims import RULE, WORLD, claim, data, fresh
from tests.helpers.student_plots import dots, plot_of


@claim(7, "So 0.028 was luck.", "It aims at the values of the behaviour policy.")
def test_td_is_near_the_behaviour_policys_value_but_seldom_that_near_the_return():
    def experiment(seed):
        trace = data(0, seed)
        learned = [kurs.td_values(t).mean_start_values[-1] for t in (trace, data(1, seed))]
        return *learned, learned[0] - kurs.episode_returns(trace).mean / (1 - 0.9**30)

    calm, wild, gaps = fresh(experiment)
    assert (calm.mean(), wild.mean()) == approx([*map(kurs.behaviour_value, (0, 1))], abs=0.7)
    assert np.mean(abs(gaps) <= 0.028) < 0.15


@claim(7, "the table does converge. Where it ends up depends on the step size.")
def test_td_settles_between_sweeps_and_not_within_them():
    def experiment(seed):
        slow, fast = (kurs.td_values(data(0, seed), step, 1000) for step in (0.1, 1))
        *_, before, last = slow.mean_start_values
        return abs(last - before), slow.largest_updates[-1], abs(fast.mean_start_values[-1] - last)

    drift, largest, apart = fresh(experiment, 30)
    assert drift.max() < 1e-3 and largest.min() > 0.5 and apart.mean() > 0.5


@claim(7, "they often take the top and bottom places", "Trust the pattern more than the gap.")
def test_the_highest_and_lowest_states():
    def experiment(seed):
        v = kurs.td_values(data(0, seed))
        lowest, *_, highest = (s for s in np.argsort(v.values) if v.counts[s])
        thin = v.counts[lowest] < 5, v.counts[highest] < 5
        return *thin, RULE[lowest] == 1, WORLD.classes[highest, [2, 4]].all()

    assert (fresh(experiment).mean(axis=1) > 0.6).all()


def test_the_extreme_values_have_few_samples():
    samples, values = dots(plot_of(7))
    assert len(values) == 103 and max(samples[[values.argmin(), values.argmax()]]) < 5
