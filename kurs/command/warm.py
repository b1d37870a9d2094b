"""Fill Numba's cache with every loop that the lessons use: `python -m kurs.command.warm`.

Each pair of a kind of world and an online method is a loop of its own, and has another for four
actions. A lesson calls the pairs that it uses in `warm()`, in its folder's warm.py.
"""

import os
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from threading import Thread

import kurs
from kurs import contents
from kurs.logs.learning.batch import batch_q
from kurs.worlds.examples import SLIPPERY_MAP, SMALL_MAP

TIED = "--until-input-ends"


def warm() -> None:
    world = kurs.FieldVisits()
    trace = kurs.collect(world, world.hand_rule, 0.2)
    for learn in kurs.td_values, kurs.monte_carlo, kurs.double_q_learning, kurs.linear_q_learning:
        learn(trace)
    kurs.exact_return(world, kurs.q_learning(trace).greedy())
    kurs.logged_return(trace, kurs.safe_policy(trace), "doubly_robust")
    batch_q(trace, 1, 1)
    kurs.ladder()
    episode = kurs.Episode(world)
    episode.step(world.hand_rule[episode.state])

    grid = kurs.Grid(SMALL_MAP)
    kurs.collect(grid, kurs.value_iteration(grid).policy)
    kurs.value_sweeps(grid, 1)
    kurs.exact_return(grid, grid.random_policy)
    for step_cost in 0.04, 0:  # free moves at discount 1 have loops of their own
        slippery = kurs.Grid(SLIPPERY_MAP, step_cost, slip=0.2)
        kurs.evaluate_policy(slippery, kurs.policy_iteration(slippery).policy)
    # So have a large map, and a policy that takes very long to end.
    kurs.policy_iteration(kurs.Grid("\n".join(["." * 60] * 59 + ["." * 59 + "G"]), slip=0.2))
    kurs.evaluate_policy(kurs.Grid("SG"), [[1 - 1e-12, 1e-12, 0, 0]] * 2)
    for played in kurs.book.testbed(1), slippery:  # these steps run uncompiled
        kurs.Episode(played).step(0)

    for lesson in contents.LESSONS:
        if lesson.has("warm"):
            lesson.module("warm").warm()


@contextmanager
def in_the_background() -> Iterator[subprocess.Popen]:
    """Warm in a silent process that gives way to all others, and ends when this one does."""
    with subprocess.Popen(
        [sys.executable, "-P", "-m", __name__, TIED],  # -P: her own files shadow no module
        stdin=subprocess.PIPE,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        creationflags=getattr(subprocess, "IDLE_PRIORITY_CLASS", 0),  # on Windows
    ) as warmer:
        with suppress(AttributeError, OSError):
            os.setpriority(os.PRIO_PROCESS, warmer.pid, 19)
        try:
            yield warmer
        finally:
            warmer.kill()


def _end_with_the_input() -> None:
    """The system closes the pipe even if the process that holds it is killed."""
    os.read(0, 1)
    os._exit(0)


if __name__ == "__main__":
    if TIED in sys.argv:
        Thread(target=_end_with_the_input, daemon=True).start()
    warm()
