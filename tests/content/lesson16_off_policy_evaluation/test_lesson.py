"""Lesson 16: what its lab and pictures show, and its claims on seeds that it does not use."""

import re
from dataclasses import replace
from functools import cache
from math import inf

import numpy as np
import pytest

import kurs
from kurs import book, labs
from kurs.exercises import EXERCISES
from kurs.measures import weighting
from kurs.plots.weights import weighed_episodes
from kurs.worlds.examples import SHOP_RULE, inventory
from kurs_content.lesson16_off_policy_evaluation import exercises as lesson16
from tests.helpers.claims import code_of
from tests.helpers.english import english
from tests.helpers.pseudo import pseudo_language
from tests.helpers.seen import Seen, about, intervals, number, seen

RULE, POLICY = [0, 0], [0, 2]
NAMES = ["importance sampling", "per decision", "weighted", "model", "doubly robust", "default"]
NEEDED = "from", "rule,", "states,", "weighing", "methods", "long_log", "def both", "world", "rng"
OTHER_SEEDS = range(100, 300, 2)


@pytest.fixture(scope="module")
def lab():
    return labs.off_policy()


def look(lab, horizon=3, exploration=1, episodes=300, world="robot", data_set=0):
    lab.set(
        horizon=horizon, exploration=exploration, episodes=episodes, world=world, data_set=data_set
    )
    return seen(lab)


def robot_by_hand(horizon):
    high = low = 0
    for _ in range(horizon):
        high, low = 3 + 0.9 * (0.8 * high + 0.2 * low), 0.9 * high
    return (high + low) / 2


@pytest.mark.parametrize(("horizon", "rate", "episodes"), [(3, 1, 300), (5, 0.37, 700)])
def test_the_marks_are_those_of_sums_by_hand(lab, horizon, rate, episodes):
    view, exact = look(lab, horizon, rate, episodes, data_set=3), robot_by_hand(horizon)
    log = kurs.collect(book.recycling_robot(horizon=horizon), RULE, rate, episodes, kurs.SEED + 6)
    table = np.array([[1 / (1 - rate / 2), 0, 0], [0, 0, 3 / rate]])
    weights = table[log.states, log.actions].reshape(episodes, horizon).cumprod(axis=1)
    paid = log.rewards.reshape(episodes, horizon) * 0.9 ** np.arange(horizon)
    effective = weights.sum(axis=0) ** 2 / (weights**2).sum(axis=0)
    by_hand = [
        np.mean(weights[:, -1] * paid.sum(axis=1)),
        np.sum(weights * paid) / episodes,
        np.sum(weights * paid / weights.sum(axis=0)),
    ]
    rows, numbers = intervals(view["95%"]), view["The numbers"].rows[1:]
    assert list(rows) == [row[0] for row in numbers] == NAMES
    assert [number(row[1]) for row in numbers[:3]] == pytest.approx(by_hand, abs=0.0051)
    assert [number(row[3]) for row in numbers[:3]] == pytest.approx([effective[-1]] * 3, abs=0.051)
    assert f"exact: {exact:.2f}" in view.text

    for method, (name, mean, ends, _) in zip(lesson()["methods"], numbers, strict=True):
        result = kurs.logged_return(log, POLICY, method, held_out=True)
        values = np.array([result.mean, *result.interval])
        assert list(map(number, [mean, *ends.split(" … ")])) == pytest.approx(values, abs=0.0051)
        middle, *ends = 100 * values / exact
        words, dotted, marks = rows[name]
        assert marks == about({"exact": [100], "mean": [middle], "cap": ends, "line": ends})
        assert not dotted and ("holds" in words) == (ends[0] <= 100 <= ends[1])

    for label, counts in ("effective", effective), ("still", (weights > 0).sum(axis=0)):
        steps, heights = view["Episodes"].series(label)
        assert steps.round().tolist() == list(range(horizon + 1))
        assert heights == pytest.approx([episodes, *counts], rel=0.005)


def test_a_long_horizon_shows_a_narrow_miss_and_an_interval_with_no_ends(lab):
    view = look(lab, horizon=30)
    rows = intervals(view["95%"])
    assert rows["weighted"][0] == "✗ misses" and np.ptp(rows["weighted"][2]["cap"]) < 10
    words, dotted, marks = rows["importance sampling"]
    assert (words, dotted, "cap" in marks) == ("no ends", True, False)
    assert marks["mean"] == pytest.approx([0], abs=0.05)
    log = lesson()["long_log"]
    follows = (log.actions == np.take(POLICY, log.states)).reshape(-1, 30).cumprod(axis=1)
    assert f"through step {follows.sum(axis=1).max() + 1}." in view.text
    assert "The default's method: model" in view.text


@pytest.mark.parametrize("settings", [(30, 0.2, 300, "field_visits"), (3, 0, 300, "robot")])
def test_a_default_that_cannot_tell_shows_no_estimate(lab, settings):
    view = look(lab, *settings)
    words, dotted, marks = intervals(view["95%"])["default"]
    assert (words, dotted, set(marks)) == ("no ends", True, {"exact", "line", "less", "more"})
    assert view["The numbers"].rows[-1][1:3] == ["–", "−∞ … ∞"]
    assert "This log cannot tell" in view.text and "tried: 0.0%" not in view.text


def test_the_shops_figures_and_an_interval_that_runs_off_the_axis(lab):
    view = look(lab, horizon=30, exploration=0.5, world="inventory")
    rule = kurs.exact_return(inventory(), SHOP_RULE)
    assert f"exactly {rule:.2f} and the new policy 82.97" in view.text
    view = look(lab, horizon=6)
    low, high = map(number, view["The numbers"].rows[1][2].split(" … "))
    assert -inf < low < -0.12 * robot_by_hand(6) and 2.12 * robot_by_hand(6) < high < inf
    words, dotted, marks = intervals(view["95%"])["importance sampling"]
    assert (words, dotted, "cap" in marks) == ("✓ holds", False, False)
    assert marks["less"] + marks["more"] == pytest.approx([-12, 212], abs=0.05)


def test_no_axis_moves_and_every_exact_return_is_above_0(lab):
    worlds = "robot", "inventory", "field_visits"
    ends = [(h, 0.5, n, world) for h, n in [(2, 3000), (30, 10)] for world in worlds]
    views = [look(lab, *settings) for settings in ends]
    assert not any(view.page.select(".k-area > i") or "exact: −" in view.text for view in views)
    assert len({str(view.page.select(".k-left, .k-below")) for view in views}) == 1


@cache
def lesson():
    """The lesson's own names, without its experiments."""
    names = {}
    for cell in code_of(16):
        if cell.startswith(NEEDED):
            exec(re.sub(r".*labs\.repeat.*", "", cell.partition("print(")[0]), names)
    return names


def test_the_four_episodes_are_drawn_and_summed_as_the_prose_says(tmp_path):
    four = lesson()["four"]
    picture = Seen(weighed_episodes(four, POLICY).html())
    cards = {name: picture[name].rows for name in "ABCD"}
    assert cards["A"][:2] == [["high: search", "pays 3", "× 2"], ["low: recharge", "pays 0", "× 3"]]
    assert [rows[-1][1] for rows in cards.values()] == ["6", "4", "0", "0"]
    assert [len(picture[name].node.select(".k-lit")) for name in cards] == [2, 2, 1, 0]
    assert "C: return 3.9" in picture.text
    means = [kurs.logged_return(four, POLICY, m).mean for m in lesson()["methods"][:4]]
    assert means == pytest.approx([10.2, 7.2, 4.08, 4.545])
    steps = weighting.steps_of(four, four.layout.probabilities(POLICY), 2)
    guesses = np.tile([5.16, 0.9 * 3], 4)  # right for episode B, where Q and V agree
    assert weighting.doubly_robust(steps, guesses, guesses)[1] == pytest.approx(6.24)
    with pseudo_language(tmp_path):
        assert english(repr(weighed_episodes(four, POLICY))) == set()


@cache
def trials():
    """Errors, holds, has ends and effective episodes, each [method, horizon, log]."""
    return np.array([lesson()["trial"](seed) for seed in OTHER_SEEDS]).T


def rms(errors):
    return np.sqrt(np.mean(np.square(errors), axis=-1))


def test_at_horizon_3_all_work_and_each_repair_helps():
    errors, holds, _, _ = trials()[:, :, 0]
    assert (np.abs(errors.mean(axis=1)) < 0.3 * rms(errors)).all()
    assert (holds.mean(axis=1) >= 0.9).all()
    plain, per_decision, weighted, model, robust, _ = rms(errors)
    assert plain > per_decision > weighted > robust > model


def test_at_horizon_30_only_the_model_is_as_good():
    errors, holds, has_ends, effective = trials()[:, :, 2]
    assert errors[0] == pytest.approx(-robot_by_hand(30)) and not effective[0].any()
    assert has_ends[2].all() and not holds[2].any()
    assert np.median(errors[1]) < -5 and errors[1].max() > 20
    assert holds[3].mean() >= 0.9 and rms(errors[3]) < 1.5 * rms(trials()[0, 3, 0])
    assert rms(errors[4]) > 3 * rms(errors[3])


def test_the_plots_leftmost_dots_have_no_episode_that_follows():
    errors, _, _, effective = trials()[:, 0, 1]
    assert (effective == 0).any() and ((errors == errors.min()) == (effective == 0)).all()


def test_estimated_chances_help_the_first_two_and_leave_the_model_alone():
    def errors(seed):
        log = kurs.collect(book.recycling_robot(horizon=3), RULE, 1, seed=seed)
        rubbed, methods = replace(log, probabilities=None), ["importance", "per_decision", "model"]
        return [lesson()["judge"](rubbed, method)[0] for method in methods]

    estimated, logged = rms(np.transpose([errors(s) for s in OTHER_SEEDS])), rms(trials()[0, :, 0])
    assert (estimated[:2] < 0.9 * logged[:2]).all() and estimated[2] == pytest.approx(logged[3])


def test_only_the_part_that_taught_a_policy_promises_too_much():
    taught, held_out = np.transpose([lesson()["both_parts"](seed) for seed in OTHER_SEEDS])
    assert np.mean(taught > 0) > 0.9 and 0.35 < np.mean(held_out > 0) < 0.65
    log = kurs.collect(inventory(), SHOP_RULE, 1, episodes=30, seed=2)
    wary, plain = (
        kurs.logged_return(log, kurs.safe_policy(log), held_out=h) for h in (False, True)
    )
    assert wary.interval[0] < plain.interval[0] and wary.interval[1] == plain.interval[1]


def test_on_the_field_visits_every_estimate_is_far_off_and_the_default_says_so():
    earned, said, answered = np.array([lesson()["study"](seed) for seed in OTHER_SEEDS[:30]]).T
    gain = earned.mean() - kurs.ladder().hand_rule
    assert 1 < gain < 2.5 and (rms(said - earned) > 2 * gain).all()
    assert not said[0].any() and not answered[5].any()
    assert said[3].mean() < earned.mean() - 2 and said[6].mean() > kurs.ladder().ceiling


def test_with_endless_data_the_model_is_too_high_on_average():
    world = kurs.FieldVisits()
    endless = kurs.endless_data_model(world, world.hand_rule, exploration=0.2)
    logs = (kurs.collect(world, world.hand_rule, 0.2, seed=seed) for seed in OTHER_SEEDS[:30])
    policies = [kurs.q_learning(log).greedy(fallback=world.hand_rule) for log in logs]
    gaps = [kurs.exact_return(endless, p) - kurs.exact_return(world, p) for p in policies]
    assert kurs.Estimate(gaps).interval[0] > 1


@pytest.mark.parametrize("seed", [2, 3, 4])
def test_an_unrecorded_call_fools_the_default_unless_the_actions_are_intervals(seed):
    rng, diary = np.random.default_rng(seed), lesson()["diary"]
    called, coin = rng.random((2, len(diary))) < 0.5
    pay = np.where(called, rng.choice([1, 7], len(diary)), -2)

    def judged(visits):
        log = replace(diary, actions=visits.astype(int), rewards=visits * pay)
        return kurs.logged_return(log, ["visit"], held_out=True)

    assert judged(called).interval[0] > 3 and not judged(called).doubts
    low, high = judged(coin).interval
    assert low < (4 - 2) / 2 < high < 2


@pytest.mark.parametrize("seed", [2, 3, 4])
def test_the_predictions_key(seed):
    assert lesson16.with_no_exploration(seed)[0] == 2


def test_the_numbers_keys_are_what_the_library_gives():
    layout = kurs.MDP([[[1], [1]]], [[0, 0]]).layout
    pair = kurs.MDP([[[0, 1], [0, 1]]] * 2, [[0, 0]] * 2).layout
    steps = [0, 1], [0, 0], [5, 12], [1, 1], 0.9, [0]
    log, policy = kurs.Trace(pair, *steps, probabilities=[0.5, 0.8]), [[0.75, 0.25], [0.2, 0.8]]
    assert kurs.logged_return(log, policy, "per_decision").mean == pytest.approx(
        EXERCISES["16-decision"].answer
    )
    same, chances = np.zeros(100, int), [1] * 99 + [1 / 61]
    steps = same, [1] * 60 + [0] * 40, same, same, 0.9, np.arange(100)
    result = kurs.logged_return(kurs.Trace(layout, *steps, probabilities=chances), [0], "weighted")
    assert result.effective_samples == pytest.approx(EXERCISES["16-effective"].answer)


def as_arrays(rewards, ratios, discount):
    weights = np.cumprod(ratios, axis=1)
    sums = weights.sum(axis=0)
    return np.polyval(((weights * rewards).sum(axis=0) / np.where(sums, sums, 1))[::-1], discount)


def test_weighted_returns_as_students_write_them():
    judge = EXERCISES["16-code"].judge
    rewards, ratios = [[3, 0], [3, 3], [3, 1], [-3, 3]], [[2, 3], [2, 2], [2, 0], [0, 2]]
    assert lesson16.weighted_return(rewards, ratios, 0.9) == pytest.approx(4.08)
    assert judge(as_arrays).right
    per_decision = judge(
        lambda r, w, d: np.polyval((np.cumprod(w, axis=1) * r).mean(axis=0)[::-1], d)
    )
    assert "not by the number of episodes" in per_decision.message


def test_a_range_mends_both_results_on_other_logs():
    cells = code_of(16)
    code = [
        next(c for c in cells if mark in c) for mark in ("import kurs", "sales =", "def with_range")
    ]
    exec("\n".join(code).replace("range(200)", "range(1000, 1200)"), names := {})
    (_, *blind), (_, *told) = ([row[0], *(float(x[:-1]) for x in row[1:])] for row in names["rows"])
    missed = 100 * (1 - 0.02 / 2) ** 100  # the share of logs in which the large offer never sells
    assert blind == pytest.approx([100 - missed, missed], abs=10)
    assert told[0] >= 95 and told[1] <= 2
