"""Field visits and their learners, against a second implementation and closed forms."""

from itertools import count

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from pytest import approx

import kurs
from kurs.learners.q import q_update
from kurs.learners.td import td_update
from tools import plain

rates = st.floats(0, 1)
seeds = st.integers(0, 2**32 - 1) | st.integers(kurs.SEED - 2, kurs.SEED + 1002)


def some_policy(n, seed):
    return np.random.default_rng(seed).integers(n + 1, size=3**n).tolist()


@given(
    wear=st.lists(rates, min_size=1, max_size=8),
    exploration=rates,
    discount=st.floats(0, 0.9999),
    step_size=st.floats(0.01, 1),
    sweeps=st.integers(0, 5),
    initial=st.floats(-30, 30),
    horizon=st.integers(1, 30),
    seed=seeds,
)
def test_learners_match_plain_python(
    wear, exploration, discount, step_size, sweeps, initial, horizon, seed
):
    n, world = len(wear), kurs.FieldVisits(wear, discount=discount, horizon=horizon)
    assert world.hand_rule.tolist() == plain.hand_rule(n)
    policy = some_policy(n, seed)
    steps = plain.collect(policy, exploration, 12, seed, wear, horizon)
    trace = kurs.collect(world, policy, exploration, 12, seed)
    assert list(zip(*trace.steps[:4], strict=True)) == steps

    v = kurs.td_values(trace, step_size, sweeps)
    expected = plain.td(steps, step_size, sweeps, n, discount, horizon)
    for ours, theirs in zip(
        (v.values, v.mean_start_values, v.largest_updates), expected, strict=True
    ):
        assert_allclose(ours, theirs, atol=1e-10)
    q = kurs.q_learning(trace, step_size, sweeps, initial)
    table = plain.q_learning(steps, step_size, sweeps, initial, n, discount)
    assert q.values.tolist() == table
    assert q.greedy().tolist() == plain.greedy(table)
    cells = kurs.coverage(trace)
    assert (cells.filled, cells.empty, cells.thin) == plain.coverage(steps, n)


@given(wear=st.lists(rates, min_size=1, max_size=3), exploration=rates, discount=rates, seed=seeds)
def test_exact_return_matches_uncapped_waits(wear, exploration, discount, seed):
    world, policy = (
        kurs.FieldVisits(wear, discount=discount, horizon=9),
        some_policy(len(wear), seed),
    )
    expected = plain.exact_return(policy, exploration, wear, discount, 9)
    assert kurs.exact_return(world, policy, exploration) == approx(expected, abs=1e-9)


def test_six_subscribers_are_scored_exactly_and_eight_by_sampling():
    six, eight = kurs.FieldVisits(kurs.WEAR[:6]), kurs.FieldVisits(kurs.WEAR)
    expected = plain.exact_return(plain.hand_rule(6), wear=kurs.WEAR[:6])
    assert kurs.exact_return(six, six.hand_rule) == approx(expected)
    assert kurs.sampled_return(eight, [8] * 3**8).mean == 0


def counting():
    calls = count()
    return lambda waits: next(calls) % 5


def remembering():
    last = [0]

    def rule(waits):
        last[0] = max((i for i in range(5) if i != last[0]), key=lambda i: waits[i] * kurs.WEAR[i])
        return last[0]

    return rule


def seldom_straying():
    rng = np.random.default_rng(0)
    return lambda waits: 5 if rng.random() < 0.001 else waits.index(max(waits))


@pytest.mark.parametrize("make", [counting, remembering, seldom_straying])
def test_a_function_with_memory_or_chance_has_no_exact_return(world, make):
    with pytest.raises(ValueError, match="policy gave two different actions.*sampled_return"):
        kurs.exact_return(world, make())


def test_a_function_with_a_counter_can_be_sampled(world):
    waits = [[t + start if t < 5 else 4 for start in range(6)] for t in range(30)]
    pay = [np.mean([plain.mean_pay(plain.WEAR[t % 5], w) for w in waits[t]]) for t in range(30)]
    found = kurs.sampled_return(world, counting(), episodes=1000)
    assert found.mean == approx(0.9 ** np.arange(30) @ pay, abs=3 * found.standard_error)


def test_unlimited_horizon_of_a_closed_form():
    # Visited every period, a subscriber never wears: only the first visit can gain.
    world = kurs.FieldVisits([0.5], gains=(1, 3, 9), cost=2, discount=0.5)
    first = np.mean([plain.mean_pay(0.5, wait) + 0.5**wait for wait in range(6)])
    assert kurs.exact_return(world, [0, 0, 0], unlimited=True) == approx(first - 1)


def test_default_scoring_episodes_are_fresh(world):
    fresh = kurs.sampled_return(world, world.hand_rule, episodes=20_000)
    assert fresh.mean == approx(20.748, abs=3 * fresh.standard_error)
    replayed = kurs.sampled_return(world, world.hand_rule, seed=kurs.SEED)
    assert not set(fresh.samples) & set(replayed.samples)


def test_an_episode_played_by_hand_is_the_traces(world, trace):
    episode = kurs.Episode(world, 7)
    while not episode.over:
        episode.step(world.hand_rule[episode.state])
    assert episode.rewards == trace.rewards[210:240].tolist()
    with pytest.raises(ValueError, match="cut off"):
        episode.step(0)


def test_own_updates_run_in_the_same_loops(trace):
    own = kurs.td_values(trace, sweeps=2, update=td_update.py_func)
    assert_allclose(own.values, kurs.td_values(trace, sweeps=2).values)
    own = kurs.q_learning(trace, sweeps=2, update=q_update.py_func)
    assert_allclose(own.values, kurs.q_learning(trace, sweeps=2).values)
    assert set(kurs.td_values(trace, sweeps=1, update=lambda *_: 3).values) == {0, 3}
    with pytest.raises(ZeroDivisionError):
        kurs.q_learning(trace, update=lambda *_: 1 / 0)


def test_fallback_and_trust(world, trace):
    assert (kurs.q_learning(trace, initial=30).greedy(world.hand_rule) == world.hand_rule).all()
    q = kurs.q_learning(kurs.collect(world, world.hand_rule, 0.05))
    state = world.layout.index((0, 0, 0, 1, 2))
    assert (q.greedy()[state], q.greedy(world.hand_rule, min_samples=5)[state]) == (2, 4)


@pytest.mark.needs("03-immediate-reward")
def test_mean_rewards_approach_the_exact_ones(world):
    from kurs_content.lesson03_immediate_reward.exact_means import exact_mean_rewards

    table = kurs.mean_rewards(kurs.collect(world, world.hand_rule, 0.5, 30_000))
    exact, many = exact_mean_rewards(world, world.hand_rule, 0.5), table.counts > 500
    assert many.sum() > 200
    assert (abs(table.values - exact)[many] < 4 * 4.5 / np.sqrt(table.counts[many])).all()


def test_q_learning_heads_for_the_endless_data_model():
    world = kurs.FieldVisits(kurs.WEAR[:2])
    limit = kurs.value_iteration(kurs.endless_data_model(world, world.hand_rule, 0.7))
    q = kurs.q_learning(kurs.collect(world, world.hand_rule, 0.7, 60_000), 0.0005, 200)
    assert_allclose(q.values, limit.q, atol=0.25)


def test_double_q_learning_matches_a_plain_version(world):
    trace = kurs.collect(world, world.hand_rule, 0.5, episodes=20)
    tables, tried = np.zeros((2, 243, 6)), np.zeros((2, 243, 6))
    for _ in range(3):
        for t, (s, a, r, after) in enumerate(plain.collect(plain.hand_rule(), 0.5, 20)):
            own, other = tables[t // 30 % 2], tables[1 - t // 30 % 2]
            own[s, a] += 0.3 * (r + 0.9 * other[after, own[after].argmax()] - own[s, a])
            tried[t // 30 % 2, s, a] = 1
    expected = tables.sum(axis=0) / np.maximum(tried.sum(axis=0), 1)
    assert_allclose(kurs.double_q_learning(trace, 0.3, 3).values, expected)


def test_a_feature_per_state_makes_the_linear_learner_a_table(world):
    trace = kurs.collect(world, world.hand_rule, 0.3)
    whole_state = kurs.indicator_features(world.layout, together=5)
    assert_allclose(
        kurs.linear_q_learning(trace, whole_state, 0.1).values, kurs.q_learning(trace).values
    )


def test_linear_learner_matches_a_plain_version(world):
    x, w = np.random.default_rng(0).normal(size=(243, 4)), np.zeros((4, 6))
    for s, a, r, after in plain.collect(plain.hand_rule(), 0.5, 10) * 2:
        w[:, a] += 0.01 * (r + 0.9 * max(x[after] @ w) - x[s] @ w[:, a]) * x[s]
    trace = kurs.collect(world, world.hand_rule, 0.5, 10)
    assert_allclose(kurs.linear_q_learning(trace, x, 0.01, 2).weights, w)
    features = kurs.indicator_features(world.layout).toarray()
    assert np.flatnonzero(features[world.layout.index((2, 0, 1, 1, 0))]).tolist() == [
        2,
        3,
        7,
        10,
        12,
    ]
    with pytest.raises(kurs.Diverged, match="step_size=1"):
        kurs.linear_q_learning(kurs.collect(world, world.hand_rule, 0.2), step_size=1)


def test_results_print_as_short_tables(world, trace):
    results = {
        "wear": world,
        "(1,0,0,1,0)": trace,
        "21.562": kurs.td_values(trace),
        "untried": kurs.q_learning(trace),
        "1,355": kurs.coverage(trace),
        "cut-off return": kurs.monte_carlo(trace),
    }
    for words, result in results.items():
        assert words in repr(result) and words in result._repr_html_()
        assert repr(result).count("\n") < 12
    assert "<i>" not in kurs.Table(["<i>"], [["<i>"]], "<i>")._repr_html_()
