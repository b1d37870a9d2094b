"""No lesson does an exercise for the student, further up the page."""

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_output

from tests.helpers.course import LESSONS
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


def lesson_of(name):
    """Its cells, and the place of the one that asks it."""
    cells = nbformat.read(LESSONS[int(name[:2])], 4).cells
    return cells, next(i for i, cell in enumerate(cells) if name in asked_in(cell))


def showing(text, **metadata):
    output = new_output("display_data", {"text/plain": text}, metadata=metadata)
    return new_code_cell("lab", outputs=[output])


@pytest.mark.parametrize("path", LESSONS[1:], ids=lambda path: path.stem)
def test_nothing_above_an_exercise_gives_it_away(path):
    assert giveaways(nbformat.read(path, 4).cells) == {}


@pytest.mark.parametrize(("name", "ours"), REVEALS.items())
def test_a_slide_lies_between_a_task_and_the_courses_version(name, ours):
    cells, task = lesson_of(name)
    reveal = next(i for i, c in enumerate(cells) if ours in [f.name for f in functions_in(c)])
    assert [c.metadata.slideshow.slide_type for c in cells[task + 1 : reveal]].count("slide") >= 2


@pytest.mark.parametrize(
    "name", ["02-code", "07-code", "08-code", "06-error", "09-samples", "09-empty"]
)
def test_that_check_finds_a_task_moved_to_the_end(name):
    cells, task = lesson_of(name)
    cells.append(cells.pop(task))
    assert list(giveaways(cells)) == [name]


RENAMED = "def nudge(v, r, after, g, a):\n    aim = r + g * after\n    return v + a * (aim - v)\n"
PLANTED = {
    "prose": ("01-return", new_markdown_cell("The sum comes to 9.97.")),
    "more decimals": ("04-coin", showing("V  0.83636")),
    "a thousands mark": ("02-cells", showing("6  729  5,103")),
    "a picture": ("08-update", showing("Q table", kurs_html="<svg><text>20.80</text></svg>")),
    "a short answer": ("06-error", new_markdown_cell("So 144 returns of spread 6 give 0.5.")),
    "renamed code": ("07-code", new_code_cell(RENAMED)),
    "code in prose": ("07-code", new_markdown_cell(f"```python\n{RENAMED}```")),
}


@pytest.mark.parametrize(("name", "planted"), PLANTED.values(), ids=PLANTED)
def test_that_check_finds_an_answer_planted_above_and_not_below(name, planted):
    cells, task = lesson_of(name)
    assert name in giveaways([planted, *cells])
    assert name not in giveaways([*cells[: task + 1], planted])
