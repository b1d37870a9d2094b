"""The still figures, and the marks of a panel that no lab of the library draws."""

import re
from math import inf, nan

import numpy as np
import pytest
from pytest import approx

import kurs
from kurs.plots import Axis, Interval, Intervals, figures, targets
from kurs.plots.picture import Picture
from tests.helpers.seen import Seen, about, intervals
from tests.helpers.worked import checked


def test_still_figures(world, trace):
    cards = Seen(figures.steps(trace, 2).html())["The first 2"].rows
    assert [card[-1] for card in cards] == [
        "(1,0,0,1,0)",
        "−2",
        *(world.layout.name(trace.states[1]), "−2", world.layout.name(trace.states[2])),
    ]
    bars = Seen(figures.coverage_by_rate({0: kurs.coverage(trace)}).html())["Coverage"].bars
    assert [part[1] * 1458 for part in bars["exploration 0"][1]] == approx([56, 47, 1355], abs=0.1)
    view = Seen(figures.delay_classes(world, 2).html())
    assert view["The state says class 0"].rows == [
        ["wait 0", "−2.00"],
        ["wait 1", "−0.20"],
        ["wait 2", "2.68"],
    ]
    assert "0.1 × 20 = 2" in repr(figures.nudge(14, 34, 0.1)) and "new | 16" in repr(
        figures.nudge(14, 34, 0.1)
    )


def test_the_still_pictures_of_an_update():
    rng = np.random.default_rng(0)
    for _ in range(30):
        value, target, *rest = rng.integers(-3000, 3000, 6) / 10
        share = rng.integers(1, 101) / 100
        for picture in (
            figures.nudge(value, target, share),
            targets.lengths(value, rest[:2], np.round(rest[2:]), 0.5),
        ):
            lines = repr(picture).replace(" | ", "\n")
            assert checked(lines) == 2 and not re.search("[+−×] −", lines)


@pytest.mark.parametrize(
    ("mean", "ends", "line", "marks"),
    [
        (3, (2, 7), [2, 7], {"cap": [2, 7], "mean": [3]}),
        (8, (-5, 9), [0, 9], {"less": [0], "cap": [9], "mean": [8]}),
        (15, (6, 24), [6, 10], {"cap": [6], "more": [10]}),
        (15, (14, 16), [10, 10], {"more": [10]}),
        (1, (-inf, inf), [0, 10], {"less": [0], "more": [10], "mean": [1]}),
        (nan, (-inf, inf), [0, 10], {"less": [0], "more": [10]}),
    ],
)
def test_an_interval_has_the_same_marks_live_and_on_paper(mean, ends, line, marks):
    picture = Picture([Intervals("T", Axis((0, 5, 10)), [Interval("<a>", mean, ends, "<b>")], 4)])
    expected = "<b>", ends[1] == inf, about(marks | {"line": line, "exact": [4]})
    assert intervals(Seen(picture.html())["T"]) == {"<a>": expected}
    assert repr(picture) == "T\n<a> | <b>"

    exact, stretch, *points = picture.figure().axes[0].lines
    kinds, on_paper = {"|": "cap", "o": "mean", "<": "less", ">": "more"}, {}
    for point in points:
        on_paper.setdefault(kinds[point.get_marker()], []).extend(point.get_xdata())
    assert (on_paper, list(stretch.get_xdata()), exact.get_xdata()[0]) == (marks, line, 4)
    assert (stretch.get_linestyle() == ":") == (ends[1] == inf)
