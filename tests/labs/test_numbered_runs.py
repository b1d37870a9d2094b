"""A lab shows the run or data set that its box names, even while it has played fewer."""

import re

import pytest

from kurs import labs
from tests.helpers.seen import seen


@pytest.mark.parametrize(
    ("name", "key"),
    [
        *((name, "run") for name in ("bandits", "cliff", "dyna", "maximisation_bias")),
        ("many_data_sets", "data_set"),
    ],
)
def test_the_picture_names_the_number_in_the_box(name, key):
    lab = getattr(labs, name)()
    longest = {"exploration": 1} if "exploration" in lab.controls else {}
    for value in 1, lab.controls[key].max:
        with lab._lock:  # so that the first look is at a picture with few runs
            first = seen(lab, **longest, **{key: value})
        lab.set()
        for view in first, seen(lab):
            named = re.findall(rf"\b{key.replace('_', ' ')} (\d+)", view.text, re.I)
            assert set(named) == {str(value)}
