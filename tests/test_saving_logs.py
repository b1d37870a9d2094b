"""A saved trace reads back whole, and is a file that a spreadsheet or pandas can use."""

from pathlib import Path

import gymnasium
import numpy as np
import pandas as pd
import pytest

import kurs
from kurs import book
from kurs.worlds import examples

LOGS = Path(__file__).parent / "logs"
ARRAYS = (
    "states", "actions", "rewards", "next_states", "discounts", "episode_starts", "terminated",
    "terminal", "reward_range", "probabilities",
)  # fmt: skip
pytestmark = pytest.mark.filterwarnings("error")


def assert_same(trace, expected):
    assert trace.layout == expected.layout
    for name in ARRAYS:
        np.testing.assert_array_equal(getattr(trace, name), getattr(expected, name), name)


def by_hand():
    layout = kurs.Layout(
        (2, 2),
        ("=A1", "bekle", "'quoted"),
        state_names=("düşük", "مرتفع", "-3", "never met"),
        coordinate_names=("x", "y"),
        allowed=[[1, 1, 0], [1, 1, 1], [1, 1, 1], [0, 1, 1]],
    )
    return kurs.Trace(
        layout, [0, 1, 1, 0], [0, 2, 1, 1], [-1.5, 0.1 + 0.2, 1458, 1e-300], [1, 2, 0, 0],
        [0.9, 0, 0.5, 0.25], [0, 2], terminal={2}, reward_range=(-2, 2000),
        probabilities=[1 / 3, 1, 0.5, 0.125],
    )  # fmt: skip


def played(world):
    return kurs.collect(world, world.layout.random_policy, episodes=4)


TRACES = {
    "field visits": lambda: played(kurs.FieldVisits()),
    "grid": lambda: played(kurs.Grid(examples.SLIPPERY_MAP, slip=0.1)),
    "cliff": lambda: played(book.cliff()),
    "gambler": lambda: played(book.gambler()),
    "lake": lambda: played(kurs.MDP.from_gymnasium(gymnasium.make("FrozenLake-v1"))),
    "inventory": lambda: played(examples.inventory()),
    "by hand": by_hand,
    "discount 0": lambda: kurs.Trace(kurs.Layout((2,), ("a",)), [0], [0], [1], [1], 0, [0]),
    "read": lambda: kurs.read_log(
        pd.DataFrame(
            {"episode": 1, "state": [3, 7], "action": [1, 4], "reward": 2, "terminated": [0, 1]}
        )
    ),
}  # fmt: skip


@pytest.fixture
def path(tmp_path):
    return tmp_path / "log.csv"


@pytest.mark.parametrize("name", TRACES)
def test_a_trace_reads_back_whole(name, path):
    trace = TRACES[name]()
    trace.save(path)
    assert_same(kurs.read_log(path), trace)
    assert len(pd.read_csv(path)) == len(trace)


def test_files_of_the_first_format_still_read():
    """Students keep such files. Never change these two: add others for a new format."""
    assert_same(kurs.read_log(LOGS / "saved-1.csv"), by_hand())
    layout = kurs.Grid("S #\n. G").layout
    walk = kurs.Trace(layout, [0, 2], [2, 1], [0, 1], [2, 3], 0.9, [0])
    assert_same(kurs.read_log(LOGS / "saved-1-grid.csv"), walk)
