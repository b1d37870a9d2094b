"""Lesson 10: what it says in general, tried on data sets that it does not use."""

import numpy as np
import pytest

import kurs
from kurs.exercises import EXERCISES
from tests.helpers.claims import EIGHT, WORLD, claim, clearly_above, fresh, score
from tests.helpers.student_plots import dots, plot_of


def contest(world, judge):
    """What the table, the table with fallback and the linear function gain over the rule."""

    def experiment(seed):
        q = kurs.q_learning(trace := kurs.collect(world, rule := world.hand_rule, 0.2, seed=seed))
        policies = rule, q.greedy(), q.greedy(rule), kurs.linear_q_learning(trace).greedy()
        return [judge(policy, seed) for policy in policies]

    scores = fresh(experiment, 60)
    return scores[1:] - scores[0]


@claim(10, "With five subscribers, the linear function beats the table on average.")
def test_five_subscribers():
    table, _, linear = contest(WORLD, lambda policy, _: score(policy))
    assert clearly_above(linear - table, 2)


def test_a_smaller_step_size_narrows_the_lead_with_three_subscribers():
    world = kurs.FieldVisits(kurs.WEAR[:3])

    def experiment(seed):
        trace = kurs.collect(world, world.hand_rule, 0.2, seed=seed)
        return [kurs.exact_return(world, kurs.q_learning(trace, a).greedy()) for a in (0.1, 0.02)]

    usual, careful = fresh(experiment)
    assert "would narrow the lead" in EXERCISES["10-predict"].solution
    assert clearly_above(careful - usual)


@claim(10, "the table falls far below the rule", "only the linear function gets well past the rule")
def test_eight_subscribers():
    table, fallback, linear = contest(
        EIGHT, lambda policy, seed: kurs.sampled_return(EIGHT, policy, seed=seed + 1).mean
    )
    assert table.max() < -5 and abs(fallback.mean()) < 2 and clearly_above(linear, 5)


@claim(10, "A table's values stay within the range that the rewards allow.", "It overshoots")
def test_a_large_step_is_safe_for_a_table_and_not_for_shared_weights():
    for seed in range(20):
        trace = kurs.collect(EIGHT, EIGHT.hand_rule, 0.2, seed=seed)
        values = kurs.q_learning(trace, 1).values
        assert -20 <= values.min() <= values.max() <= 70 + 1e-9
        with pytest.raises(kurs.Diverged):
            kurs.linear_q_learning(trace, step_size=0.5)


def test_the_table_says_more_than_the_linear_function():
    table, linear = dots(plot_of(10))
    assert len(table) == 488 and np.mean(linear < table) > 0.75
    table, linear = dots(plot_of(10, ">= 1", "== 0"))
    assert not table.any() and linear.all()
