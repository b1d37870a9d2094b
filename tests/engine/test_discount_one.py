"""Planning with no discount: free moves, very long episodes, and values that are not finite."""

from contextlib import suppress
from itertools import product

import numpy as np
import pytest
from hypothesis import given, settings
from numpy.testing import assert_allclose, assert_equal
from pytest import approx

import kurs
from kurs.engine.safeguards import equations
from kurs.worlds.examples import LEFT, SMALL_MAP
from tests.helpers import precise
from tests.helpers.mdps import SOLVERS, certain, drifting_away, random_mdp, seeds, solvers
from tools.pit_maps import faults, pit_map

INF = np.inf


def starting_at_0(moves):
    mdp = certain(moves)
    first, *columns = mdp.model
    state, action = np.indices(mdp.expected_rewards.shape).reshape(2, -1)
    rows = np.column_stack([state, action, *columns])
    return kurs.MDP.from_outcomes(len(moves), len(moves[0]), rows, discount=1, start=0)


@settings(max_examples=120)
@given(seeds)
def test_discount_one_against_trying_every_policy(seed):
    """Free loops, costly loops, gains and losses: the cases that trap a naive solver."""
    rng = np.random.default_rng(seed)
    p = (
        np.eye(4)[rng.integers(4, size=(2, 4, 2))].mean(axis=0)
        if seed % 2
        else np.eye(4)[rng.integers(4, size=(4, 2))]
    )
    mdp = kurs.MDP(p, rng.choice([0, 0, 0, -1, -3, 1], (4, 2)), discount=1, terminal=[3])
    finite = []
    for policy in product(range(2), range(2), range(2), [0]):
        with suppress(ValueError):
            finite.append(kurs.evaluate_policy(mdp, policy).values)
    far = kurs.value_iteration(kurs.MDP(p, mdp.expected_rewards, 0.999, terminal=[3])).values
    for solve in SOLVERS:
        if not finite or abs(far).max() > 50:
            with pytest.raises(ValueError, match="state . has no finite value"):
                solve(mdp)
        else:
            plan = solve(mdp)
            assert_allclose(plan.values, np.max(finite, axis=0), atol=1e-8)
            assert_allclose(kurs.evaluate_policy(mdp, plan.policy).values, plan.values, atol=1e-8)


@solvers
def test_a_free_loop_does_not_keep_a_gain_without_its_cost(solve):
    assert solve(certain([[(0, 0), (1, 1)], [(-2, None), (-2, None)]])).values.tolist() == [0, -2]


@solvers
def test_ties_at_discount_one_go_to_finishing(solve):
    for goal in 1, 0:
        grid = kurs.Grid(SMALL_MAP, step_cost=0, goal=goal)
        assert not kurs.collect(grid, solve(grid).policy, episodes=1).cut_off.any()


def test_endless_costs_name_a_state():
    with pytest.raises(ValueError, match=r"state \(0,0\)"):
        kurs.value_iteration(kurs.Grid("S#G"))
    with pytest.raises(ValueError, match=r"state \(0,0\)"):
        kurs.evaluate_policy(kurs.Grid(SMALL_MAP), [0] * 9)


@pytest.mark.parametrize(
    ("size", "seed", "pits", "slip"),
    [(12, 12, 0.1, 0.1), (10, 130, 0.1, 0.1)]
    + [(9, seed, 0.1 + seed % 3 / 10, (0.1, 0.02)[seed % 2]) for seed in range(18)]
    + [(20, 12, 0.2, 0.02)],
)
def test_free_slippery_moves_against_a_solver_with_300_digits(size, seed, pits, slip):
    text = pit_map(size, seed, pits)
    grid, expected = kurs.Grid(text, step_cost=0, slip=slip), precise.best_values(text, slip)
    for solve in SOLVERS:
        plan = solve(grid)
        assert_allclose(plan.values, expected, rtol=0, atol=1e-9)
    assert_allclose(precise.policy_values(text, slip, plan.policy), expected, rtol=0, atol=1e-9)


def test_many_maps_with_free_slippery_moves():
    assert [fault for seed in range(150) for fault in faults(8 + seed % 9, seed)] == []


@solvers
def test_the_quickest_of_the_tied_policies_gets_there_in_time(solve):
    grid = kurs.Grid("S.P.....\n....#P..\n.......P\n.......G", step_cost=0, slip=0.1)
    plan = solve(grid)
    assert plan[0, 0] == approx(1) == kurs.exact_return(grid, plan.policy)


@solvers
def test_a_near_tie_is_not_repeated_into_a_loss(solve):
    """Each step of the quicker action loses only 10⁻¹³, but it takes a billion of them."""
    rows = [(0, 0, 1 - 1e-9, 0, -1e-13, 0), (0, 0, 1e-9, 0, 1, 1)]
    rows += [(0, 1, 1 - 1e-10, 0, 0, 0), (0, 1, 1e-10, 0, 1, 1)]
    assert solve(kurs.MDP.from_outcomes(1, 2, rows, discount=1)).policy.tolist() == [1]


@solvers
def test_a_free_loop_is_left_by_its_best_way_out_however_far_that_is(solve):
    """Quitting pays a half, and 1 in the last state. Drifting gets there in some 9⁴⁰ free steps."""
    rows = [(s, 0, 1, s, 0.5 if s < 39 else 1, True) for s in range(40)]
    rows += [(s, 1, 0.1, min(s + 1, 39), 0, False) for s in range(40)]
    rows += [(s, 1, 0.9, max(s - 1, 0), 0, False) for s in range(40)]
    plan = solve(kurs.MDP.from_outcomes(40, 2, rows, discount=1))
    assert plan.values == approx(np.ones(40)) and plan.policy.tolist() == [1] * 39 + [0]


@pytest.mark.parametrize("length", [3, 8, 9, 12, 17, 40, 250])
def test_episodes_of_any_length_against_a_closed_form(length):
    steps = sum(10 * (9 ** (k + 1) - 1) // 8 for k in range(length))
    found = kurs.evaluate_policy(drifting_away(length), [0] * length)
    assert -found[0] == approx(steps, rel=1e-12)


def test_episodes_too_long_for_a_float_are_refused():
    with pytest.raises(ValueError, match="too long"):
        kurs.evaluate_policy(drifting_away(400), [0] * 400)


@given(seeds)
def test_elimination_without_subtraction_matches_the_ordinary_solver(seed):
    mdp = random_mdp(seed, 0.95)[0]
    ordinary = kurs.evaluate_policy(mdp, mdp.random_policy).values
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(equations, "LONG", 0)
        assert_allclose(kurs.evaluate_policy(mdp, mdp.random_policy).values, ordinary, atol=1e-12)


def test_sweeps_give_the_best_returns_over_that_many_steps():
    p, r = [[[1, 0], [0, 1]], [[0, 1], [0, 1]]], [[1, -10], [0, 0]]
    mdp = kurs.MDP(p, r, discount=1, terminal=[1])
    assert kurs.value_sweeps(mdp, 2)[:, 0].tolist() == [0, 1, 2]
    gain_then_cost = certain([[(0, 0), (1, 1)], [(-2, None), (-2, None)]])
    assert kurs.value_sweeps(gain_then_cost, 2).tolist() == [[0, 0], [1, -2], [1, -2]]


@solvers
def test_squares_that_the_start_cannot_reach_have_no_finite_value(solve):
    grid = kurs.Grid("S..G\n####\n....")
    plan = solve(grid)
    assert plan.values == approx([0.88, 0.92, 0.96, 0] + [0] * 4 + [-INF] * 4)
    assert plan.iterations < 10 and "no finite value" in repr(plan)
    assert kurs.exact_return(grid, plan.policy, unlimited=True) == approx(0.88)
    assert kurs.evaluate_policy(grid, plan.policy).values == approx(plan.values)
    assert kurs.optimality_backup(grid, plan.values) == approx(plan.values)
    assert kurs.expectation_backup(grid, plan.values, plan.policy) == approx(plan.values)


@solvers
@pytest.mark.parametrize(
    ("moves", "expected"),
    [
        ([[(9, 1), (2, None)], [(-1, 1)] * 2], [2, -INF]),
        ([[(2, None)] * 2, [(1, 1), (0, None)], [(0, None), (-5, 1)]], [2, INF, INF]),
        ([[(2, None)] * 2, [(3, 2), (0, None)], [(-1, 1), (0, None)]], [2, INF, INF]),
        ([[(9, 1), (2, None)], [(1, 2)] * 2, [(-1, 1)] * 2], [2, np.nan, np.nan]),
        ([[(9, 1), (2, None)], [(1, 2), (0, None)], [(-3, 1), (-2, None)]], [9, 0, -2]),
    ],
    ids=["a trap", "endless gain", "gain on balance", "never settles", "loss on balance"],
)
def test_loops_that_the_start_can_avoid(solve, moves, expected):
    mdp = starting_at_0(moves)
    plan = solve(mdp)
    assert_equal(plan.values, expected)
    assert kurs.exact_return(mdp, plan.policy, unlimited=True) == expected[0]


@solvers
def test_a_start_that_can_gain_for_ever_is_refused(solve):
    with pytest.raises(ValueError, match="state 0 has no finite value"):
        solve(starting_at_0([[(-9, 1), (2, None)], [(1, 1)] * 2]))


def test_a_policy_may_be_stuck_where_the_start_never_goes():
    values = kurs.evaluate_policy(kurs.Grid("GS#."), [LEFT] * 4).values
    assert values.tolist() == [0, 0.96, 0, -INF]
