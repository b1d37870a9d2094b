"""Improving on a log's behaviour."""

import copy
import pickle
from dataclasses import replace

import numpy as np
import pytest

import kurs
from kurs import exercises, labs
from kurs.worlds.examples import SHOP_RULE, inventory
from tests.helpers.logged_worlds import NAMES, log_of, pulls, setting


@pytest.mark.parametrize("known", [True, False])
@pytest.mark.parametrize("name", NAMES)
def test_it_beats_the_behaviour_and_hardly_ever_falls_below(name, known):
    world, rule, rate, episodes = setting(name)
    scores = []
    for seed in range(20 if name == "field visits" else 100):
        trace = kurs.collect(world, rule, rate, episodes, seed)
        policy = kurs.safe_policy(trace if known else replace(trace, probabilities=None))
        met = trace.counts.any(axis=1)
        assert not policy[met][trace.counts[met] == 0].any()
        scores.append(kurs.exact_return(world, policy))
    today = kurs.exact_return(world, rule, rate)
    assert np.mean(scores) > today + 0.1 * abs(today)
    assert np.mean(np.array(scores) < today) <= 0.02


@pytest.mark.parametrize("name", ["lake", "inventory"])
def test_a_behaviour_that_is_nearly_the_best_is_not_spoiled(name):
    world, _, _, episodes = setting(name)
    best = kurs.policy_iteration(world).policy
    logs = (kurs.collect(world, best, 0.02, episodes, seed) for seed in range(100))
    scores = np.array([kurs.exact_return(world, kurs.safe_policy(log)) for log in logs])
    assert np.mean(scores < kurs.exact_return(world, best, 0.02)) <= 0.01


@pytest.mark.parametrize(("discount", "best"), [(0.99, -(1 - 0.99**13) / 0.01), (1, -13)])
@pytest.mark.parametrize("rate", [0, 0.1, 0.5])
def test_on_the_cliff_it_reaches_the_goal_by_the_best_way(rate, discount, best):
    cliff = kurs.book.cliff(discount=discount)
    trace = kurs.collect(cliff, kurs.policy_iteration(cliff).policy, rate)
    assert kurs.exact_return(cliff, kurs.safe_policy(trace)) == pytest.approx(best)


@pytest.mark.parametrize(
    ("rewards", "chances"),
    [
        ([[0, 2] * 20, [10, 12] * 20], [0, 1]),  # a clear lead
        ([[0, 2] * 20, [0.2, 2.2] * 20], [0.5, 0.5]),  # within the noise
        ([[0, 2] * 48, [50] * 4], [0.96, 0.04]),  # thin, however good it looks
        ([[0, 2] * 48, [0.5] * 4], [1, 0]),  # rare, and it looks worse
        ([[0] * 6, [50] * 2], [0.75, 0.25]),  # nothing is well sampled
        ([[-5, -7] * 10, []], [1, 0]),  # an untried cell's 0 does not win
        ([[0.1] * 40, [0.1] * 11], [40 / 51, 11 / 51]),  # rounding is no lead
    ],
)
def test_one_decision(rewards, chances):
    assert kurs.safe_policy(pulls(*rewards))[0] == pytest.approx(chances)


def test_logged_chances_are_kept_in_place_of_the_counts():
    trace = pulls([1] * 3, [1] * 3, [], probabilities=[0.6] * 3 + [0.2] * 3)
    assert kurs.safe_policy(trace)[0] == pytest.approx([0.75, 0.25, 0])
    assert trace.behaviour[0] == pytest.approx([0.75, 0.25, 0])
    assert replace(trace, probabilities=None).behaviour[0].tolist() == [0.5, 0.5, 0]
    assert "estimated" not in repr(kurs.safe_policy(trace))
    assert "estimated" in repr(kurs.safe_policy(replace(trace, probabilities=None)))


def test_an_untried_cell_stays_out_of_the_targets():
    """Way a costs 1 + 10. Way b costs 5. State 1's untried cell would make a look like 1."""
    ways = [[(0, 0, -1, 1, False), (1, 0, -10, 2, True)], [(0, 1, -5, 2, True)]] * 20
    trace = log_of(ways)
    assert kurs.q_learning(trace).greedy(fallback=[0, 0, 0])[0] == 0
    assert kurs.safe_policy(trace)[0].tolist() == [0, 1]


def test_a_state_seen_only_at_a_cut_off_is_not_taken_to_be_free():
    stays, leaves = [(0, 0, -1, 0, False)] * 10, [(0, 1, -2, 1, False)]
    assert kurs.safe_policy(log_of([stays] * 2 + [leaves] * 20))[0].tolist() == [1, 0]


def test_a_fallback_acts_where_the_log_never_was():
    world = kurs.FieldVisits()
    trace = kurs.collect(world, world.hand_rule)
    policy = kurs.safe_policy(trace, fallback=world.hand_rule)
    assert policy.tolist() == world.layout.probabilities(world.hand_rule).tolist()
    assert kurs.safe_policy(trace)[~trace.met] == pytest.approx(1 / 6)


def test_the_unit_of_the_rewards_changes_nothing():
    trace = kurs.collect(inventory(), SHOP_RULE, 0.5, 100)
    for unit in 1e-9, 1e9:
        scaled = replace(trace, rewards=unit * trace.rewards, reward_range=None)
        assert kurs.safe_policy(scaled) == pytest.approx(np.asarray(kurs.safe_policy(trace)))


@pytest.fixture(scope="module")
def robots():
    robot = kurs.book.recycling_robot()
    return robot, kurs.safe_policy(kurs.collect(robot, robot.random_policy, episodes=30))


def test_it_serves_as_any_other_policy(robots):
    robot, policy = robots
    best = kurs.policy_iteration(robot)
    assert kurs.evaluate_policy(robot, policy).values == pytest.approx(best.values)
    assert set(kurs.collect(robot, policy).probabilities) == {1}
    assert "given policy" in repr(labs.dashboard(world=robot, policy=policy))


@pytest.mark.needs("10-beyond-the-table")
def test_it_can_enter_the_challenge():
    assert "no score" not in repr(exercises.challenge(kurs.safe_policy, data_sets=2))


def test_it_is_an_array_that_names_index(robots):
    _, policy = robots
    assert policy["low", "recharge"] == policy[1, 2] == policy["low"][2] == 1
    assert policy.argmax(axis=1).tolist() == [0, 2]
    for derived in policy.T, policy.sum(axis=1), policy.argmax(axis=1), policy > 0:
        assert repr(derived).startswith("array(")
    for same in policy.copy(), copy.deepcopy(policy), pickle.loads(pickle.dumps(policy)):
        assert repr(same) == repr(policy)
    assert repr(policy).splitlines()[3].split()[:4] == ["low", "–", "–", "1.00"]
    assert "1.00" in [text.get_text() for text in policy.plot().texts]


def test_it_goes_by_names_where_they_are_in_another_order(robots):
    robot, _ = robots
    trace = kurs.collect(robot, robot.random_policy, episodes=30)
    turned = kurs.Layout((2,), ("recharge", "wait", "search"), state_names=("low", "high"))
    columns = 1 - trace.states, 2 - trace.actions, trace.rewards, 1 - trace.next_states
    policy = kurs.safe_policy(kurs.Trace(turned, *columns, 0.9, trace.episode_starts))
    assert policy.tolist() == [[1, 0, 0], [0, 0, 1]]
    assert robot.layout.probabilities(policy).tolist() == [[1, 0, 0], [0, 0, 1]]
    policy["high"] = [0, 1, 0]
    assert robot.layout.probabilities(policy).tolist() == [[0, 1, 0], [0, 0, 1]]
    with pytest.raises(ValueError, match="layout=world.layout"):
        kurs.exact_return(inventory(), policy)


def test_a_name_in_its_table_stays_text():
    trace = pulls([1])
    named = replace(trace, layout=kurs.Layout((2,), ("<b>",), state_names=("<i>", "end")))
    assert "<i>" not in kurs.safe_policy(named)._repr_html_()
