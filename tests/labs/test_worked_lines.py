"""Every sum that a lab writes out is true, but for the rounding that it shows."""

import numpy as np
import pytest

from kurs import labs
from tests.helpers.worked import agree, anywhere, checked_in, decimals, equations

WORKED = {"bellman", "one_episode"}


@pytest.mark.parametrize(
    ("line", "true"),
    [
        ("V(1,2) = 1 + 1 × 0.04 = 1", False),
        ("up: 0.96 + 1 × 2 = 1.96", False),
        ("−1,200.50 + 0.5 × (−3.00 − (−1,200.50)) = −601.75", True),
        ("−1,200.50 + 0.5 × (−3.00 − (−1,200.50)) = −601.78", False),
        ("= ¼ × (0.333 + 0.333 + (−1) + 0.333) = 0", True),
        ("= max(0.8, −0.84, 0.841) = 0.8", False),
    ],
)
def test_the_reader_tells_true_from_false(line, true):
    ((left, right),) = equations(line)
    assert agree(left, right, max(2, decimals(line)), [0.5, 1]) == true


@pytest.mark.parametrize("name", sorted(set(labs.__all__) - {"repeat", "source"}))
def test_every_lab_over_its_settings(name):
    lab, rng = getattr(labs, name)(), np.random.default_rng(0)
    counts = [checked_in(lab)]
    movable = {
        key: control
        for key, control in lab.controls.items()
        if key != "state" and (hasattr(control, "offered") or hasattr(control, "options"))
    }
    for _ in range(150 if name in WORKED else 3):
        lab.set(**{key: anywhere(control, rng) for key, control in movable.items()})
        counts.append(checked_in(lab))
    assert all(counts) if name in WORKED else not any(counts)
