"""The quick ways with a large world give what the plain ways give."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

import kurs
from kurs.engine.safeguards import shortcuts, ties
from kurs.worlds.examples import SLIPPERY_MAP
from tests.helpers import precise
from tests.helpers.mdps import solvers
from tools.pit_maps import faults, pit_map

OPEN = "\n".join(["." * 30] * 30)[:-1] + "G"


def walled(seed):
    squares = np.random.default_rng(seed).choice(list(".#P"), (24, 24), p=[0.83, 0.15, 0.02])
    squares[0, :2], squares[-1, -1] = ("S", "P"), "G"
    return "\n".join(map("".join, squares))


def plainly(work, *arguments):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(shortcuts, "LARGE", 10**9)
        return work(*arguments)


def sparse_mdp(outcomes, discount, states=300, actions=6):
    rng, row = np.random.default_rng(outcomes), np.arange(states * actions * outcomes)
    chances = rng.dirichlet(np.ones(outcomes), states * actions).ravel()
    after, rewards = rng.integers(states, size=len(row)), rng.normal(size=len(row))
    pairs = divmod(row // outcomes, actions)
    rows = np.column_stack([*pairs, chances, after, rewards, 0 * row])
    p = np.zeros((states, actions, states))
    np.add.at(p, (*pairs, after), chances)
    return kurs.MDP.from_outcomes(states, actions, rows, discount), p


@pytest.mark.parametrize("discount", [0.9, 1])
@pytest.mark.parametrize("step_cost", [0, 0.04])
@pytest.mark.parametrize("slip", [0, 0.2, 0.9, 1])
def test_sweeps_between_rounds_change_no_answer(slip, step_cost, discount):
    grid = kurs.Grid(walled(round(10 * slip)), step_cost, slip, discount)
    plan, plain = kurs.policy_iteration(grid), plainly(kurs.policy_iteration, grid)
    assert_allclose(plan.values, plain.values, rtol=0, atol=1e-11)
    earned, finite = kurs.evaluate_policy(grid, plan.policy).values, np.isfinite(plan.values)
    assert_allclose(earned[finite], plan.values[finite], rtol=0, atol=1e-9)


@pytest.mark.parametrize("discount", [0.99, 1])
def test_sweeps_save_most_rounds(discount):
    grid = kurs.Grid(OPEN, slip=0.2, discount=discount)
    assert kurs.policy_iteration(grid).iterations <= 3
    assert plainly(kurs.policy_iteration, grid).iterations > 10


def test_a_small_world_counts_the_textbooks_rounds():
    grid = kurs.Grid(SLIPPERY_MAP, slip=0.2, discount=0.95)
    assert kurs.policy_iteration(grid).iterations == plainly(kurs.policy_iteration, grid).iterations


@pytest.mark.parametrize("discount", [0.9, 1])
def test_a_poor_suggestion_is_not_taken(monkeypatch, discount):
    grid = kurs.Grid(OPEN, slip=0.2, discount=discount)
    plain = plainly(kurs.policy_iteration, grid)
    monkeypatch.setattr(shortcuts, "suggested_rows", lambda _, rows, values: rows - rows % 4)
    plan = kurs.policy_iteration(grid)
    assert plan.iterations == plain.iterations and plan.values.tolist() == plain.values.tolist()


@pytest.mark.parametrize("seed", range(6))
def test_shortcuts_on_free_slippery_moves_against_300_digits(monkeypatch, seed):
    monkeypatch.setattr(shortcuts, "LARGE", 0)
    text = pit_map(10, seed, 0.2)
    plan = kurs.policy_iteration(kurs.Grid(text, step_cost=0, slip=0.02))
    expected = precise.best_values(text, 0.02)
    assert_allclose(plan.values, expected, rtol=0, atol=1e-9)
    assert_allclose(precise.policy_values(text, 0.02, plan.policy), expected, rtol=0, atol=1e-9)
    assert not list(faults(12, seed))


@pytest.mark.parametrize("slip", [0, 0.2, 0.5, 0.9])
@pytest.mark.parametrize("text", [OPEN, walled(1)], ids=["open", "walled"])
def test_the_quickest_tie_is_within_a_part_in_a_thousand(text, slip):
    timing = kurs.Grid(text, step_cost=1, slip=slip, goal=0, pit=0)
    fewest = plainly(kurs.policy_iteration, timing).values
    policy, finite = ties.quickest(timing, timing.layout.allowed), np.isfinite(fewest)
    assert_allclose(kurs.evaluate_policy(timing, policy).values[finite], fewest[finite], rtol=1e-3)


def test_an_end_too_far_for_sweeps_to_count_is_still_made_for(monkeypatch):
    monkeypatch.setattr(shortcuts, "LARGE", 0)
    rows = [(0, a, p, 0, 0, end) for a, c in enumerate([1e-8, 1e-7, 1e-9]) for p, end in
            [(c, True), (1 - c, False)]]  # fmt: skip
    assert kurs.value_iteration(kurs.MDP.from_outcomes(1, 3, rows)).policy.tolist() == [1]


@solvers
@pytest.mark.parametrize("outcomes", [1, 3, 4, 40])
def test_few_and_many_outcomes_against_dense_algebra(solve, outcomes):
    mdp, p = sparse_mdp(outcomes, 0.9)
    plan, rewards = solve(mdp), mdp.expected_rewards
    assert_allclose((rewards + 0.9 * p @ plan.values).max(axis=1), plan.values, rtol=0, atol=2e-9)
    uniform = np.linalg.solve(np.eye(len(p)) - 0.9 * p.mean(axis=1), rewards.mean(axis=1))
    assert_allclose(kurs.evaluate_policy(mdp, mdp.random_policy).values, uniform, atol=1e-12)


def test_a_state_with_no_finite_value_spoils_no_other_states_sweeps():
    alone, beside = (kurs.value_iteration(kurs.Grid(text)) for text in ("S..G", ".#S..G"))
    assert beside.iterations == alone.iterations == 4
