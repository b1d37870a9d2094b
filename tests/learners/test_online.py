"""The online learners, against a plain second implementation that is given the same draws."""

import numpy as np
import pytest

import kurs
from kurs import book
from kurs.engine import experiment
from kurs.engine.online import METHODS
from tests.helpers.counting import Counting, lumpy
from tests.helpers.worlds import PIT
from tools import plain_online as plain

MDPS = {
    "lumpy": lumpy(),
    "slippery": kurs.Grid(PIT, slip=0.3, discount=0.95, horizon=40),
    "gambler": book.gambler(0.55, 12),
    "firm": kurs.Grid(PIT, discount=0.95, horizon=40),
}
CREW = kurs.FieldVisits(kurs.WEAR[2:6], discount=0.7, horizon=9)
CASES = [
    ("sarsa", {}),
    ("sarsa", {"n": 3}),
    ("sarsa", {"n": 500}),
    ("expected_sarsa", {}),
    ("q_learning", {}),
    ("double_q_learning", {}),
    ("monte_carlo", {}),
    ("dyna_q", {"planning_steps": 3}),
    ("dyna_q", {"planning_steps": 2, "memory": "last"}),
    ("dyna_q", {"planning_steps": 4, "bonus": 0.01}),
    ("dyna_q", {"planning_steps": 4, "bonus": 0.01, "memory": "last"}),
    ("dyna_q", {"planning_steps": 2, "memory": "all"}),
    ("bandit", {}),
    ("bandit", {"bonus": 1.5}),
]
EPISODES, SEED = 60, 77


def decaying(episode):
    return 0.6 / (1 + episode / 10)


def second_opinion(world, twin, method, run, step_size, **settings):
    learner = plain.Learner(twin, *plain.draws(SEED, run), **settings)
    for state in np.flatnonzero(world.layout.terminal):
        learner.v[state] = 0
        for table in learner.q, *learner.pair:
            table[state] = [0.0] * world.layout.n_actions
    for episode in range(EPISODES):
        learner.exploration = decaying(episode)
        learner.step_size = None if step_size == "average" else step_size(episode)
        getattr(learner, method)()
    return learner


def agree(world, twin_of, method, options, step_size, initial):
    runs = kurs.learn_online(
        world, method, exploration=decaying, step_size=step_size, episodes=EPISODES, runs=3,
        initial=initial, seed=SEED, **options,
    )  # fmt: skip
    for run in range(3):
        theirs = second_opinion(
            world, twin_of(run), method, run, step_size, initial=initial, **options
        )
        rows = [theirs.q[0]] * len(theirs.q) if method == "blind_bandit" else theirs.q
        np.testing.assert_allclose(runs.values[run], rows, atol=1e-12)
        np.testing.assert_allclose(runs.returns[run], theirs.returns, atol=1e-12)
        assert runs.lengths[run].sum() == runs.counts[run].sum() == theirs.steps


@pytest.mark.parametrize(("step_size", "initial"), [(decaying, 0), ("average", 1.5)])
@pytest.mark.parametrize("name", MDPS)
@pytest.mark.parametrize(("method", "options"), CASES, ids=str)
def test_on_mdps(method, options, name, step_size, initial):
    agree(MDPS[name], lambda _: plain.tabled(MDPS[name]), method, options, step_size, initial)


@pytest.mark.parametrize(
    ("method", "options"), [("q_learning", {}), ("sarsa", {"n": 4}), ("blind_bandit", {})], ids=str
)
def test_on_the_field_visits(method, options):
    agree(CREW, lambda _: plain.Crew(CREW.wear, 0.7, 9), method, options, decaying, 2)


def test_ties_in_a_long_row():
    wide = book.gambler(0.55, 60)
    agree(wide, lambda _: plain.tabled(wide), "q_learning", {}, decaying, 0)


def test_noise_is_added_where_the_next_state_is_certain():
    world = kurs.MDP([[[1.0]]], [[3.0]], 0.9, horizon=1, noise=2)
    earned = kurs.learn_online(world, "q_learning", episodes=5000, runs=1).returns
    assert (earned.mean(), earned.std()) == pytest.approx((3, 2), abs=0.1)


@pytest.mark.parametrize("options", [{}, {"bonus": 2}])
def test_each_run_plays_its_own_bandit_problem(options):
    means = [[0.3, -1, 0.5], [2, 0, 1]]
    bandit = kurs.Bandit(means)
    agree(bandit, lambda run: plain.Arms(means[run % 2]), "bandit", options, "average", 5)


@pytest.mark.parametrize("n", [1, 4, 100])
@pytest.mark.parametrize("name", MDPS)
def test_n_step_td(name, n):
    world = MDPS[name]
    policy = world.layout.probabilities(world.layout.allowed.argmax(axis=1), 0.5)
    settings = {"n": n, "initial": 0.5, "step_size": decaying}
    runs = kurs.evaluate_online(world, policy, episodes=EPISODES, runs=2, seed=SEED, **settings)
    theirs = second_opinion(world, plain.tabled(world), "td", 1, policy=policy.tolist(), **settings)
    np.testing.assert_allclose(runs[1].values, theirs.v, atol=1e-12)
    assert runs[1].counts.sum() == theirs.steps


def test_every_method_has_been_compared():
    assert {method for method, _ in CASES} | {"blind_bandit"} == set(METHODS)


@pytest.mark.parametrize("world", [*MDPS.values(), CREW], ids=[*MDPS, "crew"])
def test_one_sweep_of_a_runs_trace_learns_what_the_run_learned(world):
    runs = kurs.learn_online(world, "q_learning", step_size=0.3, episodes=50, runs=4)
    trace = runs.trace(2)
    assert np.array_equal(kurs.q_learning(trace, 0.3, sweeps=1).values, runs.values[2])
    assert np.array_equal(trace.counts, runs.counts[2])
    assert np.array_equal(trace.actions[trace.episode_starts], runs.first_actions[2])
    np.testing.assert_allclose(kurs.episode_returns(trace).samples, runs.returns[2], atol=1e-12)
    columns = trace.states, trace.actions, trace.rewards, trace.next_states, trace.discounts
    assert len(kurs.Trace(world.layout, *columns, trace.episode_starts)) == len(trace)


def test_mean_coverage_is_that_of_the_runs_traces():
    runs = kurs.learn_online(MDPS["slippery"], "sarsa", episodes=3, runs=7)
    each = [kurs.coverage(runs.trace(run)) for run in range(7)]
    assert np.array_equal(kurs.mean_coverage(runs), np.mean(each, axis=0).round())


def test_one_step_td_is_one_sweep_too():
    runs = kurs.evaluate_online(MDPS["slippery"], step_size=0.2, episodes=30, runs=2)
    assert np.array_equal(kurs.td_values(runs.trace(-1), 0.2, sweeps=1).values, runs.values[1])


@pytest.mark.parametrize(
    ("method", "options"), [c for c in CASES if c[0] not in ("bandit", "monte_carlo")][:7], ids=str
)
@pytest.mark.parametrize(("terminal", "value"), [(False, 2), (True, 1)])
def test_a_cut_off_step_looks_ahead_and_a_terminal_one_does_not(method, options, terminal, value):
    loop = kurs.MDP.from_outcomes(1, 1, [(0, 0, 1, 0, 1, terminal)], discount=0.5, horizon=2)
    runs = kurs.learn_online(loop, method, step_size=0.5, runs=1, **options)
    assert runs[0][0, 0] == pytest.approx(value)
    assert set(runs.trace().cut_off) == {not terminal}


@pytest.mark.parametrize(("method", "options"), CASES[5:11], ids=str)
def test_a_run_does_not_depend_on_how_the_work_is_cut_up(method, options, monkeypatch):
    def learn(**size):
        return kurs.learn_online(MDPS["lumpy"], method, **size, **options)

    whole, short = learn(runs=5, episodes=40, snapshots=[0, 25, 40]), learn(runs=2, episodes=25)
    assert np.array_equal(whole.returns[:2, :25], short.returns)
    assert np.array_equal(whole.snapshots[:2, 1], short.values)
    assert np.array_equal(whole.snapshots[:, 2], whole.values)
    assert set(whole.snapshots[:, 0].flat) == {0, -np.inf}
    assert np.array_equal(whole.values_after(short.lengths[1].sum(), 1), short.values[1])
    monkeypatch.setattr(experiment, "READS_AT_A_TIME", 1)
    assert np.array_equal(learn(runs=5, episodes=40).values, whole.values)


def test_no_two_runs_or_seeds_share_their_draws():
    seeds = 0, 1, 1000, kurs.SEED, kurs.data_set_seed(1)
    noise = kurs.Bandit([0])
    drawn = [kurs.learn_online(noise, "bandit", episodes=50, seed=s).returns for s in seeds]
    assert len(np.unique(drawn)) == np.size(drawn)


def test_ties_are_broken_evenly_and_only_among_allowed_actions():
    allowed = [[True, False, True, True, False, False, False, True]]
    world = kurs.MDP(np.ones((1, 8, 1)), np.zeros((1, 8)), allowed=allowed, horizon=100)
    for exploration in 0, 1:
        counts = kurs.learn_online(world, "sarsa", exploration=exploration, runs=2).counts
        assert counts.sum(axis=0)[0] / 100_000 == pytest.approx(np.divide(allowed[0], 4), abs=0.005)


def test_with_free_moves_only_the_first_index_walks_into_the_wall():
    corridor = kurs.Grid("S.G", step_cost=0)
    runs = kurs.learn_online(corridor, "q_learning", exploration=0.5, step_size=1, runs=1)
    assert (runs.values[0, :2] == 1).all() and (runs.returns == 1).all()
    assert kurs.exact_return(corridor, runs[0].greedy()) == 0
    assert kurs.exact_return(corridor, runs.policy()) == pytest.approx(1)


def test_a_new_kind_of_world_needs_no_change_to_anything_else():
    runs = kurs.learn_online(Counting(), "q_learning", exploration=lambda k: 1 / (k + 1), runs=5)
    assert np.median(runs.returns[:, -1]) == pytest.approx(0.81)
    assert kurs.collect(Counting(), [1], episodes=2).rewards.tolist() == [0, 0, 1] * 2
    episode = kurs.Episode(Counting())
    assert [episode.step("count") for _ in range(3)] == [0, 0, 1] and episode.terminated
