"""Lesson 13: what its lab and pictures show, and its claims on seeds that it does not use."""

from functools import cache

import numpy as np
import pytest

import kurs
from kurs import book, labs
from kurs.exercises import EXERCISES
from kurs.plots import targets
from kurs_content.lesson13_n_step import exercises as lesson13
from tests.helpers.claims import code_of
from tests.helpers.english import english
from tests.helpers.pseudo import pseudo_language
from tests.helpers.seen import Seen, number, seen

WALK, EXACT = book.random_walk(19, left=-1), np.linspace(-0.9, 0.9, 19)
FIGURE_7_2 = [(1, 0.8, 0.345), (2, 0.6, 0.276), (4, 0.4, 0.264), (8, 0.2, 0.279), (16, 0.15, 0.311)]


@pytest.fixture(scope="module")
def lab():
    return labs.n_step()


def look(lab, n, step_size, episodes):
    lab.set(n=n, step_size=step_size, episodes=episodes)
    return seen(lab)


def by_hand(trace, n, step_size):
    """Plain n-step TD on a walk's record: the values after each episode, and the visits."""
    values, tables = np.zeros(21), [np.zeros(19)]
    for part in np.split(np.arange(len(trace)), np.flatnonzero(trace.rewards)[:-1] + 1):
        states, rewards = trace.states[part], trace.rewards[part]
        for t, state in enumerate(states):
            target = rewards[t : t + n].sum() + (values[states[t + n]] if t + n < len(part) else 0)
            values[state] += step_size * (target - values[state])
        tables.append(values[1:20].copy())
    return np.array(tables), np.bincount(trace.states, minlength=21)[1:20]


def unlabelled(panel, kind):
    """The marks of a kind that has no entry in the key: lend them one."""
    sign = {"bars": "■", "band": "▒"}[kind]
    colour = panel.node.select_one(f"path.k-{kind}")["color"]
    panel.key["lent"] = Seen(f'<i style="color:{colour}">{sign}</i>').page.i
    return panel.series("lent")


@pytest.mark.parametrize(
    ("n", "step_size", "episodes"), [(8, 0.5, 1), (2, 0.33, 7), (512, 0.05, 3)]
)
def test_the_marks_are_those_of_a_plain_second_learner(lab, n, step_size, episodes):
    view, walks = look(lab, n, step_size, episodes), kurs.evaluate_online(WALK, episodes=episodes)
    learned = [by_hand(walks.trace(run), n, step_size) for run in range(100)]
    tables, visits = np.array([each for each, _ in learned]), learned[0][1]
    last, values = tables[:, -1], view["Values after"]

    assert values.series("exact")[1] == pytest.approx(EXACT, abs=0.002)
    assert values.series("mean of 100 runs")[1] == pytest.approx(last.mean(axis=0), abs=0.002)
    low, high = np.quantile(last, [0.1, 0.9], axis=0)
    assert unlabelled(values, "band")[1] == pytest.approx([*low, *high[::-1]], abs=0.002)
    for label, where in ("run 0$", visits >= 5), ("run 0, thin", (visits > 0) & (visits < 5)):
        states, heights = values.series(label)
        assert states.round().tolist() == (np.flatnonzero(where) + 1).tolist()
        assert heights == pytest.approx(last[0, where], abs=0.002)

    states, heights = unlabelled(view[f"Samples .* {visits.sum():,} in all"], "bars")
    assert states.round().tolist() == (np.flatnonzero(visits) + 1).tolist()
    assert heights.round().tolist() == visits[visits > 0].tolist()

    errors = np.sqrt(np.mean((tables - EXACT) ** 2, axis=2)).mean(axis=0)
    curve = view["RMS error after"]
    assert curve.series(f"ends at {errors[-1]:.3f}")[1] == pytest.approx(errors, abs=0.002)
    guesses = [t + n < length for length in walks.lengths.ravel() for t in range(length)]
    assert f"{np.mean(guesses):.1%} of the targets" in curve.text


@pytest.mark.parametrize(("n", "step_size", "error"), FIGURE_7_2)
def test_the_curves_are_the_books_and_the_dot_is_on_its_own(lab, n, step_size, error):
    chart = look(lab, n, step_size, episodes=37)["Mean RMS"]
    (x,), (y,) = chart.series("now")
    assert (x, y) == pytest.approx((step_size, error), abs=0.015)
    assert y == pytest.approx(np.interp(x, *chart.series(f"n = {n}$")), abs=0.002)
    assert y == pytest.approx(chart.series(f"n = {n}$")[1].min(), abs=0.01)
    if n in (1, 4, 16):
        landmark = look(lab, 64, 0.1, 1)["Mean RMS"].series(f"n = {n}$")
        assert np.interp(x, *landmark) == pytest.approx(y, abs=0.002)


def test_no_mark_leaves_its_chart_and_no_axis_moves(lab):
    ends = [(n, size, count) for n in (1, 512) for size in (0.01, 1) for count in (1, 100)]
    pages = [look(lab, *settings).page for settings in ends]
    assert not any(page.select(".k-area > i") for page in pages)
    assert len({str(page.select(".k-left, .k-below")) for page in pages}) == 1


def test_a_moving_slider_says_how_few_runs_it_shows(lab):
    look(lab, 4, 0.4, 10)
    with lab._lock:  # so that the rest cannot arrive before we look
        assert "mean of 8 runs" in seen(lab, episodes=59).text
    lab.wait()
    assert "mean of 100 runs" in seen(lab).text


def pictures():
    roads = {"1": (-1, 10), "2": (0, 0)}
    return targets.lengths(3, [4, 2], [10, 20], 0.5), targets.walk(EXACT), targets.tunnel(roads)


def test_the_still_pictures(tmp_path):
    lengths, walk, tunnel = (Seen(picture.html()) for picture in pictures())
    bars = lengths["Targets"].bars
    assert [text for text, _ in bars.values()] == ["4 + 5 = 9", "5 + 5 = 10"]
    widths = [width for _, parts in bars.values() for _, width, _ in parts]
    assert widths == pytest.approx([0.4, 0.5, 0.5, 0.5])
    assert [number(value) for _, value in walk["The states"].rows] == pytest.approx(EXACT)
    assert walk.page.select_one(".k-lit").get_text(" ").split() == ["10", "0.0"]
    assert [card[-1] for card in tunnel["1"].rows] == ["start", "−1", "in a tunnel", "+10", "end"]
    with pseudo_language(tmp_path):
        assert english(" ".join(map(repr, pictures()))) == set()


@cache
def lesson():
    """The lesson's own functions, without its experiments."""
    names = {}
    for cell in code_of(13):
        if cell.startswith(("import", "walk =", "def early_error", "world =")):
            exec(cell, names)
    return names


@pytest.mark.parametrize("seed", [2, 3])
def test_the_winner_depends_on_the_step_size_until_each_is_tuned(seed):
    lengths, sizes = np.array([1, 4, 16, 512]), [0.02, 0.1, 0.15, 0.4, 0.8]
    errors = np.array([[lesson()["early_error"](n, a, seed).mean for a in sizes] for n in lengths])
    assert lengths[errors[:, [1, 4]].argmin(axis=0)].tolist() == [16, 1]
    assert lengths[errors.min(axis=1).argmin()] == 4
    assert (np.diff(errors.argmin(axis=1)) < 0).all()


@pytest.mark.parametrize("seed", [2, 3, 4])
def test_the_predictions_key_and_its_premise(seed):
    assert lesson13.later_on(seed)[0] == 2
    one, eight = (kurs.evaluate_online(WALK, n=n, episodes=10, seed=seed).values for n in (1, 8))
    rms_error = lesson()["rms_error"]
    assert rms_error(eight).mean() / rms_error(one).mean() == pytest.approx(0.5, abs=0.07)


def test_few_walks_last_512_steps():
    assert np.mean(kurs.evaluate_online(WALK, seed=2).lengths >= 512) < 0.005


def score(method, n, episodes, step_size):
    return kurs.Estimate(lesson()["learn"](method, n, episodes, step_size, runs=30, seed=2)[0])


def test_with_plenty_of_data_a_longer_target_gains_the_smaller_part():
    q, one = score("q_learning", None, 20_000, 0.3), score("sarsa", 1, 20_000, 0.3)
    four, whole = (score("sarsa", n, 20_000, 0.03) for n in (4, 30))
    assert q.mean > 24.6 + 2 and abs(one.mean - q.mean) < 0.25
    assert one.interval[1] < four.interval[0] and four.mean - one.mean < 0.5
    assert whole.interval[0] < four.interval[1] < kurs.ladder().found_by_search - 0.3


def test_that_gain_needs_the_optimistic_start():
    world, fading = kurs.FieldVisits(), np.linspace(1, 0, 20_000, endpoint=False)

    def from_zero(n, step_size):
        settings = {"exploration": 0.4 * fading, "step_size": step_size * fading, "seed": 2}
        runs = kurs.learn_online(world, "sarsa", n=n, episodes=20_000, runs=20, **settings)
        return np.mean([kurs.exact_return(world, q.greedy()) for q in runs])

    assert from_zero(1, 0.3) > max(from_zero(4, step_size) for step_size in (0.03, 0.1, 0.3))


def test_with_300_episodes_longer_targets_lose_at_any_step_size():
    sizes = 0.03, 0.1, 0.3, 0.6, 1
    one, four, whole = (max(score("sarsa", n, 300, a).mean for a in sizes) for n in (1, 4, 30))
    assert one - 2 > four > whole


def test_the_corridors_answer_is_what_the_learner_does():
    moves = [(state, 0, 1, state + 1, state == 19, False) for state in range(20)]
    corridor = kurs.MDP.from_outcomes(21, 1, moves, 1, {20}, 0, 100)
    runs = kurs.evaluate_online(corridor, n=3, episodes=9, runs=1, snapshots=range(10))
    assert np.flatnonzero(runs.snapshots[0, :, 0])[0] == EXERCISES["13-reach"].answer == 7


def as_arrays(rewards, values, weights, discount):
    powers = discount ** np.arange(len(rewards))
    return np.average(np.cumsum(powers * rewards) + discount * powers * values, weights=weights)


def test_blends_as_students_write_them():
    judge = EXERCISES["13-code"].judge
    assert lesson13.blend([7, 1, 7], [10, 20, 15], [0, 1, 0], 0.9) == pytest.approx(24.1)
    assert judge(as_arrays).right
    assert not judge(lambda r, v, w, d: as_arrays(r, v, w[::-1], d)).right
    even = judge(lambda r, v, w, d: as_arrays(r, v, None, d))
    assert "same weight" in even.message
