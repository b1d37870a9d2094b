"""Cells run twice or out of order, and lessons as students saved them from the first release."""

import ast
import json
import symtable
from collections import Counter

import pytest

from kurs import exercises
from tests.helpers.cells import code_cells, names_read, names_set
from tests.helpers.course import LESSONS, ROOT

pytest_plugins = ["tests.helpers.again"]
# From 726e923.
RELEASED = json.loads((ROOT / "tests/stored/released_cells.json").read_text("utf-8"))


def of(notebook, value):
    """A released lesson needs its folder, which has its labs and exercises."""
    names = [] if notebook == LESSONS[0].name else [notebook.removesuffix(".ipynb")]
    return pytest.param(value, marks=pytest.mark.needs(*names), id=notebook)


def reused_names(sources):
    """Names that one cell takes from another, and that more than one cell sets."""
    setters = Counter(name for source in sources for name in names_set(source))
    taken = (names_read(symtable.symtable(s, "cell", "exec")) - names_set(s) for s in sources)
    return {name for names in taken for name in names if setters[name] > 1}


@pytest.mark.parametrize("path", LESSONS, ids=lambda path: path.stem)
def test_no_order_of_running_can_hand_a_cell_another_cells_variable(path):
    assert reused_names([cell.source for cell in code_cells(path)]) == set()


@pytest.mark.slow
@pytest.mark.parametrize("name", [of(name, name) for name in RELEASED])
def test_a_released_lesson_still_runs(name):
    names = {}
    for source in RELEASED[name]:
        cell = ast.parse(source)
        last = cell.body.pop() if isinstance(cell.body[-1], ast.Expr) else None
        exec(compile(cell, name, "exec"), names)
        shown = last and eval(ast.unparse(last), names)
        assert getattr(shown, "error", None) is None and "nan" not in repr(shown).split()


@pytest.mark.parametrize(
    "source", [of(name, s) for name, cells in RELEASED.items() for s in cells if ".check(" in s]
)
def test_a_released_stub_with_right_code_is_judged_right(source):
    stub, call = ast.parse(source).body
    name = call.value.args[0].value
    stub.body = ast.parse(exercises.EXERCISES[name].solution).body[0].body
    exec(ast.unparse(stub), names := {})
    assert exercises.check(name, names[stub.name]).verdict.right
