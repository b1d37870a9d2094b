"""The notebooks are built from their Markdown sources, and building loses nothing."""

import nbformat
import pytest

from kurs import words
from kurs.contents import Unit
from tests.helpers.course import UNITS
from tests.helpers.specimen import Specimen
from tools import guide, listing, refresh, sources

ONE = Unit("lesson", "01-one")
TEXT, NOTEBOOK = "kurs_content/lesson01_one/lesson.md", "lessons/01-one.ipynb"
SOURCE = """# 01 One

First.


Second.

```python
print(6 * 7)
```

## Next

<!-- #region slide=true -->
Third.
<!-- #endregion -->

```python slide=true
x = 1
```
"""


@pytest.mark.parametrize("language", words.languages())
def test_each_notebook_is_up_to_date(language):
    if found := [problem for lesson in UNITS if (problem := sources.problem(lesson, language))]:
        pytest.fail("\n".join(found), pytrace=False)


def test_the_guide_and_the_students_pages_are_up_to_date():
    stale = [path.name for path, text in guide.pages().items() if path.read_text("utf-8") != text]
    assert not stale, "Run `make refresh`."


def test_nothing_is_at_odds_with_the_list():
    if found := [*listing.faults(), *listing.passages(), *map(str, refresh.left_over())]:
        pytest.fail("\n".join(found), pytrace=False)


@pytest.fixture
def course(tmp_path, monkeypatch):
    course = Specimen(tmp_path, monkeypatch)
    course.write(TEXT, SOURCE)
    assert "01-one.ipynb is missing. Run `make refresh`" in sources.problem(ONE)
    assert course.build() is None and sources.problem(ONE) is None
    return course


def built():
    return nbformat.read(sources.notebook_of(ONE), 4)


def test_headings_and_marks_start_slides(course):
    kinds = [cell.metadata.slideshow.slide_type for cell in built().cells]
    assert kinds == ["slide", "fragment", "fragment", "slide", "slide", "slide", "fragment"]
    assert "jupytext" not in course.read(NOTEBOOK)
    course.edit(TEXT, "python slide=true", "python slid=true")
    assert f"{TEXT}: the only marks are slide=true" in course.build()


def test_a_kernel_gives_the_outputs_and_a_failing_cell_leaves_the_notebook(tmp_path, monkeypatch):
    course = Specimen(tmp_path, monkeypatch, kernel=True)
    shown = "display({'text/plain': 'w', 'application/vnd.jupyter.widget-view+json': {}}, raw=True)"
    course.write(TEXT, SOURCE.replace("x = 1", shown))
    assert refresh.refresh(ONE) and built().cells[2].outputs[0].text == "42\n"
    assert built().cells[5].outputs[0].data == {"text/plain": "w"}
    before = course.read(NOTEBOOK)
    course.edit(TEXT, "6 * 7", "6 / 0")
    with pytest.raises(ValueError, match=f"(?s)ZeroDivisionError.*{NOTEBOOK} was not built"):
        refresh.refresh(ONE)
    assert course.read(NOTEBOOK) == before


def test_refreshing_mends_outputs_and_then_changes_nothing(course):
    before, notebook = course.read(NOTEBOOK), built()
    notebook.cells[2].outputs[0].text = "stale"
    notebook.cells.append(nbformat.v4.new_code_cell())  # as Shift+Enter on the last cell does
    nbformat.write(notebook, sources.notebook_of(ONE))
    assert refresh.refresh(ONE) and course.read(NOTEBOOK) == before
    assert not refresh.refresh(ONE)


def test_a_lesson_that_was_not_asked_for_is_run_only_if_its_code_has_changed(course):
    course.edit(NOTEBOOK, '"ran', '"kept')
    course.edit(TEXT, "Second.", "Better.")
    course.build("02")
    assert "Better." in course.read(NOTEBOOK) and '"kept' in course.read(NOTEBOOK)
    course.edit(TEXT, "6 * 7", "6 * 8")
    course.build("02-two")
    assert "6 * 8" in course.read(NOTEBOOK) and '"kept' not in course.read(NOTEBOOK)
    assert "09 is not a lesson or a language" in course.build("09")


def test_cells_keep_their_ids_when_others_come_and_when_they_are_edited(course):
    before = [cell.id for cell in built().cells]
    course.edit(TEXT, "6 * 7", "6 * 8")
    course.edit(TEXT, "## Next", "## New\n\n## New\n\n## Next")
    assert "is older than kurs_content/lesson01_one" in sources.problem(ONE)
    course.build()
    after = [cell.id for cell in built().cells]
    assert after[:3] + after[5:] == before and len(set(after)) == 9


@pytest.mark.parametrize(
    ("name", "old", "new"),
    [
        (NOTEBOOK, "Second.", "Mine."),
        (NOTEBOOK, '"fragment"', '"slide"'),
        (NOTEBOOK, '"cells"', "<<<<<<<"),
        ("lessons/log.csv", "state", "mine"),
    ],
)
def test_an_edited_file_is_not_overwritten(course, name, old, new):
    course.edit(name, old, new)
    mine, said = course.read(name), course.build()
    assert f"git restore {name}" in said and "Nothing was built" in said
    assert course.read(name) == mine


def test_a_notebook_that_is_saved_while_it_is_being_built_is_not_overwritten(course, monkeypatch):
    monkeypatch.setattr(refresh, "_run", lambda *_: course.edit(NOTEBOOK, "Second.", "Mine."))
    assert "git restore" in course.build("01") and "Mine." in course.read(NOTEBOOK)


def test_edits_that_were_copied_to_the_source_are_built(course):
    for name in TEXT, NOTEBOOK:
        course.edit(name, "Second.", "Mine.")
    assert "make refresh" in sources.problem(ONE)
    assert course.build() is None and sources.problem(ONE) is None


def test_a_file_that_the_lesson_names_goes_beside_it_and_no_other_does(course):
    course.write("kurs_content/lesson04_four/log.csv", "new rows")
    course.build("01")
    assert course.read("lessons/log.csv") == "new rows"
    assert not (course.root / "lessons/marks.csv").exists()
