"""Traces built by hand, terminal states, and traces whose values are not finite."""

from dataclasses import replace

import numpy as np
import pytest
from pytest import approx

import kurs
from kurs.worlds.examples import RIGHT, RIGHT_THEN_DOWN, SMALL_MAP, UP

LAYOUT = kurs.Layout((3,), ("go",))
TABLES = kurs.q_learning, kurs.double_q_learning
LEARNERS = kurs.td_values, *TABLES, kurs.linear_q_learning


def by_hand(states, rewards, next_states, discounts, starts, **more):
    return kurs.Trace(
        LAYOUT, states, [0] * len(states), rewards, next_states, discounts, starts, **more
    )


def test_steps_after_a_terminal_one_need_a_new_episode():
    with pytest.raises(ValueError, match="Step 0 is terminal, so episode_starts must hold 1"):
        by_hand([0, 0], [1, 0], [0, 0], [0, 0], [0])
    with pytest.raises(ValueError, match="Step 1 is terminal"):
        by_hand([0, 1, 2], [1, 0, 0], [1, 2, 0], 0.9, [0], terminal=[2])
    assert kurs.monte_carlo(by_hand([0, 0], [1, 0], [2, 2], [0, 0], [0, 1]))[0] == 0.5


def test_a_zero_put_among_the_discounts_is_an_end(trace):
    with pytest.raises(ValueError, match="Step 4 is terminal"):
        replace(trace, discounts=0.9 * (np.arange(len(trace)) != 4))


def test_steps_must_follow_one_another():
    with pytest.raises(ValueError, match=r"next_states\[1\] is 2, but states\[2\] is 0"):
        by_hand([0, 1, 0], [1, 1, 1], [1, 2, 1], 0.9, [0])


@pytest.mark.parametrize(
    "ends",
    [
        {"discounts": [0.5, 0]},
        {"discounts": 0.5, "terminated": [False, True]},
        {"discounts": 0.5, "terminal": [2]},
    ],
    ids=str,
)
def test_three_ways_to_mark_an_end(ends):
    trace = by_hand([0, 1], np.array([False, True]), [1, 2], starts=[0], **ends)
    assert kurs.td_values(trace, 1, 2, initial=9).values.tolist() == [0.5, 1, 0]
    assert not trace.cut_off.any()


def test_one_discount_and_no_ends_means_cut_off():
    trace = by_hand([0, 1], [0, 1], [1, 2], 0.5, [0])
    assert kurs.td_values(trace, 1, 2, initial=8).values.tolist() == [2.5, 5, 8]


def test_a_discount_of_0_ends_nothing():
    world = kurs.FieldVisits(discount=0)
    trace = replace(kurs.collect(world, world.hand_rule), reward_range=None)
    assert kurs.episode_returns(trace).samples.tolist() == trace.rewards[::30].tolist()
    assert (kurs.td_values(trace, sweeps=0, initial=4).values == 4).all()


def test_terminal_states_are_worth_0_whether_met_or_not():
    grid = kurs.Grid("S.G\n.#P")
    trace = kurs.collect(grid, [RIGHT] * 6)
    assert kurs.td_values(trace, initial=5).values == approx([0.92, 0.96, 0, 5, 0, 0])
    for learner in TABLES:
        assert learner(trace, initial=5).values.any(axis=1).tolist() == [1, 1, 0, 1, 0, 0]
    assert not kurs.linear_q_learning(trace).values[grid.terminal].any()


@pytest.mark.parametrize("learner", LEARNERS)
@pytest.mark.parametrize(("episodes", "exploration"), [(300, 0), (3, 0), (300, 1)])
def test_field_visits_have_no_finite_value_at_discount_1(learner, episodes, exploration):
    world = kurs.FieldVisits(discount=1)
    with pytest.raises(ValueError, match="At discount 1, trace gives state .* no finite value"):
        learner(kurs.collect(world, world.hand_rule, exploration, episodes))


def test_a_loop_that_only_some_episodes_fall_into():
    stuck = kurs.collect(kurs.Grid("SG\n##\nS."), [RIGHT] * 6)
    with pytest.raises(ValueError, match=r"state \(2,1\) no finite value"):
        kurs.td_values(stuck)
    assert kurs.q_learning(stuck)[0, 0][RIGHT] == approx(0.96)

    paid_to_wander = kurs.collect(kurs.Grid(SMALL_MAP, step_cost=-0.1), RIGHT_THEN_DOWN, 1)
    with pytest.raises(ValueError, match="no finite value"):
        kurs.q_learning(paid_to_wander)
    assert kurs.td_values(paid_to_wander, 0.002, 200)[0, 0] == approx(3.7, abs=0.3)


def test_cut_off_episodes_and_free_loops_are_learned_from_at_discount_1():
    grid = kurs.Grid("\n".join(["." * 12] * 11 + ["S.G" + "." * 9]), horizon=20)
    for seed in range(50):
        assert np.isfinite(
            kurs.td_values(kurs.collect(grid, grid.random_policy, 0, 50, seed))[11, 0]
        )
    idle = kurs.collect(kurs.Grid(SMALL_MAP, step_cost=0), [UP] * 9, episodes=2)
    assert not kurs.td_values(idle).values.any()
