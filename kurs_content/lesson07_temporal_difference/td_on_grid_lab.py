"""Lesson 07: TD beside Monte Carlo and the exact answer, where the state is Markov."""

from functools import lru_cache
from typing import Any

import numpy as np

import kurs
from kurs.labs import controls
from kurs.labs.lab import Lab
from kurs.labs.mdp_study import MDPStudy
from kurs.labs.monte_carlo import EPISODES
from kurs.plots import Scale, maps, tilings
from kurs.plots.digits import shown
from kurs.words import N_, _, number
from kurs.worlds.examples import SMALL_MAP


def td_on_grid(**settings: Any) -> Lab:
    # At the usual step cost the values lie near 0, and a TD that learned nothing would look good.
    study = MDPStudy(kurs.Grid(SMALL_MAP, step_cost=0.1))
    exact: Any = study.exact_values()
    scale = Scale.of(exact[~study.world.terminal], reaching=[2 * exact.min(), 1])
    averages, tiling = lru_cache(2)(kurs.monte_carlo), tilings.of_states(study.layout)

    def estimated(name: str, found: Any) -> tuple[Any, str]:
        values, counts = np.where(found.counts > 0, found.values, np.nan), found.counts

        def lines(state: int) -> list[str]:
            return [
                shown(values[state]) if counts[state] else "–",
                f"n={number(counts[state], ',')}",
            ]

        distance = shown(np.abs(values - exact)[counts > 0].mean(), 3)
        note = _(
            "{method} is {distance} from the exact values on average.",
            method=name,
            distance=distance,
        )
        return maps.tile_map(name, tiling, values, lines), note

    def draw(episodes: int, step_size: float, sweeps: int, data_set: int) -> list:
        trace = study.trace(0, data_set, episodes)
        td, td_note = estimated(_("TD"), study.td(trace, step_size, sweeps))
        means, means_note = estimated(_("Monte Carlo"), averages(trace))
        tile_maps = [
            td,
            means,
            maps.tile_map(_("Exact"), tiling, exact, lambda s: [shown(exact[s])]),
        ]
        notes = [
            td_note,
            means_note,
            _("For TD, n counts steps. For Monte Carlo, it counts returns."),
        ]
        return [
            maps.panel(
                _("The random policy's values"), tile_maps, scale, notes, False, across=3, height=24
            )
        ]

    parts = {
        "episodes": controls.steps(_("Episodes"), 100, EPISODES),
        "step_size": controls.step_size(0.01),
        "sweeps": controls.sweeps(),
        "data_set": controls.data_set(),
    }
    rows = [["episodes", "step_size", "sweeps"], ["data_set"]]
    return Lab(N_("TD on the grid"), draw, parts, rows, settings)
