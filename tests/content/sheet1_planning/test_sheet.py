"""Sheet 1's answers and keys, against kurs's own planners and against arithmetic."""

import inspect
from random import Random

import numpy as np
import pytest
from pytest import approx

import kurs
from kurs.homework import sheets
from kurs.homework.notebooks import listing
from kurs_content import sheet1_planning as sheet1
from kurs_content.sheet1_planning import answers
from tests.content.sheet1_planning import other_answers
from tests.helpers.sheets import SEEDS, assess, written_by_her
from tests.helpers.solved import drawn, solved

SHEET = "1-planning"
ANOTHER_WAY = inspect.getsource(other_answers)


def cases_of(name):
    task = sheets.task(name)
    return [case for part in task.parts for case in task.inputs(part, 0)[::3]]


def mdp_of(P, R, terminal, discount):
    return kurs.MDP(P, R, discount, terminal=terminal)


def test_looking_ahead_agrees_with_the_courses_action_values():
    for P, R, terminal, values, discount in cases_of("look_ahead"):
        expected = kurs.action_values(mdp_of(P, R, terminal, discount), values)
        assert answers.look_ahead(P, R, terminal, values, discount) == approx(expected)


def test_a_policys_values_agree_with_the_courses():
    for P, R, terminal, policy, discount in cases_of("policy_values"):
        expected = kurs.evaluate_policy(mdp_of(P, R, terminal, discount), policy).values
        assert answers.policy_values(P, R, terminal, policy, discount) == approx(expected)


def test_value_iteration_stops_at_the_first_sweep_that_meets_the_bound():
    for *world, discount, tolerance in cases_of("iterate_values"):
        found = answers.iterate_values(*world, discount, tolerance)
        history = kurs.value_sweeps(mdp_of(*world, discount), found["sweeps"])
        bounds = abs(np.diff(history, axis=0)).max(axis=1) * discount / (1 - discount)
        assert found["values"] == approx(history[-1])
        assert bounds[-1] <= tolerance and all(bounds[:-1] > tolerance)


def test_policy_iteration_ends_at_the_best_values():
    for exact_q, *world, actions, discount in cases_of("iterate_policies"):
        mdp = mdp_of(*world, discount)
        found = answers.iterate_policies(exact_q, *world, actions, discount)["actions"]
        assert kurs.evaluate_policy(mdp, found).values == approx(kurs.policy_iteration(mdp).values)


def test_working_in_place_keeps_the_part_where_it_makes_no_difference():
    in_place = written_by_her(
        "def f(P, R, terminal, discount, tolerance):\n"
        "    v = np.zeros(len(P))\n"
        "    for sweeps in range(1, 1000):\n"
        "        old = v.copy()\n"
        "        for s in np.flatnonzero(~terminal):\n"
        "            v[s] = (P[s] * (R[s] + discount * v)).sum(axis=1).max()\n"
        "        if abs(v - old).max() * discount / (1 - discount) <= tolerance:\n"
        "            return {'values': v, 'sweeps': sweeps}\n",
        "f",
    )
    marks = assess("iterate_values", in_place)
    assert marks.share == approx(2 / 7) and marks.verdict.headline.startswith("That works in place")


def test_a_greedy_policy_that_takes_the_last_of_a_tie_loses_points():
    source = ANOTHER_WAY.replace("row.index(max(row))", "-1 - row[::-1].index(max(row))")
    assert (
        0 < assess("promised_and_earned", written_by_her(source, "promised_and_earned")).share < 1
    )


def test_the_keys_agree_with_the_courses_planners():
    names, keys, _desk = solved(SHEET)
    P, R, terminal = (names[name] for name in ("P", "R", "terminal"))
    given = drawn(SHEET).given
    true, rng = mdp_of(P, R, terminal, 0.9), Random(given["seed"])
    models = [mdp_of(sheet1.counted_model(P, 3, rng), R, terminal, 0.9) for _ in range(100)]
    plans = [kurs.policy_iteration(model) for model in models]
    earned = [kurs.evaluate_policy(true, plan.q.argmax(axis=1)).values[0] for plan in plans]
    best = kurs.policy_iteration(true).values[0]
    rule = kurs.evaluate_policy(true, names["rule"]).values[0]
    assert keys == approx(
        {
            "rule_value": rule,
            "room_to_gain": best - rule,
            "mean_promise": np.mean([plan.values[0] for plan in plans]),
            "mean_loss": best - np.mean(earned),
        },
        abs=0.002,
    )


def test_the_worked_examples():
    toy, coin = solved(SHEET).names["toy"], np.full((2, 2), 0.5)
    assert answers.look_ahead(*toy, np.array([10, 99]), 0.5).tolist() == [[7, 6.5], [0, 0]]
    assert answers.policy_values(*toy, coin, 0.5) == approx([4.8, 0])
    for tolerance, value, sweeps in (4, 4, 1), (1, 5, 2), (0.3, 5.25, 3):
        found = answers.iterate_values(*toy, 0.5, tolerance)
        assert (found["values"].tolist(), found["sweeps"]) == ([value, 0], sweeps)
    rows = np.array([answers.exact_q(*toy, [action, 0], 0.5)[0] for action in (0, 1)])
    assert rows.round(2).tolist() == [[4, 5], [4.67, 5.33]]
    found = answers.iterate_policies(answers.exact_q, *toy, [0, 0], 0.5)
    assert found == {"actions": [1, 0], "rounds": 2}
    lucky = np.array([[[1, 0], [1, 0]], [[0, 1], [0, 1]]])
    found = answers.promised_and_earned(answers.plan, answers.policy_values, [lucky], *toy, 0, 0.5)
    assert [*found["promised"], *found["earned"]] == approx([20, 5.33], abs=0.005)


def test_a_counted_model_is_right_on_average():
    P, rng = solved(SHEET).names["P"], Random(0)
    assert np.mean([sheet1.counted_model(P, 3, rng) for _ in range(900)], axis=0) == approx(
        P, abs=0.04
    )


@pytest.mark.parametrize("seed", SEEDS[:2])
def test_plans_promise_too_much_earn_too_little_and_mend_with_more_tries(seed):
    names = solved(SHEET, seed).names
    best = names["best_values"][0]
    few, many = (
        {k: np.array(v) - best for k, v in names["experiment"](n).items()} for n in (3, 30)
    )
    assert few["earned"].mean() < many["earned"].mean() < 0.001
    assert few["promised"].mean() > abs(many["promised"].mean())
    assert few["earned"].max() < 0.001


def test_the_lent_evaluate_takes_lists_and_says_what_is_wrong_with_bare_actions():
    def handing(policy):
        source = ANOTHER_WAY.replace(
            "terminal, policy, discount)[", f"terminal, {policy}, discount)["
        )
        return assess("promised_and_earned", written_by_her(source, "promised_and_earned"))

    assert handing("policy.tolist()").share == 1
    assert "a chance for each action" in handing("q.argmax(axis=1)").verdict.message


def test_the_printed_plan_joins_answers_that_give_lists_to_answers_that_need_arrays():
    plan = written_by_her(ANOTHER_WAY + listing(answers.plan), "plan")
    case = *(solved(SHEET).names[name] for name in ("P", "R", "terminal")), 0.9
    assert plan(*case).max(axis=1) == approx(answers.plan(*case).max(axis=1))


def test_a_difference_of_rounded_numbers_is_near_enough():
    keys = drawn(SHEET).keys
    worst = 0.005 + 0.005 + 0.001  # two roundings, and value iteration's tolerance
    assert min(keys["room_to_gain"].within, keys["mean_loss"].within) > worst
