"""Pictures of a bandit: its arms, one run, and the mean of many runs."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from kurs.engine.runs import OnlineRuns
from kurs.measures.coverage import WELL_SAMPLED
from kurs.measures.regret import shortfalls, true_means
from kurs.plots.colours import BLUE, GREY, INK, ORANGE
from kurs.plots.digits import brief, shown
from kurs.plots.panels import Bar, Bars, Column, Curves, Series, Style, figure, marked
from kurs.plots.picture import Picture
from kurs.plots.runs import mean_and_spread
from kurs.plots.scales import Axis, percent_axis
from kurs.words import _, ngettext

LOOKS: list[tuple[str, Style]] = [(GREY, "specks"), (ORANGE, "dashed"), (BLUE, "line")]


def pull_axis(pulls: int) -> Axis:
    return Axis((0, pulls // 2, pulls), _("pull"))


def _arm_axis(count: int) -> Axis:
    return Axis(range(count), _("arm"), limits=(-0.5, count - 0.5))


def _true(means: np.ndarray) -> Series:
    return Series(np.arange(len(means)), means, _("true mean"), INK, "dashes")


def best_level(runs: OnlineRuns) -> Series:
    best = true_means(runs).max(axis=1).mean()
    return Series(None, best, _("best arm {value}", value=shown(best)), INK, "level")


def arms(means: np.ndarray, rewards: np.ndarray) -> Picture:
    """`rewards` is [sample, arm]."""
    across = np.arange(len(means)) + np.linspace(-0.25, 0.25, len(rewards))[:, None]
    paid = Series(across.ravel(), rewards.ravel(), _("one reward"), BLUE, "specks")
    title = ngettext("{n} pull of each arm", "{n} pulls of each arm", len(rewards))
    return Picture([Curves(title, _arm_axis(len(means)), Axis.over(rewards), [paid, _true(means)])])


def estimating(learners: Mapping[str, OnlineRuns]) -> Picture:
    """Two estimates from the same rewards of a lone arm. Each needs a snapshot after every pull."""
    first = next(iter(learners.values()))
    rewards = first.returns[0]
    pulls = np.arange(len(rewards)) + 1
    series = [
        Series(pulls, rewards, _("one reward"), GREY, "specks"),
        Series(None, true_means(first)[0, 0], _("true mean"), INK, "level"),
    ]
    for (name, runs), look in zip(learners.items(), LOOKS[::-1], strict=False):
        series.append(Series(pulls, runs.snapshots[0, -len(pulls) :, 0, 0], name, *look))
    title = _("One arm's estimate")
    return Picture([Curves(title, pull_axis(len(pulls)), Axis.over(rewards), series, 15)])


def _estimates(means: np.ndarray, values: np.ndarray, counts: np.ndarray, bonus: float) -> Curves:
    def marks(heights: np.ndarray, which: np.ndarray, *look: Any, **size: Any) -> Series:
        return Series(np.flatnonzero(which), heights[which], *look, **size)

    series = [
        _true(means),
        marks(values, counts >= WELL_SAMPLED, _("well sampled"), BLUE, "dots"),
        marks(values, (counts > 0) & (counts < WELL_SAMPLED), _("thin"), BLUE, "specks"),
    ]
    if bonus:
        bounds = values + bonus * np.sqrt(np.log(counts.sum() + 1) / np.maximum(counts, 1))
        series.append(marks(bounds, counts > 0, _("with bonus"), ORANGE, "dashes", width=0.3))
    up = Axis((-2, 0, 2, 4), limits=(-3.2, 5))
    return Curves(_("Estimates"), _arm_axis(len(means)), up, series, 10)


def run_columns(runs: OnlineRuns, run: int, pulls: int, bonus: float = 0) -> list[Column]:
    """One run so far, on an axis with room for `pulls`. `bonus` is its c, if it uses UCB."""
    means, pulled = true_means(runs)[run], runs.first_actions[run]
    counts, best = runs.counts[run, 0], int(means.argmax())
    history = [
        Series(None, best, _("best arm"), INK, "level"),
        Series(np.arange(len(pulled)) + 1, pulled, _("one pull"), BLUE, "specks"),
    ]
    ticks = (0, pulls // 100, pulls // 10, pulls // 2, pulls)
    stretched = Axis(ticks, _("pull (early ones stretched)"), "root")
    time = stretched if pulls > 100 else pull_axis(pulls)
    bars = [
        Bar(
            marked(_("arm {arm}", arm=arm), arm == best),
            [(count, BLUE)] if count else [],
            figure(brief(count), INK if count else GREY),
        )
        for arm, count in reversed(list(enumerate(counts.tolist())))
    ]
    panels = [
        Curves(_("The arm pulled"), time, _arm_axis(len(means)), history, 10),
        Bars(_("Samples"), Axis((0, len(pulled))), bars),
        _estimates(means, runs.values[run, 0], counts, bonus),
    ]
    return [Column(panel, share=share) for panel, share in zip(panels, (1, 0.7, 1.3), strict=True)]


def one_run(runs: OnlineRuns, run: int = 0, bonus: float = 0) -> Picture:
    return Picture(run_columns(runs, run, runs.returns.shape[1], bonus))


def compared(learners: Mapping[str, OnlineRuns]) -> Picture:
    """Up to three learners' mean reward and share of the best arm, pull by pull."""
    first = next(iter(learners.values()))
    pulls = first.returns.shape[1]

    def lines(amounts: Sequence[np.ndarray]) -> list[Series]:
        return [
            mean_and_spread(np.arange(pulls) + 1, each.mean(axis=0)[None], name, *look)[1]
            for each, name, look in zip(amounts, learners, LOOKS, strict=False)
        ]

    paid = lines([runs.returns for runs in learners.values()])
    right = lines([np.uint8(100) * (shortfalls(runs) == 0) for runs in learners.values()])
    level, time = best_level(first), pull_axis(pulls)
    return Picture([
        Column(Curves(_("Mean reward"), time, Axis.over(0, level.y), [*paid, level])),
        Column(Curves(_("Pulls of the best arm"), time, percent_axis(), right)),
    ])  # fmt: skip
