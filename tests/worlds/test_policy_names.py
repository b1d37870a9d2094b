"""A policy means the same, whichever way its states and actions are numbered."""

import gymnasium
import numpy as np
import pandas as pd
import pytest

import kurs

# Ordering when low and waiting when high each pay 1. A log sorts these states the other way.
SHOP = kurs.MDP(
    [[[0, 1]] * 2, [[1, 0]] * 2], [[1, 0], [0, 1]], 1, start=0, horizon=10,
    state_names=["low", "high"], action_names=["order", "wait"],
)  # fmt: skip
RIGHT = {"low": "order", "high": "wait"}


def logged(world, states, actions):
    trace = kurs.collect(world, world.random_policy)
    states, episodes = np.array(states, object), np.arange(300).repeat(trace.lengths)
    columns = {"state": states[trace.states], "next_state": states[trace.next_states]}
    columns |= {"action": np.array(actions)[trace.actions], "reward": trace.rewards}
    frame = pd.DataFrame(columns | {"episode": episodes, "terminated": trace.terminated})
    return kurs.read_log(frame, world.discount)


@pytest.fixture(scope="module")
def log():
    return logged(SHOP, ["low", "high"], ["order", "wait"])


@pytest.mark.parametrize(
    ("policy", "earns"),
    [
        (pd.Series(RIGHT), 10),
        (pd.DataFrame({"wait": [0.2, 1], "order": [0.8, 0]}, ["low", "high"]), 9),
        ({"low": {"order": 0.8, "wait": 0.2}, "high": "wait"}, 9),
    ],
)
def test_labels_are_followed(log, policy, earns):
    assert kurs.logged_return(log, policy).mean == pytest.approx(earns)
    assert kurs.exact_return(SHOP, policy) == pytest.approx(earns)


def test_a_policy_keeps_its_names_when_it_is_rounded_or_mixed(log):
    policy = kurs.safe_policy(log)
    assert kurs.exact_return(SHOP, np.asarray(policy)[::-1]) == 10  # the rows are the other way
    for same in policy.round(2), np.round(policy), policy.astype("f4"), policy.clip(0, 1):
        assert same["low", "order"] == 1 and kurs.exact_return(SHOP, same) == 10
    assert kurs.exact_return(SHOP, 0.9 * policy + 0.05) == pytest.approx(9.5)


def test_letter_case_does_not_part_two_names():
    policy = kurs.safe_policy(logged(SHOP, ["Low", "high"], ["ORDER", "wait"]))
    assert kurs.exact_return(SHOP, policy) == 10


def test_a_number_that_is_also_another_actions_name_is_refused():
    log = logged(SHOP, ["low", "high"], [0, -1])
    assert kurs.logged_return(log, {"low": "0", "high": -1}).mean == pytest.approx(10)
    with pytest.raises(ValueError, match="could be action number 0, or the action named '0'"):
        kurs.logged_return(log, {"low": 0, "high": -1})


def test_tuples_name_the_states_of_a_log():
    states = np.empty(2, object)
    states[:] = (12, False), (np.int64(4), np.True_)
    log = logged(SHOP, states, ["order", "wait"])
    assert log.layout.index((4, True)) == 0
    policy = {(12, False): "order", (4, True): "wait"}
    assert kurs.logged_return(log, policy).mean == pytest.approx(10)


def test_a_log_of_gymnasiums_numbers_serves_its_world():
    lake = kurs.MDP.from_gymnasium(gymnasium.make("FrozenLake-v1"))
    log = logged(lake, range(16), range(4))
    policy = kurs.safe_policy(log)
    assert kurs.exact_return(lake, policy) == kurs.exact_return(lake, np.asarray(policy))
    down = dict.fromkeys(log.states.tolist(), 1)  # it has no action for a hole
    assert kurs.logged_return(log, down).mean == kurs.logged_return(log, [1] * 16).mean
