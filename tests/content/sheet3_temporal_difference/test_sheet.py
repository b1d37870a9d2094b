"""Sheet 3, against kurs's own TD and closed forms."""

import numpy as np
import pytest
from pytest import approx

import kurs
from kurs_content import sheet3_temporal_difference as sheet3
from kurs_content.shared import slips
from kurs_content.sheet3_temporal_difference import answers as model
from tests.content.sheet3_temporal_difference import other_answers
from tests.helpers.episode_lists import trace_of
from tests.helpers.sheets import SEEDS, as_if_hers, assess
from tests.helpers.solved import solved

SHEET = "3-temporal-difference"


def test_the_worked_examples():
    episode = [(0, 0, 4, 1, False), (1, 0, 6, 2, True)]
    assert model.td_errors(episode, [10, 20, 99], 0.5) == [4, -14]
    assert [model.td_zero([episode], 2, 0.5, 0.5, n, 0) for n in (1, 2)] == [[2, 3], [3.75, 4.5]]
    paid = [[(0, 0, reward, 0, True)] for reward in (6, 2, 10)]
    assert [model.td_falling(paid[:n], 1, 0.5, 1) for n in (1, 2, 3)] == [[6], [4], [6]]
    looping = [(0, 0, 3, 0, False)] * 2 + [(0, 0, 6, 0, True)]
    assert model.settled_values([looping], 1, 0.5) == approx([6])
    found = model.error_by_step_size(np.multiply, [[11, 13]] * 2, [1], [10, 20])
    assert found == {"mean": [5], "margin": [0]}
    found = model.error_by_step_size(np.multiply, [[3], [5], [7]], [1], [0])
    assert found == {"mean": [5], "margin": [approx(2.309, abs=1e-3)]}


def test_the_errors_of_a_whole_episode_add_up_to_its_return_minus_the_first_value():
    episode, values = [(0, 0, 4, 1, False), (1, 0, -3, 0, False), (0, 0, 5, 1, True)], [7, 2]
    weights = 0.9 ** np.arange(3)
    assert weights @ model.td_errors(episode, values, 0.9) == approx(weights @ [4, -3, 5] - 7)


def test_td_with_a_tiny_step_comes_to_the_settled_values():
    log = solved(SHEET).names["log"]
    learned = kurs.td_values(trace_of(log, 5, 1, 0.9), 1e-4, 100_000).values
    assert learned == approx(model.settled_values(log, 5, 0.9), rel=0.002)


@pytest.mark.parametrize("seed", SEEDS[:2])
def test_the_keys_and_the_exact_values_are_found_in_another_way(seed):
    names, keys, _desk = solved(SHEET, seed)
    log, exact = names["log"], names["exact"]
    tidied = [[(*step[:4], t == len(each) - 1) for t, step in enumerate(each)] for each in log]
    errors = other_answers.error_by_step_size(
        lambda data, size: other_answers.td_zero(data, 5, 0.9, size, 5, 0)[:4],
        *(names[name] for name in ("data_sets", "step_sizes", "exact")),
    )
    found = {
        "mean_td_error": other_answers.td_errors(sum(log, []), names["guess"], 0.9).mean(),
        "new_customer": kurs.td_values(trace_of(log, 5, 1, 0.9), 0.05, 10, 100)[0],
        "value_lost": other_answers.settled_values(log, 5, 0.9)[0]
        - other_answers.settled_values(tidied, 5, 0.9)[0],
        "least_error": errors["mean"].min(),
    }
    assert keys == approx(found, abs=1e-3)
    P = np.array(names["chances"])[:, None]
    shop = kurs.MDP(P, P @ names["bills"], 0.9, terminal=[4])
    assert exact == approx(kurs.value_iteration(shop).values[:4], abs=0.0051)


@pytest.mark.parametrize("seed", SEEDS)
def test_the_plots_show_what_the_written_answer_explains(seed):
    names = solved(SHEET, seed).names
    errors, exact = names["found"]["mean"], names["exact"][0]
    assert min(errors[0], errors[-1]) > 2 * min(errors)
    small, large = (
        np.array([names["learn"](data, size)[0] for data in names["data_sets"]])
        for size in (0.02, 1)
    )
    assert large.min() < small.max() < exact < large.max() and large.std() > 5 * small.std()
    longer = model.error_by_step_size(
        lambda data, size: model.td_zero(data, 5, 0.9, size, 50, 0)[:4],
        names["data_sets"],
        [0.02, 1],
        names["exact"],
    )["mean"]
    assert longer[0] < 0.6 * errors[0] and longer[1] > 0.9 * errors[-1]


def test_ending_at_a_cut_off_costs_just_the_parts_with_cut_offs():
    with as_if_hers():
        marks = assess("td_zero", sheet3.TD.mistakes[slips.CUT_OFF_ENDS])
    assert [line for line in marks.verdict.details if line.startswith("✗")] == [
        "✗ Not yet: episodes that are cut off.",
        "✗ Not yet: all of these together.",
    ]
