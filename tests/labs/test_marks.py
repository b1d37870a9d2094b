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
from kurs.plots import Axis, Curves, Series
from kurs.plots.colours import PALETTE
from tests.helpers.course import REFERENCE
from tests.helpers.marks import ACTIONS, assert_coverage, assert_score, assert_table, plain_steps
from tests.helpers.seen import number, seen, share, style
from tests.helpers.updates import q_update, td_update
from tools import plain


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
    chart = seen(labs.td(update=td_update, sweeps=2), step_size=0.4)["V convergence"]
    assert_allclose(chart.series("yours"), chart.series("ours"))
    chart = seen(labs.td(update=lambda *_: 3, sweeps=1))["V convergence"]
    assert [chart.series(name)[1][1] for name in ("yours", "ours")] == approx([3, 12.632], abs=0.01)
    view = seen(labs.q_table(update=q_update, sweeps=2), exploration=0.4)
    ours, yours = view["Each state's best"].tile_maps
    assert "tables: 0.00" in view.text and (ours.full, ours.dots) == (yours.full, yours.dots)
    assert view["Exact return"].bars["ours"][0] == view["Exact return"].bars["yours"][0]
    view = seen(labs.q_table(update=lambda *_: 0, sweeps=2))
    assert number(re.search(r"tables: (.*)", view.text)[1]) > 5
    assert len(set(view["Each state's best"].tile_maps[1].full.values())) == 1
