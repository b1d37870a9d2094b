"""An instructor's lab whose controls come straight from ipywidgets."""

from datetime import date

import ipywidgets as widgets
import numpy as np
import pytest

from kurs.command.live.labs import Live
from kurs.command.live.stops import stops_of
from kurs.labs.lab import Lab
from kurs.labs.positions import neighbours, position_of, settings_at
from kurs.plots import Text

TENTHS = list(np.linspace(0.1, 0.4, 4))  # the third is 0.30000000000000004
# For each: how it is made, another value, and its stops on a page, or just their ends.
KINDS = {
    "menu": (lambda: widgets.Dropdown(options=["ab", "cd"]), "cd", ["ab", "cd"]),
    "mapping": (lambda: widgets.Select(options={"one": 1, "two": 2}), 2, [1, 2]),
    "lists": (lambda: widgets.RadioButtons(options=[("a", [1]), ("b", [2])]), [2], [[1], [2]]),
    "tenths": (lambda: widgets.SelectionSlider(options=TENTHS, index=2), 0.1, TENTHS),
    "numpy": (lambda: widgets.Dropdown(options=np.arange(2)), 1, [0, 1]),
    "toggle": (widgets.ToggleButton, True, [False, True]),
    "log": (lambda: widgets.FloatLogSlider(0.1, min=-3, max=0, step=1), 1, [0.001, 0.01, 0.1, 1]),
    "uneven": (lambda: widgets.IntSlider(min=0, max=11, step=3), 3, [0, 3, 6, 9, 11]),
    "thirds": (
        lambda: widgets.FloatSlider(min=1 / 3, max=4 / 3, step=0.3),
        4 / 3,
        (1 / 3, 1 / 3 + 0.9),
    ),
    "vast": (lambda: widgets.BoundedIntText(max=10**12), 7, (0, 10**12)),
    "stepless": (lambda: widgets.FloatSlider(max=1, step=None), 0.5, (0, 1)),
    "unbounded": (widgets.IntText, 7, None),
    "range": (lambda: widgets.IntRangeSlider(value=(1, 2)), (3, 4), None),
    "several": (lambda: widgets.SelectMultiple(options=["ab", "cd"]), ("cd",), None),
    "suggestions": (lambda: widgets.Combobox(options=["ab"]), "other", None),
    "date": (lambda: widgets.DatePicker(value=date(2020, 1, 1)), date(2020, 1, 2), None),
}
every_kind = pytest.mark.parametrize(("make", "other", "stops"), KINDS.values(), ids=KINDS)


def lab_with(control, name="x"):
    return Lab("Hers", lambda **given: [Text(f"is {given[name]}.", [])], {name: control})


@every_kind
def test_code_sets_it_and_reset_puts_it_back(make, other, stops):
    first = (lab := lab_with(make())).view.html
    lab.set(x=other)
    assert lab.controls["x"].value == other and lab.view.html != first
    lab.buttons["reset"].click()
    assert lab.view.html == first


@every_kind
def test_only_settings_that_it_can_have_are_drawn_ahead(make, other, stops):
    lab = lab_with(control := make())
    position = position_of(lab.controls)
    places = [*position, *neighbours(control, position[0], 3)] if position else []
    assert len(places) > 1 or not (stops and hasattr(control, "index"))
    for place in places:
        lab.set(**(settings := settings_at(lab.controls, (place,))))
        assert lab.settings == settings and position_of(lab.controls) == (place,)


@every_kind
@pytest.mark.parametrize("name", ["x", "state"])
def test_on_a_page_it_works_or_is_named_as_needing_python(make, other, stops, name):
    found = stops_of(lab := lab_with(make(), name), {}).get(name)
    if isinstance(stops, tuple):
        assert (found[0], found[-1]) == pytest.approx(stops)
    else:
        assert found == stops
    html = (live := Live()).add(lab, {}, "")
    assert all(file in live.script() for file in live.files)
    assert (f"use them in the notebook: {name}." in html) == (stops is None)
    assert (f'name="{name}"' in html) == (stops is not None)
    assert "only some of the states" not in html
