"""Lesson 10: what its lab draws."""

import numpy as np
from pytest import approx

import kurs
from kurs import labs
from tests.helpers.marks import assert_coverage
from tests.helpers.seen import number, seen


def test_beyond_the_table(world):
    lab = labs.beyond_the_table()
    assert_coverage(
        seen(lab),
        *np.asarray(
            kurs.coverage(kurs.collect(eight := kurs.FieldVisits(kurs.WEAR), eight.hand_rule, 0.2))
        ),
    )
    assert len(seen(lab)["Return on 500"].node.select(".k-margin")) == 3
    view, trace = seen(lab, subscribers=5), kurs.collect(world, world.hand_rule, 0.2)
    scores = [20.748, 23.748, kurs.exact_return(world, kurs.linear_q_learning(trace).greedy())]
    texts, parts = zip(*view["Exact return"].bars.values(), strict=True)
    assert list(map(number, texts)) == approx(scores, abs=0.0051)
    assert [part[0][1] / parts[0][0][1] for part in parts] == approx(
        np.divide(scores, 20.748), abs=1e-3
    )
    tried = (trace.counts > 0).sum(axis=1)
    view[r"\d+ of 243"].assert_shows(
        view[r"\d+ of 243"].tile_maps[0], np.where(tried, tried, np.nan)
    )
    view = seen(lab, step_size=1)
    assert view["Exact return"].bars["linear: 90 weights"] == ("–", []) and "diverged" in view.text
