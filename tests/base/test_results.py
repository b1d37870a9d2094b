"""Results as arrays, by name, and in another language."""

import re
import sys

import numpy as np
import pytest

import kurs
from tests.helpers.pseudo import pseudo_language
from tests.helpers.small_worlds import robot


@pytest.fixture(scope="module")
def results():
    """Each kind of result, with the numbers that it stands for."""
    mdp = robot(horizon=20)
    trace = kurs.collect(mdp, ["search", "recharge"], 0.01, 40)
    learners = kurs.td_values, kurs.q_learning, kurs.mean_rewards, kurs.linear_q_learning
    tables = [learn(trace) for learn in (*learners, kurs.monte_carlo)]
    cells, climb, ladder = kurs.coverage(trace), kurs.hill_climb(mdp, [1, 1]), kurs.ladder()
    return [
        *((table, table.values) for table in tables),
        (cells, [cells.filled, cells.empty, cells.thin]),
        (kurs.Estimate([1, 2.5]), [1, 2.5]),
        (climb, climb.scores),
        (ladder, list(vars(ladder).values())),
    ]


def test_results_convert_to_arrays(results):
    for result, numbers in results:
        assert np.array_equal(np.asarray(result), numbers)
        assert np.asarray(result, dtype=np.float32).dtype == np.float32
        assert not np.shares_memory(np.array(result), np.asarray(result))
        with pytest.raises(ValueError, match="copy"):
            np.asarray(result, dtype=np.float32, copy=False)
    assert np.asarray(results[0][0], copy=False) is results[0][0].values


def test_results_hand_themselves_to_the_plotter(results, monkeypatch):
    plotter = type(sys)("kurs.plots.results")
    plotter.plot = lambda result, ax: (result, ax)
    monkeypatch.setitem(sys.modules, plotter.__name__, plotter)
    for result, _ in results:
        assert result.plot("axes") == (result, "axes")


def test_data_sets_keep_results_whole(trace):
    assert kurs.over_data_sets(lambda seed: kurs.coverage(trace), 2)[1].states == 103
    pairs = kurs.over_data_sets(lambda seed: (seed, kurs.coverage(trace)), 2)
    assert pairs.shape == (2, 2) and pairs[1, 1].filled == 103


def test_results_index_by_name(results, trace):
    v, q = results[0][0], results[1][0]
    assert v["low"] == v.values[1] and q["low"].tolist() == q.values[1].tolist()
    assert q["low", "recharge"] == q["low", 2] == q[1, "recharge"] == q[1, 2] == q.values[1, 2]
    assert q.row("low").header == ["low", "search", "wait", "recharge"]
    with pytest.raises(ValueError, match="'search', 'wait', 'recharge', not 'fly'"):
        q["low", "fly"]
    q = kurs.q_learning(trace)
    assert q[0, 0, 1, 1, 0, "A3"] == q[(0, 0, 1, 1, 0), 2] == q[12, "A3"] == q.values[12, 2] > 0


def test_one_is_singular():
    world = kurs.FieldVisits(horizon=1)
    assert world.table().title.endswith(" 1 period.")
    assert kurs.FieldVisits().table().title.endswith(" 30 periods.")
    assert (
        kurs.td_values(kurs.collect(world, world.hand_rule, 0, 1)).table().title.endswith("state")
    )


def test_no_english_is_left_in_another_language(results, world, trace, tmp_path):
    grid = kurs.Grid("S.G")
    walk = kurs.collect(grid, grid.random_policy, episodes=5)
    estimates = [kurs.episode_returns(walk), kurs.episode_returns(trace), kurs.Estimate([1] * 40)]
    estimates.append(kurs.sampled_return(world, world.longest_waiting, 2))
    shown = [result for result, _ in results] + estimates
    shown += world, trace, grid, walk, kurs.q_learning(trace), kurs.monte_carlo(walk)
    with pseudo_language(tmp_path):
        texts = [*map(repr, shown), *map(str, estimates)]
        texts += [repr(result.row("high")) for result, _ in results[1:3]]
        assert 'dir="rtl"' in world._repr_html_()
    users_own = {"high", "low", "search", "wait", "recharge", "A"}
    assert set(re.findall("[A-Za-z]+", " ".join(texts))) == users_own
