"""Judging a policy from a log."""

import gc
import weakref
from dataclasses import replace
from itertools import product

import numpy as np
import pytest

import kurs
from kurs import labs
from kurs.logs.judging.judgement import METHODS
from kurs.logs.judging.memory import has_memory
from kurs.logs.learning.batch import batch_q
from kurs.logs.learning.counted import Counted
from kurs.worlds.examples import SHOP_RULE, inventory
from tests.helpers.logged_worlds import NAMES, log_of, pulls, setting, width
from tests.helpers.seen import seen


def holds(result, exact):
    """An interval with no ends holds too."""
    return result.interval[0] <= exact <= result.interval[1]


def plain_estimates(trace, chances):
    """The textbook's sums, on episodes padded to one length."""
    steps = trace.lengths.max()
    weights, rewards = np.zeros((2, len(trace.lengths), steps))
    for i, start in enumerate(trace.episode_starts):
        weight = 1
        for t in range(steps):
            if t < trace.lengths[i]:
                k = start + t
                weight *= chances[trace.states[k], trace.actions[k]] / trace.probabilities[k]
                rewards[i, t] = trace.discounts.max() ** t * trace.rewards[k]
            weights[i, t] = weight
    final = weights[:, -1]
    return {
        "importance": (final * rewards.sum(axis=1)).mean(),
        "per_decision": (weights * rewards).sum(axis=1).mean(),
        "weighted": ((weights * rewards).sum(axis=0) / weights.sum(axis=0)).sum(),
    }, final.sum() ** 2 / (final**2).sum()


@pytest.mark.parametrize("name", ["lake", "inventory"])
def test_the_weighted_sums_match_plain_loops(name):
    world, rule, rate, episodes = setting(name)
    trace = kurs.collect(world, rule, rate, episodes)
    chances = world.layout.probabilities(rule, 0.1)
    means, effective = plain_estimates(trace, chances)
    for method, mean in means.items():
        result = kurs.logged_return(trace, chances, method)
        assert (result.mean, result.effective_samples) == pytest.approx((mean, effective))


@pytest.mark.parametrize("name", ["lake", "inventory"])
def test_the_model_is_the_mdp_of_the_counts(name):
    world, rule, _, episodes = setting(name)
    trace = kurs.collect(world, rule, 0.7, episodes)
    s, a, size = trace.states, trace.actions, trace.counts.shape
    rows = [*zip(s, a, 1 / trace.counts[s, a], *trace.steps[3:1:-1], trace.terminated, strict=True)]
    rows += [(*cell, 1, 0, 0, True) for cell in np.argwhere(trace.counts == 0)]
    counted = kurs.MDP.from_outcomes(*size, rows, world.discount, start=0, horizon=world.horizon)
    policy = world.layout.probabilities(rule, 0.3)
    exact = kurs.exact_return(counted, policy)
    assert kurs.logged_return(trace, policy, "model").mean == pytest.approx(exact)


@pytest.mark.parametrize("method", METHODS)
def test_a_log_of_every_episode_in_proportion_gives_the_exact_answer(method):
    """Action a pays a + 2 × state and leads to state a. Each half holds all eight episodes."""
    episodes = [
        [(s, a, a + 2 * s, a, False) for s, a in zip((0, *plan), plan, strict=False)]
        for plan in product((0, 1), repeat=3)
        for _ in range(2)
    ]
    trace = log_of(episodes, 0.5, probabilities=[0.5] * 48)
    result = kurs.logged_return(trace, [[0.2, 0.8]] * 2, method)
    assert result.mean == pytest.approx(0.8 + (0.5 + 0.25) * (0.8 + 2 * 0.8))


def test_doubly_robust_survives_wrong_chances_or_a_wrong_model():
    robot = kurs.book.recycling_robot(horizon=3)
    trace, policy = kurs.collect(robot, robot.random_policy, episodes=5000), [0, 2]
    wrong = replace(trace, probabilities=trace.probabilities * 1.5)
    exact = kurs.exact_return(robot, policy)
    assert kurs.logged_return(wrong, policy, "doubly_robust").mean == pytest.approx(exact, abs=0.05)
    assert not holds(kurs.logged_return(wrong, policy, "per_decision"), exact)
    # With both states under one name, searching for ever looks better to the model than it is.
    mixed = kurs.collect(robot, [[0.2, 0.8, 0], [0.2, 0.8, 0]], episodes=40_000)
    one = np.zeros(len(mixed), int)
    layout = kurs.Layout((1,), robot.layout.action_names)
    blind = replace(mixed, layout=layout, states=one, next_states=one, terminal=None)
    exact = kurs.exact_return(robot, [0, 0])
    assert holds(kurs.logged_return(blind, [0], "doubly_robust"), exact)
    assert not holds(kurs.logged_return(blind, [0], "model"), exact)


@pytest.mark.parametrize("method", METHODS)
def test_on_a_short_problem_each_method_holds_and_is_no_wider_than_it_needs(method):
    robot = kurs.book.recycling_robot(horizon=3)
    logs = (kurs.collect(robot, robot.random_policy, 0, 1000, seed) for seed in range(150))
    results = [kurs.logged_return(log, [0, 2], method) for log in logs]
    assert np.mean([holds(r, kurs.exact_return(robot, [0, 2])) for r in results]) >= 0.9
    assert np.median([width(r) for r in results]) < 6 * np.std([r.mean for r in results])


# The widest that the usual interval may be. It keeps "cannot tell" from passing everywhere.
WIDEST = {"cliff": 5, "lake": 0.3, "inventory": 40}


@pytest.mark.parametrize("name", NAMES)
def test_the_default_holds_the_exact_answer_nine_times_in_ten(name):
    world, rule, rate, episodes = setting(name)
    found = {}
    for seed in range(20 if name == "field visits" else 100):
        trace, other = (kurs.collect(world, rule, rate, episodes, s) for s in (seed, seed + 500))
        if seed % 2:  # as a spreadsheet would have it
            trace = replace(trace, probabilities=None, reward_range=None, horizon=None)
        policies = {"rule": (rule, True)}
        for source in trace, other:
            greedy, apart = kurs.q_learning(source).greedy(fallback=rule), source is other
            policies["safe", apart] = kurs.safe_policy(source), apart
            policies["greedy", apart] = greedy, apart
        for kind, (policy, apart) in policies.items():
            result = kurs.logged_return(trace, policy, held_out=apart)
            exact = kurs.exact_return(world, policy)
            found.setdefault(kind, []).append((holds(result, exact), width(result)))
    for kind, results in found.items():
        held, widths = np.transpose(results)
        assert held.mean() >= 0.9, kind
        if name == "field visits":
            assert np.isinf(widths).all(), kind
        elif kind[0] != "greedy":
            assert np.median(widths) < WIDEST[name], kind


@pytest.mark.parametrize("rate", [0, 0.05])
def test_where_episodes_follow_the_rule_the_field_visits_can_be_judged(rate):
    world = kurs.FieldVisits()
    logs = (kurs.collect(world, world.hand_rule, rate, seed=seed) for seed in range(100))
    results = [kurs.logged_return(log, world.hand_rule) for log in logs]
    assert {r.method for r in results} == {"weighted"} and max(map(width, results)) < 8
    assert np.mean([holds(r, kurs.exact_return(world, world.hand_rule)) for r in results]) >= 0.9


@pytest.mark.parametrize("horizon", [3, 4, 5, 10])
def test_short_random_field_visits_do_not_pass_for_markov(horizon):
    world = kurs.FieldVisits(horizon=horizon)
    logs = (kurs.collect(world, world.hand_rule, 1, 3000, seed) for seed in range(20))
    results = [kurs.logged_return(log, world.hand_rule, held_out=True) for log in logs]
    assert np.mean([holds(r, kurs.exact_return(world, world.hand_rule)) for r in results]) >= 0.9


def test_a_policy_chosen_on_the_same_log_is_allowed_for():
    """Every action is worth 0, so all that a greedy policy seems to gain is luck."""
    chances = np.random.RandomState(0).dirichlet(np.ones(20), (20, 5))
    flat = kurs.MDP(chances, np.zeros((20, 5)), horizon=20, noise=1)
    held = []
    for seed in range(40):
        trace = kurs.collect(flat, flat.random_policy, 0, 100, seed)
        policy = kurs.mean_rewards(trace).greedy()
        held.append(
            [holds(kurs.logged_return(trace, policy, held_out=h), 0) for h in (False, True)]
        )
    allowed_for, ignored = np.mean(held, axis=0)
    assert allowed_for >= 0.9 and ignored < 0.2


def test_on_the_field_visits_it_says_that_the_log_cannot_tell_and_shows_no_estimate():
    world, rule, rate, _ = setting("field visits")
    trace = kurs.collect(world, rule, rate)
    result = kurs.logged_return(trace, kurs.q_learning(trace).greedy(fallback=rule))
    assert not result.can_tell and result.interval == (-np.inf, np.inf)
    for text in repr(result), result._repr_html_():
        assert "This log cannot tell" in text and "The past predicts" in text
        assert f"{result.mean:.1f}" not in text.replace("0.0 of", "")


def test_the_share_of_untried_decisions():
    trace = log_of([[(0, 0, 1, 1, False), (1, 0, 1, 2, True)]] * 40, 1)
    for policy, share in [([0, 0, 0], 0), ([0, 1, 0], 0.5), ([1, 0, 0], 1)]:
        result = kurs.logged_return(trace, policy)
        assert (result.untried, result.can_tell) == (pytest.approx(share), share == 0)
    assert "never tried." in repr(result)


def test_the_interval_allows_for_where_episodes_happen_to_start():
    trace = log_of([[(s, 0, 10 * s, 2, True)] for s in (0, 1) * 200])
    assert width(kurs.logged_return(trace, [0, 0, 0])) == pytest.approx(2 * 1.96 * 5 / 20, rel=0.1)


def test_episodes_that_follow_the_policy_do_not_speak_for_those_that_cannot():
    """Half the episodes start where the policy's action was never open to the behaviour."""
    trace = log_of([[(s, 0, k % 3, 2, True)] for k in range(100) for s in (0, 1)])
    result = kurs.logged_return(trace, [0, 1, 0])
    assert result.effective_samples == 100 and not result.can_tell


def test_a_little_that_is_untried_widens_the_interval_by_what_it_could_cost():
    trace = pulls([1, 3] * 500, [], reward_range=(-100, 3))
    result = kurs.logged_return(trace, [[0.95, 0.05]] * 2)
    assert holds(result, 0.95 * 2 - 5) and holds(result, 0.95 * 2 + 0.15) and width(result) < 6
    assert "wider because" in repr(result)
    assert "wider because" not in repr(kurs.logged_return(trace, [0, 0]))


@pytest.mark.parametrize(
    ("trace", "policy", "cause"),
    [
        (pulls([1, 2] * 50, [5] * 9), [1, 0], "too few samples"),
        (pulls([0] * 99), [0, 0], "no reward but 0"),
        (log_of([[(0, 0, -1, 0, False), (0, 1, 0, 1, True)]] * 50, 1), [0, 0], "never end"),
    ],
)
def test_other_logs_that_cannot_tell(trace, policy, cause):
    result = kurs.logged_return(trace, policy)
    assert not result.can_tell and cause in repr(result)


def test_chances_that_are_unknown_are_estimated_and_the_result_says_so():
    trace = pulls([1] * 30, [5] * 10, probabilities=[0.5] * 40)
    known = kurs.logged_return(trace, [1, 0], "importance")
    guessed = kurs.logged_return(replace(trace, probabilities=None), [1, 0], "importance")
    assert (known.mean, guessed.mean) == pytest.approx((2.5, 5))
    assert "estimated" in repr(guessed) and "estimated" not in repr(known)


@pytest.mark.parametrize("method", ["auto", *METHODS])
def test_a_shorter_horizon_counts_fewer_steps(method):
    trace = kurs.collect(inventory(), SHOP_RULE, 0.2)
    result = kurs.logged_return(trace, SHOP_RULE, method, horizon=2)
    assert holds(result, kurs.exact_return(inventory(2), SHOP_RULE)) and width(result) < 8


def test_both_parts_of_a_split_answer_the_same_question():
    trace = log_of([[(0, 0, 1, 0, False)] * days for days in [3] * 99 + [6]], 1)
    assert [kurs.logged_return(part, [0]).mean for part in trace.split()] == pytest.approx([6, 6])


def test_chances_are_not_estimated_for_someone_who_acts_on_the_past():
    """She repeats her first action nine times in ten, and a switch costs 5."""
    pairs = [(a, a) for a in (0, 1)] * 900 + [(0, 1), (1, 0)] * 100
    trace = log_of([[(0, a, 0, 0, False), (0, b, -5 * (a != b), 0, False)] for a, b in pairs], 1)
    result = kurs.logged_return(trace, [[0.5, 0.5]])
    assert not result.can_tell and "depend on the past" in repr(result)
    chances = [chance for a, b in pairs for chance in (0.5, 0.9 if a == b else 0.1)]
    known = kurs.logged_return(replace(trace, probabilities=chances), [[0.5, 0.5]])
    assert known.can_tell and known.mean == pytest.approx(-2.5)


def test_chances_that_do_not_fit_the_counts_are_not_trusted():
    world = kurs.FieldVisits(horizon=5)
    trace = kurs.collect(world, world.hand_rule, 0.2, 3000)
    assert kurs.logged_return(trace, world.hand_rule).can_tell
    wrong = replace(trace, probabilities=np.full(len(trace), 0.83))
    result = kurs.logged_return(wrong, world.hand_rule)
    assert not result.can_tell and "do not fit" in repr(result)
    changed = pulls([1] * 997, [1] * 3, probabilities=[1] * 1000)
    assert changed.behaviour[0] == pytest.approx([0.997, 0.003])


@pytest.mark.parametrize("name", NAMES)
def test_true_chances_fit(name):
    world, rule, _, episodes = setting(name)
    for seed, rate in product(range(10), (0.01, 0.2, 0.9)):
        assert not kurs.collect(world, rule, rate, episodes, seed).behaviour.note


def test_with_many_actions_more_is_allowed_for_luck():
    many = kurs.MDP(np.full((30, 50, 30), 1 / 30), np.zeros((30, 50)), horizon=1, noise=1)
    logs = (kurs.collect(many, many.random_policy, 0, 45_000, seed) for seed in range(10))
    assert all(holds(kurs.logged_return(t, kurs.mean_rewards(t).greedy()), 0) for t in logs)


def test_episodes_that_differ_a_little_widen_the_interval():
    random, held = np.random.RandomState(0), []
    for _ in range(150):
        rewards = random.normal(size=(12, 100)) + 0.15 * random.normal(size=(12, 1))
        trace = log_of([[(0, 0, reward, 0, False) for reward in row] for row in rewards])
        held.append(holds(kurs.logged_return(trace, [0]), 0))
    assert np.mean(held) >= 0.9


def test_one_long_run_can_be_judged():
    world = inventory(3000)
    logs = (replace(kurs.collect(world, SHOP_RULE, 0.5, 1, s), horizon=None) for s in range(40))
    results = [kurs.logged_return(log, SHOP_RULE) for log in logs]
    assert np.mean([holds(r, kurs.exact_return(world, SHOP_RULE)) for r in results]) >= 0.9
    assert np.median([width(r) for r in results]) < 15


def test_episodes_that_stop_early_are_not_taken_to_earn_nothing():
    world = kurs.FieldVisits(discount=1)
    trace = kurs.collect(kurs.FieldVisits(discount=1, horizon=15), world.hand_rule)
    assert not kurs.logged_return(trace, world.hand_rule, horizon=30).can_tell


@pytest.mark.parametrize("name", NAMES)
def test_memory_is_found_only_where_the_state_is_not_markov(name):
    world, rule, rate, episodes = setting(name)
    logs = (kurs.collect(world, rule, rate, episodes, seed) for seed in range(30))
    assert {has_memory(Counted.of(log)) for log in logs} == {name == "field visits"}


@pytest.mark.parametrize("hidden", ["customer", "season", "hunch"])
def test_other_kinds_of_hidden_cause_are_found(hidden):
    random = np.random.RandomState(0)
    cause = {
        "customer": random.randint(2, size=(100, 1)),
        "season": np.arange(10) % 2,
        "hunch": random.randint(2, size=(100, 10)),
    }[hidden] + np.zeros((100, 10))
    rewards = cause + random.normal(size=cause.shape)
    episodes = [[(0, 0, reward, 0, False) for reward in row] for row in rewards]
    chances = 0.2 + 0.6 * cause.ravel() if hidden == "hunch" else None
    trace = log_of(episodes, probabilities=chances)
    assert has_memory(Counted.of(trace))


@pytest.mark.parametrize(
    ("more", "cause"),
    [
        ({"method": "magic"}, "method must be 'auto' or 'importance'"),
        ({"horizon": 0}, "horizon must be"),
        ({"held_out": "yes"}, "held_out must be"),
        ({"policy": [0]}, "policy must have shape"),
        ({"trace": inventory()}, "trace must be of type Trace"),
    ],
)
def test_a_bad_argument_is_named(more, cause):
    with pytest.raises((ValueError, TypeError), match=cause):
        kurs.logged_return(**{"trace": pulls([1]), "policy": [0, 0]} | more)


def test_a_judged_trace_is_not_kept_alive():
    trace = kurs.collect(inventory(), SHOP_RULE, 0.2)
    kurs.logged_return(trace, kurs.safe_policy(trace), "doubly_robust")
    kept = weakref.ref(trace), weakref.ref(Counted.of(trace))
    del trace
    gc.collect()
    assert [each() for each in kept] == [None, None]


@pytest.mark.parametrize("make", [labs.dashboard, labs.q_table])
def test_a_lab_on_a_log_shows_the_estimates(make):
    trace = kurs.collect(inventory(), SHOP_RULE, 0.5, 100)
    lab = make(trace=trace)
    for sweeps in 1, 40:
        greedy = batch_q(trace, 1, sweeps).greedy()
        judged = [kurs.logged_return(trace, p) for p in (kurs.safe_policy(trace), greedy)]
        rows = seen(lab, sweeps=sweeps)["Return, judged from the log"].rows[1:]
        for row, result in zip(rows, [kurs.episode_returns(trace), *judged], strict=True):
            assert row[1:] == [f"{result.mean:.2f}", "{:.2f} to {:.2f}".format(*result.interval)]
    assert "Rewards assumed: -34 to 50." in seen(lab).text


def test_episodes_cut_off_early_do_not_make_the_same_policy_look_like_a_gain():
    random = np.random.RandomState(0)
    days = [[(0, 0, r, 0, False) for r in random.normal(10, 1, 2 + k % 9)] for k in range(200)]
    view = seen(labs.dashboard(trace=log_of(days, actions="a")))
    for row in view["Return, judged from the log"].rows[1:]:
        assert float(row[1]) == pytest.approx(10 * (1 - 0.9**10) / 0.1, abs=1)


def test_the_dashboard_says_when_the_log_cannot_tell():
    world, rule, rate, _ = setting("field visits")
    view = seen(labs.dashboard(trace=kurs.collect(world, rule, rate)))
    assert view["Return, judged from the log"].rows[-1] == ["greedy policy", "–", "cannot tell"]
    assert "The past predicts" in view.text
