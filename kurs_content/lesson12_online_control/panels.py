"""Panels that set online learners side by side on a board."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from kurs import words
from kurs.base.layout import Layout
from kurs.plots import evidence, maps, tilings
from kurs.plots.colours import GREY, INK, PALETTE
from kurs.plots.digits import Format
from kurs.plots.panels import Bars, Curves, Key, Phrase, Rows, Series, Style, Words, figure
from kurs.plots.runs import mean_and_spread
from kurs.plots.scales import Axis, Scale
from kurs.plots.tiles import Maps
from kurs.words import _, ngettext
from kurs_content.lesson12_online_control.finished_runs import LAST, FinishedRuns

RARE = 5  # per cent of the runs


class Entrant(NamedTuple):
    """A method's runs, and its look. `alone` plays any other run, if that can be done."""

    name: str
    colour: str
    style: Style
    runs: FinishedRuns
    alone: Callable[[int], FinishedRuns] | None = None

    def find(self, run: int) -> tuple[FinishedRuns, int]:
        """Runs that hold this one, and its place in them. Failing that, the last run."""
        if self.alone and run >= len(self.runs):
            return self.alone(run), 0
        return self.runs, min(run, len(self.runs) - 1)


def _short_of(entrants: Sequence[Entrant], run: int) -> list[str]:
    return [
        _("“{name}” has fewer runs, so it shows its last, run {run}.", name=name, run=len(runs) - 1)
        for name, _colour, _style, runs, alone in entrants
        if not alone and run >= len(runs)
    ]


def routes(layout: Layout, entrants: Sequence[Entrant], run: int, state: int) -> Maps:
    """Colours for the routes of all the runs, and arrows for the route of one."""

    def tile_map(entrant: Entrant) -> Any:
        (runs, place), shares = entrant.find(run), 100 * entrant.runs.passing / len(entrant.runs)
        common = np.where(shares >= RARE, shares, np.nan)
        marks: Any = {"arrows": runs.taken[place], "picked": state}
        drawn = maps.tile_map(entrant.name, tilings.of_states(layout), common, **marks)
        return replace(drawn, values=shares, dotted=(shares > 0) & (shares < RARE))

    count = len(entrants[0].runs)
    title = ngettext("The greedy route of {n} run", "The greedy routes of {n} runs", count)
    scale, tile_maps = Scale([0, 25, 50, 75, 100]), list(map(tile_map, entrants))
    panel = maps.panel(
        title, tile_maps, scale, sampled=False, across=len(tile_maps), height=10.5, width=17
    )
    key = [
        Key("■", PALETTE[-1], _("% of routes that pass")),
        Key("●", PALETTE[0], _("under {share}%", share=RARE)),
        Key("▶", INK, _("the route of run {run}", run=run)),
    ]
    return replace(panel, legend=[*key, *panel.legend], notes=_short_of(entrants, run))


def returns(
    entrants: Sequence[Entrant], across: Axis, up: Axis, best: float, best_exploring: float,
    number: Format,
) -> Curves:  # fmt: skip
    bands, lines = [], []
    for name, colour, style, runs, _alone in entrants:
        episodes = np.arange(1, runs.returns.shape[1] + 1)
        curve = partial(mean_and_spread, episodes, runs.returns, name, colour, style)
        coarse = curve(25)  # in shorter blocks, one fall more or less makes a band jagged
        if style == "dots":  # too few runs for a band
            lines.append(coarse[1])
        else:
            bands.append(coarse[0])
            lines.append(curve(50)[1])
    levels = [
        Series(None, best, _("best {value}", value=number(best)), INK, "level"),
        Series(
            None, best_exploring, _("best ε-greedy {value}", value=number(best_exploring)), GREY,
            "level",
        ),
    ]  # fmt: skip
    title = _("Return while learning: mean and middle 80% of runs")
    note = _("Episodes are averaged in blocks.")
    if up.warp == "costs":
        note = _("Episodes are averaged in blocks. Low returns are squeezed.")
    return Curves(title, across, up, [*bands, *levels, *lines], 12.5, notes=[note])


def scores(
    layout: Layout, entrants: Sequence[Entrant], best: float, best_exploring: float, number: Format
) -> Callable[[int], Rows]:
    """For any state, which only the row of the routes through it depends on."""

    def share(count: int, runs: FinishedRuns) -> Phrase:
        return figure(words.number(count / len(runs), ".0%"))

    def middle(values: np.ndarray) -> Phrase:
        return figure(number(float(np.quantile(values, 0.5, method="lower"))))

    def column(runs: FinishedRuns) -> list[Words]:
        earned = evidence.Score(runs.earned.mean, np.nan_to_num(runs.earned.margin))
        return [
            figure(str(len(runs))), earned.text(number),
            middle(runs.exploring), middle(runs.greedy), share(runs.stuck.sum(), runs),
            *(figure(words.number(cells, ',')) for cells in np.array(runs.coverage())),
        ]  # fmt: skip

    last = min(LAST, entrants[0].runs.returns.shape[1])
    names = [
        _("runs"),
        ngettext("earned, last {n} episode", "earned, last {n} episodes", last),
        _("exact, exploring [best {value}]", value=number(best_exploring)),
        _("exact, greedy [best {value}]", value=number(best)),
        _("routes that never arrive"),
        _("filled cells"),
        _("empty cells"),
        _("thin cells"),
    ]
    rows = list(zip(names, *(column(entrant.runs) for entrant in entrants), strict=True))
    note = _("Exact returns are medians over the runs' last tables. Cells are means.")
    header = ["", *(entrant.name for entrant in entrants)]

    def panel(state: int) -> Rows:
        name = _("routes through {state}", state=layout.name(state))
        through = name, *(share(each.runs.passing[state], each.runs) for each in entrants)
        return Rows(_("At the end"), header, [*rows[:-3], through, *rows[-3:]], notes=[note])

    return panel


def tables(layout: Layout, entrants: Sequence[Entrant], run: int, state: int, scale: Scale) -> Maps:
    """A column of maps for each method, with a map for each action."""
    tiling, tile_maps = replace(tilings.of_states(layout, 17), row_labels=()), []
    for action, move in enumerate(tilings.action_codes(layout, tiling.columns)):
        for entrant in entrants:
            runs, place = entrant.find(run)
            title = f"{entrant.name} {move}"
            values, counts = runs.values[place, :, action], runs.counts[place, :, action]
            marks: Any = {"possible": runs.possible[:, action], "picked": state}
            tile_maps.append(maps.tile_map(title, tiling, values, counts=counts, **marks))
    title = _("The Q tables of run {run}, a map for each move", run=run)
    height = 24 / layout.n_actions
    notes = _short_of(entrants, run)
    return maps.panel(title, tile_maps, scale, notes, across=len(entrants), height=height)


def state_rows(
    layout: Layout, entrants: Sequence[Entrant | tuple[str, np.ndarray]], run: int,
    number: Format, state: int,
) -> Rows:  # fmt: skip
    """One state's row in each table. A name with an array is a table of exact values."""
    actions, rows = np.flatnonzero(layout.allowed[state]), list[list[Words]]()
    for entry in entrants:
        if not isinstance(entry, Entrant):
            rows.append([entry[0], *(figure(f"[{number(q)}]") for q in entry[1][state, actions])])
            continue
        runs, place = entry.find(run)
        qs, counts, bests = (
            table[place, state, actions].tolist() for table in (runs.values, runs.counts, runs.best)
        )
        values = [
            figure(("★" if best else "") + (number(q) if n else f"({number(q)})"), strong=best)
            for q, n, best in zip(qs, counts, bests, strict=True)
        ]
        rows.append([Phrase(entry.name, entry.colour, strong=True), *values])
        rows.append([_("samples"), *(figure(words.number(n, ","), GREY) for n in counts)])
    names = np.array(tilings.action_labels(layout))[actions].tolist()
    return Rows(evidence.state_title(layout, state), ["", *names], rows)


def coverage(entrants: Sequence[Entrant], run: int) -> Bars:
    found = {entrant.name: entrant.find(run) for entrant in entrants}
    return evidence.coverages((name, runs.coverage(at)) for name, (runs, at) in found.items())
