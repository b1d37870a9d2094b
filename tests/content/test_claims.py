"""A prediction's key holds on data sets that its lesson does not use."""

import pytest

from kurs.exercises import EXERCISES
from kurs.exercises.kinds import Prediction
from kurs.measures import data_sets


@pytest.mark.parametrize("name", [n for n, e in EXERCISES.items() if isinstance(e, Prediction)])
def test_a_predictions_key_holds_on_other_data(name, monkeypatch):
    key = list(EXERCISES[name].options.values()).index("")
    for first_seed in 10_000, 20_000, 30_000:
        monkeypatch.setattr(data_sets, "SEED", first_seed)
        assert EXERCISES[name].outcome()[0] == key
