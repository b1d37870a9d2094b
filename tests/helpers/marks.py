"""What the panels of several labs must show."""

import numpy as np
from numpy.testing import assert_allclose
from pytest import approx

from tests.helpers.seen import lightness, number, style
from tools import plain

ACTIONS = "A1", "A2", "A3", "A4", "A5", "home"


def plain_steps(exploration, data_set=0, episodes=300):
    return plain.collect(plain.hand_rule(), exploration, episodes, 20260218 + 2 * data_set)


def assert_coverage(view, filled, empty, thin):
    panel, counts = view["Coverage"], [filled - thin, thin, empty]
    ((text, parts),) = panel.bars.values()
    assert text == f"{filled:,} filled"
    assert list(panel.key) == [
        f"{n:,} {kind}" for n, kind in zip(counts, ["well sampled", "thin", "empty"], strict=True)
    ]
    lefts, widths, colours = zip(*parts, strict=True)
    assert_allclose(widths, np.divide(counts, sum(counts)), atol=1e-4)
    assert_allclose(lefts, np.cumsum([0, *widths[:2]]), atol=2e-4)
    assert colours == (*(style(sign, "color") for sign in list(panel.key.values())[:2]), "#ffffff")


def assert_score(panel, name, score):
    """The number, the bar's length beside the longest rung's, and its place in the order."""
    scores = {label: number(text) for label, (text, _) in panel.bars.items()}
    assert scores[name] == approx(score, abs=0.0051)
    assert list(scores.values()) == sorted(scores.values(), reverse=True)
    widths = {label: parts[0][1] for label, (_, parts) in panel.bars.items()}
    assert widths[name] / widths["ceiling"] == approx(max(score, 0) / 28.685, abs=1e-3)


def assert_table(view, title, table, steps):
    samples, panel = plain.samples(steps), view[title]
    assert [tile_map.name for tile_map in panel.tile_maps] == list(ACTIONS)
    for a, tile_map in enumerate(panel.tile_maps):
        panel.assert_shows(tile_map, [row[a] for row in table], [samples[s, a] for s in range(243)])
    assert_coverage(view, *plain.coverage(steps))
    assert_score(view["Exact return"], "greedy policy", plain.exact_return(plain.greedy(table)))


def assert_colours_are_spread(panel):
    shades = [
        lightness(colour)
        for tile_map in panel.tile_maps
        for tile, colour in tile_map.full.items()
        if tile not in tile_map.crossed | tile_map.ends
    ]
    assert len(set(shades)) >= 4 and np.ptp(np.percentile(shades, [20, 80])) > 50
