"""Fill Numba's cache with every loop that the lessons use: `python -m tools.warm`."""

import kurs
from kurs.worlds.examples import SMALL_MAP


def warm() -> None:
    world = kurs.FieldVisits()
    trace = kurs.collect(world, world.hand_rule, 0.2)
    for learn in kurs.td_values, kurs.monte_carlo, kurs.double_q_learning, kurs.linear_q_learning:
        learn(trace)
    kurs.exact_return(world, kurs.q_learning(trace).greedy())
    kurs.ladder()
    episode = kurs.Episode(world)
    episode.step(world.hand_rule[episode.state])

    grid = kurs.Grid(SMALL_MAP)
    kurs.collect(grid, kurs.value_iteration(grid).policy)
    kurs.value_sweeps(grid, 1)
    kurs.exact_return(grid, grid.random_policy)


if __name__ == "__main__":
    warm()
