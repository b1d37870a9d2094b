"""nbval ignores pictures, so these move each lab's controls and read the marks that are drawn."""

import re

import numpy as np
import pytest
from numpy.testing import assert_allclose
from PIL import ImageColor
from pytest import approx

import kurs
from kurs import labs
from kurs.labs import controls
from kurs.labs.lab import Lab
from kurs.plots import Axis, Curves, Series, figures
from kurs.plots.colours import PALETTE
from kurs_content.lesson07_temporal_difference import exercises as lesson07
from kurs_content.lesson08_action_values import exercises as lesson08
from tests.helpers.course import REFERENCE
from tests.helpers.seen import Seen, number, seen, share, style
from tools import plain

ACTIONS = "A1", "A2", "A3", "A4", "A5", "home"
MOVES = {"up": (-1, 0), "right": (0, 1), "down": (1, 0), "left": (0, -1)}


def plain_steps(exploration, data_set=0, episodes=300):
    return plain.collect(plain.hand_rule(), exploration, episodes, 20260218 + 2 * data_set)


def assert_coverage(view, filled, empty, thin):
    panel, counts = view["Coverage"], [filled - thin, thin, empty]
    ((text, parts),) = panel.bars.values()
    assert text == f"{filled:,} filled"
    assert list(panel.key) == [
        f"{n:,} {kind}" for n, kind in zip(counts, ["well sampled", "thin", "empty"], strict=True)
    ]
    lefts, widths, colours = zip(*parts, strict=True)
    assert_allclose(widths, np.divide(counts, sum(counts)), atol=1e-4)
    assert_allclose(lefts, np.cumsum([0, *widths[:2]]), atol=2e-4)
    assert colours == (*(style(sign, "color") for sign in list(panel.key.values())[:2]), "#ffffff")


def assert_score(panel, name, score):
    """The number, the bar's length beside the longest rung's, and its place in the order."""
    scores = {label: number(text) for label, (text, _) in panel.bars.items()}
    assert scores[name] == approx(score, abs=0.0051)
    assert list(scores.values()) == sorted(scores.values(), reverse=True)
    widths = {label: parts[0][1] for label, (_, parts) in panel.bars.items()}
    assert widths[name] / widths["ceiling"] == approx(max(score, 0) / 28.685, abs=1e-3)


def assert_table(view, title, table, steps):
    samples, panel = plain.samples(steps), view[title]
    assert [tile_map.name for tile_map in panel.tile_maps] == list(ACTIONS)
    for a, tile_map in enumerate(panel.tile_maps):
        panel.assert_shows(tile_map, [row[a] for row in table], [samples[s, a] for s in range(243)])
    assert_coverage(view, *plain.coverage(steps))
    assert_score(view["Exact return"], "greedy policy", plain.exact_return(plain.greedy(table)))


@pytest.mark.parametrize(
    "move", [{"exploration": 0.63}, {"step_size": 0.7}, {"sweeps": 7}, {"data_set": 9}], ids=str
)
def test_dashboard(world, move):
    view = seen(labs.dashboard(), **move)
    rate, alpha, sweeps, k = (
        {"exploration": 0.2, "step_size": 0.1, "sweeps": 40, "data_set": 0} | move
    ).values()
    steps, chart = plain_steps(rate, k), view["V convergence"]
    assert_allclose(
        chart.series("TD"), [range(sweeps + 1), plain.td(steps, alpha, sweeps)[1]], atol=0.02
    )
    assert_allclose(
        chart.series("exact")[1], kurs.exact_return(world, world.hand_rule, rate, True), atol=0.01
    )
    table = plain.q_learning(steps, alpha, sweeps)
    assert_table(view, "Q table", table, steps)
    assert f"promises {np.mean([max(table[step[0]]) for step in steps[::30]]):.2f}." in view.text


def test_dashboard_presets_give_the_reference_rows():
    lab = labs.dashboard(step_size=1, sweeps=3)
    for row in REFERENCE["q_learning"]:
        lab.buttons[f"{row['exploration']:g}"].click()
        assert_score(seen(lab)["Exact return"], "greedy policy", row["exact_return"])
        assert_coverage(seen(lab), row["filled"], row["empty"], row["thin"])


def test_a_maps_labels_name_its_states():
    tile_map = seen(labs.dashboard(state=(1, 2, 0, 1, 0)))["Q table"].tile_maps[-1]
    row, column = divmod(tile_map.picked[0], tile_map.columns)
    assert (row, tile_map.column_labels[column // 3], column % 3) == (5, "010", 0)
    assert tile_map.row_labels == ["00", "10", "20"]


def test_decisions():
    panel, steps = (
        seen(labs.dashboard(), exploration=0.05, view="Decisions")["The greedy"],
        plain_steps(0.05),
    )
    policy, samples = plain.greedy(plain.q_learning(steps, 0.1, 40)), plain.samples(steps)
    meaning = dict(re.findall(r"(\w): (A\d|home)", panel.text))
    (tile_map,) = panel.tile_maps
    assert [meaning[tile_map.texts[s][0]] for s in range(243)] == [ACTIONS[a] for a in policy]
    for (text, sign), (least, most) in zip(
        panel.key.items(), [(0, 0), (1, 4), (5, 9000)], strict=True
    ):
        states = {s for s, a in enumerate(policy) if least <= samples[s, a] <= most}
        colour = style(sign, "color") if least else "#ffffff"
        assert {s for s in range(243) if tile_map.full[s] == colour} == states
        assert text.endswith(f": {len(states)} states")


@pytest.mark.parametrize("view", ["Q table", "Decisions"])
def test_the_picked_states_row_shows_in_every_view(view):
    steps, given = plain_steps(0.05), {"exploration": 0.05, "view": view, "state": 5}
    row = plain.q_learning(steps, 0.1, 40)[5]
    cards = seen(labs.dashboard(), **given)[r"State \(0,0,0,1,2\)"].rows
    header, *lines = seen(labs.q_table(), **given)[r"State \(0,0,0,1,2\)"].rows
    assert header == ["action", "value", "n", "paid −2", "paid 1", "paid 7"]
    for a, (card, line) in enumerate(zip(cards, lines, strict=True)):
        paid = [r for s, action, r, _ in steps if (s, action) == (5, a)]
        name, value = ACTIONS[a] + " ★" * (a == 2), f"{row[a]:.2f}" if paid else "(0.00)"
        assert card == [name, value, f"n={len(paid)}"]
        assert line == [name, value, *map(str, [len(paid), *map(paid.count, (-2, 1, 7))])]


def test_colours_stay_put_while_sliding_and_clip_nothing():
    lab = labs.dashboard()

    def stops(**move):
        return [
            number(stop.text) for stop in seen(lab, **move)["Q table"].node.select(".k-scale span")
        ]

    first, last = stops(), stops(step_size=1, sweeps=200, exploration=0.4)
    highest = np.max(plain.q_learning(plain_steps(0.4), 1, 200))
    assert first[1:-1] == last[1:-1] and first[-1] < last[-1] == approx(highest, abs=0.06)


def test_the_palette_keeps_its_order_in_greyscale():
    greys = [ImageColor.getcolor(colour, "L") for colour in PALETTE]
    assert greys == sorted(greys) and greys[-1] < 210


def test_what_leaves_a_chart_is_marked_at_the_edge():
    def draw(top):
        axes = Axis((0, 1, 4), warp="root"), Axis((0, 10))
        return [Curves("A", *axes, [Series([0, 1, 4], [-3, top, np.nan], "B")])]

    lab = Lab("A", draw, {"top": controls.slider("Top", 5, 0, 50)})
    assert [mark.text for mark in seen(lab).page.select(".k-area i")] == ["▼"]
    _, above = seen(lab, top=50).page.select(".k-area i")
    assert (above.text, share(above, "left"), share(above, "top")) == ("▲", 0.5, 0)


def test_a_score_below_the_ladder_is_marked():
    panel = seen(labs.q_table(initial=30))["Exact return"]
    assert "◀" in panel.text and list(panel.bars)[-1] == "greedy policy"


def test_dispatch():
    steps = plain_steps(0)[90:120]
    lab, weighted = labs.dispatch(), [step[2] for step in steps] * 0.5 ** np.arange(30)
    seen(lab, episode=3, discount=0.5)
    for _, action, *_ in steps:
        lab.buttons["12345H"[action]].click()
    lab.buttons["1"].click()  # a 31st move is ignored
    chart = seen(lab)["Each reward"]
    assert_allclose(chart.series("you"), [np.arange(30) - 0.2, weighted], atol=0.01)
    assert_allclose(chart.series("hand rule")[1], weighted, atol=0.01)
    totals = [weighted.sum()] * 3 + [plain.exact_return(plain.hand_rule(), gamma=0.5)]
    assert [number(total) for _, total in seen(lab)["Return"].rows] == approx(totals, abs=0.0051)
    lab.buttons["undo"].click()
    assert len(seen(lab)["Each reward"].series("you")[1]) == 29
    assert seen(lab, moves="A3, ٥ HOME").text == seen(lab, moves="35h").text
    assert (
        "you, 1 period\n" in seen(lab, moves="3").text
        and "you, 2 periods" in seen(lab, moves="33").text
    )


def test_hidden_state():
    lab = labs.hidden_state()
    assert [card[3] for card in seen(lab)["Period 0"].rows] == ["condition hidden"] * 5
    view = seen(lab, subscriber=0, exploration=1, reveal=True, extra_field=True, period=2)
    for card, wait in zip(view["Period 2"].rows, (0, 2, 3, 6, 3), strict=True):
        assert card[1].count("■") == wait and card[2] == f"wait {wait}, delay class {wait // 3}"
        assert re.fullmatch("condition (0: pays −2|1: pays 1|2: pays 7)", card[3])
    exact = [plain.mean_pay(0.3, wait) for wait in range(12)]
    assert_allclose(view["What a visit to A1"].series("exact"), [range(12), exact], atol=0.01)
    assert_allclose(view["What a visit to A1"].series("data")[1][:6], exact[:6], atol=0.7)
    assert [size for _, size in view["Classes"].rows[:2]] == ["1,215", "7,290"]
    assert_score(view["Exact return"], "this design's rule", 22.665)


def test_immediate_reward():
    view = seen(labs.immediate_reward(), exploration=0.5, episodes=50, data_set=2)
    steps = plain_steps(0.5, 2, 50)
    totals, samples = np.zeros((243, 6)), plain.samples(steps)
    for s, a, r, _ in steps:
        totals[s, a] += r
    means = [[totals[s, a] / (samples[s, a] or 1) for a in range(6)] for s in range(243)]
    assert_table(view, "Mean reward", means, steps)
    view = seen(labs.immediate_reward(), exploration=0, fallback=True)
    assert_score(view["Exact return"], "greedy policy", 20.748)


def landing(cell, move):
    row, column = np.clip(np.add(divmod(cell, 3), MOVES[move]), 0, 2)
    return 3 * row + column


def test_each_q_is_on_the_side_of_its_move_and_arrows_show_the_policy():
    lab = labs.bellman()
    panel = seen(lab)["V in the middle"]
    (tile_map,) = panel.tile_maps
    values = [1 - 0.04 * (4 - cell // 3 - cell % 3) for cell in range(8)]
    panel.assert_shows(tile_map, [*values, np.nan])
    for cell in range(8):
        q = {move: [f"{[*values, 1][landing(cell, move)] - 0.04:.2f}"] for move in MOVES}
        assert tile_map.written[cell] == {"middle": [f"{values[cell]:.2f}"], **q}
    assert tile_map.arrows == {cell: {"down" if cell % 3 == 2 else "right"} for cell in range(8)}
    assert tile_map.badges == {8: "+1"} and tile_map.picked == [0]
    arrows = seen(lab, policy="down, then right")["V in the middle"].tile_maps[0].arrows
    assert arrows == {cell: {"right" if cell > 5 else "down"} for cell in range(8)}


@pytest.mark.parametrize(
    ("move", "forwards", "backwards"),
    [
        ({}, 0.84, 0.84),
        ({"mistake": "dropped cost"}, 0.84, 0.88),
        ({"mistake": "valued terminal"}, 0.84, 1.84),
        ({"mistake": "Q for V"}, 0.84, 0.80),
        ({"mistake": "dropped cost", "last_step": "replaced"}, 0.88, 0.88),
        ({"policy": "random", "step_cost": 0.1}, -1.7, -1.7),
        ({"policy": "best", "discount": 0.5, "state": 4}, 0.44, 0.44),
    ],
    ids=str,
)
def test_bellman(move, forwards, backwards):
    view = seen(labs.bellman(), **move)
    lines = [
        view[title].text.splitlines()[line]
        for title, line in [("Forwards", -1), ("Backwards", -1), ("The four", 3)]
    ]
    assert [number(line.split("=")[-1]) for line in lines] == [forwards, backwards, forwards]
    assert ("disagree" in view.text) == (forwards != backwards)


@pytest.mark.parametrize("policy", ["right, then down", "down, then right", "random", "best"])
@pytest.mark.parametrize("discount", [1, 0.7])
def test_under_q_for_v_every_line_uses_a_number_that_the_grid_shows(policy, discount):
    lab, marked = labs.bellman(mistake="Q for V", policy=policy, discount=discount), 0
    for state in range(8):
        view = seen(lab, state=state)
        (tile_map,) = view["V in the middle"].tile_maps
        backups = re.findall(r"^(\S+) ?[=:] .* × (.*?) = (\S+)( ✗)?$", view["Backwards"].text, re.M)
        assert backups
        for name, used, result, cross in backups:
            cell = state if policy == "random" else 3 * int(name[2]) + int(name[4])
            moves = [name] if policy == "random" else tile_map.arrows[cell]
            readings = [
                [
                    (tile_map.written[landing(cell, m)][m if cross else "middle"] or ["0"])[0],
                    tile_map.written[cell][m][0],
                ]
                for m in moves
            ]
            assert approx([number(used), number(result)], abs=0.0056) in [
                list(map(number, r)) for r in readings
            ]
            marked += bool(cross)
    assert marked


def test_planning():
    lab = labs.planning()
    view = seen(lab, my_map="G..S", slip=0, discount=0.5, sweeps=1)
    (tile_map,) = view["Values after 1 sweep$"].tile_maps
    assert tile_map.texts == {1: ["0.96", "[0.96]"], 2: ["−0.04", "[0.44]"], 3: ["−0.04", "[0.18]"]}
    view["Values"].assert_shows(tile_map, [np.nan, 0.96, -0.04, -0.04])
    assert view["Largest error"].series("error")[1] == approx([0.96, 0.48], rel=0.01)
    assert view["Largest error"].series("bound")[1] == approx([0.96], rel=0.01)
    assert seen(lab, in_place=True)["Values"].tile_maps[0].texts[3] == ["0.18", "[0.18]"]
    view = seen(lab, world="3×3", discount=1, sweeps=9)
    assert view["Values"].tile_maps[0].arrows[0] == {"right", "down"} and "no bound" in view.text
    chart = seen(lab, world="slippery", slip=0.3, discount=0.9, sweeps=30)["Largest error"]
    assert (chart.series("error")[1][1:] <= chart.series("bound")[1]).all()


def test_arrows_point_all_four_ways_and_walls_are_crossed():
    (tile_map,) = seen(labs.planning(my_map="#.#\n.G.\n#.#", slip=0))["Values"].tile_maps
    assert tile_map.arrows == {1: {"down"}, 3: {"right"}, 5: {"left"}, 7: {"up"}}
    assert tile_map.crossed == {0, 2, 6, 8} and tile_map.ends == {4}


def test_planning_shows_cut_off_squares_as_having_no_finite_value():
    view = seen(labs.planning(my_map="S..G\n####\n....", discount=1, slip=0))
    (tile_map,) = view["Values"].tile_maps
    assert [tile_map.texts[s][1] for s in (0, 8, 9, 10, 11)] == ["[0.88]", *["[−∞]"] * 4]
    assert not {8, 9, 10, 11} & set(tile_map.full)
    assert "have no finite value" in view.text and "error < 1e−6" in view.text


def test_monte_carlo():
    lab, grid = labs.monte_carlo(), kurs.Grid("S..\n...\n..G")
    view = seen(lab, episodes=20, data_set=4)
    mean = 1 - 0.04 * len(kurs.collect(grid, grid.random_policy, 0, 20, kurs.SEED + 8)) / 20
    episodes, estimates = view[r"Value of state \(0,0\)"].series("estimate")
    assert episodes == approx([2, 3, 5, 7, 10, 15, 20], rel=0.01) and estimates[-1] == approx(
        mean, abs=1e-3
    )
    assert number(view["Mean return after"].tile_maps[0].texts[0][0]) == approx(mean, abs=1e-3)
    assert view["Value of"].series("exact")[1] == approx([1 - 0.04 * 27] * 2, abs=1e-3)
    assert seen(lab, state=7)[r"Value of state \(2,1\)"].series("exact")[1][0] == approx(
        1 - 0.04 * 16, abs=1e-3
    )
    chart = seen(lab, world="field visits", episodes=300, data_set=0)["Mean return over 30 periods"]
    assert (chart.series("estimate")[1][-1], chart.series("exact")[1][0]) == approx(
        (20.621, 20.748), abs=0.01
    )
    x, y = chart.series("the 95% interval holds")
    assert y[x > 299] - 20.621 == approx([-0.740, 0.740], abs=0.01)


def test_td_on_grid():
    panel = seen(labs.td_on_grid(), episodes=1000, sweeps=200)["The random"]
    td, means, exact = (
        [number(tile_map.texts[s][0]) for s in range(8)] for tile_map in panel.tile_maps
    )
    assert exact[0] == approx(1 - 0.1 * 27)
    stated = [number(d) for d in re.findall(r"is (\S+) from", panel.text)]
    assert stated == approx(np.abs(np.subtract([td, means], exact)).mean(axis=1), abs=0.006)
    assert max(stated) < 0.15
    assert {
        t[0] for t in seen(labs.td_on_grid(), sweeps=0)["The random"].tile_maps[0].texts.values()
    } == {"0.00"}


def test_td():
    view, steps = (
        seen(labs.td(), exploration=0.3, step_size=0.5, sweeps=9, data_set=1),
        plain_steps(0.3, 1),
    )
    v, means, largest = plain.td(steps, 0.5, 9)
    counts = np.bincount([step[0] for step in steps], minlength=243)
    view["V: "].assert_shows(view["V: "].tile_maps[0], v, counts)
    assert_allclose(view["V convergence"].series("TD")[1], means, atol=0.01)
    assert_allclose(view["How much"].series("largest")[1], largest[1:], rtol=0.01)
    assert view["State"].rows == [["V", f"{v[12]:.2f}"], ["samples", str(counts[12])]]


def test_q_table():
    view, steps = (
        seen(labs.q_table(), initial=25, step_size=0.3, sweeps=5, exploration=0.1),
        plain_steps(0.1),
    )
    assert_table(view, "Q table", plain.q_learning(steps, 0.3, 5, 25), steps)


def test_a_students_update_is_drawn_beside_ours():
    chart = seen(labs.td(update=lesson07.td_update, sweeps=2), step_size=0.4)["V convergence"]
    assert_allclose(chart.series("yours"), chart.series("ours"))
    chart = seen(labs.td(update=lambda *_: 3, sweeps=1))["V convergence"]
    assert [chart.series(name)[1][1] for name in ("yours", "ours")] == approx([3, 12.632], abs=0.01)
    view = seen(labs.q_table(update=lesson08.q_update, sweeps=2), exploration=0.4)
    ours, yours = view["Each state's best"].tile_maps
    assert "tables: 0.00" in view.text and (ours.full, ours.dots) == (yours.full, yours.dots)
    assert view["Exact return"].bars["ours"][0] == view["Exact return"].bars["yours"][0]
    view = seen(labs.q_table(update=lambda *_: 0, sweeps=2))
    assert number(re.search(r"tables: (.*)", view.text)[1]) > 5
    assert len(set(view["Each state's best"].tile_maps[1].full.values())) == 1


def test_many_data_sets_run_stop_and_resume():
    lab = labs.many_data_sets(data_sets=50)

    def drawn(label, **move):
        return seen(lab, **move)["Exact return"].series(label)

    reference = [
        [row[key] for row in REFERENCE["q_learning"]] for key in ("exploration", "exact_return")
    ]
    assert_allclose(drawn("data set 0"), reference, atol=0.01)
    assert not len(drawn("0 of 50")[1])

    lab.bar.observe(lambda _: lab.stop_button.click(), "value")
    lab.run_button.click()
    lab.worker.join()
    assert 0 < len(drawn(r"\d+ of 50")[1]) == 5 * lab.bar.value < 250
    lab.bar.unobserve_all("value")
    lab.run_button.click()
    lab.worker.join()
    scores = drawn("50 of 50", data_set=7)[1].reshape(50, 5)
    assert lab.bar.value == 50 and drawn("data set 7")[1] == approx(scores[7])
    assert drawn("their mean")[1] == approx(scores.mean(axis=0), abs=0.01)
    table = plain.q_learning(plain_steps(0.2, 7), 0.1, 40)
    assert scores[7, 2] == approx(plain.exact_return(plain.greedy(table)), abs=0.01)
    assert not len(drawn("0 of 50", sweeps=5)[1])  # other settings, so those scores no longer apply


def test_the_bar_always_agrees_with_the_dots():
    lab = labs.many_data_sets(ready=3, data_sets=50, sweeps=2)

    def agreed(**move):
        view = seen(lab, **move)
        done, planned = map(int, re.search(r"(\d+) of (\d+) data sets", view.text).groups())
        assert (lab.bar.value, lab.bar.max) == (done, planned)
        assert len(view["Exact return"].series(f"{done} of")[1]) == 5 * done
        return done, planned

    assert agreed() == (3, 50)
    lab.run_button.click()
    lab.worker.join()
    assert agreed() == (50, 50) and agreed(data_sets=200) == (50, 200)
    assert agreed(sweeps=3) == (0, 200) and agreed(step_size=0.5) == (0, 200)
    lab.buttons["reset"].click()
    assert agreed() == (50, 50)

    lab.set(sweeps=4, data_sets=500)
    lab.bar.observe(lambda _: lab.set(sweeps=5), "value")  # a slider moves in mid-run
    lab.run_button.click()
    lab.worker.join()
    lab.bar.unobserve_all("value")
    assert agreed() == (0, 500) and 0 < agreed(sweeps=4)[0] < 500


def test_a_data_sets_score_below_the_chart_is_a_triangle_and_not_a_dot():
    chart = seen(labs.many_data_sets(), sweeps=0)["Exact return"]
    assert not len(chart.series("data set 0")[1]) and chart.text.count("▼") == 5


def test_beyond_the_table(world):
    lab = labs.beyond_the_table()
    assert_coverage(
        seen(lab),
        *np.asarray(
            kurs.coverage(kurs.collect(eight := kurs.FieldVisits(kurs.WEAR), eight.hand_rule, 0.2))
        ),
    )
    assert len(seen(lab)["Return on 500"].node.select(".k-margin")) == 3
    view, trace = seen(lab, subscribers=5), kurs.collect(world, world.hand_rule, 0.2)
    scores = [20.748, 23.748, kurs.exact_return(world, kurs.linear_q_learning(trace).greedy())]
    texts, parts = zip(*view["Exact return"].bars.values(), strict=True)
    assert list(map(number, texts)) == approx(scores, abs=0.0051)
    assert [part[0][1] / parts[0][0][1] for part in parts] == approx(
        np.divide(scores, 20.748), abs=1e-3
    )
    tried = (trace.counts > 0).sum(axis=1)
    view[r"\d+ of 243"].assert_shows(
        view[r"\d+ of 243"].tile_maps[0], np.where(tried, tried, np.nan)
    )
    view = seen(lab, step_size=1)
    assert view["Exact return"].bars["linear: 90 weights"] == ("–", []) and "diverged" in view.text


def test_still_figures(world, trace):
    cards = Seen(figures.steps(trace, 2).html())["The first 2"].rows
    assert [card[-1] for card in cards] == [
        "(1,0,0,1,0)",
        "−2",
        *(world.layout.name(trace.states[1]), "−2", world.layout.name(trace.states[2])),
    ]
    bars = Seen(figures.coverage_by_rate({0: kurs.coverage(trace)}).html())["Coverage"].bars
    assert [part[1] * 1458 for part in bars["exploration 0"][1]] == approx([56, 47, 1355], abs=0.1)
    view = Seen(figures.delay_classes(world, 2).html())
    assert view["The state says class 0"].rows == [
        ["wait 0", "−2.00"],
        ["wait 1", "−0.20"],
        ["wait 2", "2.68"],
    ]
    assert "0.1 × 20 = 2" in repr(figures.nudge(14, 34, 0.1)) and "new | 16" in repr(
        figures.nudge(14, 34, 0.1)
    )
