"""Pictures that are drawn before they are wanted, as the browser gets them."""

import gzip
import json
from threading import Event, Thread
from types import SimpleNamespace

import ipywidgets as widgets
import pytest
from IPython.core.events import EventManager, available_events

from kurs import labs
from kurs.labs import ahead, controls, crowding
from kurs.labs.lab import Lab
from kurs.labs.positions import settings_at
from kurs.labs.view import View
from kurs.plots import Text
from tests.helpers.every_lab import NAMES, pictures_for


@pytest.fixture(autouse=True)
def an_idle_machine(monkeypatch):
    for name, value in {"REST": 0, "MOST_WORK": 1e9, "SLOWEST": 1e9}.items():
        monkeypatch.setattr(ahead, name, value)
    monkeypatch.setattr(ahead, "_cell_is_running", Event())
    monkeypatch.setattr(ahead, "_crowding", crowding.Crowding())
    monkeypatch.setattr(crowding, "PATIENCE", 1e9)

    def receive(view, message, buffers=()):
        held = {} if "forget" in message else vars(view).get("held", {})
        for buffer in buffers:
            held |= {
                tuple(at): str.format(*html) for at, html in json.loads(gzip.decompress(buffer))
            }
        view.held = held

    monkeypatch.setattr(View, "send", receive)
    monkeypatch.setattr(View, "held", {}, raising=False)


def ask(lab, hand=None, wait=True, **more):
    request = {"at": json.loads(json.dumps(lab.view.position)), "hand": hand, "heading": 0} | more
    lab.view._handle_custom_msg(request, [])
    if wait and lab.ahead.worker:
        lab.ahead.worker.join()
    return list(lab.view.held)


def two_sliders(draw=lambda a, b: None, **options):
    def panels(a, b):
        draw(a, b)
        return [Text(f"{a} and {b}", [])]

    parts = {"a": controls.slider("A", 3, 0, 9), "b": controls.slider("B", 0.1, -1, 1, 0.1)}
    return Lab("Two", panels, parts, **options)


class Gate:
    """Holds up the drawing of a = 4."""

    def __init__(self):
        self.reached, self.open = Event(), Event()

    def __call__(self, a, b):
        if a == 4:
            self.reached.set()
            assert self.open.wait(30)


def test_the_track_under_the_hand_comes_nearest_first_and_then_the_others_neighbours():
    lab = two_sliders()
    track = [(a, 0.1) for a in (3, 4, 2, 5, 1, 6, 0, 7, 8, 9)]
    assert ask(lab, hand=0) == [*track, (3, 0.2), (3, 0), (3, 0.3), (3, -0.1)]
    assert "9 and 0.1" in lab.view.held[9, 0.1] and "3 and 0.0" in lab.view.held[3, 0]


def test_a_drag_is_served_on_its_way_first_and_a_key_only_nearby():
    assert [a for a, _b in ask(two_sliders(), hand=0, heading=-1)][:6] == [3, 2, 1, 0, 4, 5]
    assert max(b for _a, b in ask(two_sliders(), hand=1, heading=None)) == 0.7


def test_no_picture_is_drawn_twice_unless_the_browser_is_new():
    drawn = []
    lab = two_sliders(lambda a, b: drawn.append((a, b)))
    drawn.clear()
    ask(lab), ask(lab, hand=0), ask(lab, hand=0)
    assert len(drawn) == len(set(drawn)) == 14
    assert len(ask(lab, fresh=True)) == 9 and len(drawn) == 23


@pytest.mark.parametrize("name", NAMES)
def test_a_lab_is_unmoved_by_drawing_ahead_and_each_picture_is_the_one_for_its_settings(name):
    def everything():
        return [w.get_state() for w in widgets_in(lab.widget)], lab.settings, repr(lab)

    def widgets_in(box):
        return [box, *(w for child in getattr(box, "children", ()) for w in widgets_in(child))]

    lab, other = getattr(labs, name)(), getattr(labs, name)()
    before = everything()
    assert len(ask(lab)) > 4 and everything() == before
    for position, html in lab.view.held.items():
        assert html in pictures_for(other, settings_at(lab.controls, position)), position


def test_a_students_code_is_never_called_ahead():
    calls = []

    def update(*given):
        calls.append(given)
        return 0.0

    lab = labs.td(update=update, sweeps=1)
    count = len(calls)
    assert ask(lab, hand=0) == [] and len(calls) == count > 0


def test_a_real_move_does_not_wait_for_a_picture_that_is_being_drawn_ahead():
    lab = two_sliders(gate := Gate())
    ask(lab, hand=0, wait=False)
    assert gate.reached.wait(30)
    lab.set(a=7)
    assert "7 and 0.1" in lab.view.html and lab.ahead.worker.is_alive()
    gate.open.set()


def test_nothing_is_drawn_ahead_during_a_real_move():
    lab = two_sliders(gate := Gate())
    (move := Thread(target=lambda: lab.set(a=4))).start()
    assert gate.reached.wait(30)
    ask(lab, hand=1, wait=False)
    lab.ahead.worker.join(0.3)
    assert lab.view.held == {}
    gate.open.set(), move.join(), lab.ahead.worker.join()
    assert len(lab.view.held) > 20


def test_it_stops_when_the_hand_leaves():
    lab = two_sliders(gate := Gate())
    ask(lab, hand=0, wait=False)
    assert gate.reached.wait(30)
    lab.view._handle_custom_msg({"left": True}, [])
    gate.open.set(), lab.ahead.worker.join()
    assert list(lab.view.held) == [(3, 0.1), (4, 0.1)]


def test_a_cell_stops_it_and_no_picture_outlives_a_cell(monkeypatch):
    events = EventManager(None, available_events)
    monkeypatch.setattr(ahead, "notebook_shell", lambda: SimpleNamespace(events=events))
    ahead._watch_the_cells.__wrapped__()
    lab = two_sliders(gate := Gate())
    assert ask(lab, hand=0) == []
    events.trigger("post_run_cell", None)
    ask(lab, hand=0, wait=False)
    assert gate.reached.wait(30)
    events.trigger("pre_run_cell", None)
    gate.open.set(), lab.ahead.worker.join()
    assert ask(lab, hand=0) == []
    events.trigger("post_run_cell", None)
    assert len(ask(lab, hand=0)) == 14


def test_a_redraw_for_any_other_cause_drops_them():
    lab = two_sliders()
    ask(lab)
    lab.set(a=4)
    assert lab.view.held
    lab.redraw()
    assert not lab.view.held


def test_the_browser_holds_only_so_much(monkeypatch):
    lab = two_sliders()
    monkeypatch.setattr(ahead, "MOST_HELD", 30 * len(lab.view.html))
    counts = []
    for a in range(10):
        lab.set(a=a)
        counts.append(len(ask(lab, hand=1)))
    assert 20 < max(counts) <= 30


@pytest.mark.parametrize(("limit", "count"), [("MOST_WORK", 1), ("SLOWEST", 2)])
def test_slow_work_is_given_up(monkeypatch, limit, count):
    monkeypatch.setattr(ahead, limit, 0)
    assert len(ask(two_sliders())) == count


def test_it_leaves_a_crowded_server_alone_for_longer_and_longer(monkeypatch):
    clock = SimpleNamespace(now=0.0, worked=0.0, waits=0.0)

    def draw(a, b):
        clock.now, clock.worked = clock.now + 0.01 + clock.waits, clock.worked + 0.01

    monkeypatch.setattr(crowding, "PATIENCE", 0.03)
    monkeypatch.setattr(crowding, "perf_counter", lambda: clock.now)
    monkeypatch.setattr(crowding, "process_time", lambda: clock.worked)
    lab = two_sliders(draw)

    def after(seconds, waits):
        clock.now, clock.waits = clock.now + seconds, waits
        return len(ask(lab, hand=0, fresh=True))

    assert [after(0, 0.005), after(0, 0.03), after(1, 0)] == [14, 2, 0]
    assert [after(1.5, 0.03), after(3, 0), after(6, 0)] == [1, 0, 14]
    assert [after(30, 0.03), after(3, 0)] == [2, 14]


def test_a_decimal_slider_has_neighbours_where_the_browser_sends_a_whole_number():
    held = ask(two_sliders(settings={"b": 0}), hand=1, at=[3, 0])
    assert {b for a, b in held if a == 3} == {n / 10 for n in range(-10, 11)}


def test_a_setting_that_fails_is_left_for_the_lab_to_report():
    lab = two_sliders(lambda a, b: 1 / (a - 4))
    held = ask(lab, hand=0)
    assert (4, 0.1) not in held and (5, 0.1) in held and lab.error is None


@pytest.mark.parametrize("odd", [widgets.DatePicker, widgets.IntRangeSlider])
def test_a_lab_with_an_unusual_control_works_without_it(odd):
    parts = {"a": controls.slider("A", 3, 0, 9), "odd": odd()}
    lab = Lab("Odd", lambda a, odd: [Text(f"a is {a}", [])], parts, settings={"a": 5})
    assert "a is 5" in lab.view.html and ask(lab, hand=0) == []
