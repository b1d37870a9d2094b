"""Sheet 2's answers and keys, against kurs's own Monte Carlo and against arithmetic."""

import numpy as np
import pandas as pd
import pytest
from pytest import approx

import kurs
from kurs.homework import sheets
from kurs.homework.notebooks import source_notebook
from kurs_content import sheet2_monte_carlo as sheet2
from kurs_content.sheet2_monte_carlo import answers
from tests.helpers.sheets import SEEDS, Desk, assess, written_by_her

SHEET = "2-monte-carlo"

# Forward sums, running means and arrays, where the model answers differ. Some use up their inputs.
ANOTHER_WAY = """
def forwards(episode, t, discount):
    rewards = np.array([step[2] for step in episode[t:]])
    return rewards @ discount ** np.arange(len(rewards))

def returns_after(episodes, state, discount):
    for episode in episodes:
        while episode and episode[0][0] != state:
            del episode[0]
    return np.array([forwards(episode, 0, discount) for episode in episodes if episode])

def mean_and_margin(returns):
    spread = np.std(returns, ddof=1)
    return dict(margin=spread / np.sqrt(len(returns) / 4), spread=spread, mean=np.mean(returns))

def first_visit_values(episodes, n_states, discount):
    values, counts = [0] * n_states, [0.0] * n_states
    for episode in episodes:
        for state, t in zip(*np.unique([step[0] for step in episode], return_index=True)):
            counts[state] += 1
            values[state] += (forwards(episode, t, discount) - values[state]) / counts[state]
    return {"values": values, "counts": counts}

def every_visit_q(episodes, n_states, n_actions, discount):
    cells = [[[] for _ in range(n_actions)] for _ in range(n_states)]
    while episodes:
        for t, step in enumerate(episode := episodes.pop()):
            cells[step[0]][step[1]].append(forwards(episode, t, discount))
    return {
        "q": [[np.mean(cell or [0]) for cell in row] for row in cells],
        "counts": [[len(cell) for cell in row] for row in cells],
    }

def judge_estimates(estimate, data_sets, n, horizon, exact, discount):
    for episodes in data_sets:
        del episodes[n:]
        for episode in episodes:
            del episode[horizon:]
    found = [estimate(episodes, discount=discount) for episodes in data_sets]
    means, margins = (np.array([each[key] for each in found]) for key in ("mean", "margin"))
    bias = means.mean() - exact
    held = (means - margins < exact) & (exact < means + margins)
    return {"bias": bias, "typical_error": np.hypot(bias, means.std()), "held": held.mean()}
"""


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


@pytest.fixture(scope="module", params=SEEDS[1:])
def solved(request):
    keys = sheets.draw(SHEET, request.param).keys
    return Desk(source_notebook(SHEET, request.param)).names | {"keys": keys}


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


@pytest.mark.parametrize("name", [task.reference.__name__ for task in sheet2.TASKS])
def test_another_right_answer_earns_everything(name):
    assert [assess(name, written_by_her(ANOTHER_WAY, name), seed).share for seed in (1, 2)] == [
        1,
        1,
    ]


def test_the_keys_agree_with_the_courses_monte_carlo(solved):
    trace = trace_of(solved["company_log"](), 0.9)
    q = kurs.monte_carlo(trace_of(by_cell(solved["company_log"]()), 0.9), first_visit=False)
    cut = [[step[2] for step in each[:5]] for data in solved["data_sets"] for each in data]
    cut_off_return = np.mean([np.polyval(rewards[::-1], 0.9) for rewards in cut])
    assert {name: key.answer for name, key in solved["keys"].items()} == approx(
        {
            "reports_needed": np.ceil(4 * kurs.episode_returns(trace).spread ** 2),
            "desk_value": kurs.monte_carlo(trace).values[2],
            "gain_from_passing": q.values[1] - q.values[0],
            "cut_off_bias": cut_off_return - solved["exact"],
        }
    )


def test_the_printed_exact_value_is_that_of_the_printed_world(solved):
    world = kurs.MDP(solved["P"], solved["R"], 0.9, terminal=[4])
    exact = kurs.evaluate_policy(world, np.array(solved["policy"])).values[0]
    assert solved["exact"] == approx(exact, abs=0.0005)


def test_the_worked_examples(solved):
    toy = solved["toy"]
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


def test_intervals_fail_with_few_episodes_and_with_cut_offs(solved):
    def judged(n, horizon):
        data, exact = solved["data_sets"], solved["exact"]
        return answers.judge_estimates(answers.estimate, data, n, horizon, exact, 0.9)

    few, many, few_cut, many_cut = (judged(n, horizon) for horizon in (1000, 5) for n in (4, 64))
    assert few["typical_error"] / many["typical_error"] == approx(4, rel=0.25)
    assert few["held"] < 0.92 and many["held"] == approx(0.95, abs=0.05)
    assert many_cut["bias"] < -1 and many_cut["held"] < few_cut["held"]
