"""Each short cut against the long way round."""

from dataclasses import fields, replace

import numpy as np
import pytest
from pytest import approx

import kurs
from kurs.learners.q import largest
from kurs.learners.td import td_sweeps
from kurs.worlds.dynamics import delay_class
from tests.helpers.small_worlds import gambler, robot


def test_largest_reads_every_cell():
    for length in range(1, 10):
        assert [largest(row - 5) for row in np.eye(length)] == [-4] * length


def test_the_loop_that_lessons_show_gives_td_values(trace):
    v = np.zeros(243)
    td_sweeps(v, trace.steps, 0.1, 40)
    assert v.tolist() == kurs.td_values(trace).values.tolist()


@pytest.mark.parametrize(
    "make", [kurs.FieldVisits, gambler, robot, lambda: kurs.Grid("S.G", discount=0, horizon=3)]
)
def test_a_collected_trace_passes_the_checks_that_it_skips(make):
    world = make()
    trace = kurs.collect(world, world.random_policy, 0.5, 20)
    checked = replace(trace, discounts=world.discount)
    for field in fields(trace)[1:]:
        ours, expected = getattr(trace, field.name), getattr(checked, field.name)
        np.testing.assert_array_equal(ours, expected, strict=True)
        assert field.name == "horizon" or not ours.flags.writeable


def test_delay_classes_of_a_number_and_of_an_array():
    expected = [0, 0, 0, 1, 1, 1, 2, 2, 2, 2]
    assert (
        [delay_class(wait) for wait in range(10)] == delay_class(np.arange(10)).tolist() == expected
    )


@pytest.mark.parametrize("actions", range(1, 8))
def test_one_feature_a_state_is_a_table(actions):
    rng = np.random.default_rng(actions)
    mdp = kurs.MDP(rng.dirichlet([1] * 4, (4, actions)), rng.normal(size=(4, actions)), horizon=50)
    trace = kurs.collect(mdp, mdp.random_policy, episodes=4)
    linear = kurs.linear_q_learning(trace, np.eye(4), 0.1)
    assert linear.values == approx(kurs.q_learning(trace).values)
