"""Lesson 01: what its lab draws."""

import numpy as np
from numpy.testing import assert_allclose
from pytest import approx

from kurs import labs
from tests.helpers.english import english
from tests.helpers.marks import plain_steps
from tests.helpers.pseudo import pseudo_language
from tests.helpers.seen import number, seen
from tools import plain


def test_dispatch():
    steps = plain_steps(0)[90:120]
    lab, weighted = labs.dispatch(), [step[2] for step in steps] * 0.5 ** np.arange(30)
    seen(lab, episode=3, discount=0.5)
    for _, action, *_ in steps:
        lab.buttons["12345H"[action]].click()
    lab.buttons["1"].click()  # a 31st move is ignored
    chart = seen(lab)["Each reward"]
    assert_allclose(chart.series("you"), [np.arange(30) - 0.2, weighted], atol=0.01)
    assert_allclose(chart.series("hand rule")[1], weighted, atol=0.01)
    totals = [weighted.sum()] * 3 + [plain.exact_return(plain.hand_rule(), gamma=0.5)]
    assert [number(total) for _, total in seen(lab)["Return"].rows] == approx(totals, abs=0.0051)
    lab.buttons["undo"].click()
    assert len(seen(lab)["Each reward"].series("you")[1]) == 29
    assert seen(lab, moves="A3, ٥ HOME").text == seen(lab, moves="35h").text
    assert (
        "you, 1 period\n" in seen(lab, moves="3").text
        and "you, 2 periods" in seen(lab, moves="33").text
    )


def test_a_bad_move_is_refused_in_the_present_language(tmp_path):
    with pseudo_language(tmp_path):
        error = labs.dispatch(moves="9").error
    assert error and english(error) == set()
