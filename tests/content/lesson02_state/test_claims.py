"""Lesson 02: what it says in general, tried on data sets that it does not use."""

import numpy as np

import kurs
from tests.helpers.claims import WORLD, claim, data, fresh


@claim(2, "Yet the past changed the mean reward.")
def test_the_state_is_not_markov():
    def gap(seed):
        trace = data(1, seed, 3000)
        here = (trace.states == WORLD.layout.index((2, 2, 0, 0, 1))) & (trace.actions == 2)
        here[trace.episode_starts], repeat = False, np.roll(trace.actions, 1) == 2
        return trace.rewards[here & ~repeat].mean() - trace.rewards[here & repeat].mean()

    assert fresh(gap, 50).min() > 2


@claim(2, "a better choice of actions earns more than the extra fact did", "Most of what the hand")
def test_the_search_gains_more_than_the_extra_fact():
    rungs = kurs.ladder()
    assert rungs.found_by_search > max(rungs.longest_waiting, rungs.best_pay_now)
    assert rungs.found_by_search - rungs.hand_rule > rungs.ceiling - rungs.found_by_search
