"""Sheet 6: its answers against kurs's learners, its keys and its claims."""

from random import Random

import numpy as np
import pytest

import kurs
from kurs import book
from kurs_content import sheet6_n_step_and_dyna as sheet6
from kurs_content.sheet6_n_step_and_dyna import answers
from tests.content.sheet6_n_step_and_dyna import other_answers
from tests.helpers.sheets import SEEDS, as_if_hers, assess
from tests.helpers.solved import drawn, solved

SHEET = "6-n-step-and-dyna"
LOOP = [(0, 0, 12, 1, False), (1, 0, 8, 2, False), (2, 0, 4, 0, False)]


def steps_in(trace):
    columns = trace.states, trace.actions, trace.rewards, trace.next_states, trace.terminated
    return list(zip(*(column.tolist() for column in columns), strict=True))


def episodes_in(trace):
    steps = steps_in(trace)
    return [steps[i : i + n] for i, n in zip(trace.episode_starts, trace.lengths, strict=True)]


def ferry(P, R):
    P = np.array(P)
    P[0, :, 0] = P[12, :, 12] = 1
    return kurs.MDP(P, R, 0.95, [0, 12], start=6, horizon=25)


FERRY = ferry(*sheet6.river(0.45, 0.45, 3, 300, 200))


@pytest.mark.parametrize("n", [1, 3, 40])
def test_n_step_td_makes_the_table_of_the_lessons_learner(n):
    runs = kurs.evaluate_online(FERRY, n=n, step_size=0.3, episodes=20, runs=1)
    episodes = episodes_in(runs.trace(0))
    assert {episode[-1][4] for episode in episodes} == {True, False}
    assert np.allclose(answers.n_step_values(episodes, 13, n, 0.3, 0.95), runs.values[0])


def test_dyna_with_no_draws_is_online_q_learning():
    runs = kurs.learn_online(FERRY, "q_learning", step_size=0.3, episodes=20, runs=1)
    steps = steps_in(runs.trace(0))
    table = answers.dyna_table(steps, [[]] * len(steps), 13, 2, 0.3, 0.95)
    assert np.allclose(table, runs.values[0])


def test_in_a_maze_with_every_move_tried_both_models_plan_the_exact_values():
    maze = book.dyna_maze()
    trace = kurs.learn_online(maze, "q_learning", exploration=1, episodes=15, runs=1).trace(0)
    steps, tried, rng = steps_in(trace), trace.counts > 0, Random(0)
    exact = kurs.value_iteration(maze).q
    draws = [[]] * (len(steps) - 1) + [[rng.random() for _ in range(20_000)]]
    table = np.array(answers.dyna_table(steps, draws, *tried.shape, 1, 0.95))
    assert np.allclose(table[tried], exact[tried], atol=1e-4)
    model = answers.model_from_counts(steps, *tried.shape)
    assert sheet6.start_value_in(model, 0.95) == pytest.approx(exact[6].max(), abs=1e-4)


def test_the_worked_examples():
    assert answers.n_step_targets(LOOP, [40, 20, 8], 2, 0.5) == [18, 20, 24]
    ended = [*LOOP[:2], (2, 0, 4, 0, True)]
    assert answers.n_step_targets(ended, [40, 20, 8], 2, 0.5) == [18, 10, 4]
    assert answers.n_step_values([LOOP], 3, 2, 0.5, 0.5) == [8, 6, 4]

    def learner(tables, _n, step_size):
        return tables[step_size]

    tuning = [{0.1: [5, 1], 0.5: [5, 9]}, {0.1: [7, 11], 0.5: [13, 17]}]
    found = answers.tuned_errors(learner, tuning, tuning, [4, 8], [1], [0.5, 0.1])
    assert found["step_sizes"] == [0.1] and found["errors"][0].tolist() == [5, 3]

    four = [(0, 0, 2, 1, False)] * 2 + [(0, 0, 4, 0, False), (0, 0, 8, 1, True)]
    model = answers.model_from_counts(four, 2, 1)
    assert model["R"][0, 0] == 4 and model["P"][0, 0].tolist() == [0.25, 0.5]

    steps, draws = [(0, 0, 0, 1, False), (1, 0, 8, 0, False), (0, 0, 6, 1, False)], [[], [0.3]]
    assert answers.dyna_table(steps[:2], draws, 2, 1, 0.5, 0.5) == [[1], [4]]
    assert answers.dyna_table(steps, [*draws, []], 2, 1, 0.5, 0.5) == [[4.5], [4]]
    assert answers.dyna_table(steps, [*draws, [0.1]], 2, 1, 0.5, 0.5) == [[6.25], [4]]
    assert sheet6.tasks.toy_learner([1, 4], 3, 0.5).tolist() == [1.5, 6]


def test_a_slip_at_cut_offs_costs_that_part_alone():
    def slipped(*case):
        return sheet6.mistakes.table("cut-off ends", *case)

    with as_if_hers():
        marks = assess("n_step_values", slipped)
    assert marks.share == pytest.approx(5 / 7)
    assert "✗ Not yet: episodes that are cut off." in marks.verdict.details


def test_the_keys_and_exact_values_by_other_means():
    sheet = solved(SHEET).names
    given = drawn(SHEET).given
    (P, R), steps = np.array(sheet["WORLD"]), sheet["steps_of"](0)
    coin, best = np.zeros((2, 13))
    for _ in range(500):
        coin = (P * (R + 0.95 * coin)).sum(axis=2).mean(axis=1)
        best = (P * (R + 0.95 * best)).sum(axis=2).max(axis=1)
    assert np.allclose([*sheet["EXACT"], given["best"]], [*coin[1:12], best[6]], atol=0.0051)

    def learner(episodes, n, step_size):
        return other_answers.n_step_values(
            [list(each) for each in episodes], 13, n, step_size, 0.95
        )[1:12]

    data = sheet["TUNING"], sheet["TESTING"], sheet["EXACT"]
    one, four = other_answers.tuned_errors(learner, *data, [1, 4], sheet["STEP_SIZES"])["errors"]
    firsts = [
        other_answers.n_step_targets(e, sheet["HOPEFUL"], 8, 0.95) for e in sheet["FIRST_EPISODES"]
    ]
    others = {
        "mean_first_target": np.mean([targets[0] for targets in firsts]),
        "gain_of_four": np.mean(one - four),
        "counted_start": sheet["start_value_in"](
            other_answers.model_from_counts(steps, 13, 2), 0.95
        ),
        "dyna_start": other_answers.dyna_table(steps, sheet["draws_of"](0), 13, 2, 0.5, 0.95)[
            6
        ].max(),
    }
    assert solved(SHEET).keys == pytest.approx(others)


def claims(sheet):
    """What the prose and the model advice say of the charts."""
    aims = [
        [answers.n_step_targets(e, sheet["HOPEFUL"], n, 0.95)[0] for e in sheet["FIRST_EPISODES"]]
        for n in (1, 25)
    ]
    bias, spread = np.abs(np.mean(aims, axis=1) - sheet["EXACT"][5]), np.std(aims, axis=1)
    errors, (counted, last, dyna) = sheet["errors"].mean(axis=1), sheet["starts"].values()
    best = kurs.policy_iteration(ferry(*sheet["WORLD"])).values[6]
    return {
        "a long target has less bias": bias[1] < bias[0],
        "and spreads more": spread[1] > spread[0],
        "n = 25 loses to 2 and 4": errors[4] > max(errors[1:3]),
        "the counts spread less": np.std(counted) < np.std(last),
        "every mean is too high": np.mean([counted, last, dyna], axis=1).min() > best,
    }


@pytest.mark.parametrize("seed", SEEDS)
def test_what_the_sheet_says_of_its_charts(seed):
    found = claims(solved(SHEET, seed).names)
    assert [claim for claim, holds in found.items() if not holds] == []
