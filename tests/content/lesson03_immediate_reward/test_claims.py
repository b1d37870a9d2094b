"""Lesson 03: what it says in general, tried on data sets that it does not use."""

import kurs
from tests.helpers.claims import RULE_SCORE, claim, clearly_above, data, fresh, score


@claim(3, "On average the table beats the hand rule's", "ten times the data adds less than one")
def test_mean_rewards():
    usual, more = fresh(
        lambda seed: [score(kurs.mean_rewards(data(1, seed, n)).greedy()) for n in (300, 3000)]
    )
    assert clearly_above(usual, RULE_SCORE) and clearly_above(usual - more, -1)
