"""What every lab does with every control."""

import io
from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import Image

from kurs import labs

NAMES = sorted(set(labs.__all__) - {"repeat", "source"})
TYPED = {"moves": ["35h"], "my_map": ["s.g"]}
every_lab = pytest.mark.parametrize("name", NAMES)


def other_values(name, control):
    if hasattr(control, "options"):
        values = [value for _, value in control.options]
        values = values if len(values) < 20 else [values[0], values[-1]]
    elif hasattr(control, "max"):
        values = [control.min, control.max]
    else:
        values = TYPED.get(name, [True, False])
    return [value for value in values if value != control.value]


@every_lab
def test_every_control_redraws_at_both_ends_and_reset_returns(name):
    lab = getattr(labs, name)()
    first = lab.canvas.value
    for key, control in lab.controls.items():
        for value in other_values(key, control):
            control.value = value
            assert lab.error is None, (key, value)
            assert lab.canvas.value != first, (key, value)
            assert "nan" not in "".join(lab.picture.shapes).replace("anchor", "")
            ElementTree.fromstring(lab.canvas.value)
            lab.buttons["Reset"].click()
            assert lab.canvas.value == first


def corners(lab, count):
    rng = np.random.default_rng(0)
    options = {key: [c.value, *other_values(key, c)] for key, c in lab.controls.items()}
    return [{k: v[rng.integers(len(v))] for k, v in options.items()} for _ in range(count)]


@every_lab
def test_random_corners_of_the_controls(name):
    lab = getattr(labs, name)()
    for settings in corners(lab, 15):
        lab.set(**settings)
        assert lab.error is None, lab.settings


@every_lab
def test_sliders_follow_the_hand_and_an_unrun_lab_has_a_picture(name):
    lab = getattr(labs, name)()
    assert all(c.continuous_update for c in lab.controls.values() if "Slider" in type(c).__name__)
    assert {"image/png", "application/vnd.jupyter.widget-view+json"} < set(
        lab._repr_mimebundle_()[0]
    )


def test_two_labs_do_not_touch_each_other():
    one, two = labs.dashboard(), labs.dashboard()
    before = two.canvas.value
    one.set(exploration=0.9, state=0)
    two.redraw()
    assert two.canvas.value == before != one.canvas.value


def test_a_click_picks_the_state_at_any_zoom():
    lab = labs.dashboard()
    x, y = 718 + 12 * 20.5, 156 + 10.5 * 4.5  # row 4, column 20 of A4's map
    lab.click({"boundingRectWidth": 550, "relativeX": x / 2, "relativeY": y / 2})
    assert lab.settings["state"] == 4 * 27 + 20
    lab.click({"boundingRectWidth": 1100, "relativeX": 5, "relativeY": 5})
    assert lab.settings["state"] == 4 * 27 + 20


def test_an_error_shows_in_the_lab_as_text_and_then_clears():
    lab = labs.planning()
    lab.controls["my_map"].value = "S<b>G"
    assert "unknown symbol &#x27;&lt;&#x27;" in lab.message.value
    assert "unknown symbol" in lab._repr_mimebundle_()[0]["text/plain"]
    with pytest.raises(ValueError, match="no picture"):
        lab.save("never.png")
    lab.controls["my_map"].value = "S.G"
    assert (lab.error, lab.message.value) == (None, "")
    lab.buttons["Reset"].click()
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
@pytest.mark.parametrize("value", [float("nan"), float("inf"), -1e300])
def test_a_students_runaway_values_are_drawn_as_off_the_scale(make, value):
    lab = make(update=lambda *_: value, sweeps=1)
    assert lab.error is None and ">off<" in lab.canvas.value


@pytest.mark.filterwarnings("error")
def test_an_update_that_overflows_is_shown_as_such():
    def td_update(value, reward, next_value, discount, step_size):
        return value - 9 * (reward + discount * next_value - value)

    def q_update(q, state, action, *step):
        return q[state, action] - 9 * (step[0] + max(q[step[1]]) - q[state, action])

    picture = labs.td(update=td_update, sweeps=5).canvas.value
    assert "overflowed" in picture and "largest single update" not in picture
    assert "yours overflowed" in labs.q_table(update=q_update, sweeps=5).canvas.value


def test_a_tiny_update_is_not_shown_as_0():
    lab = labs.td(update=lambda value, *_: value + 0.0004, sweeps=1)
    assert "largest single update 0.0004<" in lab.canvas.value


def test_saved_pictures_carry_their_settings_and_overwrite_nothing(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "dashboard-1.svg").write_text("mine")
    lab = labs.dashboard(exploration=0.37, data_set=12)
    lab.buttons["SVG"].click()
    lab.buttons["PNG"].click()
    words = "".join(ElementTree.parse("dashboard-2.svg").getroot().itertext())
    assert "Exploration: 0.37" in words and "Data set: 12" in words
    assert Image.open(io.BytesIO((tmp_path / "dashboard-1.png").read_bytes())).width > 2000
    with pytest.raises(FileExistsError):
        lab.save("dashboard-1.svg")
    assert (tmp_path / "dashboard-1.svg").read_text() == "mine"
