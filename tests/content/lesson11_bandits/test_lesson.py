"""Lesson 11: the lab against a plain count, and the lesson's claims on other bandits and seeds."""

from functools import cache

import numpy as np
import pytest
from numpy.testing import assert_allclose
from pytest import approx

import kurs
from kurs import exercises, labs
from kurs.exercises import EXERCISES
from kurs.measures.regret import shortfalls
from kurs.plots import bandits as figures
from kurs_content.lesson11_bandits import exercises as lesson11
from tests.helpers.claims import claim, clearly_above
from tests.helpers.every_lab import assert_names_the_number_in_the_box
from tests.helpers.paper import misplaced
from tests.helpers.seen import Seen, number, seen
from tests.helpers.student_plots import plot_of

TESTBED, OTHER = kurs.book.testbed(), kurs.book.testbed(seed=5)
WORLD, SEED = kurs.FieldVisits(), 777


def play(bandit=OTHER, seed=SEED, **settings):
    settings = {"exploration": 0, "step_size": "average", "episodes": 1000, "runs": 2000} | settings
    return kurs.learn_online(bandit, "bandit", seed=seed, **settings)


def in_the_lab(**settings):
    return play(TESTBED, kurs.SEED, **settings)


@cache
def regrets(after=(1000,), **settings):
    """[after, run], on the other testbed."""
    lost = shortfalls(play(episodes=after[-1], **settings))
    return np.array([lost[:, :pulls].sum(axis=1) for pulls in after])


def long_regrets(**settings):
    return regrets((20, 1000, 10_000), runs=400, **settings)


@pytest.fixture
def lab():
    return labs.bandits()


def test_each_run_falls_short_of_its_own_problems_best():
    bandit = kurs.Bandit([[1, 4, 2], [0, -1, -3]], noise=0)
    runs = play(bandit, exploration=1, episodes=50, runs=5)
    assert_allclose(shortfalls(runs), np.array([[4], [0], [4], [0], [4]]) - runs.returns)


def test_shortfalls_name_a_bad_argument():
    with pytest.raises(TypeError, match="runs must be"):
        shortfalls(TESTBED)
    with pytest.raises(ValueError, match="runs must have been played on a Bandit"):
        shortfalls(crews(runs=1))


@pytest.mark.parametrize(
    "move",
    [{"exploration": 0.3}, {"exploration": 0, "initial": 5, "step_size": 0.1}, {"bonus": 2}],
    ids=str,
)
def test_the_curves_of_many_runs(lab, move):
    seen(lab, **move)
    lab.wait()
    view, runs = seen(lab), in_the_lab(**{"exploration": 0.1} | move)
    means, arms = TESTBED.means, runs.first_actions
    assert "The mean of 2,000 runs" in view.text

    x, y = view["Reward"].series("last 100")
    assert_allclose(x, np.arange(5.5, 1000, 10), atol=0.2)
    assert_allclose(y, runs.returns.reshape(2000, 100, 10).mean(axis=(0, 2)), atol=0.002)
    assert_allclose(view["Reward"].series("best arm")[1], means.max(axis=1).mean(), atol=0.002)
    assert f"last 100 pulls: {runs.returns[:, 900:].mean():.2f}" in view["Reward"].key

    right = arms == means.argmax(axis=1)[:, None]
    shares = 100 * right.reshape(2000, 100, 10).mean(axis=(0, 2))
    assert_allclose(view["Pulls of the best"].series("last 100")[1], shares, atol=0.02)
    assert f"last 100 pulls: {right[:, 900:].mean():.0%}" in view["Pulls of the best"].key

    total = ((means.max(axis=1, keepdims=True) - means) * runs.counts[:, 0]).sum(axis=1)
    x, y = view["Regret"].series("in all")
    assert (x[0], y[0], x[-1], y[-1]) == approx((0, 0, 1000, total.mean()), abs=0.2)
    outline = view["Regret"].node.select_one(".k-band")["d"].split("L")
    ends = [1000 - int(point.split()[1]) / 10 for point in outline if point.startswith("10000 ")]
    assert ends == approx(np.quantile(total, [0.1, 0.9]), abs=0.2)


@pytest.mark.parametrize(("step_size", "initial"), [("average", 0), (0.25, 3)])
def test_one_run_is_what_its_rewards_add_up_to(lab, step_size, initial):
    settings = {"exploration": 0.2, "step_size": step_size, "initial": initial}
    view, runs = seen(lab, **settings, run=2, pulls=20), in_the_lab(**settings, runs=3)
    arms, means = runs.first_actions[2, :20], TESTBED.means[2]
    values, counts = np.full(10, float(initial)), np.zeros(10, int)
    for arm, reward in zip(arms, runs.returns[2], strict=False):
        counts[arm] += 1
        values[arm] += (reward - values[arm]) * (1 / counts[arm] if initial == 0 else step_size)

    assert f"Run 2 after 20 pulls: regret {np.sum(means.max() - means[arms]):.0f}" in view.text
    assert_allclose(view["Estimates"].series("true mean"), [range(10), means], atol=0.005)
    for kind, which in ("well sampled", counts >= 5), ("thin", (counts > 0) & (counts < 5)):
        expected = np.flatnonzero(which), values[which]
        assert_allclose(view["Estimates"].series(kind), expected, atol=0.005)
    assert {name: number(text) for name, (text, _) in view["Samples"].bars.items()} == {
        f"arm {arm}" + "\xa0★" * (arm == 6): counts[arm] for arm in range(10)
    }
    assert_allclose(view["The arm pulled"].series("best arm")[1], 6, atol=0.01)
    assert_allclose(view["The arm pulled"].series("one pull"), [range(1, 21), arms], atol=0.05)


def test_the_highest_mark_with_a_bonus_is_the_arm_pulled_next(lab):
    lab.set(exploration=0, bonus=1.5)
    pulled = in_the_lab(bonus=1.5, runs=5).first_actions
    for run in range(5):
        for pulls in 20, 50, 100:
            view = seen(lab, run=run, pulls=pulls)
            arms, heights = view["Estimates"].series("with bonus")
            assert round(arms[heights.argmax()]) == pulled[run, pulls]


def test_regret_that_leaves_the_chart_does_not_seem_to_level_off(lab):
    lab.set(exploration=1)
    chart = seen(lab)["Regret"]
    x, y = chart.series("in all")
    assert (np.diff(y) > 0).all() and x[-1] < 700 and "▲" in chart.text and "1,52" in chart.text


def test_a_moving_slider_says_that_it_shows_fewer_runs(lab):
    with lab._lock:  # so that the rest cannot be filled in yet
        assert "The mean of 100 runs" in seen(lab, exploration=0.5).text


@pytest.mark.parametrize(("typed", "value"), [("0,25", 0.25), (" 1 / N", "average"), ("0", 0.01)])
def test_typing_a_step_size(lab, typed, value):
    lab.set(step_size=0.5)
    lab.controls["step_size"].answer({"typed": typed})
    assert lab.settings["step_size"] == value


@claim(11, "soon stops improving", "None reaches the top line", "is still improving at the end")
def test_the_books_figure():
    picture = figures.compared({f"{rate}!": play(exploration=rate) for rate in (0, 0.01, 0.1)})
    rewards, shares = ([s.y for s in panel.series] for panel in picture.panels)
    assert [y[-10:].mean() for y in rewards[:3]] == approx([1.04, 1.31, 1.38], abs=0.05)
    assert [y[-10:].mean() for y in shares] == approx([36, 59, 80], abs=3.5)
    assert rewards[3] == approx(1.539, abs=0.04) and rewards[3] > np.max(rewards[:3])
    gains = [y[-10:].mean() - y[-30:-20].mean() for y in shares]
    assert gains[0] < 0.2 and gains[1] > 2
    assert misplaced(picture.figure()) == []


@claim(11, "Arm 6 is the best here", "three others are better", "long time on the second-best arm")
def test_the_two_single_runs():
    means = TESTBED.means[0]
    stuck, freed = (figures.one_run(in_the_lab(exploration=e, runs=1)) for e in (0, 0.1))
    assert means.argsort()[::-1][:4].tolist() == [6, 3, 2, 9]
    assert Seen(stuck.html())["Samples"].bars["arm 9"][0] == "1,000"
    assert number(Seen(freed.html())["Samples"].bars["arm 3"][0]) > 200
    assert misplaced(stuck.figure()) == misplaced(freed.figure()) == []


@claim(11, "almost half the time", "mean regret is twice as large", "few lose a great deal")
def test_one_run_often_ranks_them_wrongly():
    (greedy,), (exploring,) = regrets(), regrets(exploration=0.1)
    assert 0.4 < np.mean(greedy < exploring) < 0.5 and 2 < greedy.mean() / exploring.mean() < 2.5
    assert greedy.std() > greedy.mean() - exploring.mean()
    assert np.mean(greedy < 25) > 0.25 and np.mean(exploring < 25) < 0.01
    assert np.mean(greedy > 800) > 0.2 and np.mean(exploring > 800) < 0.01


def test_the_plot_has_every_run():
    ax = plot_of(11, 'histtype="step", ', "")
    exploring, greedy = ([bar.get_height() for bar in bars] for bars in ax.containers)
    assert sum(exploring) == sum(greedy) == 2000 and np.argmax(greedy) == 0 < np.argmax(exploring)


@claim(11, "the best rate depends on how long you play", "Over 10,000, the rate 0.01 wins")
def test_the_best_rate():
    never, seldom, often = (long_regrets(exploration=rate) for rate in (0, 0.01, 0.1))
    assert np.ptp([never[0].mean(), seldom[0].mean(), often[0].mean()]) < 1.5
    assert clearly_above(never[1] - often[1]) and clearly_above(seldom[1] - often[1])
    assert clearly_above(never[2] - seldom[2]) and clearly_above(often[2] - seldom[2])


@claim(11, "each beats all three fixed rates. Over 20 pulls, each loses to all three")
def test_paying_early_and_gaining_later():
    shrinking = long_regrets(exploration=lambda done: 10 / (10 + done))
    for other in shrinking, long_regrets(initial=5, step_size=0.1), long_regrets(bonus=2):
        for fixed in (long_regrets(exploration=rate) for rate in (0, 0.01, 0.1)):
            assert clearly_above(other[0] - fixed[0]) and clearly_above(fixed[2] - other[2])


@claim(11, "they stay nearly level, and poor arms get few samples")
def test_the_sums_of_ucb():
    runs = play(bonus=2, episodes=100, runs=40)
    for run, means in enumerate(OTHER.means[:40]):
        chart = Seen(figures.one_run(runs, run, bonus=2).html())["Estimates"]
        assert chart.series("with bonus")[1].std() < 0.75 * runs.values[run].std()
        assert runs.counts[run, 0, means.argmin()] < 10


@claim(11, "stays near the true mean. The constant step never settles")
def test_two_step_sizes():
    watch = {"episodes": 200, "snapshots": range(201), "runs": 200}
    steps = {"average": "average", "constant": 0.1}
    both = {name: play(kurs.Bandit([1]), step_size=a, **watch) for name, a in steps.items()}
    chart = Seen(figures.estimating(both).html())["One arm"]
    rewards = chart.series("one reward")[1]
    assert_allclose(chart.series("average")[1], rewards.cumsum() / range(1, 201), atol=0.005)
    assert_allclose(both["constant"].returns[0], rewards, atol=0.005)
    averaged, constant = (runs.snapshots[:, [50, 200], 0, 0].std(axis=0) for runs in both.values())
    assert averaged[1] < 0.6 * averaged[0] and constant[1] == approx(constant[0], rel=0.2)


def crews(method="bandit", **settings):
    return kurs.learn_online(
        WORLD, method, step_size="average", episodes=300, seed=SEED, **settings
    )


@claim(
    11, "A3 looks like the best arm", "far worse than random", "earns half of what the rule does"
)
def test_the_blind_crew():
    blind, ladder = crews("blind_bandit", exploration=1), kurs.ladder()
    assert (blind.values[:, 0].argmax(axis=1) == 2).all()
    assert kurs.exact_return(WORLD, blind[0].greedy()) < -10
    assert kurs.exact_return(WORLD, WORLD.hand_rule, 1) == approx(ladder.hand_rule / 2, abs=0.1)


@claim(
    11,
    "beats the hand rule even while it learns",
    "sends it on to an untried 0",
    "costs nearly a point an episode, and the final policy gains much less",
    "even pass *best pay now*",
    "still fall short of the policy found by search",
)
def test_a_bandit_for_each_state():
    both, ladder = [crews(exploration=rate) for rate in (0, 0.1)], kurs.ladder()
    earned = [runs.mean_return().samples for runs in both]
    final = np.array([[kurs.exact_return(WORLD, q.greedy()) for q in runs] for runs in both])
    assert all(clearly_above(each, ladder.hand_rule) for each in earned)
    assert all(clearly_above(each, ladder.best_pay_now) for each in final)
    cost = np.mean(earned[0] - earned[1])
    assert 0.6 < cost < 1.1 and np.mean(final[1] - final[0]) < 0.6 * cost
    assert final.max() < ladder.found_by_search
    randomly = crews(exploration=1)
    assert np.mean([kurs.exact_return(WORLD, q.greedy()) for q in randomly]) < ladder.best_pay_now
    assert all(kurs.mean_coverage(runs).empty > kurs.mean_coverage(randomly).empty for runs in both)
    assert crews(exploration=0, initial=-3).mean_return().mean < ladder.hand_rule


@claim(11, "often visits after a wait of 2", "nearly always holds off until class 1")
def test_the_table_waits_longer_than_best_pay_now():
    waits, visited_at = np.arange(5), []
    for _ in range(300):
        action = WORLD.best_pay_now(tuple(waits))
        visited_at += waits[action : action + 1].tolist()
        waits = (waits + 1) * (np.arange(5) != action)
    assert visited_at.count(2) > 0.3 * len(visited_at)
    for rate in 0, 0.1:
        early = []
        for table in crews(exploration=rate, runs=30):
            trace = kurs.collect(WORLD, table.greedy(), episodes=30)
            states, visits = (x[trace.actions < 5] for x in (trace.states, trace.actions))
            early.append(np.mean(states // 3 ** (4 - visits.astype(int)) % 3 == 0))
        assert np.mean(early) < 0.07


@pytest.mark.parametrize("seed", [1, 50_001, 90_001])
def test_the_predictions_key_on_other_seeds(seed):
    assert lesson11.short_memory(seed)[0] == 0


def test_the_numbers_by_playing_them_out():
    known = kurs.Bandit([2, 1.5, 0.5, -1], noise=0)
    lost = shortfalls(play(known, exploration=0.2, initial=9, episodes=200))[:, 100:]
    assert lost.sum(axis=1).mean() == approx(EXERCISES["11-regret"].answer, abs=0.6)
    one = play(kurs.Bandit([1], noise=0), initial=5, step_size=0.1, runs=1, snapshots=range(20))
    values = one.snapshots.ravel()
    assert np.argmax(values < 2) == EXERCISES["11-optimism"].answer
    assert values[13:15] == approx([2.02, 1.92], abs=0.005)


def test_the_chances_are_those_of_the_learner():
    bandit = kurs.Bandit([2, -1, 2, 0], noise=0)
    pulled = play(bandit, exploration=0.3, initial=9, runs=100).first_actions[:, 50:]
    shares = np.bincount(pulled.ravel()) / pulled.size
    assert shares == approx(lesson11.chances([2, -1, 2, 0], 0.3), abs=0.006)


def test_chances_as_students_would_write_them():
    def with_numpy(values, rate):
        best = np.flatnonzero(np.array(values) == np.max(values))
        found = np.full(len(values), rate / len(values))
        found[best] += (1 - rate) / len(best)
        return found

    def first_only(values, rate):
        found = [rate / len(values)] * len(values)
        found[values.index(max(values))] += 1 - rate
        return found

    assert exercises.check("11-code", with_numpy).verdict.right
    assert "tie to the first" in exercises.check("11-code", first_only).verdict.message


def test_the_picture_names_the_number_in_the_box():
    assert_names_the_number_in_the_box(labs.bandits(), "run")
