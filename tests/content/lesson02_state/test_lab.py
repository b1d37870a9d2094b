"""Lesson 02: what its lab draws."""

import re

from numpy.testing import assert_allclose

from kurs import labs
from tests.helpers.marks import assert_score
from tests.helpers.seen import seen
from tools import plain


def test_hidden_state():
    lab = labs.hidden_state()
    assert [card[3] for card in seen(lab)["Period 0"].rows] == ["condition hidden"] * 5
    view = seen(lab, subscriber=0, exploration=1, reveal=True, extra_field=True, period=2)
    for card, wait in zip(view["Period 2"].rows, (0, 2, 3, 6, 3), strict=True):
        assert card[1].count("■") == wait and card[2] == f"wait {wait}, delay class {wait // 3}"
        assert re.fullmatch("condition (0: pays −2|1: pays 1|2: pays 7)", card[3])
    exact = [plain.mean_pay(0.3, wait) for wait in range(12)]
    assert_allclose(view["What a visit to A1"].series("exact"), [range(12), exact], atol=0.01)
    assert_allclose(view["What a visit to A1"].series("data")[1][:6], exact[:6], atol=0.7)
    assert [size for _, size in view["Classes"].rows[:2]] == ["1,215", "7,290"]
    assert_score(view["Exact return"], "this design's rule", 22.665)
