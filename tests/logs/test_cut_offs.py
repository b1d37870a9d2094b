"""Cut-offs as logs have them: with no next state, or marked as endings."""

from dataclasses import replace

import numpy as np
import pytest

import kurs
from kurs.logs.judging.memory import has_memory
from kurs.logs.learning.counted import Counted
from kurs.worlds.examples import SHOP_RULE, inventory
from tests.helpers.logged_worlds import frame_of, holds, log_of, subscription, width
from tests.helpers.same_trace import assert_same

pytestmark = pytest.mark.filterwarnings("error")
OFFER_IF_COOL = [0, 1, 0]


def without_next_states(trace):
    return kurs.read_log(frame_of(trace).drop(columns="next_state"), layout=trace.layout)


@pytest.mark.parametrize(("horizon", "episodes"), [(2, 100), (3, 2000), (12, 100)])
def test_with_no_next_state_a_log_answers_the_same_question_as_well(horizon, episodes):
    world, held = subscription(horizon), []
    exact = kurs.exact_return(world, OFFER_IF_COOL)
    for seed in range(40):
        played = kurs.collect(world, world.random_policy, 0, episodes, seed)
        whole, bare = kurs.read_log(frame_of(played)), without_next_states(played)
        assert bare.terminated.tolist() == played.terminated.tolist()
        assert not has_memory(Counted.of(bare))
        results = [kurs.logged_return(log, OFFER_IF_COOL, held_out=True) for log in (whole, bare)]
        assert results[0].horizon == results[1].horizon
        assert width(results[1]) < 1.5 * width(results[0])
        held.append([holds(result, exact) for result in results])
    assert np.mean(held, axis=0).min() >= 0.9


@pytest.mark.parametrize("horizon", [2, 3])
def test_q_learning_finds_the_same_values_with_no_next_state(horizon):
    world = subscription(horizon)
    bare = without_next_states(kurs.collect(world, world.random_policy, episodes=20_000))
    learned, exact = kurs.q_learning(bare, 0.001).values, kurs.value_iteration(world).q
    assert learned[:2] == pytest.approx(np.asarray(exact)[:2], rel=0.06)


def test_each_part_of_a_split_borrows_only_from_itself():
    episodes = [[(0, 0, 1, to, False), (to, 0, 1, 0, False), (0, 0, 1, 0, False)] for to in (1, 2)]
    trace = log_of(episodes, unrecorded=[0, 0, 1] * 2)
    assert [trace.part(np.arange(2) == k).next_states[-1] for k in (0, 1)] == [1, 2]


def test_a_step_with_nothing_to_go_by_is_neither_free_nor_known():
    stays, leaves = [(0, 0, -1, 0, False)] * 10, [(0, 1, -2, 0, False)]
    trace = log_of([stays] * 5 + [leaves] * 50, unrecorded=[0] * 50 + [1] * 50)
    assert kurs.safe_policy(trace)[0].tolist() == [1, 0]
    assert not kurs.logged_return(trace, [1]).can_tell
    assert holds(kurs.logged_return(trace, [1], horizon=1), -2)


def test_the_last_steps_rewards_count_where_the_state_tells_the_day():
    days = [[(0, 0, k % 2, 1, False), (1, 0, 10 + k % 3, 0, False)] for k in range(300)]
    result = kurs.logged_return(log_of(days, unrecorded=[0, 1] * 300), [0, 0])
    assert holds(result, 0.5 + 0.9 * 11) and width(result) < 1


def flagged(months, days, seed=0):
    """The shop's log, with each month's last day marked as terminated."""
    frame = frame_of(kurs.collect(inventory(max(days)), SHOP_RULE, 0.4, months, seed))
    left = np.resize(days, months)[frame.episode] - frame.groupby("episode").cumcount()
    return frame.assign(terminated=left == 1)[left > 0]


@pytest.mark.parametrize("last_state", ["given", "none", "done"])
def test_a_last_day_marked_as_terminated_is_read_as_a_cut_off_once_and_for_all(last_state):
    world, frame = inventory(5), flagged(2000, [5])
    if last_state != "given":
        frame["next_state"] = frame.next_state.mask(frame.terminated, {"done": 9}.get(last_state))
    with pytest.warns(UserWarning, match="near step 5.*guess_cut_offs=False") as caught:
        trace = kurs.read_log(frame)
    assert caught[0].filename == __file__ and not trace.terminated.any()
    assert (
        kurs.coverage(trace).empty
        == kurs.coverage(kurs.read_log(frame, guess_cut_offs=False)).empty
    )
    # As endings, one step in five would bring the start's value from 87 to about 25.
    start = kurs.value_iteration(world).values[0]
    assert kurs.q_learning(trace, 0.01).values[0].max() == pytest.approx(start, rel=0.1)
    best = dict(enumerate(kurs.policy_iteration(world).policy.tolist()))
    result = kurs.logged_return(trace, best, held_out=True)
    assert (result.horizon, result.method) == (5, "model")
    assert holds(result, kurs.exact_return(world, list(best.values()))) and width(result) < 5


@pytest.mark.parametrize("months", [12, 100])
def test_months_of_uneven_length_may_each_end_with_a_flag(months):
    days = [31 - 20 * (months == 100), 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31]
    held, exact = [], kurs.exact_return(inventory(31), SHOP_RULE)
    for seed in range(30):
        frame = flagged(months, (days + [31, *days[1:]] * 9)[:months], seed)
        with pytest.warns(UserWarning, match="read as cut-offs"):
            log = kurs.read_log(frame, layout=inventory().layout)
        held.append(holds(kurs.logged_return(log, SHOP_RULE, held_out=True), exact))
    assert np.mean(held) >= 0.9


def test_endings_that_are_believed_stay_and_make_no_model(tmp_path):
    frame = flagged(12, [30])
    trace = kurs.read_log(frame, guess_cut_offs=False)
    assert trace.terminated.sum() == 12
    assert "with_cut_offs" in repr(kurs.logged_return(trace, trace.behaviour))
    trace.save(tmp_path / "log.csv")
    assert_same(kurs.read_log(tmp_path / "log.csv"), trace)
    with pytest.warns(UserWarning):
        assert_same(trace.with_cut_offs(), kurs.read_log(frame))


@pytest.mark.parametrize("horizon", [2, 3, 6, 100])
def test_real_endings_are_not_taken_for_the_clocks(horizon):
    world = subscription(horizon)
    for seed in range(200):
        trace = replace(kurs.collect(world, [1, 1, 0], 0.2, 2 + seed // 4, seed), horizon=None)
        assert trace.with_cut_offs() is trace
