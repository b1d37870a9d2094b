"""Clicks, jackpots and disasters: rewards that few rows show, or none."""

import pickle

import numpy as np
import pandas as pd
import pytest
from scipy.stats import chi2

import kurs
from kurs import labs
from tests.helpers.logged_worlds import frame_of, holds, log_of, pulls, width
from tests.helpers.same_trace import assert_same

pytestmark = pytest.mark.filterwarnings("error")


def clicks(segments, adverts, rows, seed):
    """A click log, and each cell's true rate. The rates average 0.005."""
    rates, rng = (
        np.random.RandomState(0).gamma(2, 0.0025, (segments, adverts)),
        np.random.RandomState(seed),
    )
    state, action = rng.randint(segments, size=rows), rng.randint(adverts, size=rows)
    clicked = rng.random_sample(rows) < rates[state, action]
    return pd.DataFrame({"state": state, "action": action, "reward": clicked * 1}), rates


def test_each_row_is_an_episode_that_ends():
    frame, _ = clicks(3, 4, 500, 0)
    spelt_out = kurs.read_log(frame.assign(episode=frame.index, terminated=True))
    assert len(spelt_out.lengths) == 500 and spelt_out.terminated.all()
    for extra in {}, {"episode": "one visitor", "step": "checkout", "terminated": False}:
        assert_same(kurs.read_log(frame.assign(**extra), one_step=True), spelt_out)


@pytest.mark.parametrize("one_step", [True, False])
def test_a_log_with_no_state_has_one(one_step, tmp_path):
    frame = pd.DataFrame({"episode": [1, 1, 2, 2], "action": list("abab"), "reward": [0, 1, 0, 3]})
    with pytest.raises(ValueError, match="no column 'state'.*columns={'state': None}"):
        kurs.read_log(frame, one_step=one_step)
    trace = kurs.read_log(
        frame, 0.5, one_step=one_step, columns={"state": None, "terminated": None}
    )
    assert kurs.q_learning(trace, 0.01, 2000).values[0] == pytest.approx(
        [0, 2] if one_step else [2, 4], abs=0.05
    )
    trace.save(tmp_path / "log.csv")
    assert_same(kurs.read_log(tmp_path / "log.csv"), trace)


def test_a_log_with_no_state_takes_a_bandits_layout():
    layout = kurs.Layout((1,), ("b", "a"))
    frame = pd.DataFrame({"action": ["a", "b"], "reward": 1})
    trace = kurs.read_log(frame, one_step=True, columns={"state": None}, layout=layout)
    assert trace.actions.tolist() == [1, 0] and trace.terminated.all()


def test_a_file_that_could_be_either_is_offered_both_readings():
    frame, _ = clicks(3, 4, 500, 0)
    with pytest.raises(ValueError, match="one_step=True.*columns={'episode': None}"):
        kurs.read_log(frame)
    with pytest.warns(UserWarning, match="one long episode.*one_step=True") as caught:
        kurs.read_log(frame, columns={"episode": None, "terminated": None})
    assert caught[0].filename == __file__


@pytest.mark.parametrize("count", [0, 1, 50])
def test_a_count_of_clicks_gets_the_exact_poisson_interval(count):
    rows = 100_000
    trace = pulls([1] * count + [0] * (rows - count), reward_range=(0, 1))
    exact = np.nan_to_num(chi2.ppf([0.025, 0.975], [2 * count, 2 * count + 2]) / 2)
    found = np.array(kurs.logged_return(trace, [0, 0], held_out=True).interval) * rows
    assert found == pytest.approx(exact, abs=0.06)


@pytest.mark.parametrize(
    ("size", "logged_chances"),
    [((1, 2, 4000), False), ((3, 80, 10_000), True), ((20, 80, 10_000), False)],
)
def test_a_click_log_goes_through_the_five_lines(size, logged_chances):
    held, ratios = [], []
    for seed in range(60):
        frame, rates = clicks(*size, seed)
        frame = frame.assign(probability=1 / size[1]) if logged_chances else frame
        trace = kurs.read_log(frame, one_step=True)
        assert seed or "safe policy" in repr(labs.dashboard(trace=trace))
        learning, judging = trace.split()
        policy = kurs.safe_policy(learning)
        result = kurs.logged_return(judging, policy, held_out=True)
        held.append(holds(result, (policy[:-1] * rates).sum(axis=1).mean()))
        ratios.append(width(result) / width(kurs.logged_return(judging, policy, "weighted")))
        assert kurs.logged_return(judging, policy).interval[0] >= 0
    assert np.mean(held) >= 0.9 and np.median(ratios) < 1.3


@pytest.mark.parametrize(("discount", "most"), [(1, 3), (0.5, 1.75)])
def test_the_interval_stays_within_the_possible_returns(discount, most):
    trace = log_of([[(0, 0, 1, 0, False)] * 3] * 40, discount)
    low, high = kurs.logged_return(trace, [0]).interval
    assert low < high == pytest.approx(most)
    costs = pulls([-1, -1, -2] * 20, [-2], reward_range=(-2, -1))
    assert kurs.logged_return(costs, [[0.92, 0.08]] * 2).interval[1] <= -1
    assert kurs.logged_return(pulls([1] * 40, reward_range=(1, 9)), [0, 0]).interval[0] == 1


def lottery(prize, usual, other, later=False, places=1):
    """Action 0 pays `usual`, or with chance 0.02 the `prize`. Action 1 pays `other` half the time.

    If `later`, the pay comes a step after the choice. There are so many such `places`.
    """
    pays, rows, end = ([(0.02, prize), (0.98, usual)], [(0.5, other), (0.5, 0)]), [], places + 2
    for action, outcomes in enumerate(pays):
        for state in range(places):
            rows += [(state, action, 1, places + action, 0, False)] * later
        for chance, pay in outcomes:
            paying = [
                (places + action, 0),
                *[(state, action) for state in range(places)] * (not later),
            ]
            rows += [(*cell, chance, end, pay, True) for cell in paying]
    start = [1 / places] * places + [0] * 3
    return kurs.MDP.from_outcomes(end + 1, 2, rows, 1, [end], start)


LOTTERIES = {
    "jackpot": ((200, 0, 2), {}),
    "disaster": ((-200, 3, 2), {}),
    "jackpot, a step later": ((200, 0, 2), {"later": True}),
    "disaster, a step later": ((-200, 3, 2), {"later": True}),
    "jackpots in ten states": ((200, 0, 2), {"places": 10}),
}


@pytest.mark.parametrize(("share", "episodes"), [(0.5, 100), (0.2, 600)])
@pytest.mark.parametrize("name", LOTTERIES)
def test_both_functions_honour_the_range(name, share, episodes):
    world = lottery(*LOTTERIES[name][0], **LOTTERIES[name][1])
    behaviour = world.layout.filled_in(world.layout.allowed * [share, 1 - share])
    today, harmed, held = kurs.exact_return(world, behaviour), [], []
    for seed in range(60):
        played = kurs.collect(world, behaviour, 0, episodes * (3 if "ten" in name else 1), seed)
        frame = frame_of(played).assign(probability=played.probabilities)
        trace = kurs.read_log(frame, 1, layout=world.layout, reward_range=world.reward_range)
        policy = kurs.safe_policy(trace, fallback=behaviour)
        harmed.append(kurs.exact_return(world, policy) < today - 0.1 * max(abs(today), 1))
        low, high = kurs.logged_return(trace, behaviour, held_out=True).interval
        held.append(low <= today <= high)
    assert np.mean(harmed) <= 0.05 and np.mean(held) >= 0.9


def test_a_prize_could_hide_in_the_thin_cells_that_a_well_sampled_one_leads_to():
    roaming = [[(0, 0, 0, 2 + k % 100, False), (2 + k % 100, 0, 0, 1, True)] for k in range(2000)]
    episodes = roaming + [[(0, 1, 1, 1, True)]] * 2000
    assert kurs.safe_policy(log_of(episodes))[0].tolist() == [0, 1]
    assert kurs.safe_policy(log_of(episodes, reward_range=(0, 200)))[0].tolist() == [0.5, 0.5]


def test_both_halves_know_a_prize_that_only_one_of_them_holds():
    for half in pulls([200] + [0] * 99).split():
        assert holds(kurs.logged_return(half, [0, 0], held_out=True), 2)


def test_an_ending_that_is_in_no_row():
    stays = 0.995
    world = kurs.MDP(
        [[[stays, 1 - stays]], [[0, 1]]], [[1], [0]], terminal=[1], start=0, horizon=12
    )
    logs = (
        kurs.read_log(frame_of(kurs.collect(world, [0, 0], 0, 20, seed))) for seed in range(100)
    )
    exact = (1 - (0.9 * stays) ** 12) / (1 - 0.9 * stays)
    assert np.mean([holds(kurs.logged_return(t, t.behaviour), exact) for t in logs]) >= 0.9


def test_a_range_does_not_stop_a_gain_that_the_log_shows():
    world = lottery(200, 0, 2)
    policy = kurs.safe_policy(kurs.collect(world, world.random_policy, 0, 5000))
    assert policy[0].tolist() == [1, 0]
    assert kurs.safe_policy(pulls([0] * 5000, [1] * 5000, reward_range=(0, 200)))[0].tolist() == [
        0,
        1,
    ]


@pytest.mark.parametrize(
    ("stated", "assumed", "words"),
    [
        (None, (0, 2), "from 0 to 2. If it can pay more"),
        ((-5, 2000), (-5, 2000), "from -5 to 2,000."),
    ],
)
def test_each_result_says_which_range_it_assumed(stated, assumed, words):
    frame = pd.DataFrame({"state": 0, "action": 0, "reward": [1, 2] * 50})
    for part in kurs.read_log(frame, one_step=True, reward_range=stated).split():
        policy = pickle.loads(pickle.dumps(kurs.safe_policy(part).copy()))
        for result in policy, kurs.logged_return(part, policy):
            assert result.reward_range == assumed
            assert words in repr(result) and words in result._repr_html_()
