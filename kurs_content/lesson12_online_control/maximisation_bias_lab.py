"""Lesson 12: the largest of several noisy estimates is too high, and two tables mend that."""

from functools import partial
from typing import Any, NamedTuple

import numpy as np

import kurs
from kurs import book
from kurs.base.results import ActionValues
from kurs.labs import controls
from kurs.labs.lab import Lab
from kurs.plots import Axis, Column, Curves, Rows, Series
from kurs.plots.colours import BLUE, INK, ORANGE
from kurs.plots.digits import shown
from kurs.plots.evidence import exact_level
from kurs.plots.panels import Part, Style, figure
from kurs.plots.runs import mean_and_spread
from kurs.words import N_, _, ngettext, number, said
from kurs_content.shared.filling import FillingLab

METHODS: dict[str, tuple[str, str, Style]] = {
    "q_learning": (N_("Q-learning"), ORANGE, "dashed"),
    "double_q_learning": (N_("double Q-learning"), BLUE, "line"),
}
A, B, LEFT = 0, 1, 0
EPISODES, RUNS = 300, (100, 1000)
MOMENTS = 5, 10, 20, 30, 50, 100, 200, 300
KEPT = sorted({*range(0, 50, 2), *range(50, EPISODES + 1, 10), *MOMENTS})  # episodes


class Learned(NamedTuple):
    went_left: np.ndarray  # [run, episode]
    estimates: np.ndarray  # of Q(A, left), [run, each of KEPT]


def _episodes() -> Axis:
    return Axis(range(0, EPISODES + 1, 100), _("episode"))


def _going_left(learned: list[Learned], exploration: float, episodes: int) -> Curves:
    axis, least = Axis((0, 25, 50, 75, 100)), 100 * exploration / 2
    series = [
        Series(
            np.arange(1, EPISODES + 1), 100 * each.went_left.mean(axis=0), said(name), colour, style
        )
        for (name, colour, style), each in zip(METHODS.values(), learned, strict=True)
    ]
    # A dot on each curve says where the table below was read.
    series += [Series([episodes], [s.y[episodes - 1]], "", s.colour, "dots") for s in series]
    best = _("best at this exploration: {share:g}%", share=least)
    title = ngettext(
        "Going left, in % of {n:,} run", "Going left, in % of {n:,} runs", len(learned[0].went_left)
    )
    return Curves(title, _episodes(), axis, [*series, Series(None, least, best, INK, "level")], 12)


def _values(step_size: float, least: float, most: float, ticks: int = 9) -> Axis:
    """The spread grows with the step size. Above the book's 0.1, the axis slides out to hold it."""
    low, high = (0.1 + 0.9 * max(step_size, 0.1)) * np.array([least, most])
    inside = [tick for tick in Axis.over(0.7 * low, 0.7 * high).ticks if low <= tick <= high]
    return Axis(inside if len(inside) <= ticks else [inside[0], 0, inside[-1]], limits=(low, high))


def _exact(value: float) -> Series:
    return exact_level(value, partial(shown, digits=1))


def _estimates(learned: list[Learned], exact: float, step_size: float) -> Curves:
    series = [
        part
        for (name, colour, style), each in zip(METHODS.values(), learned, strict=True)
        for part in mean_and_spread(np.array(KEPT), each.estimates, said(name), colour, style)
    ]
    series.append(_exact(exact))
    notes = [_("A line is the mean of the runs. Its band holds the middle 80% of them.")]
    axis = _values(step_size, -1.7, 2.4)
    return Curves(_("The estimate of Q(A, left)"), _episodes(), axis, series, 11, notes=notes)


def _all_runs(learned: list[Learned], exact: float, episodes: int) -> Rows:
    columns = []
    for went_left, estimates in learned:
        values = estimates[:, KEPT.index(episodes)]
        estimate = kurs.Estimate(values)
        margin = "" if np.isnan(estimate.margin) else f" ± {shown(estimate.margin, 3)}"
        columns.append([
            shown(estimate.mean, 3) + margin,
            shown(exact, 3),
            number((values > 0).mean(), '.0%'),
            shown(went_left[:, :episodes].sum(axis=1).mean(), 1),
        ])  # fmt: skip
    names = _("mean Q(A, left)"), _("exact"), _("runs where left looks best"), _("samples of left")
    rows = [[name, *map(figure, cells)] for name, *cells in zip(names, *columns, strict=True)]
    title = ngettext("All runs, after {n} episode", "All runs, after {n} episodes", episodes)
    notes = [_("± is the mean's 95% margin. The samples are a run's, on average.")]
    return Rows(title, ["", *(said(name) for name, *_look in METHODS.values())], rows, notes=notes)


def _row_of_b(table: ActionValues, exact: float, step_size: float, title: str) -> Curves:
    """The ten estimates whose largest is Q-learning's target for going left."""
    offered = table.layout.allowed[B]
    values, counts = table.values[B, offered], table.counts[B, offered]
    places, best = np.arange(len(values)), int(values.argmax())
    across = Axis(
        places.tolist(),
        _("samples of each action in B"),
        limits=(-0.5, len(values) - 0.5),
        names=list(map(str, counts)),
    )
    largest = _("largest {value}", value=shown(values[best]))
    series = [
        Series(places, np.where(counts, values, np.nan), _("estimate"), ORANGE, "outlines"),
        Series([best], [values[best]], largest, ORANGE, "bars"),
        _exact(exact),
    ]
    notes = [_("An untried action keeps its 0, which is also too high.")]
    return Curves(title, across, _values(step_size, -2.8, 2.8, 3), series, 7, notes=notes)


def maximisation_bias(**settings: Any) -> Lab:
    world = book.maximisation_bias()
    exact = kurs.value_iteration(world).q

    def learn(exploration: float, step_size: float, runs: int, progress: Any) -> list[Learned]:
        given: Any = {"exploration": exploration, "step_size": step_size, "runs": runs}
        played = (
            kurs.learn_online(
                world, m, episodes=EPISODES, snapshots=KEPT, progress=progress, **given
            )
            for m in METHODS
        )
        # Copies, so that the other cells' snapshots are not kept.
        return [Learned(p.first_actions == LEFT, p.snapshots[:, :, A, LEFT].copy()) for p in played]

    def draw(
        learned: list[Learned], exploration: float, step_size: float, episodes: int, run: int
    ) -> list[Part]:
        given: Any = {"exploration": exploration, "step_size": step_size, "episodes": episodes}
        table = kurs.learn_online(world, "q_learning", runs=run + 1, **given)[run]
        title = ngettext(
            "Q-learning's row for B in run {run}, after {n} episode",
            "Q-learning's row for B in run {run}, after {n} episodes",
            episodes,
            run=run,
        )
        row = _row_of_b(table, exact[B].max(), step_size, title)
        table_of_all = _all_runs(learned, exact[A, LEFT], episodes)
        return [
            Column(_going_left(learned, exploration, episodes), table_of_all, share=1.5),
            Column(_estimates(learned, exact[A, LEFT], step_size), row, share=1.5),
        ]

    parts = {
        "exploration": controls.exploration(0.1),
        "step_size": controls.step_size(),
        "episodes": controls.steps(_("After episode"), 20, MOMENTS),
        "run": controls.counter(_("Run"), RUNS[0] - 1),
    }
    rows = [["exploration", "step_size"], ["episodes", "run"]]
    return FillingLab(N_("Maximisation bias"), learn, draw, parts, rows, settings, runs=RUNS)
