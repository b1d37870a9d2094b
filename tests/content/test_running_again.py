"""Cells run twice or out of order, and lessons as students saved them from the first release."""

import ast
import json
import symtable
from collections import Counter
from copy import deepcopy

import nbformat
import pytest
from nbclient import NotebookClient

from kurs import exercises
from tests.helpers.cells import code_cells, names_read, names_set
from tests.helpers.course import LESSONS, ROOT

RELEASED = json.loads(
    (ROOT / "tests/stored/released_cells.json").read_text("utf-8")
)  # from 726e923
every_lesson = pytest.mark.parametrize("path", LESSONS, ids=lambda path: path.stem)


def seen(cell):
    return [
        output.get("text") or {k: v for k, v in output.data.items() if "jupyter.widget" not in k}
        for output in cell.outputs
    ]


@every_lesson
def test_after_run_all_each_cell_prints_the_same_again(path):
    first = code_cells(path)
    again = [nbformat.v4.new_code_cell(cell.source) for cell in reversed(first)]
    notebook = nbformat.v4.new_notebook(cells=deepcopy(first) + again)
    client = NotebookClient(notebook, coalesce_streams=True, store_widget_state=False)
    client.execute(cwd=path.parent)  # where a lesson finds its log
    for before, after in zip(notebook.cells[: len(first)], notebook.cells[::-1], strict=False):
        assert seen(after) == seen(before), before.source


def reused_names(sources):
    """Names that one cell takes from another, and that more than one cell sets."""
    setters = Counter(name for source in sources for name in names_set(source))
    taken = (names_read(symtable.symtable(s, "cell", "exec")) - names_set(s) for s in sources)
    return {name for names in taken for name in names if setters[name] > 1}


@every_lesson
def test_no_order_of_running_can_hand_a_cell_another_cells_variable(path):
    assert reused_names([cell.source for cell in code_cells(path)]) == set()


def test_that_check_finds_the_first_releases_shared_name():
    assert "runs" in reused_names(RELEASED["09-coverage.ipynb"])


@pytest.mark.parametrize("name", RELEASED)
def test_a_released_lesson_still_runs(name):
    names = {}
    for source in RELEASED[name]:
        cell = ast.parse(source)
        last = cell.body.pop() if isinstance(cell.body[-1], ast.Expr) else None
        exec(compile(cell, name, "exec"), names)
        shown = last and eval(ast.unparse(last), names)
        assert getattr(shown, "error", None) is None and "nan" not in repr(shown).split()


@pytest.mark.parametrize("source", [s for c in RELEASED.values() for s in c if ".check(" in s])
def test_a_released_stub_with_right_code_is_judged_right(source):
    stub, call = ast.parse(source).body
    name = call.value.args[0].value
    stub.body = ast.parse(exercises.EXERCISES[name].solution).body[0].body
    exec(ast.unparse(stub), names := {})
    assert exercises.check(name, names[stub.name]).verdict.right
