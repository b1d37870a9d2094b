"""Lesson 06: averages of returns beside the exact answer."""

from dataclasses import replace
from functools import lru_cache
from typing import Any

import numpy as np

import kurs
from kurs.estimate import ENOUGH, TOO_FEW, margin_text
from kurs.labs import controls, course
from kurs.labs.lab import Lab
from kurs.learners.monte_carlo import MonteCarloValues
from kurs.plots.chart import Axis, Chart
from kurs.plots.colours import Scale
from kurs.plots.grids import GridView
from kurs.plots.picture import BLUE, INK, Picture, shown
from kurs.worlds.examples import SMALL_MAP

GRID = kurs.Grid(SMALL_MAP)
EXACT = kurs.evaluate_policy(GRID, GRID.random_policy).values
SCALE = Scale((-8, -1, -0.25, 0, 0.25, 0.5, 1))
EPISODES = (2, 3, 5, 7, 10, 15, 20, 30, 50, 70, 100, 150, 200, 300, 500, 700, 1000)
EPISODE_AXIS = Axis((2, 10, 30, 100, 300, 1000), "episodes (early ones stretched)", np.log)


@lru_cache(maxsize=2)
def _walks(episodes: int, data_set: int) -> kurs.Trace:
    return kurs.collect(GRID, GRID.random_policy, 0, episodes, kurs.data_set_seed(data_set))


@lru_cache(maxsize=128)
def _averages(episodes: int, data_set: int, first_visit: bool) -> MonteCarloValues:
    return kurs.monte_carlo(_walks(episodes, data_set), first_visit)


def _closing_in(
    picture: Picture, title: str, axis: Axis, estimates: list[tuple[float, float]], exact: float
) -> None:
    chart = Chart(picture, (490, 0, 610, 450), title, EPISODE_AXIS, axis)
    counts, (means, margins) = EPISODES[: len(estimates)], np.array(estimates).T
    known = ~np.isnan(margins)
    if known.any():
        low, high = (means - margins)[known], (means + margins)[known]
        chart.band("interval", np.array(counts)[known], low, high)
    chart.level("exact value", exact)
    chart.line("estimate", counts, means)
    estimate, verdict = f"● estimate {shown(means[-1], 3)}", f"no interval: {TOO_FEW}"
    if known[-1]:
        estimate += f" {margin_text(margins[-1], 3)}"
        held = "holds" if abs(means[-1] - exact) <= margins[-1] else "misses"
        verdict = f"the 95% interval (shaded) {held} it"
    chart.key((estimate, BLUE), (f"╍ exact {shown(exact, 3)}", INK), (verdict, INK), top=True)


def draw(episodes: int, data_set: int, world: str, visits: str) -> Picture:
    picture = Picture("Monte Carlo estimates with intervals, beside the exact values", 455)
    counts = EPISODES[: EPISODES.index(episodes) + 1]
    if world == "3×3 grid":
        runs = [_averages(count, data_set, visits == "first") for count in counts]
        last = runs[-1]

        def lines(cell: int) -> list[str]:
            value = shown(last.values[cell]) if last.counts[cell] else "no data"
            return [
                value,
                margin_text(last.margins[cell], 2),
                f"exact {shown(EXACT[cell])}",
                f"n = {last.counts[cell]:,}",
            ]

        picture.title(0, 11, f"Random policy: mean return after {visits} visit")
        GridView(picture, (0, 30, 405, 405), "V", GRID, last.values, SCALE).fill(lines)
        picture.text(0, 446, f"An interval needs {ENOUGH} episodes that visit the square.", 13)
        SCALE.draw(picture, 415, 38, 370, last.values[last.counts > 0])
        estimates = [(run.values[0], run.margins[0]) for run in runs]
        _closing_in(picture, "Value of the start square", Axis(range(-2, 3)), estimates, EXACT[0])
        return picture

    whole = kurs.episode_returns(course.trace(0.0, data_set, episodes))
    returns = whole.samples
    across = Axis(range(-20, 61, 20), "return (one an episode, so Visits has no effect)")
    shares = Axis(range(0, 101, 25), names=[f"{share}%" for share in range(0, 101, 25)])
    chart = Chart(picture, (0, 0, 470, 450), f"Hand rule: {episodes:,} returns", across, shares)
    bins, found = np.unique(returns // 5, return_counts=True)
    chart.bars("returns", 5 * bins + 2.5, 100 * found / episodes, 20)
    parts = (replace(whole, samples=returns[:count]) for count in counts)
    estimates = [(part.mean, part.margin) for part in parts]
    exact = kurs.exact_return(course.WORLD, course.WORLD.hand_rule)
    _closing_in(picture, "Mean 30-period return", Axis(range(10, 36, 5)), estimates, exact)
    return picture


def monte_carlo(**settings: Any) -> Lab:
    parts = {
        "episodes": controls.steps("Episodes", 100, EPISODES),
        "data_set": controls.slider("Data set", 0, 0, 499),
        "world": controls.tabs("World", ["3×3 grid", "field visits"]),
        "visits": controls.tabs("Visits", ["first", "every"]),
    }
    rows = [["episodes", "data_set"], ["world", "visits"]]
    return Lab("Monte Carlo", draw, parts, rows, settings)
