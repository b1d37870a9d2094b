"""What is typed in a control's box, or in Moves, and where arrow keys lead."""

from itertools import product

import pytest

import kurs
from kurs import labs
from kurs.base.layout import Layout
from kurs.labs import controls
from kurs.plots import tilings
from tests.helpers.english import english
from tests.helpers.pseudo import pseudo_language
from tests.helpers.worlds import robot

FIELD = kurs.FieldVisits().layout
CONTROLS = {
    "discount": lambda: controls.discount(0.5),
    "sweeps": controls.sweeps,
    "data set": controls.data_set,
    "episodes": lambda: controls.steps("Episodes", 30, (10, 30, 100, 1000)),
    "linear": lambda: controls.steps("Linear", 0.005, (0.0005, 0.005, 0.05, 0.5)),
    "wide": lambda: controls.slider("Wide", 1.0, -3.0, 3.0, 0.1),
    "field": lambda: controls.StatePicker(FIELD, 1),
    "grid": lambda: controls.StatePicker(Layout((3, 12), ("a",)), 0, range(35)),
    "line": lambda: controls.StatePicker(Layout((100,), ("a",))),
    "robot": lambda: controls.StatePicker(robot().layout),
    "named": lambda: controls.StatePicker(Layout((4,), ("a",), state_names=("7", "b", "B", "1"))),
}
TYPED = [
    *(("discount", text, 0.9, "") for text in ("0,9", " .9 ", "9/10", "٠٫٩", "0.90")),
    ("discount", "0,123", 0.12, "Discount is now 0.12, the nearest that it offers."),
    ("discount", "1e99", 1, "Discount goes from 0 to 1, so it is now 1."),
    ("discount", "−2", 0, "so it is now 0."),
    ("discount", "0.9x", 0.5, "“0.9x” is not a number."),
    ("discount", " \n", 0.5, ""),
    ("wide", "0", 0, ""),
    ("wide", "-0,3", -0.3, ""),
    ("sweeps", "137", 137, ""),
    ("sweeps", "2,7", 3, "nearest"),
    ("data set", "500", 499, "from 0 to 499"),
    ("episodes", "1 000", 1000, ""),
    ("episodes", "90", 100, "nearest"),
    ("episodes", "many", 30, "Episodes has not changed."),
    ("linear", "0,5", 0.5, ""),
    ("linear", "5e-4", 0.0005, ""),
    *(
        ("field", text, 5, "")
        for text in ("00012", "(0,0,0,1,2)", "0 0 0 1 2", "[0, 0, 0, 1, 2]", "\u200f٠٠٠١٢")
    ),
    *(
        ("field", text, 1, "is not a state. Type one such as (0,0,0,0,0) or (2,2,2,2,2).")
        for text in ("0012", "00013", "5", "0 0 0 -1 2", "0 0 0 1.5 2", "()", "low")
    ),
    ("grid", "1,11", 23, ""),
    ("grid", "111", 0, "is not a state"),
    ("grid", "2 11", 0, "No action is taken in (2,11)."),
    ("line", "42", 42, ""),
    ("line", "4,2", 0, "is not a state"),
    ("robot", " LOW ", 1, ""),
    ("robot", "1", 1, ""),
    ("named", "B", 2, ""),
    ("named", "1", 3, ""),
    ("named", "2", 0, "is not a state"),
]


@pytest.mark.parametrize(("kind", "text", "value", "words"), TYPED)
def test_a_box_takes_what_is_typed_or_says_why_not(kind, text, value, words):
    control = CONTROLS[kind]()
    note = control.answer({"typed": text})
    assert control.value == value
    assert words in note and bool(words) == bool(note)


def test_its_notes_are_translated(tmp_path):
    with pseudo_language(tmp_path):
        for kind, text in product(("discount", "grid"), ("?", "0.123", "7", "2 11")):
            assert english(note := CONTROLS[kind]().answer({"typed": text})) == set() and note


def test_a_slider_that_waits_for_release_is_drawn_where_it_is_shown():
    lab = labs.td(update=lambda value, *_: value, sweeps=1, step_size=0.123)
    assert lab.settings["step_size"] == 0.12


def test_any_number_of_sweeps_can_be_asked_for():
    lab = labs.planning()
    for n in 0, 1, 7, 21, 137, 199, 200:
        lab.set(sweeps=n)
        assert f"after {n} sweep" in lab.view.html


WAYS = {"↑": (-1, 0), "↓": (1, 0), "←": (0, -1), "→": (0, 1)}


@pytest.mark.parametrize(
    ("tiling", "states", "among", "arrows", "visited"),
    [
        (tilings.of_states, FIELD.state_shape, None, "↑←↓→↑", [0, 0, 27, 28, 1]),
        (tilings.of_states, (3, 3), [0, 2, 3, 5, 6], "→→↓↓←←↓→", [2, 2, 5, 5, 3, 3, 6, 6]),
        (tilings.of_states, (23,), None, "↓↓→→→↑→↓", [10, 20, 21, 22, 22, 12, 13, 13]),
        (tilings.of_states, (3,), None, "→↓↓↓←", [0, 1, 2, 2, 2]),
        (tilings.of_cells, (3,), None, "→↓←↑", [0, 1, 1, 0]),
        (tilings.of_cells, (50,), None, "↓→→↑←", [0, 1, 2, 2, 1]),
    ],
)
def test_arrows_go_the_way_that_the_tiles_lie(tiling, states, among, arrows, visited):
    layout = Layout(states, ("a", "b"))
    picker, tiles = controls.StatePicker(layout, 0, among), tiling(layout)
    for arrow, state in zip(arrows, visited, strict=True):
        picker.walk(WAYS[arrow], [tiles.rows, tiles.columns, *tiles.steps])
        assert picker.value == state
