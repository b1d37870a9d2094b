"""A lab that draws a few runs at once, and the rest when the hand rests."""

from threading import Event, Timer

import numpy as np
import pytest

from kurs.labs import controls
from kurs.plots import Text
from kurs.plots.runs import mean_and_spread
from kurs_content.shared import filling
from tests.helpers.seen import seen


@pytest.fixture
def lab(monkeypatch):
    """Its full runs wait for `go`, and fail at rate 9."""
    monkeypatch.setattr(filling, "REST", 0)
    go, begun, finished = Event(), Event(), []

    def learn(rate, runs, progress):
        if runs == 50:
            begun.set()
            assert go.wait(30)
            progress(0.5)
            if rate == 9:
                raise ValueError("too much")
        finished.append((rate, runs))
        return f"rate {rate} from {runs} runs"

    def draw(learned, rate, view):
        return [Text("Result", [f"{learned}, view {view}"])]

    parts = {"rate": controls.slider("Rate", 1, 0, 9), "view": controls.slider("View", 0, 0, 9)}
    go.set()
    made = filling.FillingLab("Filling", learn, draw, parts, runs=(5, 50))
    go.clear(), begun.clear()
    vars(made).update(go=go, begun=begun, finished=finished)
    yield made
    go.set()


def test_a_move_shows_a_few_runs_and_then_all(lab):
    assert "rate 1 from 50 runs" in seen(lab).text
    lab.controls["rate"].value = 2
    lab.controls["view"].value = 3
    assert "rate 2 from 5 runs, view 3" in seen(lab).text
    lab.go.set()
    assert "rate 2 from 50 runs, view 3" in repr(lab) and "from 50 runs" in seen(lab).text
    lab.controls["rate"].value = 1
    assert "rate 1 from 50 runs" in seen(lab).text and lab.finished == [(1, 50), (2, 5), (2, 50)]


def test_work_for_a_setting_that_was_left_is_dropped(lab):
    lab.controls["rate"].value = 2
    assert lab.begun.wait(30)
    stale = lab._filler
    lab.controls["rate"].value = 3
    lab.go.set()
    stale.join(), lab.wait()
    assert "rate 3 from 50 runs" in seen(lab).text and (2, 50) not in lab.finished


def test_the_text_form_waits_for_a_move_that_came_meanwhile(lab, monkeypatch):
    lab.controls["rate"].value = 2
    assert lab.begun.wait(30)
    monkeypatch.setattr(filling, "REST", 0.3)

    def move_again():
        lab.controls["rate"].value = 3
        lab.go.set()

    Timer(0.1, move_again).start()
    assert "rate 3 from 50 runs" in repr(lab)


def test_set_and_save_have_all_the_runs(lab, tmp_path):
    lab.go.set()
    lab.set(rate=4)
    assert "rate 4 from 50 runs" in seen(lab).text and (4, 5) not in lab.finished
    lab.controls["rate"].value = 5
    assert "rate 5 from 50 runs" in lab.save(tmp_path / "lab.svg").read_text("utf-8")


def test_an_error_in_the_rest_is_shown_and_the_lab_goes_on(lab):
    lab.go.set()
    lab.controls["rate"].value = 9
    assert "too much" in repr(lab)
    lab.controls["rate"].value = 8
    assert "rate 8 from 50 runs" in repr(lab)


def test_a_curve_is_averaged_in_blocks_and_its_band_holds_the_middle_runs():
    amounts = np.arange(11)[:, None] + np.array([0, 2, 4, 6, 8])
    band, mean = mean_and_spread(range(5), amounts, points=3)
    assert (mean.x.tolist(), mean.y.tolist()) == ([0.5, 2.5, 4], [6, 10, 13])
    assert (band.y.tolist(), band.top.tolist()) == ([2, 6, 9], [10, 14, 17])
