"""Every lab, at the corners of its controls."""

import numpy as np
import pytest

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


def corners(lab, count):
    rng = np.random.default_rng(0)
    options = {key: [c.value, *other_values(key, c)] for key, c in lab.controls.items()}
    if "my_map" in options:  # the last state of one map is not on another
        options["state"] = [0, 1]
    return [{k: v[rng.integers(len(v))] for k, v in options.items()} for _ in range(count)]
