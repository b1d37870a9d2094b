"""Every lab, at the corners of its controls."""

import re

import numpy as np

from kurs import labs
from tests.helpers.seen import seen

NAMES = sorted(set(labs.__all__) - {"repeat", "source"})
TYPED = {"moves": ["35h"], "my_map": ["s.g"]}


def other_values(name, control):
    if hasattr(control, "options"):
        values = [value for _, value in control.options]
        values = values if len(values) < 20 else [values[0], values[-1]]
    elif hasattr(control, "max"):
        values = [control.min, control.max]
    else:
        values = TYPED.get(name, [True, False])
    return [value for value in values if value != control.value]


def corners(lab, count):
    rng = np.random.default_rng(0)
    options = {key: [c.value, *other_values(key, c)] for key, c in lab.controls.items()}
    if "my_map" in options:  # the last state of one map is not on another
        options["state"] = [0, 1]
    return [{k: v[rng.integers(len(v))] for k, v in options.items()} for _ in range(count)]


def assert_names_the_number_in_the_box(lab, key):
    """A lab shows the run or data set that is asked for, even while it has played fewer."""
    longest = {"exploration": 1} if "exploration" in lab.controls else {}
    for value in 1, lab.controls[key].max:
        with lab._lock:  # so that the first look is at a picture with few runs
            first = seen(lab, **longest, **{key: value})
        lab.set()
        for view in first, seen(lab):
            named = re.findall(rf"\b{key.replace('_', ' ')} (\d+)", view.text, re.I)
            assert set(named) == {str(value)}


def pictures_for(lab, settings):
    """As the lab draws them when its controls are moved there: with few runs, and then with all."""
    with lab._lock:
        getattr(lab, "_full", {}).clear()  # or an earlier visit would leave it all its runs
        for keys in {"my_map"}, settings.keys() - {"state", "step"}, settings.keys():
            with lab.holding():  # in this order, since each may move the next
                for key in keys & settings.keys():
                    lab.controls[key].value = settings[key]
            lab.redraw()
        first = lab.view.html
    yield first
    lab.set()
    yield lab.view.html
