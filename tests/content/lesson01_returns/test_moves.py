"""Lesson 01's buttons, on moves typed in any way, and the moves that it keeps."""

import json

import pytest

from kurs import labs
from kurs_content.lesson01_returns.moves import read_moves, with_move
from tests.helpers.cards import GAME
from tests.helpers.seen import seen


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


@pytest.mark.usefixtures("student")
def test_moves_come_back_with_their_episode_even_after_reset():
    lab, blank = labs.dispatch(), seen(labs.dispatch()).text
    lab.controls["episode"].value = 7
    for name in "3", "H", "5", "undo":
        lab.buttons[name].click()
    labs.dispatch().set(moves="1111")  # a cell of her own
    assert seen(labs.dispatch()).text == seen(lab).text != blank
    assert labs.dispatch(moves="2").settings["moves"] == "2"
    played = seen(lab).text
    lab.controls["discount"].value = 0.5
    lab.buttons["reset"].click()
    assert seen(labs.dispatch()).text == seen(lab).text == played


def played(moves=GAME):
    lab = labs.dispatch()
    for letter in moves:
        lab.buttons[letter].click()
    return lab


def after_undo(lab):
    lab.buttons["undo"].click()
    return lab.controls["moves"].value


@pytest.mark.usefixtures("student")
@pytest.mark.parametrize("typed", ["", "x", "3", GAME[:9], GAME[1:], "1" * 30])
def test_undo_brings_back_moves_that_were_typed_over_even_after_a_restart(typed):
    played().controls["moves"].value = typed
    assert labs.dispatch().controls["moves"].value == typed
    assert after_undo(labs.dispatch()) == GAME
    assert "you, 30 periods" in seen(labs.dispatch()).text
    assert after_undo(labs.dispatch()) == GAME[:-1]


@pytest.mark.usefixtures("student")
def test_undo_goes_back_through_a_second_game_to_the_first():
    played().buttons["afresh"].click()
    played("12").buttons["afresh"].click()
    lab = played("4")
    assert [after_undo(lab) for _ in range(6)] == ["", "12", "1", "", GAME, GAME[:-1]]


@pytest.mark.usefixtures("student")
def test_a_move_in_a_tab_that_is_behind_can_be_undone():
    behind, other = labs.dispatch(), labs.dispatch()
    played("12").buttons["afresh"].click()
    played()
    assert after_undo(other) == GAME
    behind.buttons["1"].click()
    assert after_undo(labs.dispatch()) == GAME


@pytest.mark.parametrize("edits", [3, [3], ["abc"], None])
def test_moves_open_whatever_was_typed_beside_them(student, edits):
    (student / "my-answers").mkdir()
    saved = {"version": 1, "attempt": {"moves": "35", "edits": edits}}
    (student / "my-answers/dispatch.json").write_text(json.dumps(saved))
    assert after_undo(labs.dispatch()) == "3"


@pytest.mark.parametrize(
    ("content", "told"),
    [("{", "is damaged"), ('{"version": 1, "attempt": {"episode": -1}}', "does not fit")],
)
def test_a_lab_opens_and_says_when_its_work_cannot_be_read(student, content, told):
    (student / "my-answers").mkdir()
    (student / "my-answers/dispatch.json").write_text(content)
    lab = labs.dispatch()
    assert told in lab.view.html and "Period 0" in seen(lab).text
