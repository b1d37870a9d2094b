"""What lesson 14's two labs share: two agents' episodes, over many runs."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

import kurs
from kurs.engine.runs import OnlineRuns
from kurs.labs import controls
from kurs.plots import Axis, Curves, Rows, Series
from kurs.plots.colours import BLUE, ORANGE
from kurs.plots.panels import Style, Words, figure
from kurs.plots.runs import mean_and_spread
from kurs.words import _, ngettext, number

STEPS = Axis((10, 100, 1000, 10_000), warp="log", limits=(8, 10_000))
LOOKS: list[tuple[str, Style]] = [(ORANGE, "dashed"), (BLUE, "line")]


def planning_steps(value: int, most: int) -> Any:
    return controls.slider(_("Planning steps"), value, 0, most, stops=[(0.5, 10)])


def part_of(runs: OnlineRuns, run: int, episodes: slice) -> kurs.Trace:
    """A run's real steps in those episodes."""
    trace = runs.trace(run)
    starts = trace.episode_starts[episodes]
    kept = slice(starts[0], starts[0] + runs.lengths[run, episodes].sum())
    columns = [*(column[kept] for column in trace.steps), starts - starts[0]]
    return kurs.Trace(trace.layout, *columns)


def steps_chart(
    across: Axis, up: Axis, pair: Mapping[str, OnlineRuns], shortest: Series, episodes: int
) -> Curves:
    """Two agents' episodes, with a dot on each curve at the chosen one."""
    series = []
    for (name, runs), (colour, style) in zip(pair.items(), LOOKS, strict=True):
        numbers = np.arange(1, runs.lengths.shape[1] + 1)
        series += mean_and_spread(numbers, runs.lengths, name, colour, style)
        mean = runs.lengths[:, episodes - 1].mean()
        series.append(Series([episodes], [mean], "", colour, "dots"))
    title = ngettext(
        "Steps in an episode: {n} run", "Steps in an episode: mean of {n} runs", len(runs)
    )
    return Curves(title, across, up, [*series, shortest], 10)


def means(name: str, amounts: Sequence[Any], digits: int = 0) -> list[Words]:
    """A table's row: each agent's mean over its runs."""
    return [name, *(figure(number(np.mean(each), f",.{digits}f")) for each in amounts)]


def shares(name: str, flags: Sequence[Any]) -> list[Words]:
    """A table's row: the share of each agent's runs for which it is true."""
    return [name, *(figure(number(np.mean(each), ".0%")) for each in flags)]


def runs_table(episodes: int, header: Sequence[str], rows: Sequence[Sequence[Words]]) -> Rows:
    title = ngettext(
        "Over the runs, after {n} episode", "Over the runs, after {n} episodes", episodes
    )
    notes = [_("In the chart, a band holds the middle 80% of the runs.")]
    return Rows(title, header, rows, notes=notes)
