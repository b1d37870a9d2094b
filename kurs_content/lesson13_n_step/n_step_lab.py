"""Lesson 13: n-step TD on the random walk, from one step to the whole episode."""

from functools import cache, lru_cache
from typing import Any

import numpy as np

import kurs
from kurs import book
from kurs.engine.runs import OnlineRuns
from kurs.labs import controls
from kurs.measures.coverage import WELL_SAMPLED
from kurs.plots import Axis, Column, Curves, Series
from kurs.plots.colours import BLUE, GREY, INK, ORANGE
from kurs.plots.digits import shown
from kurs.plots.panels import Style
from kurs.plots.runs import mean_and_spread
from kurs.words import N_, _, ngettext
from kurs_content.shared.filling import FillingLab

STATES = np.arange(1, 20)
LENGTHS = 1, 2, 4, 8, 16, 32, 64, 512
STEP_SIZES = 0.01, 0.02, 0.04, 0.07, 0.1, 0.15, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 1
RUNS, EARLY, MOST_EPISODES = 100, 10, 100
LANDMARKS: dict[int, tuple[str, Style]] = {
    1: (INK, "dashed"),
    4: (INK, "specks"),
    16: (GREY, "dashed"),
    512: (GREY, "specks"),
}


@cache
def _walk() -> tuple[kurs.MDP, np.ndarray]:
    walk = book.random_walk(len(STATES), left=-1)
    return walk, kurs.evaluate_policy(walk, walk.layout.random_policy).values[STATES]


def _learn(n: int, step_size: float, episodes: int, runs: int, progress: Any = None) -> OnlineRuns:
    return kurs.evaluate_online(
        _walk()[0], n=n, step_size=step_size, episodes=episodes, runs=runs,
        snapshots=range(episodes + 1), progress=progress,
    )  # fmt: skip


def _errors(learned: OnlineRuns) -> np.ndarray:
    """The RMS error at the start and after each episode, [run, episode]."""
    return np.sqrt(np.mean((learned.snapshots[:, :, STATES] - _walk()[1]) ** 2, axis=2))


@lru_cache(1024)
def _early_error(n: int, step_size: float) -> float:
    return float(_errors(_learn(n, step_size, EARLY, RUNS))[:, 1:].mean())


def _states_axis() -> Axis:
    return Axis((1, 5, 10, 15, 19), _("state"), limits=(0.4, 19.6))


def _estimates(learned: OnlineRuns, episodes: int) -> Curves:
    values, visits = learned.values[:, STATES], learned.counts[0, STATES]
    full = np.where(visits >= WELL_SAMPLED, values[0], np.nan)
    thin = np.where((visits > 0) & (visits < WELL_SAMPLED), values[0], np.nan)
    mean = ngettext("mean of {n} run", "mean of {n} runs", len(values))
    series = [
        *mean_and_spread(STATES, values, mean),
        Series(STATES, _walk()[1], _("exact"), INK, "dashed"),
        Series(STATES, full, _("run 0"), ORANGE, "dots"),
        Series(STATES, thin, _("run 0, thin"), ORANGE, "specks"),
    ]
    title = ngettext("Values after {n} episode", "Values after {n} episodes", episodes)
    up = Axis((-1, -0.5, 0, 0.5, 1), limits=(-1.05, 1.05))
    notes = [_("A band holds the middle 80% of the runs.")]
    return Curves(title, _states_axis(), up, series, 17, notes=notes)


def _samples(learned: OnlineRuns) -> Curves:
    visits = learned.counts[0, STATES]
    bars = Series(STATES, np.where(visits, visits, np.nan), colour=ORANGE, style="bars")
    title = ngettext(
        "Samples of each state in run 0: {n:,} in all",
        "Samples of each state in run 0: {n:,} in all",
        int(visits.sum()),
    )
    return Curves(title, _states_axis(), Axis((0, 50, 200, 500, 1000), warp="root"), [bars], 8)


def _by_step_size(n: int, step_size: float) -> Curves:
    def curve(length: int, colour: str, style: Style) -> Series:
        errors = [_early_error(length, size) for size in STEP_SIZES]
        places = np.linspace(0.1, 1, 60) ** 2 if style == "specks" else STEP_SIZES  # a dotted line
        return Series(places, np.interp(places, STEP_SIZES, errors), f"n = {length}", colour, style)

    looks: dict[int, tuple[str, Style]] = LANDMARKS | {n: (BLUE, "line")}
    error, up = _early_error(n, step_size), Axis((0.2, 0.4, 0.6, 0.8), limits=(0.17, 0.85))
    series = [
        *(curve(length, *looks[length]) for length in sorted(looks)),
        Series([step_size] * 2, [up.ends[0], error], "", ORANGE, "dashed"),
        Series(step_size, error, _("now {error}", error=shown(error, 3)), ORANGE, "dots"),
    ]
    title = _("Mean RMS error over the first {episodes} episodes", episodes=EARLY)
    across = Axis((0.01, 0.1, 0.2, 0.4, 0.6, 0.8, 1), _("step size (small ones stretched)"), "root")
    notes = [_("Each curve is the mean of {runs} runs.", runs=RUNS)]
    return Curves(title, across, up, series, 17, notes=notes)


def _by_episode(learned: OnlineRuns, n: int, episodes: int) -> Curves:
    errors = _errors(learned)
    label = _("ends at {error}", error=shown(errors[:, -1].mean(), 3))
    series = mean_and_spread(np.arange(episodes + 1), errors, label, points=episodes + 1)
    across = Axis((0, 2, 10, 25, 50, MOST_EPISODES), _("episodes (early ones stretched)"), "root")
    guessing = np.maximum(learned.lengths - n, 0).sum() / learned.lengths.sum()
    notes = [_("{share:.1%} of the targets ended in a guess.", share=guessing)]
    up = Axis((0, 0.1, 0.5, 1.2), warp="root")
    return Curves(_("RMS error after each episode"), across, up, series, 8, notes=notes)


def _draw(learned: OnlineRuns, n: int, step_size: float, episodes: int) -> list:
    return [
        Column(_estimates(learned, episodes), _samples(learned)),
        Column(_by_step_size(n, step_size), _by_episode(learned, n, episodes)),
    ]


def n_step(**settings: Any) -> FillingLab:
    """The settings are `n`, `step_size` and `episodes`."""
    for n in LENGTHS:  # now, so that no move of a slider waits for a whole curve
        for step_size in STEP_SIZES:
            _early_error(n, step_size)
    parts = {
        "n": controls.steps("n", 1, LENGTHS),
        "step_size": controls.step_size(0.1),
        "episodes": controls.slider(_("Episodes"), EARLY, 1, MOST_EPISODES, stops=[(0.5, 20)]),
    }
    return FillingLab(N_("n-step TD"), _learn, _draw, parts, settings=settings, runs=(8, RUNS))
