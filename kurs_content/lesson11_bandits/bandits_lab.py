"""Lesson 11: many runs on the ten-armed testbed, and one of them in detail."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple

import numpy as np

import kurs
from kurs.engine.runs import OnlineRuns
from kurs.labs import controls
from kurs.labs.typed import StepSlider
from kurs.language.numerals import plainly
from kurs.measures.regret import shortfalls
from kurs.plots import Axis, Column, Curves, Series, Text
from kurs.plots import bandits as plots
from kurs.plots.colours import ORANGE
from kurs.plots.digits import shown
from kurs.plots.runs import mean_and_spread
from kurs.plots.scales import percent_axis
from kurs.words import N_, _, ngettext
from kurs_content.shared.filling import FillingLab

PULLS, BLOCK, LAST = 1000, 10, 100
FEW_RUNS, ALL_RUNS, RUNS_TO_PICK = 100, 2000, 20
STOPS = (1, 2, 3, 5, 7, 10, 11, 15, 20, 30, 50, 70, 100, 150, 200, 300, 500, 700, PULLS)
USUAL: dict[str, Any] = {"exploration": 0.1, "step_size": "average", "initial": 0, "bonus": 0}
AVERAGE = "1/n"
REGRET_AXIS = Axis((0, 250, 500, 750, 1000))


class StepOrAverage(StepSlider):
    """Constant step sizes, with the sample average at the low end."""

    def offered(self) -> list[float]:
        return list(super().offered()[1:])

    def take(self, text: str) -> str:
        if "".join(plainly(text).lower().split()) != AVERAGE:
            return super().take(text)
        self.value = "average"
        return ""


class Summary(NamedTuple):
    """What is drawn of many runs. The runs themselves are too large to keep."""

    runs: int
    reward: list[Series]
    best_arm: list[Series]
    regret: list[Series]


def _summary(runs: OnlineRuns) -> Summary:
    pulls, lost = np.arange(PULLS) + 1, shortfalls(runs)
    reward = _("last {n} pulls: {value}", n=LAST, value=shown(runs.mean_return(LAST).mean))
    right = 100 * np.mean(lost == 0, axis=0, keepdims=True)
    share = _("last {n} pulls: {value}%", n=LAST, value=shown(right[0, -LAST:].mean(), 0))
    regret = np.pad(lost.reshape(len(runs), -1, BLOCK).sum(axis=2).cumsum(axis=1), [(0, 0), (1, 0)])
    total = kurs.Estimate(regret[:, -1])
    with_margin = f"{shown(total.mean, 0)} ± {shown(total.margin, 0)}"
    in_all = _("in all: {value}", value=with_margin)
    band, line = mean_and_spread(np.arange(0, PULLS + 1, BLOCK), regret, in_all, points=PULLS)
    # A line that ran on along the chart's top would look like regret that had stopped growing.
    shown_until = np.searchsorted(line.y, REGRET_AXIS.ends[1]) + 1
    return Summary(
        len(runs),
        [plots.best_level(runs), *mean_and_spread(pulls, runs.returns, reward)],
        mean_and_spread(pulls, right, share)[1:],
        [band, replace(line, x=line.x[:shown_until], y=line.y[:shown_until])],
    )


def _many_runs(ours: Summary, usual: Summary) -> list:
    titles = _("Reward"), _("Pulls of the best arm"), _("Regret")
    axes = Axis((-1, 0, 1, 2), limits=(-1.4, 2.6)), percent_axis(), REGRET_AXIS
    columns = []
    for title, axis, series, (*_rest, mean) in zip(titles, axes, ours[1:], usual[1:], strict=True):
        beside = replace(mean, label="", colour=ORANGE, style="dashed")
        chart = Curves(title, plots.pull_axis(PULLS), axis, [beside, *series], 11)
        columns.append(Column(chart))
    heading = ngettext("The mean of {n:,} run", "The mean of {n:,} runs", ours.runs)
    note = _(
        "A band holds the middle 80% of runs. Each point covers 10 pulls. "
        "When a slider moves, orange dashes keep exploration 0.1 with the sample average."
    )
    return [Text(heading, [], notes=[note]), *columns]


def _one_run(runs: OnlineRuns, bonus: float) -> list:
    """The last of the runs."""
    heading = ngettext(
        "Run {run} after {n:,} pull: regret {regret}",
        "Run {run} after {n:,} pulls: regret {regret}",
        runs.returns.shape[1],
        run=len(runs) - 1,
        regret=shown(shortfalls(runs)[-1].sum(), 0),
    )
    return [Text(heading, []), *plots.run_columns(runs, -1, PULLS, bonus)]


def bandits(**settings: Any) -> FillingLab:
    """`step_size` is a number, or "average" for the sample average. `bonus` is c of UCB."""
    play = partial(kurs.learn_online, kurs.book.testbed(ALL_RUNS), "bandit", episodes=PULLS)
    usual = _summary(play(runs=ALL_RUNS, **USUAL))

    def learn(
        exploration: float,
        step_size: Any,
        initial: float,
        bonus: float,
        runs: int,
        progress: Callable[..., None],
    ) -> Summary:
        method: dict[str, Any] = dict(
            zip(USUAL, (exploration, step_size, initial, bonus), strict=True)
        )
        if method == USUAL and runs == ALL_RUNS:
            return usual
        return _summary(play(runs=runs, progress=progress, **method))

    def draw(learned: Summary, run: int, pulls: int, **method: Any) -> list:
        so_far = play(episodes=pulls, runs=run + 1, **method)
        detail = _one_run(so_far, method["bonus"])
        return [*_many_runs(learned, usual), *detail]

    steps = [(AVERAGE, "average"), *((f"{k / 100:.2f}", k / 100) for k in range(1, 101))]
    parts = {
        "exploration": controls.slider(_("Exploration"), 0.1, 0, 1, 0.01, stops=[(0.5, 0.2)]),
        "step_size": StepOrAverage(options=steps, description=_("Step size")),
        "initial": controls.slider(_("Initial value"), 0, -3, 5, 0.1),
        "bonus": controls.slider(_("UCB bonus"), 0, 0, 4, 0.1),
        "run": controls.slider(_("Run"), 0, 0, RUNS_TO_PICK - 1),
        "pulls": controls.steps(_("Pulls"), PULLS, STOPS),
    }
    rows = [list(parts)[:3], list(parts)[3:]]
    return FillingLab(N_("Bandits"), learn, draw, parts, rows, settings, runs=(FEW_RUNS, ALL_RUNS))
