"""Sheet 2's answers and keys, against kurs's own Monte Carlo and against arithmetic."""

import numpy as np
import pandas as pd
import pytest
from pytest import approx

import kurs
from kurs.homework import sheets
from kurs_content.sheet2_monte_carlo import answers
from tests.helpers.sheets import SEEDS
from tests.helpers.solved import solved

SHEET = "2-monte-carlo"


def trace_of(episodes, discount):
    rows = [(number, *step) for number, episode in enumerate(episodes) for step in episode]
    columns = ["episode", "state", "action", "reward", "next_state", "terminated"]
    return kurs.read_log(pd.DataFrame(rows, columns=columns), discount, guess_cut_offs=False)


def by_cell(episodes):
    """Each state and action becomes a state of its own, so that V of it is Q."""
    relabelled = []
    for episode in episodes:
        cells = [2 * state + action for state, action, *_ in episode] + [99]
        relabelled.append([(cells[t], 0, s[2], cells[t + 1], s[4]) for t, s in enumerate(episode)])
    return relabelled


def test_first_visit_values_agree_with_the_courses():
    task = sheets.task("first_visit_values")
    for episodes, n_states, discount in (c for p in task.parts for c in task.inputs(p, 0)[::4]):
        trace = trace_of(episodes, discount)
        theirs = kurs.monte_carlo(trace)
        ours = answers.first_visit_values(episodes, n_states, discount)
        visited = {step[0] for episode in episodes for step in episode}
        assert set(np.flatnonzero(ours["counts"])) == visited
        for state in visited:
            index, returns = (
                trace.layout.index(state),
                answers.returns_after(episodes, state, discount),
            )
            assert [ours["values"][state], np.mean(returns)] == approx([theirs.values[index]] * 2)
            assert ours["counts"][state] == len(returns) == theirs.counts[index]


@pytest.mark.parametrize("seed", SEEDS[:2])
def test_the_keys_agree_with_the_courses_monte_carlo(seed):
    names = solved(SHEET, seed).names
    trace = trace_of(names["company_log"](), 0.9)
    q = kurs.monte_carlo(trace_of(by_cell(names["company_log"]()), 0.9), first_visit=False)
    cut = [[step[2] for step in each[:5]] for data in names["data_sets"] for each in data]
    cut_off_return = np.mean([np.polyval(rewards[::-1], 0.9) for rewards in cut])
    assert solved(SHEET, seed).keys == approx(
        {
            "reports_needed": np.ceil(4 * kurs.episode_returns(trace).spread ** 2),
            "desk_value": kurs.monte_carlo(trace).values[2],
            "gain_from_passing": q.values[1] - q.values[0],
            "cut_off_bias": cut_off_return - names["exact"],
        }
    )


@pytest.mark.parametrize("seed", SEEDS[:2])
def test_the_printed_exact_value_is_that_of_the_printed_world(seed):
    names = solved(SHEET, seed).names
    world = kurs.MDP(names["P"], names["R"], 0.9, terminal=[4])
    exact = kurs.evaluate_policy(world, np.array(names["policy"])).values[0]
    assert names["exact"] == approx(exact, abs=0.0005)


def test_the_worked_examples():
    toy = solved(SHEET).names["toy"]
    assert [answers.returns_after(toy, state, 0.5) for state in (0, 1)] == [[1, 4, 10], [6, 24]]
    expected = {"mean": 5, "spread": 4.58, "margin": 5.29}
    assert answers.mean_and_margin([1, 4, 10]) == approx(expected, abs=0.005)
    found = answers.first_visit_values(toy, 3, 0.5)
    assert np.array([found["values"], found["counts"]]).tolist() == [[5, 15, 0], [3, 2, 0]]
    found = answers.every_visit_q(toy, 3, 2, 0.5)
    assert found["q"].tolist() == [[12, 5.5], [24, 6], [0, 0]]
    assert found["counts"].tolist() == [[3, 2], [1, 1], [0, 0]]
    estimates = iter([{"mean": 11, "margin": 2}, {"mean": 3, "margin": 4}])
    found = answers.judge_estimates(lambda *_: next(estimates), [toy, toy], 3, 9, 10, 0.5)
    assert found == {"bias": -3, "typical_error": 5, "held": 0.5}


@pytest.mark.parametrize("seed", SEEDS[:2])
def test_intervals_fail_with_few_episodes_and_with_cut_offs(seed):
    names = solved(SHEET, seed).names

    def judged(n, horizon):
        data, exact = names["data_sets"], names["exact"]
        return answers.judge_estimates(answers.estimate, data, n, horizon, exact, 0.9)

    few, many, few_cut, many_cut = (judged(n, horizon) for horizon in (1000, 5) for n in (4, 64))
    assert few["typical_error"] / many["typical_error"] == approx(4, rel=0.25)
    assert few["held"] < 0.92 and many["held"] == approx(0.95, abs=0.05)
    assert many_cut["bias"] < -1 and many_cut["held"] < few_cut["held"]
