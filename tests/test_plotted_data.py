"""nbval ignores pictures, so these move the controls and check what each lab plots."""

import io
import re
from xml.etree import ElementTree

import numpy as np
import pytest
from numpy.testing import assert_allclose
from PIL import Image, ImageColor
from pytest import approx

import kurs
from kurs import labs
from kurs.exercises import lesson07, lesson08
from kurs.plots.chart import Axis, Chart
from kurs.plots.colours import PALETTE, Q_SCALE
from kurs.plots.picture import Picture
from kurs.worlds.grid import MOVES
from tests.conftest import REFERENCE
from tools import plain

ACTIONS = "A1", "A2", "A3", "A4", "A5", "home"


def moved(lab, **values):
    for name, value in values.items():
        lab.controls[name].value = value
    assert lab.error is None
    return lab.picture.data


def written(lab):
    return list(ElementTree.fromstring(lab.canvas.value).itertext())


def plain_steps(exploration, data_set=0, episodes=300):
    return plain.collect(plain.hand_rule(), exploration, episodes, 20260218 + 2 * data_set)


def assert_heatmaps(data, table, steps):
    samples = plain.samples(steps)
    for a, name in enumerate(ACTIONS):
        assert_allclose(
            data[name][0], [table[s][a] if samples[s, a] else np.nan for s in range(243)]
        )
        assert data[name][1].tolist() == [samples[s, a] for s in range(243)]
    filled, empty, thin = plain.coverage(steps)
    assert data["coverage"] == [filled - thin, thin, empty]
    assert data["greedy policy score"] == approx(plain.exact_return(plain.greedy(table)))


@pytest.mark.parametrize(
    "move", [{"exploration": 0.63}, {"step_size": 0.7}, {"sweeps": 7}, {"data_set": 9}], ids=str
)
def test_dashboard(world, move):
    data = moved(labs.dashboard(), **move)
    rate, alpha, sweeps, k = (
        {"exploration": 0.2, "step_size": 0.1, "sweeps": 40, "data_set": 0} | move
    ).values()
    steps = plain_steps(rate, k)
    assert_allclose(data["V curve"], [range(sweeps + 1), plain.td(steps, alpha, sweeps)[1]])
    assert data["exact value"] == approx(
        kurs.exact_return(world, world.hand_rule, rate, True), abs=1e-4
    )
    table = plain.q_learning(steps, alpha, sweeps)
    assert_heatmaps(data, table, steps)
    assert data["promise"] == approx(np.mean([max(table[step[0]]) for step in steps[::30]]))


def test_dashboard_presets_give_the_reference_rows():
    lab = labs.dashboard(step_size=1, sweeps=3)
    for row in REFERENCE["q_learning"]:
        lab.buttons[f"{row['exploration']:g}"].click()
        assert lab.picture.data["greedy policy score"] == approx(row["exact_return"])
        assert lab.picture.data["coverage"][1:] == [row["thin"], row["empty"]]


def test_decisions_and_state_detail():
    data, steps = (
        moved(labs.dashboard(), exploration=0.05, view="Decisions", state=5),
        plain_steps(0.05),
    )
    table = plain.q_learning(steps, 0.1, 40)
    assert data["decisions"][0].tolist() == plain.greedy(table)
    assert data["decisions"][1][5] == 2
    for a, row in enumerate(data["row"]):
        paid = [r for s, action, r, _ in steps if (s, action) == (5, a)]
        assert row.tolist() == [table[5][a], len(paid), *map(paid.count, (-2, 1, 7))]


def test_heatmap_pixels_show_blank_dot_and_full():
    picture = labs.dashboard().picture
    pixels = Image.open(io.BytesIO(picture.png(zoom=4))).convert("RGB")
    values, counts = picture.data["A1"]
    for state in set(range(243)) - {11, 12, 13, 38, 39, 40}:  # those near the selection mark
        x, y = 10 + 384 + 12 * (state % 27), 10 + 42 + 10.5 * (state // 27)
        centre, corner = (
            pixels.getpixel((4 * (x + dx), 4 * (y + dy))) for dx, dy in [(6, 5.25), (2, 2)]
        )
        white = colour = (255, 255, 255)
        if counts[state]:
            colour = ImageColor.getrgb(PALETTE[Q_SCALE.shades(values[[state]])[0]])
        assert (centre, corner) == (colour, colour if counts[state] >= 5 else white)


def test_the_palette_keeps_its_order_in_greyscale():
    greys = [ImageColor.getcolor(colour, "L") for colour in PALETTE]
    assert greys == sorted(greys) and greys[-1] < 210


def test_charts_place_points_and_mark_those_outside():
    picture = Picture("", 200)
    chart = Chart(picture, (0, 0, 300, 200), "", Axis((0, 4), warp=np.sqrt), Axis((0, 10)))
    middle = (chart.left + chart.right) / 2, (chart.top + chart.bottom) / 2
    assert chart.pixels([0, 1, 4], [0, 5, 10]) == [
        (chart.left, chart.bottom),
        middle,
        (chart.right, chart.top),
    ]
    before = len(picture.shapes)
    chart.dots("in", 1, 5)
    assert f"M{middle[0]:g} {middle[1]:g}" in picture.shapes[-1]
    chart.dots("out", 1, 50)
    assert len(picture.shapes) == before + 3


def test_dispatch():
    steps = plain_steps(0)[90:120]
    lab, rewards = labs.dispatch(), [step[2] for step in steps]
    moved(lab, episode=3, discount=0.5)
    buttons = lab.widget.children[2].children
    for _, action, *_ in steps:
        buttons[action].click()
    buttons[0].click()  # a 31st move is ignored
    weighted = rewards * 0.5 ** np.arange(30)
    assert_allclose(lab.picture.data["your rewards"][1], weighted)
    assert lab.picture.data["returns"] == approx(
        [weighted.sum()] * 3 + [plain.exact_return(plain.hand_rule(), gamma=0.5)]
    )
    buttons[6].click()
    assert len(lab.picture.data["your rewards"][1]) == 29
    assert moved(lab, moves="A3, ٥ HOME")["waits"] == moved(lab, moves="35h")["waits"]


def test_hidden_state(world):
    lab = labs.hidden_state()
    assert lab.picture.data["conditions"] is None
    data = moved(lab, subscriber=0, exploration=1, reveal=True, extra_field=True, period=2)
    assert (data["waits"], len(data["conditions"])) == ((0, 2, 3, 6, 3), 5)
    assert_allclose(data["exact pay"][1], [plain.mean_pay(0.3, wait) for wait in range(12)])
    assert_allclose(data["sampled pay"][1][:6], data["exact pay"][1][:6], atol=0.7)
    assert data["sizes"][:2] == [1215, 7290]
    assert data["this design's rule score"] == approx(22.665, abs=1e-3)


def test_immediate_reward():
    data, steps = (
        moved(labs.immediate_reward(), exploration=0.5, episodes=50, data_set=2),
        plain_steps(0.5, 2, 50),
    )
    totals, samples = np.zeros((243, 6)), plain.samples(steps)
    for s, a, r, _ in steps:
        totals[s, a] += r
    assert_heatmaps(
        data, [[totals[s, a] / (samples[s, a] or 1) for a in range(6)] for s in range(243)], steps
    )
    data = moved(labs.immediate_reward(), exploration=0, fallback=True)
    assert data["greedy policy score"] == approx(20.748, abs=1e-3)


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
    lab = labs.bellman()
    data = moved(lab, **move)
    assert (data["forwards"], data["backwards"], data["equations"][0]) == approx(
        (forwards, backwards, forwards)
    )
    assert ("disagree" in lab.canvas.value) == (forwards != backwards)


@pytest.mark.parametrize("policy", ["right, then down", "down, then right", "random", "best"])
@pytest.mark.parametrize("discount", [1, 0.7])
def test_under_q_for_v_every_line_uses_a_number_that_the_grid_shows(policy, discount):
    lab, marked = labs.bellman(mistake="Q for V", policy=policy, discount=discount), 0
    for state in range(8):
        lab.set(state=state)
        texts = [text.replace("−", "-") for text in written(lab)]
        numbers = [float(text) for text in texts if re.fullmatch(r"-?\d+\.\d\d", text)]
        v, q = [*numbers[:8], 0], np.reshape(numbers[8:], (8, 4))
        backups = [re.fullmatch(r"(\S+) ?[=:] .* × \(?(.*?)\)? = (\S+)( +✗)?", t) for t in texts]
        backups = [found for found in backups if found and not found[0].startswith("=")]
        assert backups
        for line, (name, used, result, cross) in enumerate(b.groups() for b in backups):
            if policy == "random":
                cell, action = state, line
            else:
                cell = 3 * int(name[2]) + int(name[4])
                action = lab.picture.data["arrows"][cell].argmax()
            row, column = np.clip(np.add(divmod(cell, 3), [*MOVES.values()][action]), 0, 2)
            after = 3 * row + column
            assert float(used) == approx(q[after, action] if cross else v[after], abs=0.0056)
            assert float(result) == approx(q[cell, action], abs=0.0056)
            marked += bool(cross)
    assert marked


def test_planning():
    lab = labs.planning()
    data = moved(lab, my_map="G..S", slip=0, discount=0.5, sweeps=1)
    assert data["V"] == approx([0, 0.96, -0.04, -0.04])
    assert data["error"][1] == approx([0.96, 0.48]) and data["bound"][1] == approx([0.96])
    assert moved(lab, in_place=True)["V"] == approx([0, 0.96, 0.44, 0.18])
    data = moved(lab, world="3×3", discount=1, sweeps=9)
    assert data["arrows"][0].tolist() == [0, 1, 1, 0] and "bound" not in data
    data = moved(lab, world="slippery", slip=0.3, discount=0.9, sweeps=30)
    assert (data["error"][1][1:] <= data["bound"][1] + 1e-9).all()


def test_planning_shows_cut_off_squares_as_having_no_finite_value():
    lab = labs.planning(my_map="S..G\n####\n....", discount=1, slip=0)
    assert lab.error is None
    assert written(lab).count("(−∞)") == 4 and "(0.88)" in written(lab)
    assert {"which have no finite value", "● error under 10⁻⁶"} < set(written(lab))


def test_monte_carlo():
    lab, grid = labs.monte_carlo(), kurs.Grid("S..\n...\n..G")
    data = moved(lab, episodes=20, data_set=4)
    moves = len(kurs.collect(grid, grid.random_policy, 0, 20, kurs.SEED + 8)) / 20
    assert data["estimate"][1][-1] == data["V"][0] == approx(1 - 0.04 * moves)
    assert data["exact value"] == approx(1 - 0.04 * 27)
    data = moved(lab, world="field visits", episodes=300, data_set=0)
    assert (data["estimate"][1][-1], data["exact value"]) == approx((20.620894, 20.748021))
    assert data["interval"][2][-1] - 20.620894 == approx(1.968 * 0.375839, abs=1e-3)
    assert data["returns"][1].sum() == approx(100)


def test_td_on_grid():
    data = moved(labs.td_on_grid(), episodes=1000, sweeps=200)
    assert max(data["TD error"], data["Monte Carlo error"]) < 0.15
    assert data["exact"][0] == approx(1 - 0.1 * 27)
    assert set(moved(labs.td_on_grid(), sweeps=0)["TD"][:8]) == {0}


def test_td():
    data = moved(labs.td(), exploration=0.3, step_size=0.5, sweeps=9, data_set=1)
    v, means, largest = plain.td(plain_steps(0.3, 1), 0.5, 9)
    assert_allclose(np.nan_to_num(data["V"][0]), v)
    assert_allclose(data["V curve"][1], means)
    assert_allclose(data["largest update"][1], largest[1:])


def test_q_table():
    data, steps = (
        moved(labs.q_table(), initial=25, step_size=0.3, sweeps=5, exploration=0.1),
        plain_steps(0.1),
    )
    assert_heatmaps(data, plain.q_learning(steps, 0.3, 5, 25), steps)


def test_a_students_update_is_drawn_beside_ours():
    data = moved(labs.td(update=lesson07.td_update, sweeps=2), step_size=0.4)
    assert_allclose(data["your V curve"], data["V curve"])
    data = labs.td(update=lambda *_: 3, sweeps=1).picture.data
    assert data["your V curve"][1].tolist() == [0, 3] and data["V curve"][1][1] == approx(12.632073)
    data = moved(labs.q_table(update=lesson08.q_update, sweeps=2), exploration=0.4)
    assert data["gap"] == 0 and data["yours score"] == data["ours score"]
    assert labs.q_table(update=lambda *_: 0, sweeps=2).picture.data["gap"] > 5


def test_many_data_sets_run_stop_and_resume():
    lab = labs.many_data_sets(data_sets=50)
    assert lab.picture.data["own"][1] == approx(
        [row["exact_return"] for row in REFERENCE["q_learning"]]
    )
    assert "scores" not in lab.picture.data

    lab.bar.observe(lambda _: lab.stop_button.click(), "value")
    lab.run_button.click()
    lab.worker.join()
    assert 0 < len(lab.picture.data["scores"][1]) < 250 and lab.bar.value < 100
    lab.bar.unobserve_all("value")
    lab.run_button.click()
    lab.worker.join()
    scores = moved(lab, data_set=7)["scores"][1].reshape(50, 5)
    assert lab.bar.value == 100 and lab.picture.data["own"][1].tolist() == scores[7].tolist()
    assert scores[7, 2] == approx(
        plain.exact_return(plain.greedy(plain.q_learning(plain_steps(0.2, 7), 0.1, 40)))
    )
    assert "scores" not in moved(lab, sweeps=5)  # other settings, so those scores no longer apply


def test_beyond_the_table(world):
    lab = labs.beyond_the_table()
    assert sum(lab.picture.data["coverage"]) == 59_049 and (lab.picture.data["margins"] > 0).all()
    data = moved(lab, subscribers=5)
    linear = kurs.linear_q_learning(kurs.collect(world, world.hand_rule, 0.2))
    assert data["returns"][1] == approx(
        [20.748021, 23.748083, kurs.exact_return(world, linear.greedy())]
    )
    assert data["tried"].sum() == 488 and not data["margins"].any()
    assert np.isnan(moved(lab, step_size=1)["returns"][1][2]) and "diverged" in lab.canvas.value
