"""What `Lab` does for any lab: redrawing, errors, waiting and the text form."""

from threading import Event

import numpy as np
import pytest

from kurs import labs
from kurs.labs import controls
from kurs.labs.lab import Lab
from kurs.plots import Text
from tests.helpers.seen import seen


def test_an_unrun_lab_has_a_picture_beside_its_widget():
    kinds = set(labs.planning()._repr_mimebundle_()[0])
    assert {"image/png", "application/vnd.jupyter.widget-view+json"} < kinds


def test_two_labs_do_not_touch_each_other():
    one, two = labs.dashboard(), labs.dashboard()
    before = two.view.html
    one.set(exploration=0.9, state=0)
    two.redraw()
    assert two.view.html == before != one.view.html


def test_a_click_on_a_state_that_cannot_be_picked_does_nothing():
    lab = labs.monte_carlo()
    for state in 4, 8, 99:
        lab.view._handle_custom_msg({"state": state}, [])
        assert "Value of state (1,1)" in seen(lab).text


def test_the_picked_state_follows_the_map():
    lab = labs.planning(state=(5, 7))
    assert "State (0,2)" in seen(lab, my_map="G.S").text
    lab.buttons["reset"].click()
    assert "State (5,7)" in seen(lab).text
    lab = labs.planning(my_map="S..G", state=2)
    seen(lab, my_map="SG", sweeps=1)
    lab.buttons["reset"].click()
    assert "State (0,0)" in seen(lab).text and "after 6 sweeps" in seen(lab).text


def test_an_error_shows_in_the_lab_as_text_and_then_clears():
    lab = labs.planning()
    lab.controls["my_map"].value = "S<b>G"
    assert "unknown symbol &#x27;&lt;&#x27;" in lab.view.message
    assert "unknown symbol" in lab._repr_mimebundle_()[0]["text/plain"]
    with pytest.raises(ValueError, match="no picture"):
        lab.save("never.png")
    lab.controls["my_map"].value = "S.G"
    assert (lab.error, lab.view.message) == (None, "")
    lab.buttons["reset"].click()
    assert lab.settings["my_map"] == "S.G"


@pytest.mark.parametrize("make", [labs.td, labs.q_table])
def test_a_students_bug_is_an_ordinary_python_error(make):
    def my_update(*arguments):
        return arguments[99]

    lab = make(update=my_update)
    assert lab.error.startswith("In my_update")
    assert lab.error.endswith("return arguments[99]\nIndexError: tuple index out of range")
    assert not lab.controls["sweeps"].continuous_update


@pytest.mark.parametrize("make", [labs.td, labs.q_table])
@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    ("value", "words"),
    [(np.nan, "103 values overflowed"), (np.inf, "103 values overflowed"), (-1e300, "−1e300")],
)
def test_a_students_runaway_values_show_in_the_key(make, value, words):
    lab = make(
        update=lambda *_: value, sweeps=1, **{"view": "Q table"} if make is labs.q_table else {}
    )
    assert words in seen(lab)["V: |Q table"].text


@pytest.mark.filterwarnings("error")
def test_an_update_that_overflows_is_shown_as_such():
    def td_update(value, reward, next_value, discount, step_size):
        return value - 9 * (reward + discount * next_value - value)

    def q_update(q, state, action, *step):
        return q[state, action] - 9 * (step[0] + max(q[step[1]]) - q[state, action])

    picture = labs.td(update=td_update, sweeps=5).view.html
    assert "overflowed" in picture and "largest single update" not in picture
    assert seen(labs.q_table(update=q_update, sweeps=5))["Exact"].bars["yours"] == (
        "overflowed",
        [],
    )


def test_a_tiny_update_is_not_shown_as_0():
    lab = labs.td(update=lambda value, *_: value + 0.0004, sweeps=1)
    assert "largest single update 0.0004<" in lab.view.html


def test_a_move_sends_only_the_panels_that_changed(monkeypatch):
    lab, sent = labs.dashboard(), []
    monkeypatch.setattr(lab.view, "_send", lambda message, buffers: sent.append(message["state"]))
    lab.controls["state"].value = 0
    (state,) = sent
    assert [title in str(state) for title in ("Q table", "State", "Coverage", "V conv")] == [
        1,
        1,
        0,
        0,
    ]


def test_a_slow_lab_says_that_it_is_busy():
    told = Event()

    def draw(n):
        assert not n or told.wait(60)
        return [Text(str(n), [])]

    lab = Lab("Slow", draw, {"n": controls.slider("N", 0, 0, 5)})
    lab.view.observe(lambda change: change.new and told.set(), "stale")
    assert seen(lab, n=1).text == "1"
    assert not lab.view.stale


def test_a_slow_save_does_not_fade_the_picture(monkeypatch):
    lab, told = labs.planning(), Event()
    lab.view.observe(lambda change: "Saving…" in change.new and told.set(), "message")
    monkeypatch.setattr(lab, "save", lambda path: told.wait(60) and path)
    lab.buttons["png"].click()
    assert told.is_set() and "Saved as" in lab.view.message and not lab.view.stale


def test_a_drawing_that_is_not_panels_is_named():
    assert "such as Curves" in Lab("Odd", lambda: ["words"], {}).error


def test_the_text_form_has_the_numbers():
    text = repr(labs.dashboard())
    for part in (
        "from 0 at 0 to 20.1 at 40",
        "970 empty",
        "greedy policy | 23.75",
        "A3: from",
        "Sweeps: 40",
    ):
        assert part in text
    assert "H in 1 state." in repr(labs.q_table(view="Decisions"))
    small = repr(labs.planning(my_map="G.S", slip=0))
    assert "(0,1): 0.96 [0.96];" in small and "State: (0,2)" in small
