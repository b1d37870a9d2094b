"""What the solvers and a typed map say to a student can be said in another language."""

import re

import numpy as np
import pytest

import kurs
from tests.helpers.mdps import drifting_away
from tests.helpers.pseudo import pseudo_language

ENGLISH = re.compile("[a-z]{2}")


@pytest.fixture(scope="module", autouse=True)
def another_language(tmp_path_factory):
    with pseudo_language(tmp_path_factory.mktemp("locale")):
        yield


def test_a_table_of_exact_values():
    p, r = np.eye(11)[:, None].repeat(2, axis=1), [[0, 0]] + [[-1, -np.inf]] * 10
    table = kurs.policy_iteration(kurs.MDP(p, r, discount=1, start=0)).table()
    assert not re.search("[A-Za-z]", repr(table))
    assert "11" in table.title and table.rows[1][2] != table.rows[1][3]


@pytest.mark.parametrize(
    "text", ["S.\nG", "Sx", "S+1,000", "S+2000000000000", "#", "." * 100_001, "S#G"], ids=range(7)
)
def test_errors_about_a_typed_map(text):
    with pytest.raises(ValueError) as error:
        kurs.value_iteration(kurs.Grid(text))
    assert not ENGLISH.search(str(error.value))


def test_episodes_too_long_to_count():
    with pytest.raises(ValueError) as error:
        kurs.evaluate_policy(drifting_away(400), [0] * 400)
    assert not ENGLISH.search(str(error.value))
