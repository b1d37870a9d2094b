"""Nothing is timed here. These show that the benchmarks still fit the code that they measure."""

import pkgutil
import sys
from importlib import import_module
from inspect import isfunction, unwrap
from unittest.mock import MagicMock

import pytest

import benchmarks
import kurs
from benchmarks import classroom, distance, functions, kernels, labs, marking
from benchmarks.__main__ import PARTS
from kurs import contents

PEERS = "jax", "jax.numpy", "rlax", "quantecon", "quantecon.markov"  # only `make bench` has them


def test_every_part_imports_and_is_run_by_make_bench(monkeypatch):
    for name in PEERS:
        monkeypatch.setitem(sys.modules, name, MagicMock())
    names = [module.name for module in pkgutil.iter_modules(benchmarks.__path__)]
    parts = {name for name in names if hasattr(import_module(f"benchmarks.{name}"), "measure")}
    assert parts == set(PARTS)


def test_every_public_function_has_a_call_that_runs(tmp_path):
    calls = functions.calls(*functions.SMALL, tmp_path)
    public = {name for name in kurs.__all__ if isfunction(unwrap(getattr(kurs, name)))}
    assert public - {*calls, *functions.FIRST_CALLS} == set()
    for call in calls.values():
        call()


def test_the_cells_that_are_sent_to_kernels_run():
    few_moves = kernels.MOVES.replace("1000", "3")
    one_lab = distance.CELL.format(name="td", ahead=False)
    for cell in f"{kernels.DASHBOARD}\n{few_moves}", classroom.CELL, one_lab:
        exec(cell, {"display": repr})


def test_a_labs_sliders_are_found_and_moved():
    assert {"exploration", "sweeps"} <= labs.redraws(kurs.labs.dashboard()).keys()


@pytest.mark.needs(marking.SHEET)
def test_the_bug_that_the_class_makes_is_in_the_sheets_answers():
    answers = contents.Unit("sheet", marking.SHEET).folder / "answers.py"
    assert marking.BUG[0] in answers.read_text("utf-8")
