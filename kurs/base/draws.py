"""Seeded random draws, for compiled code. The course's figures depend on every one of them."""

from typing import Any

import numpy as np

from kurs.base import checks
from kurs.base.compiled import Index, compilable, compiled

SEED = 20260218
DATA_SETS = 500  # their seeds are SEED, SEED + 2, SEED + 4, …
LOW_32_BITS = 0xFFFFFFFF
EXPLORING, CHOOSING = -1, -2  # a seed's streams, beside those of episodes 0, 1, 2, …
FIRST_RUN = 2**30  # the streams of online runs follow, far beyond any episode's


@compilable
def _mixed(x: np.uint64) -> np.uint64:
    """SplitMix64's scrambler: no two inputs give one output, and near inputs give far outputs."""
    x = (x ^ (x >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    x = (x ^ (x >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return x ^ (x >> np.uint64(31))


@compilable
def wide_stream_start(seed: int, use: int) -> np.int64:
    return np.int64(_mixed(np.uint64(seed << 31 | use - CHOOSING)))


@compilable
def stream_start(seed: int, use: int) -> tuple[int, int]:
    """The stream of an episode's number, of EXPLORING or of CHOOSING: its place, and its width.

    The data sets' figures are published, so they keep the 32-bit streams that made them. Those
    would repeat at other seeds, which get a 64-bit stream for each seed and use.
    """
    data_set = SEED <= seed < SEED + 2 * DATA_SETS and seed % 2 == SEED % 2
    if not data_set or (use == CHOOSING and seed != SEED) or use >= FIRST_RUN:
        return int(wide_stream_start(seed, use)), 64
    x = seed + (11 if use == EXPLORING else 7 if use == CHOOSING else 1000 * use) & LOW_32_BITS
    x = ((x ^ (x >> 16)) * 2246822507) & LOW_32_BITS
    x = ((x ^ (x >> 13)) * 3266489909) & LOW_32_BITS
    return x ^ (x >> 16), 32


def new_stream(seed: int, use: int) -> np.ndarray:
    with np.errstate(over="ignore"):  # the scrambler's products wrap round
        return np.array(stream_start(seed, use))


@compiled
def _draw_bits(stream: np.ndarray) -> int:
    """The stream's next whole number, below 2**53."""
    if stream[1] == 32:
        stream[0] = (1664525 * stream[0] + 1013904223) & LOW_32_BITS
        return stream[0] << 21
    place = np.uint64(stream[0]) + np.uint64(0x9E3779B97F4A7C15)
    stream[0] = place
    return int(np.int64(_mixed(place) >> np.uint64(11)))


@compiled
def draw(stream: np.ndarray) -> float:
    """The stream's next number: at least 0 and below 1."""
    return _draw_bits(stream) / 2**53


@compiled
def with_chance(chance: float, stream: np.ndarray) -> bool:
    """The same as `draw(stream) < chance`. In whole numbers, the answer comes sooner."""
    return _draw_bits(stream) < int(np.ceil(chance * 2**53))


@compiled
def draw_normal(stream: np.ndarray) -> float:
    """Mean 0 and spread 1, by Marsaglia's polar method."""
    x = square = 0.0
    while not 0 < square < 1:
        x, y = 2 * draw(stream) - 1, 2 * draw(stream) - 1
        square = x * x + y * y
    return x * np.sqrt(-2 * np.log(square) / square)


@compiled
def draw_index(probabilities: np.ndarray, stream: np.ndarray) -> int:
    left, chosen = draw(stream), 0
    for index in range(len(probabilities)):
        if probabilities[index] > 0:
            chosen = index
            left -= probabilities[index]
            if left < 0:
                break
    return chosen


@compiled
def draw_allowed(allowed: np.ndarray, stream: np.ndarray) -> int:
    """Each allowed action is as likely as any other."""
    choices = action = 0
    for offered in allowed:
        choices += offered
    if choices == len(allowed):
        return Index(len(allowed) * draw(stream))
    to_pass = int(choices * draw(stream))
    while to_pass or not allowed[action]:
        to_pass -= allowed[action]
        action += 1
    return Index(action)


def check_seed(seed: Any) -> int:
    return checks.whole("seed", seed, 0, LOW_32_BITS)
