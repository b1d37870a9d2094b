"""`make refresh` builds no lesson whose page could not draw a formula."""

import pytest
from nbformat.v4 import new_output

from kurs.exercises import EXERCISES, Number
from tests.helpers.specimen import Specimen
from tools import refresh

FAULT = "Unknown or broken TeX: \\gama^2\nlessons/02-two.ipynb was not built."


@pytest.fixture
def course(tmp_path, monkeypatch):
    return Specimen(tmp_path, monkeypatch)


def test_in_the_prose(course):
    text = "kurs_content/lesson02_two/lesson.md"
    course.edit(text, "Text.", r"Take $\gamma^2$.")
    assert course.build() is None
    course.edit(text, "gamma", "gama")
    assert course.build() == FAULT and "gamma" in course.read("lessons/02-two.ipynb")


def test_in_a_hint(course, monkeypatch):
    def ask(notebook, _folder):
        card = new_output("display_data", {"text/html": "?"}, metadata={"kurs_exercise": "02-own"})
        for cell in notebook.cells:
            if cell.source == "x = 2":
                cell.outputs = [card]

    monkeypatch.setitem(EXERCISES, "02-own", Number("What?", 1, hints=[r"Take $\gama^2$."]))
    monkeypatch.setattr(refresh, "_run", ask)
    assert course.build() == FAULT
