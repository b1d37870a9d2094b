"""Planning where the actions depend on the state."""

from contextlib import suppress
from itertools import product

import numpy as np
import pytest
from numpy.testing import assert_allclose
from pytest import approx

import kurs
from kurs.engine.safeguards import shortcuts
from tests.helpers.mdps import SOLVERS, solvers

INF = np.inf


@pytest.fixture(params=[10**9, 0], ids=["plain", "with shortcuts"], autouse=True)
def either_way(request, monkeypatch):
    monkeypatch.setattr(shortcuts, "LARGE", request.param)


def gambler(least_stake):
    rows = [
        (capital, stake, chance, after, after == 100, 0)
        for capital in range(1, 100)
        for stake in range(least_stake, min(capital, 100 - capital) + 1)
        for chance, after in [(0.4, capital + stake), (0.6, capital - stake)]
    ]
    return kurs.MDP.from_outcomes(101, 51, rows, discount=1, terminal=[0, 100])


def assert_keeps_to_allowed(mdp, plan):
    allowed = mdp.layout.allowed
    assert allowed[np.arange(len(allowed)), plan.policy].all()
    assert plan.best.any(axis=1).all() and not plan.best[~allowed].any()
    assert (plan.q[~allowed] == -INF).all()


@solvers
@pytest.mark.parametrize("least_stake", [0, 1])
def test_gambler(solve, least_stake):
    plan = solve(mdp := gambler(least_stake))
    assert plan.values[[25, 50, 75]] == approx([0.16, 0.4, 0.64], abs=1e-12)
    assert_keeps_to_allowed(mdp, plan)
    assert plan.policy[[25, 50, 75]].tolist() == [25, 50, 25]
    assert_allclose(kurs.evaluate_policy(mdp, plan.policy).values, plan.values, atol=1e-12)


@solvers
def test_recycling_robot(solve):
    """It searches when high and recharges when low: H = 2 + 0.9·(0.7·H + 0.3·L), L = 0.9·H."""
    p = [[[0.7, 0.3], [1, 0], [0, 0]], [[0.6, 0.4], [0, 1], [1, 0]]]
    r = [[2, 1, -INF], [0.4 * 2 - 0.6 * 3, 1, 0]]
    names = {"state_names": ["high", "low"], "action_names": ["search", "wait", "recharge"]}
    plan, high = solve(mdp := kurs.MDP(p, r, 0.9, **names)), 2 / (1 - 0.63 - 0.243)
    assert [plan["high"], plan["low"]] == approx([high, 0.9 * high])
    assert plan.policy.tolist() == [0, 2]
    assert_keeps_to_allowed(mdp, plan)
    assert [row[-1] for row in plan.table().rows] == ["not allowed", "14.173"]


def random_masked(seed, discount, scale=1):
    """Mostly costs, so that the 0 of a forbidden action would be tempting."""
    rng = np.random.default_rng(seed)
    p = np.eye(5)[rng.integers(5, size=(1 + seed % 4, 5, 3))].mean(axis=0)
    r = scale * rng.choice([0, 0, -1, -2, -3, 1] if seed % 3 else [-1, -2, -3], (5, 3))
    allowed = rng.random((5, 3)) < 0.5
    allowed[np.arange(5), rng.integers(3, size=5)] = True
    policies = product(*map(np.flatnonzero, allowed[:4]), [0])
    return kurs.MDP(p, r, discount, terminal=[4], allowed=allowed), p, r, list(policies)


def best_by_dense_algebra(p, r, policies, discount):
    chosen = [(np.arange(4), list(policy[:4])) for policy in policies]
    values = [np.linalg.solve(np.eye(4) - discount * p[c][:, :4], r[c]) for c in chosen]
    return [*np.max(values, axis=0), 0]


@pytest.mark.parametrize("discount", [0, 0.5, 0.99])
def test_against_trying_every_allowed_policy(discount):
    for seed in range(24):
        mdp, p, r, policies = random_masked(seed, discount)
        expected = best_by_dense_algebra(p, r, policies, discount)
        for solve in SOLVERS:
            assert_keeps_to_allowed(mdp, plan := solve(mdp))
            assert_allclose(plan.values, expected, atol=2e-9)
            assert_allclose(kurs.evaluate_policy(mdp, plan.policy).values, expected, atol=1e-6)


def test_against_trying_every_allowed_policy_at_discount_one():
    solved = 0
    for seed in range(60):
        mdp, p, r, policies = random_masked(seed, 1)
        finite = []
        for policy in policies:
            with suppress(ValueError):
                finite.append(kurs.evaluate_policy(mdp, policy).values)
        endless = not finite or max(best_by_dense_algebra(p, r, policies, 1 - 1e-7)) > 1e4
        for solve in SOLVERS:
            if endless:
                with pytest.raises(ValueError, match="no finite value"):
                    solve(mdp)
                continue
            assert_keeps_to_allowed(mdp, plan := solve(mdp))
            assert_allclose(plan.values, np.max(finite, axis=0), atol=1e-9)
            assert_allclose(kurs.evaluate_policy(mdp, plan.policy).values, plan.values, atol=1e-9)
        solved += not endless
    assert 20 < solved < 55


@pytest.mark.parametrize("scale", [1e-9, 1e-3, 1e9])
@pytest.mark.parametrize("discount", [0.9, 1])
def test_policy_iteration_is_exact_at_any_scale(scale, discount):
    for seed in 3, 6, 7, 15, 18:
        mdp, p, r, policies = random_masked(seed, discount, scale)
        plan, unit = map(kurs.policy_iteration, (mdp, random_masked(seed, discount)[0]))
        assert_allclose(plan.values / scale, unit.values, rtol=1e-12, atol=1e-12)
        assert plan.best.tolist() == unit.best.tolist()
        assert_keeps_to_allowed(mdp, plan)


@pytest.mark.parametrize("discount", [0, 0.9, 1])
def test_backups_and_sweeps_when_every_allowed_action_costs(discount):
    mdp = kurs.MDP([[[1], [1], [1]]], [[-INF, -2, -3]], discount)
    assert kurs.action_values(mdp, [0]).tolist() == [[-INF, -2, -3]]
    assert kurs.optimality_backup(mdp, [0]).tolist() == [-2]
    assert kurs.expectation_backup(mdp, [0], mdp.random_policy).tolist() == [-2.5]
    for in_place in False, True:
        assert kurs.value_sweeps(mdp, 2, in_place)[:, 0] == approx([0, -2, -2 - 2 * discount])


@solvers
def test_a_forbidden_action_is_no_way_out_of_a_trap(solve):
    rows = [(0, 0, 1, 1, 9, 0), (0, 1, 1, 0, -2, 1), (1, 1, 1, 1, -1, 0)]
    plan = solve(mdp := kurs.MDP.from_outcomes(2, 2, rows, discount=1, start=0))
    assert plan.values.tolist() == [-2, -INF]
    assert_keeps_to_allowed(mdp, plan)
    assert plan.table().rows[1] == ["1", "no finite value", "not allowed", "no finite value"]
    with pytest.raises(ValueError, match="state 1 has no finite value"):
        solve(kurs.MDP.from_outcomes(2, 2, rows, discount=1, start=1))
