"""Panels that set a score or a value beside the data that it rests on."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from math import isnan
from typing import NamedTuple

import numpy as np

from kurs import words
from kurs.base.layout import Layout
from kurs.base.results import ActionValues
from kurs.measures.coverage import Coverage
from kurs.plots.colours import BLUE, GREY, INK, ORANGE, SURE, UNSURE, WHITE
from kurs.plots.digits import Format, brief
from kurs.plots.lettering import length
from kurs.plots.panels import (
    Bar,
    Bars,
    Card,
    Cards,
    Key,
    Panel,
    Phrase,
    Rows,
    Series,
    Text,
    Words,
    figure,
    marked,
    phrase,
)
from kurs.plots.scales import Axis
from kurs.plots.tilings import action_labels
from kurs.words import _, ngettext, said
from kurs.worlds.trace import Trace

MOST_ROWS, MOST_REWARDS = 9, 3


class Score(NamedTuple):
    """A return. Its 95% margin is 0 when it is exact, and NaN when too few samples differ."""

    mean: float
    margin: float = 0.0

    def text(self, number: Format) -> Words:
        if np.isnan(self.mean):
            return _("overflowed")
        if np.isnan(self.margin):
            return _("{score} in all", score=number(self.mean))
        margin = f" ± {number(self.margin)}" if self.margin else ""
        return figure(number(self.mean) + margin)


def sweeps_axis(stretch: int = 1) -> Axis:
    ticks = (0, 2, 10, 40, 100, 200) if stretch < 10 else (0, 10, 40, 100)  # as many as fit
    label = _("sweep (early ones stretched)")
    return Axis([stretch * tick for tick in ticks], label, "root", (0, 200 * stretch))


def exact_level(value: float, number: Format) -> Series:
    return Series(None, value, _("exact {value}", value=number(value)), INK, "level")


def score_bar(name: str, score: Score, number: Format, colour: str = GREY) -> Bar:
    text, ours = score.text(number), colour != GREY
    text = replace(phrase(text), strong=ours)
    parts = [] if np.isnan(score.mean) else [(score.mean, colour)]
    return Bar(Phrase(said(name), strong=ours), parts, text, score.margin)


def ladder(
    title: str,
    rungs: Mapping[str, Score],
    scores: Mapping[str, Score],
    number: Format,
    notes: Sequence[Words] = (),
) -> Bars:
    """One or two scores in their places among the fixed rungs, which set the axis."""
    named = [(name, score, GREY) for name, score in rungs.items()]
    named += zip(scores, scores.values(), (BLUE, ORANGE), strict=False)
    named.sort(key=lambda entry: np.inf if isnan(entry[1].mean) else -entry[1].mean)
    means = np.array([0, *(score.mean for score in rungs.values())])
    axis = Axis((), limits=(1.1 * means.min(), 1.1 * means.max()) if means.any() else (-1, 1))
    bars = [score_bar(name, score, number, colour) for name, score, colour in named]
    return Bars(title, axis, bars, notes=notes)


def _coverage_bar(label: str, cells: Coverage, text: str) -> Bar:
    counts = np.array([cells.well_sampled, cells.thin, cells.empty])
    return Bar(label, list(zip(counts / counts.sum(), (SURE, UNSURE, WHITE), strict=True)), text)


def coverage(cells: Coverage, notes: Sequence[Words] = ()) -> Bars:
    key = [
        Key("■", SURE, ngettext("{n:,} well sampled", "{n:,} well sampled", cells.well_sampled)),
        Key("■", UNSURE, ngettext("{n:,} thin", "{n:,} thin", cells.thin)),
        Key("□", INK, ngettext("{n:,} empty", "{n:,} empty", cells.empty)),
    ]
    bar = _coverage_bar("", cells, ngettext("{n:,} filled", "{n:,} filled", cells.filled))
    title = ngettext(
        "Coverage of {n:,} cell", "Coverage of {n:,} cells", cells.filled + cells.empty
    )
    return Bars(title, Axis((0, 1 + 1e-9)), [bar], legend=key, thickness=1.2, notes=notes)


def coverages(named: Iterable[tuple[str, Coverage]], thickness: float = 0.8) -> Bars:
    bars = []
    for name, cells in named:
        counts = (words.number(n, ",") for n in (cells.well_sampled, cells.thin, cells.empty))
        bars.append(_coverage_bar(name, cells, " · ".join(counts)))
    key = [
        Key("■", SURE, _("well sampled")),
        Key("■", UNSURE, _("thin")),
        Key("□", INK, _("empty")),
    ]
    return Bars(_("Coverage"), Axis((0, 1 + 1e-9)), bars, thickness, legend=key)


def _value(value: float, samples: int, number: Format) -> Phrase:
    """An untried cell's initial value is in brackets. On a log it has none."""
    if samples:
        return figure(number(value))
    return figure("–" if value == -np.inf else f"({number(value)})", GREY)


def _other(value: float, number: Format) -> str:
    return "–" if isnan(value) else number(value)


def state_title(layout: Layout, state: int) -> str:
    return _("State {state}", state=layout.name(state))


def state_cards(
    table: ActionValues,
    trace: Trace,
    policy: np.ndarray,
    number: Format,
    beside: Mapping[str, np.ndarray],
) -> Callable[[int], Panel]:
    """For any state, its row with a card for each action. `beside` has other tables, by name."""
    names, possible = action_labels(table.layout), trace.possible
    notes = [_("In square brackets: {name}.", name=name) for name in beside]

    def panel(state: int) -> Panel:
        title, choice, cards = state_title(table.layout, state), int(policy[state]), []
        values, counts = table.values[state].tolist(), table.counts[state].tolist()
        others = [other[state].tolist() for other in beside.values()]
        for action in possible[state].nonzero()[0].tolist():
            samples, chosen = counts[action], action == choice
            lines = [marked(names[action], chosen), _value(values[action], samples, number)]
            lines += [figure(f"[{_other(row[action], number)}]") for row in others]
            lines.append(figure(f"n={words.number(samples, ',')}", INK if samples else GREY))
            cards.append(Card(lines, "lit" if chosen else "boxed"))
        if not cards:
            return Text(title, [_("No action is ever taken in this state.")])
        widest = max(length(phrase(line).text) for card in cards for line in card.lines[1:])
        return Cards(title, cards, max(4.6, widest + 0.2), notes=notes)

    return panel


def state_table(
    table: ActionValues,
    trace: Trace,
    policy: np.ndarray,
    number: Format,
    quantity: str,
    beside: Mapping[str, np.ndarray],
) -> Callable[[int], Panel]:
    """The same as a table. Where rewards are of few sizes, it counts how often each was paid."""
    as_cards = state_cards(table, trace, policy, number, beside)
    if table.layout.n_actions > MOST_ROWS:
        return as_cards
    sizes = np.setdiff1d(trace.rewards, [0])
    if len(sizes) > MOST_REWARDS:
        sizes = sizes[:0]
    paid = (trace.per_cell(trace.rewards == size).astype(int) for size in sizes)
    tallies = np.dstack([trace.counts, *paid])
    payments = [_("paid {reward}", reward=brief(size)) for size in sizes]
    header = [_("action"), quantity, *beside, "n", *payments]
    names, possible = action_labels(table.layout), trace.possible

    def panel(state: int) -> Panel:
        if not (actions := possible[state].nonzero()[0].tolist()):
            return as_cards(state)
        values, counts = table.values[state].tolist(), tallies[state].tolist()
        choice, others = int(policy[state]), [other[state].tolist() for other in beside.values()]
        rows = [
            [
                marked(names[a], a == choice), _value(values[a], counts[a][0], number),
                *[figure(_other(row[a], number)) for row in others],
                *[figure(words.number(n, ","), INK if n else GREY) for n in counts[a]],
            ]
            for a in actions
        ]  # fmt: skip
        lit = actions.index(choice) if choice in actions else None
        return Rows(state_title(table.layout, state), header, rows, lit)

    return panel
