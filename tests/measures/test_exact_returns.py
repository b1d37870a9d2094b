"""Exact returns, against plain loops."""

from functools import cache
from itertools import product

import numpy as np
import pytest
from pytest import approx

import kurs
from tests.helpers.ceiling import WAIT_CAPS, best_with_waits
from tools import plain


@pytest.mark.parametrize(("n", "horizon"), [(1, 1), (2, 1000), (3, 7), (6, 3)])
def test_field_visits_of_any_size(n, horizon):
    world = kurs.FieldVisits(kurs.WEAR[:n], discount=0.999, horizon=horizon)
    policy = np.random.default_rng(0).integers(n + 1, size=3**n)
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


def test_the_stored_ceiling_is_what_backward_induction_finds(world):
    assert kurs.ladder().ceiling == approx(best_with_waits(world, WAIT_CAPS), rel=1e-12)
