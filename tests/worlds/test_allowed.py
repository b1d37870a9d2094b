"""Collecting, learning and counting where the actions depend on the state."""

from collections import Counter
from dataclasses import replace

import gymnasium
import numpy as np
import pytest
from pytest import approx

import kurs
from tests.helpers.small_worlds import gambler, robot
from tools import plain

OFFERS = {0: [0, 1], 1: [0, 1, 2]}  # the robot's actions, by state


@pytest.fixture(scope="module")
def costly():
    """Every true value is below 0, so a forbidden cell left at 0 would win each max."""
    mdp = robot(shift=-10, horizon=50)
    return kurs.collect(mdp, mdp.random_policy, episodes=20)


def steps_of(trace):
    return list(zip(*(column.tolist() for column in trace.steps), strict=True))


def as_table(cells):
    return np.array([[cells.get((s, a), -np.inf) for a in range(3)] for s in OFFERS])


def test_chances_are_spread_over_allowed_actions():
    mdp = robot()
    assert mdp.random_policy == approx(np.array([[1 / 2, 1 / 2, 0], [1 / 3] * 3]))
    explored = mdp.layout.probabilities(["search", "recharge"], 0.6)
    assert explored == approx(np.array([[0.7, 0.3, 0], [0.2, 0.2, 0.6]]))


def test_a_forbidden_action_is_refused_by_name(costly):
    mdp, refusal = robot(), "action recharge in state high, where it is not allowed"
    for use in (
        lambda: kurs.collect(mdp, [2, 2]),
        lambda: kurs.exact_return(mdp, np.full((2, 3), 1 / 3)),
        lambda: kurs.hill_climb(mdp, {"high": "recharge", "low": "wait"}),
        lambda: kurs.q_learning(costly).greedy(fallback=[2, 0]),
        lambda: kurs.Trace(mdp.layout, [1, 0], [2, 2], [0, 0], [0, 0], 0.9, [0]),
    ):
        with pytest.raises(ValueError, match=refusal):
            use()


def test_exploring_draws_evenly_from_what_is_allowed():
    allowed = [[False, True, False, True, True], [True, False, False, False, False]]
    mdp = kurs.MDP(np.full((2, 5, 2), 0.5), np.zeros((2, 5)), allowed=allowed, horizon=100)
    trace, draws = kurs.collect(mdp, [3, 0], 0.5, 10, seed=5), plain.stream(5, None)
    for state, action in zip(trace.states, trace.actions, strict=True):
        offered = np.flatnonzero(allowed[state])
        exploring = next(draws) < 0.5
        assert action == (offered[int(len(offered) * next(draws))] if exploring else [3, 0][state])


def students_update(q, state, action, reward, next_state, discount, step_size):
    target = reward + discount * max(q[next_state])
    return q[state, action] + step_size * (target - q[state, action])


@pytest.mark.parametrize("update", [None, students_update])
@pytest.mark.parametrize("initial", [0, 500, -500])
def test_q_learning_is_a_plain_loop_over_the_allowed_cells(costly, initial, update):
    q = {(s, a): initial for s in OFFERS for a in OFFERS[s]}
    for s, a, r, after, _ in 3 * steps_of(costly):
        q[s, a] += 0.1 * (r + 0.9 * max(q[after, b] for b in OFFERS[after]) - q[s, a])
    assert kurs.q_learning(costly, 0.1, 3, initial, update).values == approx(as_table(q))


def test_double_q_learning_likewise(costly):
    tables = [{(s, a): 50 for s in OFFERS for a in OFFERS[s]} for _ in range(2)]
    for t, (s, a, r, after, _) in enumerate(3 * steps_of(costly)):
        own, other = tables[t // 50 % 2], tables[1 - t // 50 % 2]
        chosen = max(OFFERS[after], key=lambda b: own[after, b])  # noqa: B023
        own[s, a] += 0.1 * (r + 0.9 * other[after, chosen] - own[s, a])
    expected = (as_table(tables[0]) + as_table(tables[1])) / 2
    assert kurs.double_q_learning(costly, 0.1, 3, 50).values == approx(expected)


@pytest.mark.parametrize("features", [[[1, 0], [1, 1]], [[0.5, 0], [1, -2]]])
def test_linear_q_learning_likewise(costly, features):
    x, w = np.array(features), np.zeros((3, 2))
    for s, a, r, after, _ in 3 * steps_of(costly):
        w[a] += 0.01 * (r + 0.9 * max(w[b] @ x[after] for b in OFFERS[after]) - w[a] @ x[s]) * x[s]
    expected = as_table({(s, a): w[a] @ x[s] for s in OFFERS for a in OFFERS[s]})
    assert kurs.linear_q_learning(costly, features, 0.01, 3).values == approx(expected)


def test_no_table_chooses_or_prints_a_forbidden_cell(costly):
    means = kurs.mean_rewards(costly)
    assert means["high", "wait"] == -9 and means.greedy().tolist() == [0, 1]
    assert means["high", "recharge"] == -np.inf
    for table in means, replace(means, values=np.array([[-2, -1, 0.0], [-np.inf] * 3])):
        assert table.greedy()[0] != 2
        assert table.row("high").rows[0][-1] == "not allowed"
        assert repr(table).count("not allowed") == 1
    assert means.greedy(["wait", "recharge"], min_samples=10_000).tolist() == [1, 2]


def test_the_gambler_is_learned_with_no_fake_stakes():
    mdp = gambler()
    bold = [max(0, min(capital, 100 - capital) - 1) for capital in range(101)]
    for capital, chance in (25, 0.16), (50, 0.4), (75, 0.64):
        assert kurs.exact_return(gambler(start=capital), bold) == approx(chance)
    trace = kurs.collect(mdp, bold, 0.5, 30_000)
    q = kurs.q_learning(trace, 0.002, 10, initial=0)
    assert not np.isnan(q.values).any()  # a last step has discount 0, and 0 × -inf is NaN
    assert [q[capital].max() for capital in (25, 50, 75)] == approx([0.16, 0.4, 0.64], abs=0.04)
    assert (q.greedy() <= bold)[1:100].all()


def test_hill_climbing_finds_the_robots_best_policy():
    climb = kurs.hill_climb(robot(start="high"), ["wait", "wait"])
    assert climb.policy.tolist() == [0, 2]
    assert climb.scores[-1] == approx(3 / (1 - 0.9 * 0.8 - 0.2 * 0.9**2))


def test_a_cell_that_cannot_exist_is_not_empty():
    mdp = gambler()
    trace = kurs.collect(mdp, mdp.random_policy, episodes=200)
    samples = Counter(zip(trace.states, trace.actions, strict=True))
    cells = kurs.coverage(trace)
    assert (cells.filled, cells.empty) == (len(samples), 2500 - len(samples))
    assert cells.states == len({*trace.states, *trace.next_states})


@pytest.mark.parametrize(
    ("make", "squares"),
    [
        (lambda: kurs.Grid("S.G\n.#P"), 3),
        (lambda: kurs.MDP.from_gymnasium(gymnasium.make("CliffWalking-v1")), 37),
        (lambda: kurs.MDP.from_gymnasium(gymnasium.make("FrozenLake-v1")), 11),
    ],
)
def test_nor_are_those_of_ends_walls_and_cliffs(make, squares):
    mdp = make()
    cells = kurs.coverage(kurs.collect(mdp, [0] * mdp.layout.n_states, episodes=1))
    assert cells.filled + cells.empty == 4 * squares


def test_a_sampled_cell_is_always_possible():
    trace = kurs.Trace(kurs.Grid("S#G").layout, [1], [3], [0], [0], 0.9, [0])
    assert trace.possible.sum(axis=1).tolist() == [4, 1, 0]


def test_a_costly_loop_is_endless_only_if_no_allowed_action_is_left_to_try():
    def trace(allowed):
        layout = kurs.Layout((3,), ("on", "leave"), allowed=[[1, 1], [1, allowed], [1, 1]])
        stuck = [0] + [1] * 40
        return kurs.Trace(
            layout, [0, *stuck], [1] + [0] * 41, [-1] * 42, [2] + [1] * 41, 1, [0, 1], terminal=[2]
        )

    assert kurs.q_learning(trace(True)).values[1].max() == 0
    with pytest.raises(ValueError, match="state 1 no finite value"):
        kurs.q_learning(trace(False))
