"""Sheet 7: its answers against kurs's estimators, its keys and its claims."""

from itertools import product
from math import prod

import numpy as np
import pytest

import kurs
from kurs.measures.risk import risk
from kurs_content import sheet7_logs as sheet7
from kurs_content.sheet7_logs import answers
from kurs_content.sheet7_logs.tasks import first_number
from tests.content.sheet7_logs import other_answers
from tests.helpers.sheets import SEEDS, as_if_hers, assess
from tests.helpers.solved import solved

SHEET = "7-logs"


def world_of(sheet):
    P, R = np.array(sheet["WORLD"])
    P[3, :, 3] = 1
    return kurs.MDP(P, R, 0.9, [3], start=1, horizon=6)


def with_terminal_row(policy):
    return np.vstack([policy, [1, 0, 0]])


def trace_of(sheet, log):
    s, a, r, after, ended = map(np.array, zip(*sum(log, []), strict=True))
    starts = np.cumsum([0, *map(len, log)])[:-1]
    extra = {"terminated": ended, "probabilities": sheet["BEHAVIOUR"][s, a], "horizon": 6}
    return kurs.Trace(world_of(sheet).layout, s, a, r, after, 0.9, starts, **extra)


def test_the_keys_and_exact_returns_are_those_of_kurs():
    sheet = solved(SHEET).names
    world, proposal = world_of(sheet), with_terminal_row(sheet["PROPOSAL"])
    exact = kurs.exact_return(world, proposal)
    today = kurs.exact_return(world, with_terminal_row(sheet["BEHAVIOUR"]))
    assert (sheet["EXACT"], sheet["TODAY"]) == pytest.approx((exact, today))

    traces = [trace_of(sheet, log) for log in sheet["LOGS"]]
    assert len(set(traces[0].lengths)) > 1
    weighted = kurs.logged_return(traces[0], proposal, "weighted")
    plain = kurs.logged_return(traces[0], proposal, "importance")
    assert sheet["importance"](sheet["LOGS"][0]) == pytest.approx(plain.mean)
    said = np.array([kurs.logged_return(each, proposal, "per_decision").mean for each in traces])
    learned = [
        other_answers.cautious_policy(log, sheet["BEHAVIOUR"].copy(), 15, 0.9)
        for log in sheet["LOGS"]
    ]
    scores = [kurs.exact_return(world, with_terminal_row(policy)) for policy in learned]
    others = {
        "effective_in_first": weighted.effective_samples,
        "weighted_in_first": weighted.mean,
        "per_decision_rms": np.sqrt(np.mean((said - exact) ** 2)),
        "worst_cautious": risk(scores, today).worst,
    }
    assert solved(SHEET).keys == pytest.approx(others)


def test_over_every_possible_episode_both_estimates_have_no_bias():
    """Action 0 pays 1 and goes on. Action 1 pays 5 and ends. There are three steps at most."""
    policy, behaviour, steps = [[0.7, 0.3]], [[0.2, 0.8]], [(0, 0, 1, 0, False), (0, 1, 5, 1, True)]
    ways = {way[: (*way, 1).index(1) + 1] for way in product((0, 1), repeat=3)}
    value = 0
    for _ in range(3):
        value = 0.7 * (1 + 0.9 * value) + 0.3 * 5
    for method in "importance", "per_decision":
        mean = sum(
            prod(behaviour[0][a] for a in way)
            * answers.log_estimates([[steps[a] for a in way]], policy, behaviour, 0.9)[method]
            for way in ways
        )
        assert mean == pytest.approx(value)


def test_the_worked_examples():
    log = [[(0, 1, 4, 0, False), (0, 0, 8, 0, False)], [(0, 0, 11, 1, True)]]
    chances = [[0.4, 0.6]], [[0.8, 0.2]]
    assert answers.weights_so_far(log[0], *chances) == pytest.approx([3, 1.5])
    assert answers.weights_so_far(log[1], *chances) == [0.5]
    both = {"importance": 8.75, "per_decision": 11.75, "effective": 1.6}
    assert answers.log_estimates(log, *chances, 0.5) == pytest.approx(both)
    assert answers.weighted_estimate(log, *chances, 0.5) == pytest.approx(8)

    four = {"bias": 1, "spread": 4.58, "rms": 3.87, "misled": 1 / 3}
    report = answers.estimator_report(first_number, [[7], [10], [16]], 10, 8)
    assert report == pytest.approx(four, abs=0.005)

    cells = enumerate([(30, 50), (15, 60), (2, 90)])
    log = [[(0, action, paid, 1, True)] for action, (n, paid) in cells for _ in range(n)]
    rows = [answers.cautious_policy(log, [[0.6, 0.3, 0.1]], n, 0.9)[0] for n in (1, 10, 20)]
    assert np.allclose(rows, [[0, 0, 1], [0, 0.9, 0.1], [0.6, 0.3, 0.1]])


def test_the_lessons_estimator_for_equal_lengths_loses_only_the_uneven_part():
    def slipped(*case):
        return sheet7.mistakes.weighted("leaves", *case)

    with as_if_hers():
        marks = assess("weighted_estimate", slipped)
    assert marks.share == pytest.approx(4 / 6)
    assert "✗ Not yet: episodes of different lengths." in marks.verdict.details


def claims(sheet):
    """What the prose and the model note say of the charts."""
    logs, exact, today = sheet["LOGS"], sheet["EXACT"], sheet["TODAY"]
    plain, weighted = (
        answers.estimator_report(sheet[name], logs, exact, today)
        for name in ("importance", "weighted")
    )
    bold, careful = (risk([sheet["score"](log, n) for log in logs], today) for n in (1, 15))
    return {
        "importance sampling spreads far more": plain["spread"] > 2 * weighted["spread"],
        "and misleads on many more logs": plain["misled"] > weighted["misled"] + 0.15,
        "few episodes are effective": sheet["effective_in_first"] < 30,
        "caution lifts the worst 5%": careful.worst > bold.worst,
    }


@pytest.mark.parametrize("seed", SEEDS)
def test_what_the_sheet_says_of_its_charts(seed):
    found = claims(solved(SHEET, seed).names)
    assert [claim for claim, holds in found.items() if not holds] == []
