"""Fill Numba's cache with every loop that the lessons use: `python -m tools.warm`.

Each pair of a kind of world and an online method is a loop of its own, and has another for four
actions. A lesson calls the pairs that it uses in `warm()`, in its folder's warm.py.
"""

import kurs
from kurs import contents
from kurs.logs.learning.batch import batch_q
from kurs.worlds.examples import SLIPPERY_MAP, SMALL_MAP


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


if __name__ == "__main__":
    warm()
