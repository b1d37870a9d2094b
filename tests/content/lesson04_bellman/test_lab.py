"""Lesson 04: what its lab draws."""

import re
from itertools import product

import numpy as np
import pytest
from pytest import approx

from kurs import labs
from kurs_content.lesson04_bellman.bellman_lab import LAST_STEPS, MISTAKES, POLICIES
from tests.helpers.marks import assert_colours_are_spread
from tests.helpers.seen import number, seen, side
from tests.helpers.worked import agree, anywhere, checked_in

MOVES = {"up": (-1, 0), "right": (0, 1), "down": (1, 0), "left": (0, -1)}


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


def test_a_saved_grid_has_the_live_ones_arrows_and_numbers():
    lab = labs.bellman(policy="down, then right")
    (ax,), (live,) = lab.picture.figure().axes, seen(lab)["V in the middle"].tile_maps
    written, arrows = {}, {}
    for text in ax.texts:
        place = np.array(text.get_position())
        column, row = place.round().astype(int)
        if text.get_text() not in ("S", "+1"):
            written.setdefault(3 * row + column, {})[side(*place - place.round())] = [
                text.get_text()
            ]
    for path in (p for shapes in ax.collections for p in shapes.get_paths() if len(p) == 4):
        tip, middle = path.vertices[0], path.vertices[:3].mean(axis=0)
        arrows[int(middle.round() @ [1, 3])] = {side(*100 * (tip - middle))}
    assert written == live.written and arrows == live.arrows


@pytest.mark.parametrize(("mistake", "policy"), list(product(MISTAKES, POLICIES)))
def test_bellmans_lines_add_up_to_its_totals(mistake, policy):
    lab, rng = labs.bellman(mistake=mistake, policy=policy), np.random.default_rng(0)
    for last_step, state in product(LAST_STEPS, range(8)):
        sliders = {key: anywhere(lab.controls[key], rng) for key in ("step_cost", "discount")}
        lab.set(last_step=last_step, state=state, **sliders)
        assert checked_in(lab, view := seen(lab))
        (*moves, forwards), (*backups, backwards) = (
            re.findall(r"[=:] (−?[\d.]+)(?: ✗)?$", view[title].text, re.M)
            for title in ("Forwards", "Backwards")
        )
        assert agree(" + ".join(moves), forwards, 3)
        if policy == "random":
            assert agree(f"¼ × ({' + '.join(backups)})", backwards, 3)
        else:
            assert agree(backups[-1], backwards, 3)
        # A random policy's mistake may lie in another square's lines.
        assert "✗" in view["Backwards"].text or "agree." in view.text or policy == "random"
        gap = re.search(r"disagree by ([\d.e+-]+)\.", view.text)
        difference = abs(float(forwards.replace("−", "-")) - float(backwards.replace("−", "-")))
        assert difference == pytest.approx(float(gap[1]) if gap else 0, rel=0.005, abs=0.0011)


@pytest.mark.parametrize(
    ("mistake", "line"),
    [("dropped cost", "1 + 1 × 0 = 1"), ("valued terminal", "0.96 + 1 × 1 = 1.96")],
)
def test_the_line_to_explain_is_the_mistake_that_the_lesson_describes(mistake, line):
    marked = re.findall(r".* ✗", seen(labs.bellman(mistake=mistake))["Backwards"].text)
    assert marked == [f"V(1,2) = {line} ✗"]


def test_the_text_form_has_each_squares_value():
    assert all(part in repr(labs.bellman()) for part in ("(0,0): 0.84;", "State: (0,0)"))


def test_colour_goes_where_the_values_are():
    assert_colours_are_spread(seen(labs.bellman())["V in the middle"])
