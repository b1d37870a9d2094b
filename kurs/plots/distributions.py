"""Scores at several exploration rates: one data set's line over the dots of many."""

from collections.abc import Sequence

import numpy as np

from kurs.estimate import ENOUGH, Estimate
from kurs.measures.ladder import ladder
from kurs.plots.chart import Axis, Chart
from kurs.plots.evidence import RUNGS
from kurs.plots.picture import BLUE, GREY, INK, ORANGE, Picture, shown


def _mean(scores: np.ndarray) -> tuple[str, int]:
    """The text, and a size at which it fits its column."""
    if not len(scores):
        return "not run yet", 15
    mean = Estimate(scores)
    if not np.isnan(mean.margin):
        return str(mean), 15
    return (str(mean), 12) if len(scores) < ENOUGH else (f"{shown(mean.mean)} in all", 15)


def score_distributions(
    rates: Sequence[float], own: np.ndarray, data_set: int, many: np.ndarray, planned: int
) -> Picture:
    """`own` is [rate, (score, filled, empty, thin)] and `many` is [data set, rate]."""
    picture = Picture("Exact returns at five exploration rates, over data sets", 470)
    places = np.arange(len(rates))
    across = Axis(places.tolist(), limits=(-0.5, 4.5), names=[f"exploration {r:g}" for r in rates])
    title = f"Exact return of the greedy policy. Dots: {len(many)} of {planned} data sets"
    chart = Chart(picture, (60, 0, 915, 410), title, across, Axis(range(5, 31, 5)))
    for rung, (name, _) in RUNGS.items():
        score = getattr(ladder(), rung)
        level = chart.pixels(0, score)[0][1]
        strong = rung == "hand_rule"
        picture.path(f"M{chart.left} {level}H{chart.right}", INK if strong else GREY, dashed=True)
        level += {"ceiling": -3, "found_by_search": 3}.get(rung, 0)  # these two lie close
        picture.text(chart.right + 6, level, f"{name} {score:.2f}", 13, bold=strong)
    if len(many):
        spread = 0.5 * (np.arange(len(many)) * 0.618 % 1 - 0.5)  # sideways, only to keep dots apart
        chart.dots("scores", (places + spread[:, None]).ravel(), many.ravel(), BLUE, 4)
        chart.dashes("means", places, many.mean(axis=0), 55)
    chart.line("own", places, own[:, 0], ORANGE)
    on_scale = own[:, 0] >= chart.y.ends[0]  # the line marks the others with a triangle
    for x, y in chart.pixels(places[on_scale], own[on_scale, 0]):
        picture.path(f"M{x} {y - 9}l9 9l-9 9l-9 -9z", INK, ORANGE, width=1.5)

    for row, (name, colour) in enumerate([(f"◆ set {data_set}", ORANGE), ("its cells", INK)]):
        picture.text(0, 404 + 19 * row, name, colour=colour, bold=not row)
    picture.text(0, 459, "— mean", bold=True)
    for place, (score, filled, empty, thin) in enumerate(own):
        x = chart.pixels(place, 5)[0][0]
        picture.text(x, 404, shown(score), 15, "middle", ORANGE, bold=True)
        picture.text(x, 423, f"{filled:,.0f} filled, {thin:.0f} thin", 13, "middle")
        picture.text(x, 439, f"{empty:,.0f} empty", 13, "middle")
        picture.text(x, 459, *_mean(many[:, place]), "middle", INK if len(many) else GREY, True)
    return picture
