"""The sheets, each drawn and worked through once for all the tests."""

from functools import cache
from typing import NamedTuple
from unittest.mock import patch

import pytest

from kurs import words
from kurs.homework import sheets
from kurs.homework.notebooks import source_notebook
from tests.helpers.sheets import SEEDS, Desk, handed_out


def for_each(names, cases):
    """With no cases the test is left out, where pytest would skip it."""
    nothing = pytest.param(*names.split(), marks=pytest.mark.needs("a case"))
    return pytest.mark.parametrize(names.split(), [*cases] or [nothing])


every_sheet = for_each("sheet", zip(sheets.NAMES))


@cache
def _drawn(_language, sheet, seed, draw=sheets.draw):
    return draw(sheet, seed)


def drawn(sheet, seed=SEEDS[0]):
    """Each language has a draw of its own, so that a test can compare them."""
    return _drawn(words.present().code, sheet, seed)


def source(sheet, seed=SEEDS[0], *more):
    with patch.object(sheets, "draw", drawn):
        return source_notebook(sheet, seed, *more)


def blank(sheet, seed=SEEDS[0], written=False):
    with patch.object(sheets, "draw", drawn):
        return handed_out(sheet, seed, written)


def tasks_of(sheet):
    return {task.reference.__name__: task for task in sheets.module_of(sheet).TASKS}


def worth(notebook):
    cells = [cell.metadata.nbgrader for cell in notebook.cells]
    return {cell.grade_id: cell.points for cell in cells if cell.grade}


class Solved(NamedTuple):
    """The `names` that the model answers leave behind, and the right number for each key."""

    names: dict
    keys: dict
    desk: Desk


def solved(sheet, seed=SEEDS[0]):
    return _solved(sheet, seed)


@cache
def _solved(sheet, seed):
    desk = Desk(notebook := source(sheet, seed))
    assert desk.points == worth(notebook), "the model answers must earn everything"
    keys = {name: key.answer for name, key in drawn(sheet, seed).keys.items()}
    return Solved(desk.names, keys, desk)
