"""Finite MDPs: published values, properties of random ones, and ties."""

import tracemalloc

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from pytest import approx

import kurs
from kurs.base import checks
from kurs.worlds.examples import RIGHT, RIGHT_THEN_DOWN, SLIPPERY_MAP, SMALL_MAP
from tests.helpers.mdps import SOLVERS, certain, random_mdp, seeds, solvers


def test_small_grid_in_both_conventions():
    added = kurs.evaluate_policy(kurs.Grid(SMALL_MAP), RIGHT_THEN_DOWN)
    assert [added[c] for c in [(2, 2), (1, 2), (0, 2), (0, 1), (0, 0)]] == approx(
        [0, 0.96, 0.92, 0.88, 0.84]
    )
    replaced = kurs.Grid(SMALL_MAP, last_step="replaced")
    assert kurs.evaluate_policy(replaced, RIGHT_THEN_DOWN)[0, 0] == approx(0.88)


@solvers
def test_sutton_and_barto_five_by_five(solve):
    def move(row, column, down, right):
        if (row, column) in (jumps := {(0, 1): (10, 21), (0, 3): (5, 13)}):
            return jumps[row, column]
        inside = 0 <= row + down < 5 and 0 <= column + right < 5
        return (0, 5 * (row + down) + column + right) if inside else (-1, 5 * row + column)

    steps = (-1, 0), (1, 0), (0, -1), (0, 1)
    mdp = certain([[move(*cell, *step) for step in steps] for cell in np.ndindex(5, 5)], 0.9)
    uniform = kurs.evaluate_policy(mdp, mdp.random_policy)
    assert uniform.values[:5].round(1).tolist() == [3.3, 8.8, 4.4, 5.3, 1.5]
    assert solve(mdp).values[:5].round(1).tolist() == [22.0, 24.4, 22.0, 19.4, 17.5]


def test_sutton_and_barto_four_by_four():
    grid = kurs.Grid("G...\n....\n....\n...G", step_cost=1, goal=0)
    costs = [0, 14, 20, 22, 14, 18, 20, 20, 20, 20, 18, 14, 22, 20, 14, 0]
    assert -kurs.evaluate_policy(grid, grid.random_policy).values == approx(costs)


@pytest.mark.parametrize(
    "terminal", [[2], {2}, range(2, 3), [False, False, True], np.arange(3) == 2], ids=str
)
def test_terminal_states_as_numbers_or_as_a_mask(terminal):
    mdp = kurs.MDP(np.full((3, 1, 3), 1 / 3), np.ones((3, 1)), discount=1, terminal=terminal)
    assert kurs.value_iteration(mdp).values == approx([3, 3, 0])


def test_terminal_states_that_could_be_either_are_refused():
    p, r = np.full((3, 1, 3), 1 / 3), np.ones((3, 1))
    with pytest.raises(ValueError, match=r"terminal=\[0, 0, 1\] could be state numbers or a mask"):
        kurs.MDP(p, r, terminal=[0, 0, 1])
    assert kurs.MDP(p, r, terminal=[0, 1]).terminal.tolist() == [True, True, False]


def test_random_walk():
    p = (np.eye(7, k=1) + np.eye(7, k=-1))[:, None] / 2
    r = np.zeros_like(p)
    r[5, 0, 6] = 1
    walk = kurs.MDP(p, r, discount=1, terminal=[0, 6])
    assert kurs.evaluate_policy(walk, [0] * 7).values[1:6] == approx(np.arange(1, 6) / 6)
    assert kurs.value_iteration(walk).values[1:6] == approx(np.arange(1, 6) / 6)


@given(seeds, st.floats(0, 0.99))
def test_solvers_agree_and_their_policies_earn_their_values(seed, discount):
    mdp = random_mdp(seed, discount)[0]
    plans = [solve(mdp) for solve in SOLVERS]
    for plan in plans:
        assert_allclose(plan.values, plans[-1].values, atol=2e-9)
        assert_allclose(kurs.evaluate_policy(mdp, plan.policy).values, plan.values, atol=1e-6)
        assert_allclose(kurs.optimality_backup(mdp, plan.values), plan.values, atol=2e-9)


@given(seeds, st.floats(0, 0.99))
def test_evaluation_matches_dense_algebra_and_v_averages_q(seed, discount):
    mdp, p, r, rng = random_mdp(seed, discount)
    policy = rng.dirichlet(np.ones(p.shape[1]), len(p))
    exact = kurs.evaluate_policy(mdp, policy)
    chain, pay = (
        np.einsum("sa,sat->st", policy, p)[1:, 1:],
        np.einsum("sa,sat->s", policy, p * r)[1:],
    )
    assert_allclose(
        exact.values, [0, *np.linalg.solve(np.eye(len(pay)) - discount * chain, pay)], atol=1e-10
    )
    assert_allclose((policy * exact.q).sum(axis=1), exact.values, atol=1e-10)


@given(seeds, st.floats(0, 1))
def test_backups_contract(seed, discount):
    mdp, p, _, rng = random_mdp(seed, discount)
    u, v = rng.normal(scale=10, size=(2, len(p)))
    for backup in (
        kurs.optimality_backup,
        lambda m, x: kurs.expectation_backup(m, x, m.random_policy),
    ):
        assert abs(backup(mdp, u) - backup(mdp, v)).max() <= discount * abs(u - v).max() + 1e-12


@solvers
def test_values_converge_long_after_the_policy_settles(solve):
    assert solve(certain([[(1, 0), (0, 0)]], 0.999)).values[0] == approx(1000, abs=1e-8)
    slow = kurs.MDP([[[1 - 1e-4, 1e-4]], [[0, 1]]], [[1], [0]], discount=1, terminal=[1])
    assert solve(slow).values[0] == approx(10_000, abs=1e-6)


def test_value_iteration_hands_over_when_it_runs_out_of_sweeps(monkeypatch):
    monkeypatch.setattr(checks, "MAX_READS", 1000)
    assert kurs.value_iteration(certain([[(1, 0)]], 1 - 2**-30)).values[0] == approx(2**30)


@solvers
def test_all_tied_actions_are_marked(solve):
    assert solve(kurs.Grid(SMALL_MAP, slip=0.2, discount=0.9)).best[0].tolist() == [0, 1, 1, 0]


@solvers
@pytest.mark.parametrize("length", [32, 150])
@pytest.mark.parametrize("step_cost", [0, 0.04])
@pytest.mark.parametrize("slip", [0, 0.2])
def test_a_goal_too_far_to_change_a_value_is_still_walked_to(solve, length, step_cost, slip):
    grid = kurs.Grid("S" + "." * length + "G", step_cost, slip, discount=0.5)
    assert solve(grid).policy[:-1].tolist() == [RIGHT] * (length + 1)


@solvers
@pytest.mark.parametrize("discount", [0, 0.9, 1])
def test_the_quickest_tie_is_judged_by_mean_steps_and_not_by_distance(solve, discount):
    long_shot = [(0, 0, 0.01, 0, 0, True), (0, 0, 0.99, 0, 0, False)]
    detour = [(0, 1, 1, 1, 0, False), (1, 0, 1, 1, 0, False), (1, 1, 1, 1, 0, True)]
    mdp = kurs.MDP.from_outcomes(2, 2, long_shot + detour, discount)
    assert solve(mdp).policy.tolist() == [1, 1]


def test_a_loose_tolerance_still_gives_a_greedy_policy():
    plan = kurs.value_iteration(kurs.Grid(SLIPPERY_MAP, slip=0.2, discount=0.95), tolerance=0.5)
    assert_allclose(plan.q[np.arange(len(plan.q)), plan.policy], plan.q.max(axis=1), atol=1e-8)


def test_a_gain_as_small_as_the_discounts_distance_from_1_is_found():
    """Going round pays 1 and −1 by turns. Resting after the 1 is better, but barely so at first."""
    moves = [[(1, 1), (0, 2)], [(-1, 3), (0, 1)], [(-1, 1), (0, 0)], [(0, 0), (0, 1)]]
    assert kurs.policy_iteration(certain(moves, 1 - 1e-7)).values == approx([1, 0, 1, 1], abs=1e-6)


def test_policy_iteration_stops_on_near_ties():
    p = np.random.default_rng(1).dirichlet(np.ones(30), (30, 5))
    plan = kurs.policy_iteration(kurs.MDP(p, np.full((30, 5), 0.1), 0.99))
    assert plan.iterations == 1 and plan.values == approx(np.full(30, 10))


def test_sweep_history():
    corridor = kurs.Grid("G..S", step_cost=0, discount=0.5)
    assert kurs.value_sweeps(corridor, 2).tolist() == [[0, 0, 0, 0], [0, 1, 0, 0], [0, 1, 0.5, 0]]
    assert kurs.value_sweeps(corridor, 1, in_place=True)[1].tolist() == [0, 1, 0.5, 0.25]


def test_memory_follows_the_transitions():
    kurs.value_iteration(kurs.Grid(SMALL_MAP, discount=0.9))  # compile first
    tracemalloc.start()
    grid = kurs.Grid("\n".join(["." * 100] * 100)[:-1] + "G", slip=0.2, discount=0.99)
    plan, peak = kurs.value_iteration(grid), tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 1000 * len(grid.model.reward)  # a dense array would take 26,000 bytes each
    assert_allclose(kurs.optimality_backup(grid, plan.values), plan.values, atol=1e-9)
