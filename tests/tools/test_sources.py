"""The notebooks are built from their Markdown sources, and building loses nothing."""

import nbformat
import pytest

from kurs import words
from tests.helpers.course import LESSONS
from tools import sources
from tools.refresh import main, refresh

SOURCE = """# Title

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


@pytest.fixture
def source(tmp_path):
    for name in "authoring", "lessons":
        (tmp_path / name).mkdir()
    path = tmp_path / "authoring/01-small.md"
    path.write_text(SOURCE)
    assert "01-small.ipynb is missing. Run `make refresh`" in sources.problem(path)
    assert refresh(path) and sources.problem(path) is None
    return path


def built(source):
    return nbformat.read(sources.notebook_of(source), 4)


def edit(path, old, new):
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new))


@pytest.mark.parametrize(
    "name", sorted({path.stem for path in [*LESSONS, *sources.SOURCES.glob("[0-9]*.md")]})
)
@pytest.mark.parametrize("language", words.languages())
def test_each_notebook_is_up_to_date(name, language):
    if problem := sources.problem(sources.SOURCES / f"{name}.md", language):
        pytest.fail(problem, pytrace=False)


def test_headings_and_marks_start_slides(source):
    kinds = [cell.metadata.slideshow.slide_type for cell in built(source).cells]
    assert kinds == ["slide", "fragment", "fragment", "slide", "slide", "slide"]
    assert "jupytext" not in sources.notebook_of(source).read_text()
    edit(source, "python slide=true", "python slid=true")
    with pytest.raises(ValueError, match="01-small.md: the only mark is slide=true"):
        refresh(source)


def test_refreshing_mends_outputs_and_then_changes_nothing(source):
    path, notebook = sources.notebook_of(source), built(source)
    before = path.read_bytes()
    notebook.cells[2].outputs[0].text = "stale"
    notebook.cells.append(nbformat.v4.new_code_cell())  # as Shift+Enter on the last cell does
    nbformat.write(notebook, path)
    assert refresh(source) and path.read_bytes() == before
    assert not refresh(source) and path.read_bytes() == before


def test_cells_keep_their_ids_when_others_come_and_when_they_are_edited(source):
    before = [cell.id for cell in built(source).cells]
    edit(source, "6 * 7", "6 * 8")
    edit(source, "## Next", "## New\n\n## New\n\n## Next")
    assert "is older than authoring/01-small.md. Run `make refresh`" in sources.problem(source)
    refresh(source)
    after = [cell.id for cell in built(source).cells]
    assert after[:3] + after[5:] == before and len(set(after)) == 8
    assert built(source).cells[2].outputs[0].text == "48\n"


@pytest.mark.parametrize(
    ("old", "new"), [("Second.", "Mine."), ('"fragment"', '"slide"'), ('"cells"', "<<<<<<<")]
)
def test_an_edited_notebook_is_not_overwritten(source, old, new):
    path = sources.notebook_of(source)
    edit(path, old, new)
    mine = path.read_bytes()
    for build in lambda: main([str(source)]), lambda: refresh(source):
        with pytest.raises(ValueError, match="git restore lessons/01-small.ipynb"):
            build()
    assert path.read_bytes() == mine and "git restore" in sources.problem(source)


def test_edits_that_were_copied_to_the_source_are_built(source):
    for path in source, sources.notebook_of(source):
        edit(path, "Second.", "Mine.")
    assert "make refresh" in sources.problem(source)
    assert refresh(source) and sources.problem(source) is None
    source.unlink()
    assert "has no source. Write authoring/01-small.md" in sources.problem(source)


def test_a_notebook_is_not_taken_for_a_source():
    with pytest.raises(ValueError, match="not a lesson's source"):
        main([str(LESSONS[0])])
