"""Lesson 15: what its lab and pictures show, and its claims on seeds that it does not use."""

import re
from functools import cache, partial
from textwrap import dedent

import gymnasium
import numpy as np
import pytest
from pytest import approx

import kurs
from kurs import book, exercises, labs
from kurs.exercises import EXERCISES
from kurs.labs.safe_improvement import world_and_rule
from kurs.learners.pessimism import pessimistic_q
from kurs.learners.safe import hand_over
from kurs.measures.risk import risk
from kurs.plots import many_logs
from kurs.worlds.examples import SHOP_RULE, inventory
from kurs_content.lesson15_safe_improvement.exercises import tried_update
from tests.helpers.claims import lesson_says, prose_of
from tests.helpers.english import english
from tests.helpers.pseudo import pseudo_language
from tests.helpers.seen import Seen, number, seen
from tests.helpers.student_plots import plot_of

CREW, CLIFF = kurs.FieldVisits(), book.cliff(discount=0.99)
LAKE = kurs.MDP.from_gymnasium(gymnasium.make("FrozenLake-v1"))
BEST, FRESH = kurs.value_iteration(CLIFF).policy, range(15_000, 15_200, 2)
WORLDS = {
    "field_visits": (CREW, CREW.hand_rule),
    "cliff": (CLIFF, BEST),
    "frozen_lake": (LAKE, kurs.value_iteration(LAKE).policy),
    "inventory": (inventory(), SHOP_RULE),
}
METHODS = {
    "plain": lambda log: kurs.q_learning(log).greedy(),
    "safe": kurs.safe_policy,
    **{k: lambda log, k=k: pessimistic_q(log, k).greedy() for k in (0, 0.5, 1, 4)},
}


says = partial(lesson_says, 15)


@cache
def scores(name, method, exploration=0.2, episodes=100):
    """Sorted, so the first five are the worst 5%."""
    world, rule = WORLDS[name]
    logs = (kurs.collect(world, rule, exploration, episodes, seed) for seed in FRESH)
    return np.sort([kurs.exact_return(world, METHODS[method](log)) for log in logs])


def earned(name, exploration):
    return kurs.exact_return(*WORLDS[name], exploration)


def test_risk_by_hand():
    found = risk([9] * 37 + [5 - 1e-12, 3, 1], behaviour=5)
    assert found[1:] == approx((342 / 40, 2, 2 / 40))
    assert risk([22] * 97 + [1.5] * 3, 0).worst == approx(EXERCISES["15-worst"].answer)


@pytest.mark.parametrize("name", WORLDS)
def test_pessimism_is_the_students_update_on_charged_rewards(name):
    log = kurs.collect(*WORLDS[name], 0.3, 5)
    charge = 1.5 * np.std(log.rewards)

    def update(q, s, a, reward, *rest):
        return tried_update(q, s, a, reward - charge / log.counts[s, a] ** 0.5, *rest, log.counts)

    ours, tried = pessimistic_q(log, 1.5, 0.3), log.counts > 0
    assert ours.values[tried] == approx(kurs.q_learning(log, 0.3, update=update).values[tried])
    assert tried[np.arange(len(tried)), ours.greedy()][tried.any(axis=1)].all()


def test_bad_input_is_named(trace):
    for name, call in [
        ("strength", lambda: pessimistic_q(trace, -1)),
        ("step_size", lambda: pessimistic_q(trace, 1, 0)),
        ("trace", lambda: pessimistic_q(CREW, 1)),
        ("frozen_lake", lambda: world_and_rule("lake")),
        ("world", lambda: labs.safe_improvement(world="lake")),
    ]:
        with pytest.raises((TypeError, ValueError), match=name):
            call()


@pytest.mark.parametrize(
    ("name", "fallback"), [*((name, False) for name in WORLDS), ("field_visits", True)]
)
def test_the_lab_draws_each_logs_exact_score(name, fallback):
    (world, rule), found = WORLDS[name], []
    backup = rule if fallback else None
    for seed in map(kurs.data_set_seed, range(100)):
        log = kurs.collect(world, rule, 0.3, 20, seed)
        tables = kurs.q_learning(log), pessimistic_q(log, 0.4)
        policies = *(q.greedy(backup) for q in tables), kurs.safe_policy(log, fallback=backup)
        found.append([kurs.exact_return(world, policy) for policy in policies])
    found, behaviour = np.transpose(found), earned(name, 0.3)
    means, worst = found.mean(axis=1), np.sort(found)[:, :5].mean(axis=1)
    given = {"exploration": 0.3, "episodes": 20, "pessimism": 0.4, "fallback": fallback}
    view = seen(labs.safe_improvement(world=name, **given))

    shown = np.vectorize(number)([cells for _, *cells in view["Over these"].rows[1:]]).T
    assert shown[:2] == approx(np.array([means, worst]), abs=0.0051)
    assert shown[2].tolist() == (found < behaviour).sum(axis=1).tolist()
    chart = view["Exact return from each of 100 logs"]
    assert [n.text for n in chart.node.select(".k-below span")] == [
        row[0] for row in view["Over these"].rows[1:]
    ]
    chart.across = np.asarray  # its ticks are names
    close = {"rel": 0.01, "abs": 1e-3}
    across, dots = chart.series("one log")
    assert dots == approx(found.ravel(), **close)
    assert (3 * across).astype(int).tolist() == np.repeat([0, 1, 2], 100).tolist()
    assert chart.series("mean")[1] == approx(means, **close)
    assert chart.series("worst")[1] == approx(worst, **close)
    assert chart.series("behaviour")[1] == approx(behaviour, **close)
    assert chart.series("rule")[1] == approx(earned(name, 0), **close)
    first = kurs.coverage(kurs.collect(world, rule, 0.3, 20))
    assert f"{first.thin:,} thin" in view["Coverage"].text


def test_long_logs_are_fewer_and_the_title_says_so():
    chart = seen(labs.safe_improvement(world="cliff", exploration=1, episodes=50))["Exact return"]
    chart.across = np.asarray
    logs = int(re.search(r"each of (\d+) logs", chart.text)[1])
    assert 20 <= logs < 100 and len(chart.series("one log")[1]) == 3 * logs


def test_a_moving_slider_shows_no_worst_5_percent_of_a_few_logs():
    lab = labs.safe_improvement(world="inventory")
    with lab._lock:  # which holds back the full picture
        moving = seen(lab, exploration=0.5)
    assert [row[2] for row in moving["Over these"].rows[1:]] == ["…"] * 3
    assert not moving["Exact return from 1 log"].node.select('path.k-dots[d^="M"]')
    lab.wait()
    assert "…" not in seen(lab)["Over these"].text


def test_the_still_pictures(tmp_path):
    log, state = kurs.collect(CREW, CREW.hand_rule, 0.05), (0, 0, 0, 1, 2)
    tables = {str(k): pessimistic_q(log, k) for k in (0, 2)}
    view = Seen(many_logs.one_row(state, tables).html())
    for title, ticked in ("0", "A3 (n=2)"), ("2", "A5 (n=192)"):
        bars = view[title].bars
        values = [number(text.removesuffix(" ✓")) for text, _ in bars.values()]
        assert values == approx(tables[title][state], abs=0.051)
        assert [name for name, (text, _) in bars.items() if "✓" in text] == [ticked]
    with pseudo_language(tmp_path):
        pictures = many_logs.one_row(state, tables), many_logs.every_log({"1": risk([1, 3], 2)}, 2)
        assert english(" ".join(Seen(p.html()).text + repr(p) for p in pictures), set()) == set()


def test_better_on_average_is_not_safe():
    says("The mean is above the behaviour's line.", "so an untried cell's 0 seldom wins")
    found, today = scores("field_visits", "plain", 0.05, 300), earned("field_visits", 0.05)
    assert found.mean() > today > found[20]
    q = kurs.q_learning(kurs.collect(CREW, CREW.hand_rule, 0.05, seed=FRESH[0]))
    assert np.mean(q.values.max(axis=1)[q.counts.any(axis=1)] > 0) > 0.9


def test_the_cliff_needs_the_zeros_out_of_the_targets():
    says("It still never reaches the goal.", "every log now gives the best policy. At 0.1, most")
    found = []
    for seed in FRESH:
        log = kurs.collect(CLIFF, BEST, 0.1, seed=seed)
        plain = kurs.q_learning(log, 1)
        assert plain.values[log.counts > 0].max() < 0
        tried = (pessimistic_q(log, 0, step_size).greedy(BEST) for step_size in (1, 0.1))
        policies = plain.greedy(), plain.greedy(BEST), *tried
        found.append([kurs.exact_return(CLIFF, policy) for policy in policies])
    greedy, fallback, quick, slow = np.transpose(found)
    assert max(greedy.max(), fallback.max()) < -99.9 and np.mean(slow < -99.9) > 0.8
    assert quick == approx(-(1 - 0.99**13) / 0.01)


def test_the_two_lines_run_a_students_update():
    *_, learn, score = (line for line in prose_of(15).splitlines() if line.startswith("    "))
    log = kurs.collect(CLIFF, BEST, 0.1, 30)
    names = {"kurs": kurs, "cliff": CLIFF, "best": BEST, "log": log, "tried_update": tried_update}
    exec(dedent(learn), names)
    assert eval(score, names) == approx(-12.25, abs=0.005)


def test_too_little_pessimism_and_too_much():
    says("Too little and too much can both do harm.", "Is more of it safer?")
    assert scores("cliff", 0).mean() < earned("cliff", 0.2) < scores("cliff", 0.5).min()
    little, much = (scores("frozen_lake", strength, episodes=30) for strength in (1, 4))
    assert much.mean() < earned("frozen_lake", 0.2) < little.mean()
    logs = [kurs.collect(*WORLDS["frozen_lake"], 0.2, 30, seed) for seed in FRESH[:30]]
    long, short = (sum(len(kurs.collect(LAKE, METHODS[k](log))) for log in logs) for k in (1, 4))
    assert short < long / 2


@pytest.mark.parametrize("name", WORLDS)
def test_caution_lifts_the_worst_logs(name):
    says(
        "the safe policy's worst 5% is above the behaviour, and Q-learning's is below it",
        "Only on the inventory does it pass the rule on average.",
    )
    safe, plain = scores(name, "safe"), scores(name, "plain")
    assert safe[:5].mean() > earned(name, 0.2) > plain[:5].mean()
    assert (safe.mean() > earned(name, 0) + 1e-9) == (name == "inventory")


def test_caution_stays_with_a_poor_behaviour():
    says("earns half of what Q-learning does", "some logs fall a little below", "most of the gain")
    safe, plain = (scores("field_visits", method, 1) for method in ("safe", "plain"))
    assert safe.mean() / plain.mean() == approx(0.5, abs=0.05)
    assert 0 < earned("field_visits", 1) - safe[:5].mean() < 1
    counts = kurs.collect(CREW, CREW.hand_rule, 1, 100, FRESH[0]).counts
    assert np.mean(counts >= 10) < 0.01
    safe, plain = (
        scores("frozen_lake", m, 1).mean() - earned("frozen_lake", 1) for m in ("safe", "plain")
    )
    assert 0 < safe < plain / 2


def test_caution_cannot_copy_what_it_never_saw():
    says("so it ends a little below the rule. If you know the rule, pass it as `fallback=`.")
    rule = earned("field_visits", 0)
    for seed in FRESH[:30]:
        log = kurs.collect(CREW, CREW.hand_rule, 0, 100, seed)
        assert rule - 1.5 < kurs.exact_return(CREW, kurs.safe_policy(log)) < rule
        assert kurs.exact_return(CREW, kurs.safe_policy(log, fallback=CREW.hand_rule)) == approx(
            rule
        )


def test_the_curves_cross_on_the_field_visits_and_caution_costs_little_in_the_shop():
    says("The curves cross")
    plain, safe = (line.get_ydata() for line in plot_of(15).lines[:2])
    assert plain[0] < safe[0] and plain[-1] > safe[-1]
    assert (scores("field_visits", "plain") > scores("field_visits", "safe"))[[0, -1]].tolist() == [
        0,
        1,
    ]
    assert np.mean(scores("inventory", "safe") >= scores("inventory", "plain") - 1) == 1


def handed(counts, values, errors):
    counts = np.array([counts])
    return hand_over(
        counts / counts.sum(),
        np.array([values]),
        np.array([errors]),
        counts,
        np.zeros((2, *counts.shape)),
    )[0]


def test_the_hand_overs_worked_in_the_text_and_the_exercise():
    says("The gap is 2, so the rival takes over.", "With a value of 20.8 it would still lead")
    assert handed([80, 20], [20, 22], [0.3, 0.4]) == approx([0, 1])
    assert handed([80, 20], [20, 20.8], [0.3, 0.4]) == approx([0.8, 0.2])
    after = handed([50, 30, 15, 5], [10, 12, 11.5, 15], [1] * 4)
    assert after == approx([0.5, EXERCISES["15-hand"].answer, 0, 0.05])


def test_the_charges_tie_at_the_exercises_answer():
    strength = EXERCISES["15-charge"].answer
    assert 9 - strength * 4 / 4**0.5 == approx(5 - strength * 4 / 100**0.5)


def test_a_masked_update_passes_and_a_zeroed_one_is_named():
    def written(later):
        def update(q, s, a, reward, after, discount, step_size, counts):
            q[s, a] += step_size * (reward + discount * later(q[after], counts[after]) - q[s, a])
            return q[s, a]

        return exercises.check("15-code", update).verdict

    assert written(lambda row, n: np.where(n, row, -np.inf).max() if n.any() else 0).right
    assert "set to 0" in written(lambda row, n: np.where(n, row, 0).max()).headline
