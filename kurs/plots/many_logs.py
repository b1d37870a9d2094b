"""What a method makes of many logs: every score, with the worst beside the mean."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from kurs.base.results import ActionValues
from kurs.measures.risk import Risk
from kurs.plots import tilings
from kurs.plots.colours import BLUE, GREY, INK, ORANGE
from kurs.plots.digits import shown
from kurs.plots.panels import Bar, Bars, Column, Curves, Phrase, Rows, Series, figure
from kurs.plots.picture import Picture
from kurs.plots.scales import Axis
from kurs.words import _, ngettext, number

FEWEST_LOGS = 20  # with fewer, 5% of them is not even one


def dots(
    risks: Mapping[str, Risk], behaviour: float, up: Axis, height: float, levels: Sequence = ()
) -> Curves:
    places = np.arange(len(risks))
    scores, means, worst, _below = map(np.array, zip(*risks.values(), strict=True))
    count = scores.shape[1]
    sideways = 0.6 * ((0.5 + np.arange(count) * 0.618) % 1 - 0.5)  # only to keep dots apart
    series = [
        *levels,
        Series(None, behaviour, _("behaviour {score}", score=shown(behaviour)), INK, "level"),
        Series((places[:, None] + sideways).ravel(), scores.ravel(), _("one log"), BLUE, "specks"),
        Series(places, means, _("mean"), INK, "dashes", width=0.7),
        Series(places, worst if count >= FEWEST_LOGS else np.nan, _("worst 5%"), ORANGE, "dots"),
    ]
    across = Axis(places.tolist(), limits=(-0.5, len(risks) - 0.5), names=list(risks))
    title = ngettext("Exact return from {n} log", "Exact return from each of {n} logs", count)
    notes = [_("Low returns are squeezed.")] if up.warp == "costs" else []
    return Curves(title, across, up, series, height, notes=notes)


def summary(risks: Mapping[str, Risk]) -> Rows:
    def cells(risk: Risk) -> list[Phrase]:
        worst = shown(risk.worst) if len(risk.scores) >= FEWEST_LOGS else "…"
        return [
            figure(shown(risk.mean)),
            figure(worst, strong=True),
            figure(number(risk.below, ".0%")),
        ]

    rows: Any = [[name, *cells(risk)] for name, risk in risks.items()]
    note = _("“Below” is the share of logs whose policy earns less than the behaviour.")
    header = [_("method"), _("mean"), _("worst 5%"), _("below")]
    return Rows(_("Over these logs"), header, rows, notes=[note])


def every_log(risks: Mapping[str, Risk], behaviour: float) -> Picture:
    up = Axis.over(behaviour, *(risk.scores for risk in risks.values()))
    return Picture([Column(dots(risks, behaviour, up, 13), share=1.4), Column(summary(risks))])


def one_row(state: Any, tables: Mapping[str, ActionValues]) -> Picture:
    """A state's tried cells in each table, on one scale. The largest has a tick."""
    rows = np.array([q[state] for q in tables.values()])
    axis = Axis.over(0, rows)

    def panel(title: str, q: ActionValues) -> Column:
        names, counts = tilings.action_labels(q.layout), q.counts[q.layout.index(state)]
        tried = np.flatnonzero(counts)
        best = int(tried[q[state][tried].argmax()])
        bars = [
            Bar(
                Phrase(_("{action} (n={n:,})", action=names[a], n=counts[a]), strong=a == best),
                [(q[state][a], BLUE if a == best else GREY)],
                figure(shown(q[state][a], 1) + (" ✓" if a == best else ""), strong=a == best),
            )
            for a in tried.tolist()
        ]
        return Column(Bars(title, axis, bars))

    return Picture([panel(title, q) for title, q in tables.items()])
