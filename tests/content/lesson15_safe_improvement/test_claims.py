"""Lesson 15: what it says in general, tried on data sets that it does not use."""

import numpy as np
import pytest

import kurs
from tests.helpers.claims import (
    RULE,
    claim,
    clearly_above,
    data,
    fresh,
    score,
    table_scores,
)


def remedies(rate):
    """The scores of the fallback, trusting 5 or more, a small step and double Q-learning."""

    def experiment(seed):
        q = kurs.q_learning(trace := data(rate, seed))
        others = kurs.q_learning(trace, 0.02), kurs.double_q_learning(trace)
        return [*map(score, [q.greedy(RULE), q.greedy(RULE, 5), *(o.greedy() for o in others)])]

    return fresh(experiment, 500)


@claim(
    15,
    "The fallback helps at both rates, and ignoring thin cells adds nothing to its mean.",
    "The smaller step size helps at 0.2. No mean gain reaches one point.",
    "These three lift the worst 5%. Yet at 0.05, each is below the behaviour for about one log in",
    "Double Q-learning does harm here.",
)
def test_the_four_remedies():
    for rate in 0.05, 0.2:
        scores, plain = remedies(rate), table_scores(rate, count=500)
        gains, worst = scores - plain, np.sort(scores)[:, :25].mean(axis=1)
        assert clearly_above(gains[0]) and clearly_above(-gains[3])
        assert gains[1].mean() < gains[0].mean() and gains.mean(axis=1).max() < 1
        assert worst[:3].min() > np.sort(plain)[:25].mean()
        if rate == 0.05:
            below = (scores[:3] < score(RULE, exploration=rate)).mean(axis=1)
            assert below == pytest.approx([0.2] * 3, abs=0.05)
        else:
            assert clearly_above(gains[2])
