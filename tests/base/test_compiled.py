"""Numba's disk cache after an edit or an upgrade, and the private option that we lean on."""

import os
import subprocess
import sys
from typing import NamedTuple

import numba
import numpy as np
import pytest

from kurs.base.compiled import blank_like, specialised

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


def test_numbas_private_alloca_once_still_gives_a_record_of_its_own():
    @numba.njit
    def apart(record):
        other = blank_like(record)
        other.size, other.pair[1] = record.size + 1, 5
        return record.size, other.size, other.pair[1]

    records = np.array([(3, [0, 0])], [("size", np.int64), ("pair", np.int64, 2)])
    assert apart(records[0]) == (3, 4, 5)
    assert not records["pair"].any()
