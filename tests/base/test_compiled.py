"""Numba's disk cache after an edit or an upgrade, and the private names that we lean on."""

import gc
import os
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

import numba
import numpy as np
import pytest
from numba.core import codegen, event

from kurs.base.compiled import (
    ByAddress,
    compilable,
    compiled,
    on_the_stack,
    overwrite,
    specialised,
)

HELPER = """
from typing import NamedTuple
from kurs.base.compiled import compiled

class Amount(NamedTuple):
    size: int

@compiled
def scaled(size):
    return {factor} * size
"""
LOOP = """
from kurs.base.compiled import compiled
from {helper} import Amount, scaled

@compiled
def loop(amount):
    return scaled(amount.size)

print(loop(Amount(5)), len(loop.stats.cache_hits))
"""


def test_the_cache_serves_unchanged_code_only(tmp_path):
    def run(helper, factor):
        (tmp_path / f"{helper}.py").write_text(HELPER.format(factor=factor))
        if not (loop := tmp_path / "loop.py").exists() or helper not in loop.read_text():
            loop.write_text(LOOP.format(helper=helper))
        settings = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path / "cache")}
        done = subprocess.run([sys.executable, "-B", loop], env=settings, capture_output=True)
        (tmp_path / f"{helper}.py").unlink()
        return done.stdout.decode().strip() or done.stderr.decode()

    assert run("first", 2) == "10 0"
    assert run("first", 2) == "10 1"
    assert run("first", 3) == "15 0", "a helper in another file was edited"
    assert run("moved", 3) == "15 0", "the class of an argument has moved"


class Still(NamedTuple):
    def step(self):
        pass


def test_numbas_private_nrt_option_still_turns_reference_counts_off():
    def makes_an_array():
        return np.ones(3).sum()

    assert numba.njit(makes_an_array)() == 3
    with pytest.raises(numba.TypingError):
        specialised(makes_an_array, Still)()


def test_only_a_loop_that_returns_an_array_may_make_one():
    def gives_an_array() -> np.ndarray:
        return np.ones(2)

    def gives_a_number() -> float:
        return np.ones(2)[0]

    assert compiled(gives_an_array)().tolist() == [1, 1]
    with pytest.raises(numba.TypingError):
        compiled(gives_a_number)()


def test_two_processes_that_compile_at_once_keep_their_machine_code_apart():
    def half(x):
        return x / 2

    first, second, third = (specialised.__wrapped__(half, Still) for _process in range(3))
    first(1)
    index = Path(first._cache._cache_file._index_path)
    as_the_first_wrote_it = index.read_bytes()
    index.unlink()  # the second had looked before that was there
    second(1.5)
    index.write_bytes(as_the_first_wrote_it)
    assert third(3) == 1.5
    assert third.signatures == [(numba.int64,)]
    assert third.stats.cache_hits


@pytest.fixture
def made(monkeypatch):
    """The names of the libraries that Numba makes machine code for."""
    compiled(lambda: min(1, 2))()  # Numba's own runtime comes first
    names, make = [], codegen.JITCodeLibrary._finalize_specific
    monkeypatch.setattr(
        codegen.JITCodeLibrary, "_finalize_specific", lambda it: names.append(it.name) or make(it)
    )
    return names


def test_machine_code_is_made_once_for_a_loop_with_all_its_helpers(made):
    @compiled
    def inner(x):
        return max(x, 2, x - 1, 0)

    @compilable
    def middle(x):
        return inner(x) + 1

    @compiled
    def outer(x):
        return middle(x) + middle(x + 5)

    assert outer(1) == 3 + 7
    assert len(made) == 1
    assert inner(9) == 9, "Python can still call the helper"

    @compilable
    def deeper(x):
        return middle(x)

    with event.install_recorder("numba:compile") as seen:
        assert compiled(lambda x: deeper(x) + middle(x))(1) == 6
    assert middle not in [each.data["dispatcher"].py_func for _time, each in seen.buffer]


def test_a_helper_can_print(capsys):
    @compilable
    def shout(row):
        print(row[0], row[1] > 0)

    compiled(lambda row: shout(row))(np.array([4.5, 1]))
    assert capsys.readouterr().out == "4.5 True\n"


def test_other_peoples_code_is_compiled_as_usual():
    hers, her_ufunc = numba.njit(lambda x: x + 1), numba.vectorize(lambda x: x + 2)
    assert compiled(lambda x: hers(x) + her_ufunc(x))(1) == 5
    assert (hers(1), her_ufunc(np.arange(2)).tolist()) == (2, [2, 3])
    with pytest.raises(numba.TypingError):
        compiled(lambda: open("x"))()  # noqa: SIM115
    assert gc.isenabled()
    later = numba.njit(lambda: 1)
    later()
    assert type(later.overloads[()].library) is codegen.JITCodeLibrary


def test_a_loop_is_not_written_out_many_times_over():
    def total(row):
        result = 0.0
        for k in range(len(row)):
            result += row[k]
        return result

    loop = compiled(total)
    assert loop(np.ones(9)) == 9
    assert loop.inspect_llvm(loop.signatures[0]).count("fadd") == 1


class Inside(NamedTuple):
    rows: np.ndarray
    on: bool


class Bundle(NamedTuple):
    size: float
    inside: Inside
    record: np.record


def test_fields_are_read_and_set_by_address_and_a_copy_is_apart():
    def loop(given):
        copy, record = on_the_stack(given), on_the_stack(given.record)
        copy.size, record.pair[1] = 7, record.pair[0] + 1
        given.inside.rows[1, 0] = given.size + given.inside.on
        return given.size, copy.size, record.pair[1], copy.inside.rows[1, 0]

    records = np.array([([3, 0],)], [("pair", np.int64, 2)]).view(np.recarray)
    for kind in float, np.int32:
        rows = np.zeros((2, 3), kind)
        given = ByAddress(Bundle(2.0, Inside(rows, True), records[0]))
        assert specialised(loop, Still)(given) == (2, 7, 4, 3)
        assert rows[1, 0] == 3
    assert records.pair.tolist() == [[3, 0]]


def test_an_array_is_overwritten_whole_and_only_if_it_lies_in_order():
    @compiled
    def loop(tables, source):
        overwrite(tables[0], source)
        overwrite(tables[1], 0)

    tables, source = np.full((3, 2, 3), 9.0), np.arange(6.0).reshape(2, 3)
    loop(tables, source)
    assert tables.reshape(3, -1).tolist() == [[0, 1, 2, 3, 4, 5], [0] * 6, [9] * 6]
    with pytest.raises(numba.TypingError):
        loop(tables, np.asfortranarray(source))
