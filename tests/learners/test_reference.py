"""The course's published figures."""

from itertools import product

import numpy as np
import pytest
from pytest import approx

import kurs
from kurs.base.draws import draw, new_stream
from kurs.measures.ladder import FOUND_BY_SEARCH
from tests.helpers.ceiling import WAIT_CAPS, best_with_waits
from tests.helpers.course import REFERENCE
from tools import plain


def printed(value, digits=6):
    return approx(value, abs=0.51 * 10.0**-digits)


def test_first_draws():
    stream = new_stream(REFERENCE["generator"]["seed"], 0)
    assert [draw(stream) for _ in range(4)] == REFERENCE["generator"]["first_draws"]


@pytest.mark.parametrize("rate", REFERENCE["first_steps"])
def test_first_steps(world, rate):
    trace = kurs.collect(world, world.hand_rule, float(rate))
    for t, step in enumerate(REFERENCE["first_steps"][rate]):
        assert step == {
            "state": world.classes[trace.states[t]].tolist(),
            "action": trace.actions[t],
            "reward": trace.rewards[t],
            "next_state": world.classes[trace.next_states[t]].tolist(),
        }


def test_hand_rule(world):
    replayed = kurs.sampled_return(world, world.hand_rule, episodes=300, seed=20260218)
    assert REFERENCE["hand_rule"] == printed(
        {
            "replayed_return": replayed.mean,
            "standard_error": replayed.standard_error,
            "exact_return": kurs.exact_return(world, world.hand_rule),
            "exact_return_unlimited_horizon": kurs.exact_return(world, world.hand_rule, 0, True),
        }
    )


def test_td(world, trace):
    v, expected = kurs.td_values(trace), REFERENCE["td"]
    for row in expected["curve"]:
        assert v.mean_start_values[row["sweep"]] == printed(row["mean_start_value"])
        assert v.largest_updates[row["sweep"]] == printed(row["largest_update"])
    order = [s for s in np.argsort(-v.values) if v.counts[s]]
    assert len(order) == expected["states"]
    for state, row in zip(
        order[:3] + order[-3:], expected["highest"] + expected["lowest"], strict=True
    ):
        assert world.classes[state].tolist() == row["state"]
        assert v[row["state"]] == printed(row["value"])


def test_most_visited_row(trace):
    q, expected = kurs.q_learning(trace), REFERENCE["most_visited_row"]
    assert q[0, 0, 1, 1, 0] == printed(expected["values"])
    assert q.counts[q.counts.sum(axis=1).argmax()].tolist() == expected["counts"]


@pytest.mark.parametrize("row", REFERENCE["q_learning"], ids=lambda row: row["exploration"])
def test_q_learning(world, row):
    trace = kurs.collect(world, world.hand_rule, row["exploration"])
    policy = kurs.q_learning(trace).greedy()
    assert row == printed(
        vars(kurs.coverage(trace))
        | {
            "exploration": row["exploration"],
            "replayed_return": kurs.sampled_return(world, policy, seed=kurs.SEED).mean,
            "exact_return": kurs.exact_return(world, policy),
        }
    )


@pytest.mark.parametrize(("initial", "expected"), [(20, 17.883), (30, -5.1)])
def test_initial_values(world, trace, initial, expected):
    policy = kurs.q_learning(trace, initial=initial).greedy()
    assert kurs.sampled_return(world, policy, seed=kurs.SEED).mean == printed(expected, 3)


def test_ladder(world):
    rungs = [10.396, 20.748, 22.665, 24.125, 27.944, 28.685, 40.863]
    assert list(vars(kurs.ladder()).values()) == printed(rungs, 3)
    for policy, expected in (world.random_policy, 10.432), (world.longest_waiting, 23.148):
        assert kurs.sampled_return(world, policy, seed=kurs.SEED).mean == printed(expected, 3)


def test_the_search_finds_the_ladders_rung(world):
    climb = kurs.hill_climb(world, world.hand_rule)
    assert "".join(map(str, climb.policy)) == FOUND_BY_SEARCH
    assert climb.scores[-1] == approx(plain.exact_return(climb.policy.tolist()))
    assert climb.scores == sorted(climb.scores) and climb.scores[-1] == climb.scores[-2]


def test_the_search_stops_where_no_single_change_helps():
    wear, start = [0.4, 0.7], np.full(9, 2)
    climb = kurs.hill_climb(kurs.FieldVisits(wear), start)
    found = climb.policy.tolist()
    near = [found[:s] + [a] + found[s + 1 :] for s, a in product(range(9), range(3))]
    assert climb.scores[-1] == approx(max(plain.exact_return(p, wear=wear) for p in near))
    assert climb.scores[0] == 0 and (start == 2).all()


def test_the_ceiling_does_not_depend_on_its_caps(world):
    wider = [min(cap + 2, 34) for cap in WAIT_CAPS]
    assert best_with_waits(world, wider) == approx(kurs.ladder().ceiling, abs=1e-4)
    assert best_with_waits(world, [6] * 5) < kurs.ladder().ceiling - 0.1


def test_behaviour_value_at_every_slider_position(world):
    for rate in np.linspace(0, 1, 101):
        exact = kurs.exact_return(world, world.hand_rule, rate, unlimited=True)
        assert kurs.behaviour_value(rate) == approx(exact, abs=1e-4)
