"""How work is timed."""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from statistics import median
from time import process_time
from timeit import repeat
from typing import Any

Work = Callable[[], Any]


def seconds(work: Work, repeats: int) -> float:
    """The median time on the clock, after one run to warm up."""
    work()
    return median(repeat(work, number=1, repeat=repeats))


def least(work: Work, repeats: int) -> float:
    """The least processor time, summed over all threads."""
    return min(repeat(work, timer=process_time, number=1, repeat=repeats))


def by_turns(turns: int, *works: Work, repeats: int = 1) -> list[float]:
    """Each one's least processor time. Taking turns lets a busy machine slow them all alike.

    In a turn, the first work runs `repeats` times, and each of the others once.
    """
    first, *others = works
    times = [[least(first, repeats), *(least(work, 1) for work in others)] for _ in range(turns)]
    return [min(column) for column in zip(*times, strict=True)]


@contextmanager
def one_core() -> Iterator[None]:
    """For this thread, and for the threads and processes that it starts. Needs Linux."""
    cores = os.sched_getaffinity(0)
    os.sched_setaffinity(0, {min(cores)})
    try:
        yield
    finally:
        os.sched_setaffinity(0, cores)
