"""Lesson 12: the cliff lab against plain walks and sums, and the lesson's claims on other seeds."""

import re
from collections import Counter

import numpy as np
import pytest
from numpy.testing import assert_allclose

import kurs
from kurs import book, labs
from kurs.measures.routes import routes
from kurs.plots import control_figures
from kurs_content.lesson12_online_control.exercises import EXERCISES, whole_steps
from kurs_content.lesson12_online_control.exploring import best_while_exploring
from tests.helpers.cliff import CLIFF, GOAL, NAMES, NEXT, PAID, START, marching, walked
from tests.helpers.every_lab import assert_names_the_number_in_the_box
from tests.helpers.seen import Seen, TileMap, number, numbers, ruler, seen, style

SETTINGS = {"exploration": 0.2, "step_size": 0.4, "episodes": 250}
SEEDS = pytest.mark.parametrize("seed", [1, 2])


def swept(worth, sweeps):
    """Q after backups in which `worth(q)` values each state."""
    q = np.zeros((48, 4))
    for _ in range(sweeps):
        q = PAID + (worth(q) * (np.arange(48) != GOAL))[..., NEXT]
    return q


def scored(tables, exploration):
    best = tables == tables.max(axis=2, keepdims=True)
    chances = (1 - exploration) * best / best.sum(axis=2, keepdims=True) + exploration / 4
    return (chances * swept(lambda q: (chances * q).sum(axis=-1), 1000))[:, START].sum(axis=1)


def best_exploring(exploration):
    return swept(lambda q: (1 - exploration) * q.max(axis=1) + exploration * q.mean(axis=1), 2000)


def column(view, name):
    """The number of runs comes last."""
    header, runs, *rows = view["At the end"].rows
    return [row[header.index(name)] for row in [*rows, runs]]


@pytest.fixture(scope="module")
def lab():
    return labs.cliff(**SETTINGS, run=7, state=(1, 4))


@pytest.fixture(scope="module", params=NAMES)
def runs(request):
    return kurs.learn_online(CLIFF, request.param, **SETTINGS)


def test_the_maps_show_where_greedy_moves_lead(lab, runs):
    lab.set(view="Routes")
    panel = seen(lab)["The greedy routes of 100 runs"]
    (tile_map,) = (s for s in panel.tile_maps if s.name == NAMES[runs.name])
    walks = list(map(walked, runs.values))
    passing = Counter(state for walk in walks for state in walk if state != GOAL)
    counts = np.array([passing[state] for state in range(48)])
    panel.assert_shows(tile_map, counts, counts)
    assert tile_map.arrows == {state: ways for state, ways in walks[7].items() if ways}
    assert column(seen(lab), tile_map.name)[3:5] == [
        f"{sum(GOAL not in walk for walk in walks)}%",
        f"{passing[16]}%",
    ]


def test_the_curves_and_scores_are_the_runs(lab, runs):
    lab.set(view="Routes")
    view, name = seen(lab), NAMES[runs.name]
    x, y = view["Return while"].series(name)
    means = runs.returns.reshape(100, 50, 5).mean(axis=(0, 2))
    assert_allclose(x[:50], np.arange(3, 250, 5), atol=0.1)
    assert_allclose(y[:50], means, rtol=0.01)
    earned, exploring, greedy, *_routes, filled, empty, thin, _runs = column(view, name)
    assert number(earned.split("±")[0]) == pytest.approx(runs.returns[:, 150:].mean(), rel=0.005)
    for shown, rate in (exploring, 0.2), (greedy, 0):
        assert number(shown) == pytest.approx(np.sort(scored(runs.values, rate))[49], rel=0.005)
    cells = np.mean([kurs.coverage(runs.trace(k)) for k in range(100)], axis=0)
    assert_allclose([int(filled), int(empty), int(thin)], cells, atol=0.51)


def test_a_band_holds_the_middle_runs(lab, runs):
    lab.set(view="Routes")
    chart = seen(lab)["Return while"]
    colour = style(chart.key[NAMES[runs.name]], "color")
    places = numbers(chart.node.find("path", class_="k-band", color=colour)["d"])[1::2] / 10_000
    edges = ruler(chart.node.select(".k-left span"), "top")(places)
    low, high = np.quantile(runs.returns.reshape(100, 25, 10).mean(axis=2), [0.1, 0.9], axis=0)
    assert_allclose(edges, [*low, *high[::-1]], rtol=0.01)


def test_the_q_tables_are_one_runs_beside_the_exact_rows(lab, runs):
    lab.set(view="Q tables")
    view, name = seen(lab), NAMES[runs.name]
    panel = view["The Q tables of run 7"]
    for action, arrow in enumerate("↑→↓←"):
        (tile_map,) = (s for s in panel.tile_maps if s.name == f"{name} {arrow}")
        panel.assert_shows(tile_map, runs.values[7, :, action], runs.counts[7, :, action])
    names, *rest = zip(*view[r"State \(1,4\)"].rows[1:], strict=True)
    texts, place = np.array(rest).T, names.index(name)
    rows = np.vectorize(lambda text: number(text.lstrip("★")))(texts)
    assert_allclose(rows[place], runs.values[7, 16], atol=0.051)
    assert rows[place + 1].tolist() == runs.counts[7, 16].tolist()
    assert texts[place, runs.values[7, 16].argmax()].startswith("★")
    assert_allclose(rows[names.index("best ε-greedy")], best_exploring(0.2)[16], atol=0.051)
    assert rows[names.index("best")].tolist() == [-11, -9, -9, -11]


def test_the_levels_are_exact(lab):
    lab.set(view="Routes")
    chart, row = seen(lab)["Return while"], best_exploring(0.2)[START]
    assert_allclose(chart.series("best −13.0")[1], -13, atol=0.1)
    assert_allclose(chart.series("best ε")[1], 0.8 * row.max() + 0.2 * row.mean(), atol=0.1)


@pytest.mark.parametrize("exploration", [0, 0.01, 0.1, 0.5])
def test_the_best_exploring_policy_agrees_with_sweeps(exploration):
    policy, exact = best_while_exploring(CLIFF, exploration)
    q = best_exploring(exploration)[: START + 1]
    assert_allclose(exact.q[: START + 1], q)
    assert_allclose(q[np.arange(START + 1), policy[: START + 1]], q.max(axis=1))


def test_routes_follow_ties_and_slips():
    right, up = np.eye(4)[[1, 0]]
    policies = np.array([[right] * 3, [up] * 3, [(right + up) / 2, up, up]])
    taken, stuck = routes(kurs.Grid("S.G"), policies)
    assert taken.any(axis=2).tolist() == [[1, 1, 0], [1, 0, 0], [1, 1, 0]]
    assert stuck.tolist() == [False, True, True]
    assert not routes(kurs.Grid("S.G", slip=0.1), policies).stuck.any()


def test_a_drag_draws_a_few_runs_and_then_a_hundred():
    lab = labs.cliff(episodes=50)
    with lab._lock:  # so that the rest cannot be filled in before the look
        assert "routes of 6 runs" in seen(lab, step_size=0.3).text
    lab.wait()
    assert lab.view.html == labs.cliff(episodes=50, step_size=0.3).view.html


def test_off_policy_learning_needs_no_greedy_move_and_long_runs_are_fewer():
    view = seen(labs.cliff(exploration=1))
    earned, exploring, greedy, *_rest, runs = column(view, "Q-learning")
    assert (exploring, greedy) == ("−9,512", "−13.0") and "±" in earned
    assert 30 <= int(runs) < 100
    assert_allclose(view["Return while"].series("Q-learning")[1].mean(), -9512, rtol=0.05)


def test_the_axes_stay_where_they_are():
    def ticks(view):
        return [str(tick) for tick in view["Return while"].node.select(".k-left, .k-below")]

    lab = labs.cliff(episodes=20)
    first = ticks(seen(lab))
    for settings in {"exploration": 0}, {"exploration": 1}, {"step_size": 0.01}, {"episodes": 1}:
        lab.set(**settings)
        assert ticks(seen(lab)) == first and not seen(lab).page.select(".k-area i")


def test_another_board():
    view = seen(labs.cliff(world=book.windy_grid()))
    assert column(view, "Q-learning")[2] == "−15.0" and "greedy [best −15.0]" in view.text
    view = seen(labs.cliff(world=kurs.Grid("S..\n.#.\n..G"), episodes=100))
    assert column(view, "Q-learning")[2] == "0.84"


@pytest.mark.parametrize(
    ("given", "words"),
    [
        ({"world": kurs.FieldVisits()}, "world must be"),
        ({"world": book.random_walk()}, "must have a board"),
        ({"agent": np.zeros((48, 4))}, "no brackets"),
        ({"episodes": 0}, "episodes must be"),
    ],
)
def test_bad_arguments_are_named(given, words):
    with pytest.raises((TypeError, ValueError), match=words):
        labs.cliff(**given)


def test_her_agent_is_drawn_from_its_own_steps_and_table():
    lab = labs.cliff(marching, episodes=50)
    view = seen(lab)
    assert_allclose(view["Return while"].series("yours")[1], -17, atol=0.1)
    earned, _exploring, *rest = column(view, "yours")
    assert [earned, *rest] == ["−17.0", "−17.0", "0%", "0%", "17", "131", "0", "5"]
    assert set(view["The greedy routes"].tile_maps[3].arrows) == {*range(13), 23, 24, 35, 36}
    assert "its last, run 4" not in view.text and "its last, run 4" in seen(lab, run=5).text
    assert not lab.controls["exploration"].continuous_update
    assert "played only the first" not in seen(lab, exploration=1, episodes=70).text


@pytest.mark.parametrize(
    ("later", "score"),
    [
        ("q[next_state].max()", "−13.0"),
        ("(0.9 * q[next_state].max() + 0.1 * q[next_state].mean())", "−15.0"),
    ],
)
def test_the_solution_takes_the_edge_and_leaves_it_as_expected_sarsa(later, score):
    names = {"np": np}
    exec(EXERCISES["agent"].solution.replace("q[next_state].max()", later), names)
    assert column(seen(labs.cliff(names["my_agent"], episodes=120)), "yours")[2] == score


def test_a_stub_an_error_and_a_table_of_nan():
    view = seen(labs.cliff(lambda *_: None, episodes=5))
    assert "no table yet" in view.text and len(view["The greedy routes"].tile_maps) == 3
    assert "ZeroDivisionError" in labs.cliff(lambda *_: 1 / 0, episodes=5).error
    lab = labs.cliff(lambda *given: marching(*given) * np.nan, episodes=5)
    assert column(seen(lab), "yours")[2] == "−9,512"
    assert "overflowed" in seen(lab, view="Q tables").text


def test_the_stills():
    table = best_exploring(0.1)
    (tile_map,) = Seen(
        control_figures.paths(CLIFF, {"a": table.argmax(axis=1)}).html()
    ).page.select(".k-map")
    assert TileMap(tile_map).arrows == {
        state: ways for state, ways in walked(table).items() if ways
    }
    text = repr(control_figures.three_targets(2, [1, 5, -3, 1], "left", 0.5))
    assert [line.split(" | ")[-1] for line in text.splitlines()[-3:]] == ["7", "3", "5"]


@SEEDS
def test_the_predictions_key(seed):
    assert list(EXERCISES["predict"].options)[whole_steps(seed)[0]] == "SARSA's alone"


@SEEDS
def test_the_two_scores_rank_the_methods_in_opposite_orders(seed):
    sarsa, expected, q = (kurs.learn_online(CLIFF, m, step_size=0.5, seed=seed) for m in NAMES)
    assert (
        expected.mean_return(100).mean > sarsa.mean_return(100).mean > q.mean_return(100).mean + 15
    )
    greedy = [scored(runs.values, 0) for runs in (sarsa, expected, q)]
    assert greedy[0].max() < -13 and 5 < np.sum(greedy[0] == -1000) < 35
    assert np.mean(greedy[1] == -15) > 0.95 and set(greedy[2]) == {-13}


@SEEDS
@pytest.mark.parametrize(("step_size", "route"), [(0.5, -17), (0.1, -15)])
def test_sarsas_route_depends_on_its_step_size(seed, step_size, route):
    runs = kurs.learn_online(CLIFF, "sarsa", step_size=step_size, seed=seed)
    assert np.mean(scored(runs.values, 0) == route) > 0.6


@SEEDS
def test_fading_exploration_leaves_the_detours(seed):
    fading = 0.1 * np.maximum(0, 1 - np.arange(500) / 400)
    for method in "sarsa", "expected_sarsa":
        runs = kurs.learn_online(CLIFF, method, exploration=fading, step_size=0.5, seed=seed)
        assert all(GOAL in walk for walk in map(walked, runs.values))
        assert runs.returns[:, -1].max() < -13


@SEEDS
def test_monte_carlo_is_cut_off_far_more_often(seed):
    sarsa, carlo = (kurs.learn_online(CLIFF, m, seed=seed) for m in ("sarsa", "monte_carlo"))
    assert np.sum(carlo.lengths == 1000) > 100 * np.sum(sarsa.lengths == 1000)
    assert np.median(carlo.mean_return(100)) < np.median(sarsa.mean_return(100)) - 5


def test_the_first_of_tied_actions_never_arrives():
    line = kurs.Grid("S.G", step_cost=0)
    runs = kurs.learn_online(line, "q_learning", step_size=1, runs=20, seed=1)
    assert (runs.values[:, :2] == 1).all()
    assert {kurs.exact_return(line, table.greedy()) for table in runs} == {0}
    assert kurs.exact_return(line, runs.policy(0)) == pytest.approx(1)


def test_what_the_crew_earns():
    world, rule = kurs.FieldVisits(), kurs.ladder().hand_rule

    def crew(method, rate, **more):
        runs = kurs.learn_online(world, method, exploration=rate, seed=2, **more)
        scores = [kurs.exact_return(world, table.greedy()) for table in runs]
        return runs.mean_return().mean, np.mean(scores)

    both = np.array(
        [[crew(m, e, episodes=300) for e in (0, 0.1, 0.3, 1)] for m in ("sarsa", "q_learning")]
    )
    assert np.abs(both[0] - both[1]).max() < 1
    for earned, final in both.transpose(0, 2, 1):
        assert min(earned[:2]) > max(rule, earned[2]) and earned[3] < 11
        assert final[2] == final.max()
    simple, plain, hopeful = (
        crew(method, 0.1, episodes=3000, runs=40, initial=initial)[1]
        for method, initial in [("bandit", 0), ("q_learning", 0), ("q_learning", 30)]
    )
    assert simple > hopeful > (simple + plain) / 2


@pytest.mark.parametrize("run", [1, 40])
def test_the_cliff_lab_plays_that_run_if_it_is_not_among_those_played(run):
    lab = labs.cliff(run=run, state=(2, 1))
    with lab._lock:
        routes, tables = seen(lab, exploration=1), seen(lab, view="Q tables")
        lab.set(exploration=0.1)  # which drops the work that would fill it in
    for place, (method, name) in enumerate(NAMES.items()):
        runs = kurs.learn_online(book.cliff(), method, exploration=1, step_size=0.5, runs=run + 1)
        tile_map = routes["The greedy route of 1 run"].tile_maps[place]
        assert tile_map.arrows == {s: ways for s, ways in walked(runs.values[run]).items() if ways}
        panel = tables[f"The Q tables of run {run}"]
        panel.assert_shows(panel.tile_maps[place], runs.values[run, :, 0], runs.counts[run, :, 0])
        rows = tables["State"].rows
        samples = rows[[row[0] for row in rows].index(name) + 1][1:]
        assert list(map(number, samples)) == runs.counts[run, 25].tolist()


def test_only_her_agent_falls_back_on_its_last_run_and_says_so():
    text = seen(labs.cliff(marching, exploration=1, run=99)).text
    assert "the route of run 99" in text
    assert re.findall("“(.*)” has fewer runs, so it shows its last, run 4", text) == ["yours"]


def test_the_picture_names_the_number_in_the_box():
    assert_names_the_number_in_the_box(labs.cliff(), "run")
