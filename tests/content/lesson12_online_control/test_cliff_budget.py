"""The cliff lab limits a student's agent by the steps that it really takes."""

import re

from kurs import labs
from tests.helpers.agents import written
from tests.helpers.cliff import counting
from tests.helpers.seen import seen

BUDGET, HORIZON = 60_000, 1000


def test_an_agent_that_forgets_to_move_on_is_cut_short():
    steps = []
    view = seen(labs.cliff(counting(written({"state = after": "pass"}), steps)))
    played = int(re.search(r"played only the first (\d+)", view.text)[1])
    assert BUDGET / HORIZON <= played < 500
    assert len(steps) <= 2 * (BUDGET + HORIZON)  # once to find how many episodes fit, once to draw
    assert view["Return while"].series("yours")[0].max() <= played


def test_a_right_agent_plays_five_whole_runs_within_the_budget():
    steps = []
    view = seen(labs.cliff(counting(written({}), steps)))
    assert view["At the end"].rows[1][-1] == "5" and "only the first" not in view.text
    assert len(steps) <= BUDGET
