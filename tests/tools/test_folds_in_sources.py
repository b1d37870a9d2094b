"""A fold goes from its fence to every edition, and counts as something that an author wrote."""

import json

import nbformat
import pytest

from kurs import words
from kurs.contents import Unit
from kurs.work.lessons import examine, lessons
from tests.helpers.specimen import Specimen
from tools import sources

ONE, TEXT = Unit("lesson", "01-one"), "kurs_content/lesson01_one/lesson.md"
# As a release from before folds built it.
EARLIER = {
    "metadata": {"kurs": {"built_from": "cbd56a9dccd45b01"}},
    "cells": [
        {"cell_type": "code", "source": "x = 1", "metadata": {"slideshow": {"slide_type": "slide"}}}
    ],
}


@pytest.fixture
def course(tmp_path, monkeypatch):
    course = Specimen(tmp_path, monkeypatch)
    course.write(TEXT, "# 01 One\n\n```python slide=true\nx = 1\n```\n")
    assert course.build() is None
    return course


def copy_with(*tags):
    notebook = json.loads(json.dumps(EARLIER))
    notebook["cells"][0]["metadata"] |= {"tags": tags} if tags else {}
    return examine(json.dumps(notebook).encode())


def test_a_copy_from_before_folds_is_untouched_until_she_folds_a_cell():
    assert not copy_with().edited and not copy_with("mine").edited
    assert copy_with("hide-input").edited


def test_a_new_fold_is_built_and_makes_an_earlier_copy_out_of_date(course):
    path = sources.notebook_of(ONE)
    hers = examine(path.read_bytes())
    course.edit(TEXT, "slide=true", "fold=true")
    assert course.build() is None
    (marks,) = (cell.metadata for cell in nbformat.read(path, 4).cells if cell.source == "x = 1")
    assert marks == {"slideshow": {"slide_type": "fragment"}, "tags": ["hide-input"]}

    course.edit(TEXT, "fold=true", "slide=true fold=true")
    assert course.build() is None
    ours = examine(path.read_bytes())
    assert not ours.edited and ours.edition != hers.edition
    course.edit(TEXT, " fold=true", "")
    assert "is older than" in sources.problem(ONE)


def test_a_fold_that_she_made_in_the_notebook_is_not_built_over(course):
    course.edit("lessons/01-one.ipynb", '"slideshow": {', '"tags": ["hide-input"], "slideshow": {')
    assert "was edited after it was built" in course.build()


@pytest.mark.parametrize(
    "text",
    ["```python fold=false\n1\n```\n", "<!-- #region fold=true -->\nA\n<!-- #endregion -->\n"],
)
def test_only_code_is_folded_and_only_by_true(course, text):
    course.write(TEXT, f"# 01 One\n\n{text}")
    assert "on code, fold=true" in course.build()


def test_every_edition_folds_the_same_cells_and_none_that_a_student_must_fill_in():
    def folded(language):
        return {
            (path.name, place): cell.source
            for path in lessons(language)
            for place, cell in enumerate(nbformat.read(path, 4).cells)
            if "hide-input" in cell.metadata.get("tags", [])
        }

    assert all(folded(language).keys() == folded("en").keys() for language in words.languages())
    assert not [source for source in folded("en").values() if "Replace the next line" in source]
