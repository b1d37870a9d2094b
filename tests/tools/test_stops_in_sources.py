"""A lab's stops go from its fence to its notebook, and are no part of what a student wrote."""

import nbformat
import pytest

from kurs.contents import Unit
from kurs.work.lessons import examine
from tests.helpers.specimen import Specimen
from tools import sources

ONE, TEXT = Unit("lesson", "01-one"), "kurs_content/lesson01_one/lesson.md"
STOPS = '{"world": ["3×3", "my map"], "rate": [0, 0.5], "in_place": [false]}'


@pytest.fixture
def course(tmp_path, monkeypatch):
    course = Specimen(tmp_path, monkeypatch)
    course.write(TEXT, f"# 01 One\n\n```python stops={STOPS}\nx = 1\n```\n")
    assert course.build() is None
    return course


def marks():
    return nbformat.read(sources.notebook_of(ONE), 4).cells[1].metadata


def test_the_notebook_has_the_stops_and_their_order(course):
    assert marks().stops == {"world": ["3×3", "my map"], "rate": [0, 0.5], "in_place": [False]}
    assert marks().stops_order == ["world", "rate", "in_place"]
    assert marks().slideshow.slide_type == "fragment"


@pytest.mark.parametrize(
    "new", ['{"rate": [1]}', '{"rate": [0, 0.5], "world": ["3×3", "my map"], "in_place": [false]}']
)
def test_new_stops_need_a_build_but_leave_a_students_copy_unedited_and_current(course, new):
    before, hers = marks(), examine(sources.notebook_of(ONE).read_bytes())
    course.edit(TEXT, STOPS, new)
    assert "is older than" in sources.problem(ONE)
    assert course.build("02") is None and sources.problem(ONE) is None and marks() != before
    assert not hers.edited and examine(sources.notebook_of(ONE).read_bytes()) == hers


@pytest.mark.parametrize("bad", ['{"rate": 1}', '{"rate": []}', "[1, 2]", '{"rate": [1, 2}'])
def test_stops_that_are_not_lists_by_name_are_refused(course, bad):
    course.edit(TEXT, STOPS, bad)
    assert f"{TEXT}: the only marks are" in course.build()
