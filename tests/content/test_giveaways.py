"""No lesson does an exercise for the student, further up the page."""

import pytest
from nbformat.v4 import new_markdown_cell

from tests.helpers import stock
from tests.helpers.giveaways import asked_in, functions_in, giveaways

# The course's own version of each task. Some are written too differently for `giveaways` to see.
REVEALS = {
    "01-code": "returns_from",
    "02-code": "state_of",
    "04-code": "action_values",
    "05-code": "sweep",
    "06-code": "returns_from",
    "07-code": "td_update",
    "08-code": "q_update",
    "09-code": "coverage",
}


RENAMED = "def nudge(v, r, after, g, a):\n    aim = r + g * after\n    return v + a * (aim - v)\n"


def lesson_of(name):
    """Its cells, and the place of the one that asks it."""
    cells = stock.built_cells(name)
    return cells, next(i for i, cell in enumerate(cells) if name in asked_in(cell))


@pytest.mark.parametrize("number", stock.LESSONS)
def test_nothing_above_an_exercise_gives_it_away(number):
    assert giveaways(stock.built_cells(number)) == {}


@pytest.mark.parametrize(("name", "ours"), stock.listed(REVEALS.items()))
def test_a_slide_lies_between_a_task_and_the_courses_version(name, ours):
    cells, task = lesson_of(name)
    reveal = next(i for i, c in enumerate(cells) if ours in [f.name for f in functions_in(c)])
    assert [c.metadata.slideshow.slide_type for c in cells[task + 1 : reveal]].count("slide") >= 2


@stock.needs("07")
@pytest.mark.parametrize("name", ["07-code", "07-update"])
def test_that_check_finds_an_answer_above_its_exercise(name):
    cells, _task = lesson_of(name)
    planted = "The value becomes 11.5.\n```python\n" + RENAMED + "```"
    assert name in giveaways([new_markdown_cell(planted), *cells])
