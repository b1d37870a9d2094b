"""What the lessons say in general, tried on data sets that they do not use.

Each test quotes its sentence, so rewording a claim means looking at its test.
"""

from functools import cache

import numpy as np
import pytest
from pytest import approx

import kurs
from kurs.exercises import EXERCISES
from kurs.exercises.kinds import Prediction
from kurs.measures import data_sets
from kurs.worlds.examples import SLIPPERY_MAP, SMALL_MAP
from tests.helpers.claims import claim, clearly_above

WORLD, EIGHT, GRID = kurs.FieldVisits(), kurs.FieldVisits(kurs.WEAR), kurs.Grid(SMALL_MAP)
RULE, RULE_SCORE = WORLD.hand_rule, 20.748021
RATES = 0, 0.05, 0.1, 0.2, 0.4, 0.7, 1


def fresh(experiment, count=200):
    """[quantity, data set], or [data set] for one quantity."""
    return kurs.over_data_sets(lambda seed: experiment(seed - kurs.SEED), count, "all").T


def data(rate, seed, episodes=300):
    return kurs.collect(WORLD, RULE, rate, episodes, seed)


def score(policy, **options):
    return kurs.exact_return(WORLD, policy, **options)


@cache
def table_scores(rate, episodes=300, sweeps=40, step_size=0.1, count=200):
    def experiment(seed):
        return score(kurs.q_learning(data(rate, seed, episodes), step_size, sweeps).greedy())

    return fresh(experiment, count)


@pytest.mark.parametrize("name", [n for n, e in EXERCISES.items() if isinstance(e, Prediction)])
def test_a_predictions_key_holds_on_other_data(name, monkeypatch):
    key = list(EXERCISES[name].options.values()).index("")
    for first_seed in 10_000, 20_000, 30_000:
        monkeypatch.setattr(data_sets, "SEED", first_seed)
        assert EXERCISES[name].outcome()[0] == key


@claim(1, "A trace shows only the states that its policy reaches.", "The rule keeps to its habits.")
def test_the_rule_meets_under_half_of_the_states():
    assert fresh(lambda seed: kurs.coverage(data(0, seed)).states).max() < 243 / 2


@claim(2, "Yet the past changed the mean reward.")
def test_the_state_is_not_markov():
    def gap(seed):
        trace = data(1, seed, 3000)
        here = (trace.states == WORLD.layout.index((2, 2, 0, 0, 1))) & (trace.actions == 2)
        here[trace.episode_starts], repeat = False, np.roll(trace.actions, 1) == 2
        return trace.rewards[here & ~repeat].mean() - trace.rewards[here & repeat].mean()

    assert fresh(gap, 50).min() > 2


@claim(2, "a better choice of actions earns more than the extra fact did", "Most of what the hand")
def test_the_search_gains_more_than_the_extra_fact():
    rungs = kurs.ladder()
    assert rungs.found_by_search > max(rungs.longest_waiting, rungs.best_pay_now)
    assert rungs.found_by_search - rungs.hand_rule > rungs.ceiling - rungs.found_by_search


@claim(3, "On average the table beats the hand rule's", "ten times the data adds less than one")
def test_mean_rewards():
    usual, more = fresh(
        lambda seed: [score(kurs.mean_rewards(data(1, seed, n)).greedy()) for n in (300, 3000)]
    )
    assert clearly_above(usual, RULE_SCORE) and clearly_above(usual - more, -1)


@claim(5, "the last sweep's change bounds the error that is left", "often far above the true error")
def test_the_bound():
    ratios = []
    for slip, discount in np.random.default_rng(0).uniform(0.05, 0.98, (50, 2)):
        grid = kurs.Grid(SLIPPERY_MAP, slip=slip, discount=discount)
        *_, before, last = kurs.value_sweeps(grid, 6)
        bound = abs(last - before).max() * discount / (1 - discount)
        ratios.append(bound / abs(last - kurs.policy_iteration(grid).values).max())
    assert min(ratios) > 1 - 1e-6 and max(ratios) > 2


@claim(6, "Both close in on the true value.", "Halving the error takes about four times")
def test_monte_carlo_errors_shrink_with_the_square_root():
    exact = kurs.evaluate_policy(GRID, GRID.random_policy)[0]

    def errors(seed):
        traces = (kurs.collect(GRID, GRID.random_policy, 0, n, seed) for n in (100, 400))
        return [kurs.monte_carlo(t, first)[0] - exact for t in traces for first in (True, False)]

    typical = np.sqrt((fresh(errors, 400) ** 2).mean(axis=1))
    assert typical[:2] / typical[2:] == approx([2, 2], abs=0.3)


@claim(6, "With 300 episodes, it does.", "more episodes will not lead Monte Carlo to it")
def test_field_visit_intervals_hold_the_cut_off_return_and_not_the_value():
    def experiment(seed):
        found = kurs.sampled_return(WORLD, RULE, seed=seed)
        return found.mean, abs(found.mean - RULE_SCORE) <= found.margin

    means, held = fresh(experiment, 500)
    assert held.mean() == approx(0.95, abs=0.025)
    assert clearly_above(score(RULE, unlimited=True) - means, 0.8)


@claim(7, "So 0.028 was luck.", "It aims at the values of the behaviour policy.")
def test_td_is_near_the_behaviour_policys_value_but_seldom_that_near_the_return():
    def experiment(seed):
        trace = data(0, seed)
        learned = [kurs.td_values(t).mean_start_values[-1] for t in (trace, data(1, seed))]
        return *learned, learned[0] - kurs.episode_returns(trace).mean / (1 - 0.9**30)

    calm, wild, gaps = fresh(experiment)
    assert (calm.mean(), wild.mean()) == approx([*map(kurs.behaviour_value, (0, 1))], abs=0.7)
    assert np.mean(abs(gaps) <= 0.028) < 0.15


@claim(7, "the table does converge. Where it ends up depends on the step size.")
def test_td_settles_between_sweeps_and_not_within_them():
    def experiment(seed):
        slow, fast = (kurs.td_values(data(0, seed), step, 1000) for step in (0.1, 1))
        *_, before, last = slow.mean_start_values
        return abs(last - before), slow.largest_updates[-1], abs(fast.mean_start_values[-1] - last)

    drift, largest, apart = fresh(experiment, 30)
    assert drift.max() < 1e-3 and largest.min() > 0.5 and apart.mean() > 0.5


@claim(7, "they often take the top and bottom places", "Trust the pattern more than the gap.")
def test_the_highest_and_lowest_states():
    def experiment(seed):
        v = kurs.td_values(data(0, seed))
        lowest, *_, highest = (s for s in np.argsort(v.values) if v.counts[s])
        thin = v.counts[lowest] < 5, v.counts[highest] < 5
        return *thin, RULE[lowest] == 1, WORLD.classes[highest, [2, 4]].all()

    assert (fresh(experiment).mean(axis=1) > 0.6).all()


@claim(8, "It loses in all 500.", "restores 20.748 but cannot pass it", "all ended above 0")
def test_a_table_fed_by_the_rule():
    def experiment(seed):
        q = kurs.q_learning(data(0, seed))
        return score(q.greedy()), score(q.greedy(RULE)), q.values[q.counts > 0].min()

    alone, with_fallback, lowest_cell = fresh(experiment)
    assert alone.max() < RULE_SCORE and lowest_cell.min() > 0
    assert with_fallback == approx(np.full(200, RULE_SCORE))


@claim(8, "Wherever the guess is above a row's learned value, it wins")
def test_a_high_initial_value_ruins_the_policy():
    scores = fresh(lambda seed: score(kurs.q_learning(data(0, seed), initial=30).greedy()))
    assert (scores < table_scores(0) - 5).all()


@claim(8, "This table beats its teacher with no sample of any other action.", "Most of its tried")
def test_a_poor_teacher_is_beaten_by_a_guess():
    def experiment(seed):
        q = kurs.q_learning(kurs.collect(WORLD, [0] * 243, seed=seed))
        return score(q.greedy()), np.mean(q.values[q.counts > 0] < 0)

    scores, below_0 = fresh(experiment, 50)
    assert score([0] * 243) < scores.min() <= scores.max() < 0 and below_0.min() > 0.5


@claim(8, "The tables promise about 33 and deliver about 23.", "overstate its policy here")
def test_promise_and_delivery():
    def experiment(seed):
        q = kurs.q_learning(trace := data(0.2, seed))
        return q.values.max(axis=1)[trace.start_states].mean(), score(q.greedy(), unlimited=True)

    promised, delivered = fresh(experiment)
    assert (promised > delivered).all()
    assert (promised.mean(), delivered.mean()) == approx((33, 23), abs=0.7)


@claim(9, "Coverage grows steadily.", "Exploring also costs")
def test_exploring_fills_cells_and_earns_less():
    filled = fresh(lambda seed: [kurs.coverage(data(r, seed)).filled for r in RATES], 100)
    assert (np.diff(filled, axis=0) > 0).all()
    assert (np.diff([score(RULE, exploration=rate) for rate in RATES]) < 0).all()


@claim(9, "The mean rises at every rate.", "single tables vary by more than the gaps between rates")
def test_more_exploration_helps_on_average():
    scores = np.array([table_scores(rate, count=500) for rate in RATES])
    assert all(map(clearly_above, np.diff(scores, axis=0)))
    assert scores[1:].std(axis=1).min() > np.diff(scores.mean(axis=1)).max()


@claim(9, "It is a weak warning at low rates, and almost none at rate 1.")
def test_leaning_on_thin_cells():
    def correlation(rate):
        def experiment(seed):
            policy = kurs.q_learning(trace := data(rate, seed)).greedy()
            replay = kurs.collect(WORLD, policy, episodes=100, seed=seed)
            return np.mean(trace.counts[replay.states, replay.actions] < 5), score(policy)

        return np.corrcoef(fresh(experiment, 500))[0, 1]

    assert -0.5 < correlation(0.05) < -0.05 and -0.5 < correlation(0.2) < -0.05
    assert abs(correlation(1)) < 0.1


@claim(9, "At exploration 0.2, more sweeps make the policy *worse*.", "any harm is too small")
def test_more_sweeps():
    low, high = (table_scores(rate) - table_scores(rate, sweeps=400) for rate in (0.2, 1))
    assert clearly_above(low, 2) and high.mean() < low.mean() / 3


@claim(9, "More data alone helps.", "the gain is larger still")
def test_more_data():
    more = table_scores(0.2, 3000, count=500)
    assert clearly_above(more - table_scores(0.2, count=500))
    assert clearly_above(table_scores(0.2, 3000, step_size=0.02) - more[:200])


@claim(9, "With a Markov state, endless data would give the same table at any exploration above 0.")
def test_only_a_state_that_is_not_markov_makes_the_table_depend_on_the_rate():
    policy = kurs.value_iteration(GRID).policy
    low, high = (kurs.q_learning(kurs.collect(GRID, policy, rate, 5000)) for rate in (0.5, 1))
    assert low.values == approx(high.values, abs=1e-6)
    low, high = (kurs.value_iteration(kurs.endless_data_model(WORLD, RULE, r)) for r in (0.5, 1))
    assert abs(low.q - high.q).max() > 1


def contest(world, judge):
    """What the table, the table with fallback and the linear function gain over the rule."""

    def experiment(seed):
        q = kurs.q_learning(trace := kurs.collect(world, rule := world.hand_rule, 0.2, seed=seed))
        policies = rule, q.greedy(), q.greedy(rule), kurs.linear_q_learning(trace).greedy()
        return [judge(policy, seed) for policy in policies]

    scores = fresh(experiment, 60)
    return scores[1:] - scores[0]


@claim(10, "With five subscribers, the linear function beats the table on average.")
def test_five_subscribers():
    table, _, linear = contest(WORLD, lambda policy, _: score(policy))
    assert clearly_above(linear - table, 2)


def test_a_smaller_step_size_narrows_the_lead_with_three_subscribers():
    world = kurs.FieldVisits(kurs.WEAR[:3])

    def experiment(seed):
        trace = kurs.collect(world, world.hand_rule, 0.2, seed=seed)
        return [kurs.exact_return(world, kurs.q_learning(trace, a).greedy()) for a in (0.1, 0.02)]

    usual, careful = fresh(experiment)
    assert "would narrow the lead" in EXERCISES["10-predict"].solution
    assert clearly_above(careful - usual)


@claim(10, "the table falls far below the rule", "only the linear function gets well past the rule")
def test_eight_subscribers():
    table, fallback, linear = contest(
        EIGHT, lambda policy, seed: kurs.sampled_return(EIGHT, policy, seed=seed + 1).mean
    )
    assert table.max() < -5 and abs(fallback.mean()) < 2 and clearly_above(linear, 5)


@claim(10, "A table's values stay within the range that the rewards allow.", "It overshoots")
def test_a_large_step_is_safe_for_a_table_and_not_for_shared_weights():
    for seed in range(20):
        trace = kurs.collect(EIGHT, EIGHT.hand_rule, 0.2, seed=seed)
        values = kurs.q_learning(trace, 1).values
        assert -20 <= values.min() <= values.max() <= 70 + 1e-9
        with pytest.raises(kurs.Diverged):
            kurs.linear_q_learning(trace, step_size=0.5)


def remedies(rate):
    """The scores of the fallback, trusting 5 or more, a small step and double Q-learning."""

    def experiment(seed):
        q = kurs.q_learning(trace := data(rate, seed))
        others = kurs.q_learning(trace, 0.02), kurs.double_q_learning(trace)
        return [*map(score, [q.greedy(RULE), q.greedy(RULE, 5), *(o.greedy() for o in others)])]

    return fresh(experiment, 500)


@claim(
    15,
    "The fallback helps at both rates, and ignoring thin cells adds nothing to its mean.",
    "The smaller step size helps at 0.2. No mean gain reaches one point.",
    "These three lift the worst 5%. Yet at 0.05, each is below the behaviour for about one log in",
    "Double Q-learning does harm here.",
)
def test_the_four_remedies():
    for rate in 0.05, 0.2:
        scores, plain = remedies(rate), table_scores(rate, count=500)
        gains, worst = scores - plain, np.sort(scores)[:, :25].mean(axis=1)
        assert clearly_above(gains[0]) and clearly_above(-gains[3])
        assert gains[1].mean() < gains[0].mean() and gains.mean(axis=1).max() < 1
        assert worst[:3].min() > np.sort(plain)[:25].mean()
        if rate == 0.05:
            below = (scores[:3] < score(RULE, exploration=rate)).mean(axis=1)
            assert below == pytest.approx([0.2] * 3, abs=0.05)
        else:
            assert clearly_above(gains[2])
