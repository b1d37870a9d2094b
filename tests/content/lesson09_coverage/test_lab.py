"""Lesson 09: what its lab draws."""

import re

from numpy.testing import assert_allclose
from pytest import approx

from kurs import labs
from tests.helpers.course import REFERENCE
from tests.helpers.every_lab import assert_names_the_number_in_the_box
from tests.helpers.marks import plain_steps
from tests.helpers.seen import seen
from tools import plain


def test_many_data_sets_run_stop_and_resume():
    lab = labs.many_data_sets(data_sets=50)

    def drawn(label, **move):
        return seen(lab, **move)["Exact return"].series(label)

    reference = [
        [row[key] for row in REFERENCE["q_learning"]] for key in ("exploration", "exact_return")
    ]
    assert_allclose(drawn("data set 0"), reference, atol=0.01)
    assert not len(drawn("0 of 50")[1])

    lab.bar.observe(lambda _: lab.stop_button.click(), "value")
    lab.run_button.click()
    lab.worker.join()
    assert 0 < len(drawn(r"\d+ of 50")[1]) == 5 * lab.bar.value < 250
    lab.bar.unobserve_all("value")
    lab.run_button.click()
    lab.worker.join()
    scores = drawn("50 of 50", data_set=7)[1].reshape(50, 5)
    assert lab.bar.value == 50 and drawn("data set 7")[1] == approx(scores[7])
    assert drawn("their mean")[1] == approx(scores.mean(axis=0), abs=0.01)
    table = plain.q_learning(plain_steps(0.2, 7), 0.1, 40)
    assert scores[7, 2] == approx(plain.exact_return(plain.greedy(table)), abs=0.01)
    assert not len(drawn("0 of 50", sweeps=5)[1])  # other settings, so those scores no longer apply


def test_the_bar_always_agrees_with_the_dots():
    lab = labs.many_data_sets(ready=3, data_sets=50, sweeps=2)

    def agreed(**move):
        view = seen(lab, **move)
        done, planned = map(int, re.search(r"(\d+) of (\d+) data sets", view.text).groups())
        assert (lab.bar.value, lab.bar.max) == (done, planned)
        assert len(view["Exact return"].series(f"{done} of")[1]) == 5 * done
        return done, planned

    assert agreed() == (3, 50)
    lab.run_button.click()
    lab.worker.join()
    assert agreed() == (50, 50) and agreed(data_sets=200) == (50, 200)
    assert agreed(sweeps=3) == (0, 200) and agreed(step_size=0.5) == (0, 200)
    lab.buttons["reset"].click()
    assert agreed() == (50, 50)

    lab.set(sweeps=4, data_sets=500)
    lab.bar.observe(lambda _: lab.set(sweeps=5), "value")  # a slider moves in mid-run
    lab.run_button.click()
    lab.worker.join()
    lab.bar.unobserve_all("value")
    assert agreed() == (0, 500) and 0 < agreed(sweeps=4)[0] < 500


def test_a_data_sets_score_below_the_chart_is_a_triangle_and_not_a_dot():
    chart = seen(labs.many_data_sets(), sweeps=0)["Exact return"]
    assert not len(chart.series("data set 0")[1]) and chart.text.count("▼") == 5


def test_the_picture_names_the_number_in_the_box():
    assert_names_the_number_in_the_box(labs.many_data_sets(), "data_set")
