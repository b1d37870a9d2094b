"""Lesson 07: what its lab draws."""

import re

import numpy as np
from pytest import approx

from kurs import labs
from tests.helpers.seen import number, seen


def test_td_on_grid():
    panel = seen(labs.td_on_grid(), episodes=1000, sweeps=200)["The random"]
    td, means, exact = (
        [number(tile_map.texts[s][0]) for s in range(8)] for tile_map in panel.tile_maps
    )
    assert exact[0] == approx(1 - 0.1 * 27)
    stated = [number(d) for d in re.findall(r"is (\S+) from", panel.text)]
    assert stated == approx(np.abs(np.subtract([td, means], exact)).mean(axis=1), abs=0.006)
    assert max(stated) < 0.15
    assert {
        t[0] for t in seen(labs.td_on_grid(), sweeps=0)["The random"].tile_maps[0].texts.values()
    } == {"0.00"}
