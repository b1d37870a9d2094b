"""Lesson 07: TD beside Monte Carlo and the exact answer, where the state is Markov."""

from functools import lru_cache
from typing import Any

import numpy as np

import kurs
from kurs.labs import controls
from kurs.labs.lab import Lab
from kurs.labs.monte_carlo import EPISODES
from kurs.learners.monte_carlo import MonteCarloValues
from kurs.plots.colours import Scale
from kurs.plots.grids import GridView
from kurs.plots.picture import BLUE, Picture, shown
from kurs.worlds.examples import SMALL_MAP

# At the usual step cost the values lie near 0, and a TD that learned nothing would look good.
GRID = kurs.Grid(SMALL_MAP, step_cost=0.1)
EXACT = kurs.evaluate_policy(GRID, GRID.random_policy).values
SCALE = Scale((-20, -2.5, -2, -1.5, -1, -0.5, 1))


@lru_cache(maxsize=2)
def _walks(episodes: int, data_set: int) -> tuple[kurs.Trace, MonteCarloValues]:
    trace = kurs.collect(GRID, GRID.random_policy, 0, episodes, kurs.data_set_seed(data_set))
    return trace, kurs.monte_carlo(trace)


def draw(episodes: int, step_size: float, sweeps: int, data_set: int) -> Picture:
    trace, averages = _walks(episodes, data_set)
    td = kurs.td_values(trace, step_size, sweeps)
    picture = Picture("TD, Monte Carlo and the exact values of the random policy", 405)
    panels = [
        ("TD", np.where(td.counts > 0, td.values, np.nan), td.counts, "steps"),
        ("Monte Carlo", averages.values, averages.counts, "returns"),
    ]

    def panel(x: float, name: str, values: np.ndarray, counts: np.ndarray, unit: str) -> None:
        picture.title(x, 11, name)
        GridView(picture, (x, 26, 335, 335), name, GRID, values, SCALE).fill(
            lambda s: [shown(values[s]) if counts[s] else "no data", f"{unit}: {counts[s]:,}"]
        )
        error = picture.data[f"{name} error"] = np.abs(values - EXACT)[counts > 0].mean()
        picture.text(x, 382, f"mean distance from exact: {shown(error, 3)}", 15, colour=BLUE)

    for index, parts in enumerate(panels):
        panel(350 * index, *parts)
    picture.title(700, 11, "Exact")
    GridView(picture, (700, 26, 335, 335), "exact", GRID, EXACT, SCALE).fill(
        lambda cell: [shown(EXACT[cell])]
    )
    SCALE.draw(picture, 1042, 34, 320, np.append(td.values, averages.values[averages.counts > 0]))
    return picture


def td_on_grid(**settings: Any) -> Lab:
    parts = {
        "episodes": controls.steps("Episodes", 100, EPISODES),
        "step_size": controls.step_size(0.01),
        "sweeps": controls.sweeps(),
        "data_set": controls.data_set(),
    }
    rows = [["episodes", "step_size", "sweeps"], ["data_set"]]
    return Lab("TD on the grid", draw, parts, rows, settings)
