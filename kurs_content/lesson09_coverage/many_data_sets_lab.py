"""Lesson 09: one data set's scores, set among those of many."""

from collections import defaultdict
from functools import lru_cache, partial
from threading import Event, Thread
from typing import Any

import ipywidgets as widgets
import numpy as np

import kurs
from kurs.base import checks
from kurs.base.draws import DATA_SETS
from kurs.base.estimate import ENOUGH
from kurs.labs import controls
from kurs.labs.ahead import drawing_ahead
from kurs.labs.field_study import RATES
from kurs.labs.lab import Lab
from kurs.plots import Axis, Column, Curves, Rows, Series, field_visits
from kurs.plots.colours import GREY, INK, ORANGE
from kurs.plots.digits import shown
from kurs.plots.evidence import Score
from kurs.plots.panels import Words, figure
from kurs.words import N_, _, ngettext

REDRAW_EVERY = 10  # data sets


def five_rows(world: kurs.FieldVisits, seed: int, step_size: float, sweeps: int) -> np.ndarray:
    """For each reference rate: the exact return, then filled, empty and thin cells."""
    rows = []
    for rate in RATES:
        trace = kurs.collect(world, world.hand_rule, rate, seed=seed)
        score = kurs.exact_return(world, kurs.q_learning(trace, step_size, sweeps).greedy())
        cells = kurs.coverage(trace)
        rows.append([score, cells.filled, cells.empty, cells.thin])
    return np.array(rows)


def _mean(scores: np.ndarray) -> Words:
    if not len(scores):
        return _("not run yet")
    mean = kurs.Estimate(scores)
    return str(mean) if len(scores) < ENOUGH else Score(mean.mean, mean.margin).text(shown)


def _panels(own: np.ndarray, data_set: int, many: np.ndarray, planned: int) -> list:
    """`own` is [rate, (score, filled, empty, thin)] and `many` is [data set, rate]."""
    places, name = np.arange(len(RATES)), _("data set {number}", number=data_set)
    series = [
        Series(
            None,
            score.mean,
            _("{rung} {score}", rung=rung, score=shown(score.mean)),
            colour,
            "level",
        )
        for (rung, score), colour in zip(
            field_visits.rungs("ceiling", "hand_rule", "random").items(),
            (GREY, INK, GREY),
            strict=True,
        )
    ]
    spread = 0.5 * (np.arange(len(many)) * 0.618 % 1 - 0.5)  # sideways, only to keep dots apart
    done = ngettext(
        "{n} of {planned} data sets", "{n} of {planned} data sets", len(many), planned=planned
    )
    series.append(Series((places + spread[:, None]).ravel(), many.ravel(), done, style="specks"))
    if len(many):
        series.append(Series(places, many.mean(axis=0), _("their mean"), INK, "dashes", width=0.7))
    up = Axis(range(5, 31, 5))
    # The line marks a score below the chart with a triangle, which a dot would hide.
    on_scale = np.where(own[:, 0] >= up.ends[0], own[:, 0], np.nan)
    series += [
        Series(places, own[:, 0], "", ORANGE),
        Series(places, on_scale, name, ORANGE, "dots"),
    ]
    rates = [f"{rate:g}" for rate in RATES]
    across = Axis(places.tolist(), _("exploration"), limits=(-0.5, 4.5), names=rates)
    chart = Curves(_("Exact return of the greedy policy"), across, up, series, 26)

    rows: Any = [
        [rate, figure(shown(score), ORANGE, strong=True), *(shown(n, 0) for n in cells)]
        for rate, (score, *cells) in zip(rates, own, strict=True)
    ]
    header = [_("exploration"), _("score"), _("filled"), _("empty"), _("thin")]
    means = [[rate, _mean(scores)] for rate, scores in zip(rates, many.T, strict=True)]
    tables = (
        Rows(_("Data set {number}", number=data_set), header, rows),
        Rows(_("Many data sets"), [_("exploration"), _("mean score")], means),
    )
    return [Column(chart, share=1.9), Column(*tables, share=1.1)]


class _Stopped(Exception):
    pass


class ManyDataSets(Lab):
    """Runs on a thread of its own, so that Stop and the sliders answer meanwhile."""

    def __init__(self, *, ready: int = 0, **settings: Any) -> None:
        self._scores: dict[tuple[float, int], dict[int, np.ndarray]] = defaultdict(dict)
        self._ready, self._stop = checks.whole("ready", ready, 0, DATA_SETS), Event()
        self._five_rows = lru_cache(32)(partial(five_rows, kurs.FieldVisits()))
        self.worker: Thread | None = None
        self.run_button = controls.button(_("Run many data sets"), self.run, icon="play")
        self.stop_button = controls.button(_("Stop"), self._stop.set, icon="stop")
        self.stop_button.disabled = True
        self.bar = widgets.IntProgress()
        parts = {
            "step_size": controls.step_size(),
            "sweeps": controls.sweeps(),
            "data_set": controls.data_set(),
            "data_sets": controls.choice(_("How many"), {n: str(n) for n in (50, 200, 500)}, 200),
        }
        rows = [
            ["step_size", "sweeps", "data_set"],
            ["data_sets", self.run_button, self.stop_button, self.bar],
        ]
        super().__init__(N_("Many data sets"), self._draw_scores, parts, rows, settings)
        self.off_the_page += [self.run_button, self.stop_button]

    def _score(self, seed: int, step_size: float, sweeps: int) -> None:
        known = self._scores[step_size, sweeps]  # so a stopped run goes on where it left off
        if seed not in known:
            known[seed] = self._five_rows(seed, step_size, sweeps)[:, 0]

    def _draw_scores(self, step_size: float, sweeps: int, data_set: int, data_sets: int) -> list:
        seeds = [kurs.data_set_seed(number) for number in range(data_sets)]
        ready, self._ready = self._ready, 0  # only for the first picture, to keep sliders quick
        for seed in seeds[:ready]:
            self._score(seed, step_size, sweeps)
        known = self._scores.get((step_size, sweeps), {})
        many = np.array([known[seed] for seed in seeds if seed in known]).reshape(-1, len(RATES))
        own = self._five_rows(kurs.data_set_seed(data_set), step_size, sweeps)
        if not drawing_ahead():
            with self.bar.hold_sync():  # set here alone, so that it cannot differ from the picture
                self.bar.max, self.bar.value = data_sets, len(many)
        return _panels(own, data_set, many, data_sets)

    def run(self) -> None:
        if not self.run_button.disabled:
            self._stop.clear()
            self.run_button.disabled, self.stop_button.disabled = True, False
            self.worker = Thread(target=self._work, kwargs=self.settings, daemon=True)
            self.worker.start()

    def finish(self) -> str:
        if self.bar.value < self.bar.max:
            self._work(**self.settings)
        return _("On this page, the many data sets have been run for you.")

    def _work(self, step_size: float, sweeps: int, data_set: int, data_sets: int) -> None:
        experiment = partial(self._score, step_size=step_size, sweeps=sweeps)
        begun = {"step_size": step_size, "sweeps": sweeps, "data_sets": data_sets}

        def progress(done: int) -> None:
            # After a change of settings, these scores are no longer the ones in the picture.
            if self._stop.is_set() or not begun.items() <= self.settings.items():
                raise _Stopped
            if done % REDRAW_EVERY == 0 and done > self.bar.value:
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


def many_data_sets(*, ready: int = 0, **settings: Any) -> ManyDataSets:
    """The first `ready` data sets are scored at once, so that even a saved picture has dots."""
    return ManyDataSets(ready=ready, **settings)
