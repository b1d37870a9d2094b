"""Lesson 05: value iteration spreading over a map."""

from functools import lru_cache
from typing import Any

import ipywidgets as widgets
import numpy as np

import kurs
from kurs.labs import controls
from kurs.labs.lab import Lab
from kurs.learners.planning import Plan
from kurs.learners.safeguards.ties import best_actions
from kurs.plots.chart import SWEEPS, Axis, Chart
from kurs.plots.colours import Scale
from kurs.plots.grids import MIN_FOR_NUMBERS, GridView
from kurs.plots.picture import BLUE, INK, ORANGE, Picture, shown
from kurs.worlds.examples import SLIPPERY_MAP, SMALL_MAP

MAPS = {"slippery": SLIPPERY_MAP, "3×3": SMALL_MAP}
FIRST_MAP = "S . . P .\n. # . . .\n. # . # G"
MAX_LAB_CELLS = 10_000
ERRORS = Axis((1e-6, 1e-4, 1e-2, 1, 100), warp=np.log10, names=("10⁻⁶", "10⁻⁴", "0.01", "1", "100"))


@lru_cache(maxsize=2)
def _solved(text: str, slip: float, discount: float) -> tuple[kurs.Grid, Plan]:
    grid = kurs.Grid(text, slip=slip, discount=discount)
    if grid.layout.n_states > MAX_LAB_CELLS:
        raise ValueError(f"This lab draws maps of up to {MAX_LAB_CELLS:,} squares.")
    return grid, (kurs.policy_iteration if discount == 1 else kurs.value_iteration)(grid)


def draw(
    sweeps: int, slip: float, discount: float, world: str, in_place: bool, my_map: str
) -> Picture:
    grid, exact = _solved(MAPS.get(world, my_map), slip, discount)
    history = kurs.value_sweeps(grid, sweeps, in_place)
    values, finite = history[-1], np.isfinite(exact.values)

    picture = Picture("Value iteration on a map, and its error after each sweep", 430)
    reach = max(1.0, float(np.abs(grid.prizes).max()))
    scale = Scale([reach * stop for stop in (-10, -1, -0.5, 0, 0.25, 0.5, 0.75, 1)])
    view = GridView(picture, (0, 26, 620, 402), "V", grid, np.where(finite, values, np.nan), scale)
    view.fill(lambda cell: [shown(values[cell]), f"({shown(exact.values[cell])})"])
    view.arrows(best_actions(kurs.action_values(grid, values)) & finite[:, None])
    numbers = ", with V* in brackets" * (view.size >= MIN_FOR_NUMBERS)
    picture.title(0, 11, f"Values after {sweeps} sweeps{numbers}")
    scale.draw(picture, 632, 34, 345, values[finite])

    chart = Chart(picture, (710, 0, 390, 430), "Largest error in any square", SWEEPS, ERRORS)
    errors, done = np.abs(history - exact.values)[:, finite].max(axis=1), np.arange(sweeps + 1)
    chart.line("error", done, errors)
    key = [(f"● error {errors[-1]:.2g}" if errors[-1] > 1e-6 else "● error under 10⁻⁶", BLUE)]
    if discount == 1:
        key.append(("no bound at discount 1", INK))
        if not finite.all():
            key.append(("left out: uncoloured squares,", INK))
            key.append(("which have no finite value", INK))
    elif sweeps:
        bounds = np.abs(np.diff(history, axis=0)).max(axis=1) * discount / (1 - discount)
        chart.line("bound", done[1:], bounds, ORANGE, dashed=True)
        key.append((f"╍ bound {bounds[-1]:.2g}" if bounds[-1] > 1e-6 else "╍ bound too", ORANGE))
    chart.key(*key, top=True)
    return picture


def planning(**settings: Any) -> Lab:
    area = {"width": "330px", "margin": "2px 10px 2px 0"}
    parts = {
        "sweeps": controls.sweeps(6),
        "slip": controls.slider("Slip", 0.2, 0, 1, 0.01),
        "discount": controls.slider("Discount", 0.95, 0, 1, 0.01),
        "world": controls.choice("Map", [*MAPS, "my map"]),
        "in_place": controls.switch("In place"),
        "my_map": widgets.Textarea(FIRST_MAP, description="My map", rows=5, layout=area),
    }
    if "my_map" in settings:
        settings.setdefault("world", "my map")
    rows = [["sweeps", "slip", "discount"], ["my_map", "world", "in_place"]]
    lab = Lab("Value iteration", draw, parts, rows, settings, keep=["my_map"])
    parts["my_map"].observe(lambda _: setattr(parts["world"], "value", "my map"), "value")
    return lab
