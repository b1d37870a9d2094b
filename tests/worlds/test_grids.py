"""Typed maps, and learning from their episodes."""

import re

import numpy as np
import pytest
from numpy.testing import assert_allclose
from pytest import approx

import kurs
from kurs import labs
from kurs.worlds.examples import RIGHT_THEN_DOWN, SMALL_MAP

CLEAN = "S.#\n.P+2.5\n..G"
GRID = kurs.Grid(SMALL_MAP)
EXACT = kurs.evaluate_policy(GRID, GRID.random_policy).values


@pytest.mark.parametrize(
    "typed",
    [
        CLEAN.lower(),
        CLEAN.replace("\n", "\r\n") + "\r\n",
        "\n\n    S . #\n\n\t. P +2,5 \n  .\u00a0. G\n\n",
        "\ufeff" + CLEAN,
        "S.#\n.−1+٢٫٥\n..G",
    ],
)
def test_maps_as_people_type_them(typed):
    for ours, theirs in zip(kurs.Grid(typed).model, kurs.Grid(CLEAN).model, strict=True):
        assert ours.tolist() == theirs.tolist()


@pytest.mark.parametrize(
    ("typed", "message"),
    [
        ("\nS..\n\n.G", "^Line 4 of the map has 2 squares, but line 2 has 3"),
        ("S..\n.x.", "^Line 2 of the map, square 2: unknown symbol 'x'"),
        ("x..", "^Line 1 of the map, square 1: "),
        ("\r\n\r\n    S . .\r\n\t. +10 x\r\n", "^Line 4 of the map, square 3: "),
        ("S 5", "square 2.*with its sign"),
        ("S +1,000", "square 2.*two ways"),
        ("S +2000000000000", "square 2: a reward must be from"),
        ("S.\nG", "has 1 square, but line 1 has 2"),
        (" \n", "no square"),
        ("G#+2", "no square"),
        ("." * 100_001, "too large"),
        (".\n" * 1_000_001, "too large"),
    ],
    ids=range(12),
)
def test_map_errors_give_their_place(typed, message):
    with pytest.raises(ValueError, match=message) as caught:
        kurs.Grid(typed)
    in_a_cell, in_the_lab = caught.value._render_traceback_(), labs.planning(my_map=typed).error
    assert in_a_cell == [in_the_lab] == [str(caught.value)]
    assert not re.search(r"Error|\brow \d|column", in_the_lab)


def test_slips_go_sideways_and_walls_block():
    grid = kurs.Grid(".P.\n.SG\n.#.", step_cost=0.1, slip=0.2, goal=5, pit=-3)
    q = kurs.action_values(grid, np.arange(9.0))
    assert q[4, 1] == approx(-0.1 + 0.8 * 5 + 0.1 * -3 + 0.1 * 4)


def test_terminal_steps_do_not_bootstrap_and_cut_off_steps_do():
    ended = kurs.collect(kurs.Grid("SG", step_cost=0), [1, 1], episodes=1)
    cut = kurs.collect(kurs.Grid("S.G", step_cost=0, horizon=1), [1, 1, 1], episodes=1)
    for trace, expected in (ended, 1), (cut, 50):
        assert kurs.td_values(trace, 1, 1, initial=50).values[0] == expected
        assert kurs.q_learning(trace, 1, 1, initial=50).values[0, 1] == expected
    assert "cut-off" in repr(kurs.monte_carlo(cut)) and "cut-off" in repr(kurs.episode_returns(cut))
    assert "cut" not in repr(kurs.monte_carlo(ended)) + repr(kurs.episode_returns(ended))


def test_learners_reach_the_exact_answers():
    trace = kurs.collect(GRID, RIGHT_THEN_DOWN, exploration=1, episodes=5000)
    assert_allclose(kurs.td_values(trace, 0.001).values, EXACT, atol=0.05)
    assert_allclose(kurs.q_learning(trace).values, kurs.value_iteration(GRID).q, atol=1e-9)
    assert vars(kurs.coverage(trace)) == {"filled": 32, "empty": 0, "thin": 0, "states": 9}


def test_sampled_and_exact_returns_agree_on_a_slippery_cut_off_world():
    grid = kurs.Grid("S.P\nS.G", slip=0.4, discount=0.9, horizon=4)
    sampled = kurs.sampled_return(grid, [1] * 6, episodes=50_000)
    assert sampled.mean == approx(kurs.exact_return(grid, [1] * 6), abs=3 * sampled.standard_error)
    unlimited = kurs.evaluate_policy(grid, [1] * 6).values[[0, 3]].mean()
    assert kurs.exact_return(grid, [1] * 6, unlimited=True) == approx(unlimited)


def test_monte_carlo_by_hand():
    layout = kurs.Layout((4,), ("go",))
    trace = kurs.Trace(
        layout, [0, 1, 0, 0], [0] * 4, [1, 2, 4, 3], [1, 0, 2, 2], [0.5, 0.5, 0, 0], [0, 3]
    )
    first, every = kurs.monte_carlo(trace), kurs.monte_carlo(trace, first_visit=False)
    assert_allclose(first.values, [3, 4, np.nan, np.nan])
    assert_allclose(every.values, [10 / 3, 4, np.nan, np.nan])
    assert every.counts.tolist() == [3, 1, 0, 0]
    assert_allclose(every.standard_errors[:2], [2 / 9, np.nan])
