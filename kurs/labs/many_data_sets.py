"""Lesson 09: one data set's scores, set among those of many."""

from collections import defaultdict
from collections.abc import Callable
from threading import Event, Thread
from typing import Any

import ipywidgets as widgets
import numpy as np
from IPython.display import display

import kurs
from kurs import checks
from kurs.labs import controls
from kurs.labs.course import RATES, WORLD
from kurs.labs.lab import Lab
from kurs.plots.distributions import score_distributions
from kurs.plots.picture import Picture
from kurs.worlds.dynamics import DATA_SETS


def repeat(
    experiment: Callable[[int], Any], data_sets: int = 200, *, threads: Any = None
) -> np.ndarray:
    """`kurs.over_data_sets` with a progress bar. The notebook's stop button interrupts it."""
    bar = widgets.IntProgress(max=checks.whole("data_sets", data_sets, 1, DATA_SETS))
    bar.description = "Data sets"
    display(bar._repr_mimebundle_() | {"text/plain": f"{data_sets} data sets"}, raw=True)
    return kurs.over_data_sets(experiment, data_sets, threads, lambda n: setattr(bar, "value", n))


def five_rows(seed: int, step_size: float, sweeps: int) -> np.ndarray:
    """For each reference rate: the exact return, then filled, empty and thin cells."""
    rows = []
    for rate in RATES:
        trace = kurs.collect(WORLD, WORLD.hand_rule, rate, seed=seed)
        score = kurs.exact_return(WORLD, kurs.q_learning(trace, step_size, sweeps).greedy())
        cells = kurs.coverage(trace)
        rows.append([score, cells.filled, cells.empty, cells.thin])
    return np.array(rows)


class _Stopped(Exception):
    pass


class ManyDataSets(Lab):
    """Runs on a thread of its own, so that Stop and the sliders answer meanwhile."""

    def __init__(self, **settings: Any) -> None:
        self._scores: dict[tuple[float, int], dict[int, np.ndarray]] = defaultdict(dict)
        self._stop = Event()
        self.worker: Thread | None = None
        self.run_button = controls.button("Run many data sets", self.run, icon="play")
        self.stop_button = controls.button("Stop", self._stop.set, icon="stop")
        self.stop_button.disabled = True
        self.bar = widgets.IntProgress()
        parts = {
            "step_size": controls.step_size(),
            "sweeps": controls.sweeps(),
            "data_set": controls.data_set(),
            "data_sets": controls.choice("How many", [(f"{n}", n) for n in (50, 200, 500)], 200),
        }
        rows = [
            ["step_size", "sweeps", "data_set"],
            ["data_sets", self.run_button, self.stop_button, self.bar],
        ]
        super().__init__("Many data sets", self._draw_scores, parts, rows, settings)

    def _draw_scores(self, step_size: float, sweeps: int, data_set: int, data_sets: int) -> Picture:
        known = self._scores.get((step_size, sweeps), {})
        seeds = map(kurs.data_set_seed, range(data_sets))
        many = np.array([known[seed] for seed in seeds if seed in known]).reshape(-1, len(RATES))
        own = five_rows(kurs.data_set_seed(data_set), step_size, sweeps)
        return score_distributions(RATES, own, data_set, many, data_sets)

    def run(self) -> None:
        if not self.run_button.disabled:
            self._stop.clear()
            self.run_button.disabled, self.stop_button.disabled = True, False
            self.worker = Thread(target=self._work, kwargs=self.settings, daemon=True)
            self.worker.start()

    def _work(self, step_size: float, sweeps: int, data_set: int, data_sets: int) -> None:
        known = self._scores[step_size, sweeps]  # so a stopped run goes on where it left off

        def experiment(seed: int) -> None:
            if seed not in known:
                known[seed] = five_rows(seed, step_size, sweeps)[:, 0]

        def progress(done: int) -> None:
            self.bar.value = 100 * done // data_sets
            if self._stop.is_set():
                raise _Stopped
            if done % 25 == 0:
                self.redraw()

        try:
            kurs.over_data_sets(experiment, data_sets, "all", progress)
            self.redraw()
        except _Stopped:
            self.redraw()
        except Exception as error:
            self.fail(error)
        finally:
            self.run_button.disabled, self.stop_button.disabled = False, True


def many_data_sets(**settings: Any) -> ManyDataSets:
    return ManyDataSets(**settings)
