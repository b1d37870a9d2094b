"""Lesson 01's buttons, on moves typed in any way."""

import pytest

from kurs import labs
from kurs.labs.moves import read_moves, with_move


@pytest.mark.parametrize(
    "stages",
    [
        ["A3, A5, home", "A3, A5", "A3", "", ""],
        ["35H", "35", "3", ""],
        ["3 5 h ", "3 5"],
        ["HOME;home;a1;", "HOME;home", "HOME"],
        ["homehha3", "homehh", "homeh", "home"],
        ["٣، ٥\u200f", "٣"],
        ["A3, A5, A", "A3"],
        ["A3, hom", "A3"],
        ["A3, away", "A3"],
        ["35x", "35"],
        ["3 A9", "3"],
    ],
    ids=lambda stages: stages[0],
)
def test_undo_takes_back_one_move_or_one_slip(stages):
    lab = labs.dispatch(moves=stages[0])
    for left in stages[1:]:
        lab.buttons["undo"].click()
        assert (lab.settings["moves"], lab.error) == (left, None)


def test_undo_passes_over_the_keys_that_spelled_a_move_and_needs_no_file():
    lab = labs.dispatch()
    box = lab.controls["moves"]
    for key in "A3, home, x\bA5":
        box.value = box.value[:-1] if key == "\b" else box.value + key
    lab.buttons["afresh"].click()
    for left in "A3, home, A5", "A3, home", "A3", "", "":
        lab.buttons["undo"].click()
        assert box.value == left


@pytest.mark.parametrize(
    ("typed", "after"),
    [
        ("", "2H"),
        ("35", "352H"),
        ("3 5", "3 5 2 H"),
        ("A3", "A3, A2, home"),
        ("A3, home, ", "A3, home, A2, home"),
        ("A3 A", "A3 A2 home"),
    ],
)
def test_a_button_writes_its_move_as_the_others_are_written(typed, after):
    lab = labs.dispatch(moves=typed)
    lab.buttons["2"].click()
    lab.buttons["H"].click()
    assert lab.settings["moves"] == after
    assert read_moves(after, 30) == [*read_moves(typed, 30), 1, 5]


@pytest.mark.parametrize("move", ["3", "٣", "３", "home, ", "A3 ", "H"])
def test_the_buttons_stop_at_the_end_of_the_episode(move):
    full = with_move(move * 29, "1", 30)
    assert len(read_moves(full, 30)) == 30
    assert with_move(full, "1", 30) == full


@pytest.mark.parametrize("slip", ["hom", "away", "6", "0", "?", "²"])
def test_a_slip_is_named_whole(slip):
    with pytest.raises(ValueError, match=f"Moves has '[{slip}]{{{len(slip)}}}'"):
        read_moves(f"A3, {slip}, A5", 30)
