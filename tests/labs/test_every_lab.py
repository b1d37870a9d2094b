"""What every lab must do: the library's, and those of the lessons that are listed."""

import re
from threading import Timer

import pytest

from kurs import labs
from kurs.labs.saving import captioned
from kurs.labs.typed import Typed
from tests.helpers.course import TRANSLATIONS
from tests.helpers.english import all_words, english, written
from tests.helpers.every_lab import NAMES, corners, other_values
from tests.helpers.paper import misplaced
from tests.helpers.pseudo import pseudo_language
from tests.helpers.worked import ARITHMETIC, checked_in


@pytest.fixture(scope="module", autouse=True)
def a_hand_that_never_rests():
    """So a lab with many runs plays them all only for `set`, and no picture changes meanwhile."""

    class Idle(Timer):
        def start(self):
            pass

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("kurs_content.shared.filling.Timer", Idle)
        yield


@pytest.fixture(params=NAMES)
def make(request):
    return getattr(labs, request.param)


def move(lab, settings):
    with lab.holding():
        for key, value in settings.items():
            lab.controls[key].value = value
    lab.redraw()


def marks(lab):
    numbers = re.findall(r"\d[\d.,]*\d", written(lab).replace("\u202f", ","))
    return re.findall(' d="([^"]*)"', lab.view.html), numbers


def assert_sound(lab):
    assert lab.error is None and not re.search(r"\bnan\b", lab.view.html), lab.settings
    if ARITHMETIC.search(written(lab)):
        checked_in(lab)


def test_it_is_saved_with_its_settings_and_no_text_is_cut_off_or_overlaps(make):
    lab = make()
    for control in lab.controls.values():
        if hasattr(control, "options"):
            assert f"{control.description}: {control.label}" in repr(lab)
    assert misplaced(captioned(lab).figure()) == []


def test_every_control_redraws_at_both_ends_and_reset_returns(make):
    lab = make()
    first, start = lab.view.html, lab.settings
    for key, control in lab.controls.items():
        assert "Slider" not in type(control).__name__ or control.continuous_update
        for value in other_values(key, control):
            control.value = value
            assert_sound(lab)
            assert lab.view.html != first, (key, value)
            if key in lab.keep:  # her own work, which Reset leaves alone
                control.value = start[key]
            lab.buttons["reset"].click()
            assert lab.view.html == first


def test_every_box_takes_each_value_that_it_shows(make):
    lab = make()
    with lab.holding():
        for control in lab.controls.values():
            if hasattr(control, "readout") or hasattr(control, "max"):
                assert isinstance(control, Typed)
                shown = getattr(control, "options", None) or [
                    (format(n, getattr(control, "readout_format", "d")), n)
                    for n in control.offered()
                ]
                for text, value in [*shown[:: 1 + len(shown) // 110], shown[-1]]:
                    assert (control.answer({"typed": text}), control.value) == ("", value)


def test_at_the_corners_it_is_sound_and_another_language_changes_only_words(make, tmp_path):
    lab, expected = make(), []
    trials = [{}, *corners(lab, 12)]
    for settings in trials:
        move(lab, settings)
        assert_sound(lab)
        expected.append(marks(lab))
    lab.set(**trials[1])  # with all its runs
    assert_sound(lab)
    with pseudo_language(tmp_path):
        lab = make()
        for settings, same in zip(trials[:9], expected, strict=False):
            move(lab, settings)
            if TRANSLATIONS:  # with English alone, a lab's words need no marks
                assert english(all_words(lab), {"max", "PNG", "SVG", "PDF"}) == set(), settings
            assert marks(lab) == same
