"""The labs on worlds and traces that are not the course's."""

import re

import numpy as np
import pytest
from pytest import approx

import kurs
from kurs import labs
from tests.helpers.every_lab import corners
from tests.helpers.marks import assert_colours_are_spread
from tests.helpers.seen import number, seen
from tests.helpers.worlds import PIT, WORLDS, gambler, open_field, robot, scattered

RULE = {"high": "wait", "low": "recharge"}


@pytest.mark.parametrize(
    "make", [labs.dashboard, labs.td, labs.q_table, labs.monte_carlo, labs.planning]
)
@pytest.mark.parametrize("name", WORLDS)
@pytest.mark.filterwarnings("error")
def test_every_lab_draws_every_world_at_the_ends_of_its_controls(make, name):
    world = WORLDS[name]()
    if make is labs.planning and isinstance(world, kurs.FieldVisits):
        with pytest.raises(TypeError, match="endless_data_model"):
            make(world=world)
        return
    lab = make(world=world)
    for settings in [{}, *corners(lab, 3)]:
        lab.set(**settings)
        if "loop there with no end" not in (lab.error or ""):
            assert lab.error is None, settings
            assert not re.search(r"\bnan\b|\?", lab.view.html), settings


def test_the_robot_by_name():
    world = robot()
    lab = labs.dashboard(world=world, policy=RULE, state="high")
    view, trace = seen(lab, exploration=0.5), kurs.collect(world, RULE, 0.5)
    q, panel = kurs.q_learning(trace), view["Q table"]
    (tile_map,) = panel.tile_maps
    assert (tile_map.row_labels, tile_map.column_labels) == (
        ["high", "low"],
        ["search", "wait", "recharge"],
    )
    assert tile_map.crossed == {2} and tile_map.picked == [0, 1, 2] and tile_map.steps == [1, 0]
    panel.assert_shows(tile_map, q.values.ravel(), trace.counts.ravel())
    assert tile_map.texts[5] == [f"{q['low', 'recharge']:.2f}"]
    assert list(view["Coverage of 5 cells"].key) == ["5 well sampled", "0 thin", "0 empty"]

    # Search when high, recharge when low: V(high) = 3 + 0.9 × (0.7 + 0.3 × 0.9) × V(high).
    best = 3 / (1 - 0.9 * 0.97)
    search, wait = view["State high"].rows
    assert search[1:] == [
        f"{q['high', 'search']:.2f}",
        f"[{best:.2f}]",
        f"n={trace.counts[0, 0]:,}",
    ]
    assert wait[2] == f"[{1 + 0.9 * best:.2f}]"
    scores = {
        name: number(text) for name, (text, _) in view["Exact return, up to 100"].bars.items()
    }
    assert (scores["best possible"], scores["given policy"]) == approx((best, 10), abs=0.01)
    assert scores["greedy policy"] == approx(kurs.exact_return(world, q.greedy()), abs=0.01)
    assert seen(lab, exploration=0)["V convergence"].series("exact")[1] == approx(
        [10, 10], abs=0.01
    )
    decisions = seen(lab, view="Decisions")["The greedy"].tile_maps[0]
    assert decisions.texts[0] == ["wait"]  # at exploration 0, nothing else has been tried there


def test_each_of_the_three_sliders_moves_an_own_world():
    lab = labs.dashboard(world=robot(), policy=RULE)
    for move in {"exploration": 0.9}, {"step_size": 0.5}, {"sweeps": 0}:
        before, after = seen(lab), seen(lab, **move)
        assert all(before[title].text != after[title].text for title in ("V conv", "Q table"))


@pytest.mark.parametrize("scale", [1e-9, 1e-3, 1e4, 1e9])
def test_another_scale_of_reward_draws_the_same_picture(scale):
    usual, scaled = (seen(labs.dashboard(world=robot(k), policy=RULE)) for k in (1, scale))
    assert scaled["Q table"].tile_maps[0].full == usual["Q table"].tile_maps[0].full
    curves = [view["V convergence"].series("TD")[1] for view in (scaled, usual)]
    assert curves[0] / scale == approx(curves[1], rel=0.01, abs=0.01)
    values = [[number(card[1]) for card in view["State"].rows] for view in (scaled, usual)]
    assert np.divide(values[0], scale) == approx(values[1], rel=0.02)


def test_the_gambler_has_only_the_stakes_that_he_can_make():
    view = seen(labs.dashboard(world=gambler(), state=3))
    (tile_map,) = view["Q table"].tile_maps
    real = {(stake - 1) * 101 + s for s in range(1, 100) for stake in range(1, min(s, 100 - s) + 1)}
    assert tile_map.crossed == set(range(5050)) - real and tile_map.picked == list(
        range(3, 5050, 101)
    )
    assert [card[0][0] for card in view["State 3"].rows] == ["1", "2", "3"]
    assert "Coverage of 2,500 cells" in view.text
    assert seen(labs.planning(world=gambler(), state=25, sweeps=50))["State 25"].rows[0] == [
        "V",
        "0.16",
        "[0.16]",
    ]


def test_a_thousand_states_by_25_actions():
    world = scattered(1000, 25)
    lab = labs.dashboard(world=world, state=987)
    trace = kurs.collect(world, world.random_policy, 0.2, lab.settings["episodes"])
    panel, q = seen(lab)["Q table"], kurs.q_learning(trace)
    assert len(panel.tile_maps) == len(seen(lab)["State 987"].rows) == 25
    for action, tile_map in enumerate(panel.tile_maps):
        panel.assert_shows(tile_map, q.values[:, action], trace.counts[:, action])
        assert tile_map.picked == [987]
    panel = seen(lab, view="Decisions")["The greedy"]
    meaning, texts = (
        dict(re.findall(r"(\w): (\d+)(?: ·|$)", panel.text, re.M)),
        panel.tile_maps[0].texts,
    )
    assert [int(meaning[texts[s][0]]) for s in range(1000)] == q.greedy().tolist()


def test_gymnasiums_own_order_of_moves():
    (tile_map,) = seen(labs.planning(world=WORLDS["cliff"](), sweeps=50))["Values"].tile_maps
    assert (tile_map.rows, tile_map.columns) == (4, 12)
    assert [tile_map.arrows[s] for s in (36, 24, 35)] == [{"up"}, {"right"}, {"down"}]
    (tile_map,) = seen(labs.planning(world=WORLDS["lake"](), sweeps=200))["Values"].tile_maps
    assert [tile_map.arrows[s] for s in (0, 1, 9, 13)] == [{"left"}, {"up"}, {"down"}, {"right"}]
    assert tile_map.badges[15] == "+1" and tile_map.texts[0] == ["0.54", "[0.54]"]


@pytest.mark.parametrize("make", [labs.dashboard, labs.td, labs.q_table])
def test_a_trace_alone_claims_nothing_that_needs_a_world(make):
    trace = kurs.collect(robot(), RULE, 0.3, 20)
    lab = make(trace=trace)
    view = seen(lab, step_size=0.3, sweeps=1)
    assert not {"exploration", "data_set", "episodes"} & set(lab.controls)
    assert not re.search("exact|random|best", view.text, re.I)
    # From a table of zeros, one sweep goes that share of the way to the first cell's mean reward.
    paid = trace.rewards[(trace.states == 0) & ((trace.actions == 0) | (make is labs.td))]
    assert view["State high"].rows[make is labs.q_table][1] == f"{0.3 * paid.mean():.2f}"


def test_a_trace_with_no_finite_values_is_explained_and_the_lab_recovers():
    lab = labs.dashboard(world=kurs.Grid("S.G"), policy=[0, 0, 0], exploration=0)
    assert "no finite value" in lab.view.message
    assert seen(lab, exploration=1)["Coverage of 8 cells"]


@pytest.mark.parametrize(
    ("lab", "title"),
    [
        (lambda: labs.planning(world="3×3", slip=0, sweeps=50), "Values"),
        (lambda: labs.planning(my_map=PIT, sweeps=200), "Values"),
        (lambda: labs.monte_carlo(episodes=1000), "Mean return after"),
        (lambda: labs.dashboard(world=WORLDS["pit"]()), "Q table"),
    ],
)
def test_colour_goes_where_the_values_are(lab, title):
    assert_colours_are_spread(seen(lab())[title])


def test_a_large_map_shows_its_goals_reward_and_the_picked_value():
    text = open_field(100)
    view = seen(labs.planning(my_map=text, slip=0, discount=1, sweeps=10, state=(99, 96)))
    (tile_map,) = view["Values"].tile_maps
    assert tile_map.badges == {9999: "+7"} and tile_map.picked == [9996]
    assert view[r"State \(99,96\)"].rows[0] == ["V", "6.88", "[6.88]"]


def test_names_stay_text():
    names = {"state_names": ["<img src=x>", "$a$ & {b}"], "action_names": ["<b>go", "\"'"]}
    lab = labs.dashboard(world=kurs.MDP(np.full((2, 2, 2), 0.5), np.eye(2), horizon=9, **names))
    for view in "Q table", "Decisions":
        page = seen(lab, view=view, state=0)
        assert all(name in page.text for name in [*names["state_names"], "<b>go"])
        assert not page.page.select("img") and len(page.page.select("b")) == 5


@pytest.mark.parametrize(
    ("given", "words"),
    [
        ({"world": robot(), "trace": kurs.collect(robot(), RULE)}, "trace alone"),
        ({"world": "robot"}, "world must be"),
        ({"trace": [1]}, "trace must be"),
        ({"world": robot(), "policy": [2, 2]}, "not allowed"),
        ({"world": robot(), "state": "flat"}, "high"),
        ({"trace": kurs.collect(robot(), RULE), "exploration": 0.1}, "not one of the settings"),
        ({"world": kurs.Grid(open_field(101))}, "10,000 states"),
    ],
)
def test_what_cannot_be_drawn_is_named(given, words):
    with pytest.raises((TypeError, ValueError), match=words):
        labs.dashboard(**given)
