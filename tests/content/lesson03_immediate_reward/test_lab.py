"""Lesson 03: what its lab draws."""

import numpy as np

from kurs import labs
from tests.helpers.marks import assert_score, assert_table, plain_steps
from tests.helpers.seen import seen
from tools import plain


def test_immediate_reward():
    view = seen(labs.immediate_reward(), exploration=0.5, episodes=50, data_set=2)
    steps = plain_steps(0.5, 2, 50)
    totals, samples = np.zeros((243, 6)), plain.samples(steps)
    for s, a, r, _ in steps:
        totals[s, a] += r
    means = [[totals[s, a] / (samples[s, a] or 1) for a in range(6)] for s in range(243)]
    assert_table(view, "Mean reward", means, steps)
    view = seen(labs.immediate_reward(), exploration=0, fallback=True)
    assert_score(view["Exact return"], "greedy policy", 20.748)
