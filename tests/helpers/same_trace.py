"""Comparing two traces."""

import numpy as np

from tests.helpers.course import ROOT

LOGS = ROOT / "tests/stored/logs"
ARRAYS = (
    "states", "actions", "rewards", "next_states", "discounts", "episode_starts", "terminated",
    "terminal", "reward_range", "probabilities", "unrecorded",
)  # fmt: skip


def assert_same(trace, expected):
    assert (trace.layout, trace.horizon) == (expected.layout, expected.horizon)
    for name in ARRAYS:
        np.testing.assert_array_equal(getattr(trace, name), getattr(expected, name), name)
