"""Each short cut against the long way round."""

from dataclasses import fields, replace
from functools import cache
from itertools import product

import numpy as np
import pytest
from pytest import approx

import kurs
from kurs.learners.q import largest
from kurs.learners.td import td_sweeps
from kurs.measures.ladder import best_with_waits
from kurs.worlds.dynamics import delay_class
from tests.helpers.small_worlds import gambler, robot
from tools import plain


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


@pytest.mark.parametrize(("n", "horizon"), [(1, 1), (2, 2), (2, 1000), (3, 7), (4, 60), (6, 3)])
def test_a_policy_that_never_draws(n, horizon):
    world = kurs.FieldVisits(kurs.WEAR[:n], discount=0.999, horizon=horizon)
    for seed in range(3):
        policy = np.random.default_rng(seed).integers(n + 1, size=3**n)
        expected = plain.exact_return(policy.tolist(), 0, kurs.WEAR[:n], 0.999, horizon)
        assert kurs.exact_return(world, policy) == approx(expected, rel=1e-10)


@pytest.mark.parametrize("discount", [0, 0.5, 0.999, 1])
@pytest.mark.parametrize("horizon", [1, 2, 40, 1000])
def test_an_mdps_return_stops_early_only_when_the_rest_is_known(discount, horizon):
    rng = np.random.default_rng(0)
    mixing, ring = rng.dirichlet([1] * 30, 30), np.roll(np.eye(30), 1, axis=1)
    late_prize = np.eye(30)[28] * 1e9
    for chain, rewards, ends in product(
        [mixing, ring, 0.5 * ring + 0.5 * np.eye(30)], [rng.normal(size=30), late_prize], [0, 1]
    ):
        mdp = kurs.MDP(chain[:, None], rewards[:, None], discount, [29] * ends, 0, horizon)
        values = np.zeros(30)
        for _ in range(horizon):
            values = (rewards + discount * chain @ values) * ~mdp.terminal
        assert kurs.exact_return(mdp, [0] * 30) == approx(values[0], rel=1e-10)


def test_the_ceiling_is_plain_backward_induction():
    world, caps = kurs.FieldVisits(kurs.WEAR[:3], horizon=9), (7, 10, 5)

    @cache
    def best(waits, left):
        def worth(action):
            older = [0 if i == action else min(waits[i] + 1, caps[i]) for i in range(3)]
            pay = plain.mean_pay(kurs.WEAR[action], waits[action]) if action < 3 else 0
            return pay + 0.9 * best(tuple(older), left - 1)

        return max(map(worth, range(4))) if left else 0

    expected = np.mean([best(waits, 9) for waits in product(range(6), repeat=3)])
    assert best_with_waits(world, caps) == approx(expected)
