"""Lesson 01: what it says in general, tried on data sets that it does not use."""

import kurs
from tests.helpers.claims import claim, data, fresh


@claim(1, "A trace shows only the states that its policy reaches.", "The rule keeps to its habits.")
def test_the_rule_meets_under_half_of_the_states():
    assert fresh(lambda seed: kurs.coverage(data(0, seed)).states).max() < 243 / 2
