"""Curves, bars and intervals, each on one matplotlib Axes, in the data's own coordinates."""

from typing import Any

import numpy as np
from matplotlib import rcParams
from matplotlib.axes import Axes

from kurs.plots.colours import BLUE, GREY, INK, ORANGE
from kurs.plots.lettering import directed
from kurs.plots.panels import Bars, Curves, Intervals, Series
from kurs.plots.scales import Axis

PLAIN: dict[str, Any] = {"parse_math": False}  # a name with two $ signs is not a formula
MARKS = {"|": ("|", 11), "●": ("o", 5), "◀": ("<", 7), "▶": (">", 7)}  # markers and their sizes
BOTH_WAYS = {  # the warps that matplotlib lacks. It calls them on values beyond the axis too.
    "root": (lambda x: np.sqrt(np.abs(x)), np.square),
    "costs": (lambda x: np.maximum(-x, 1e-12) ** -0.5, lambda y: -(np.maximum(y, 1e-12) ** -2)),
}


def paint(colour: str) -> str:
    return rcParams["text.color"] if colour == INK else colour


def _ruled(ax: Axes, name: str, axis: Axis) -> None:
    if axis.warp in BOTH_WAYS:
        getattr(ax, f"set_{name}scale")("function", functions=BOTH_WAYS[axis.warp])
    else:
        getattr(ax, f"set_{name}scale")(axis.warp)
    getattr(ax, f"set_{name}ticks")(axis.ticks, list(map(directed, axis.texts)), **PLAIN)
    getattr(ax, f"set_{name}lim")(axis.ends)
    getattr(ax, f"set_{name}label")(directed(axis.label), **PLAIN)


def _series(ax: Axes, series: Series, across: Axis, up: Axis) -> None:
    x, y, top = series.points(across)
    ends_inside = len(y) and up.ends[0] <= y[-1] <= up.ends[1]
    y, top, colour = np.clip(y, *up.ends), np.clip(top, *up.ends), paint(series.colour)
    look: dict[str, Any] = {"color": colour, "clip_on": False}
    match series.style:
        case "bars" | "outlines":
            ax.bar(x, y, series.width, fill=series.style == "bars", edgecolor=colour, **look)
        case "band":
            ax.fill_between(x, y, top, alpha=0.25, **look)
        case "dashes":
            ax.hlines(y, x - series.width / 2, x + series.width / 2, linewidth=2, **look)
        case "dots" | "specks":
            ax.plot(x, y, "o", markersize=6 if series.style == "dots" else 2.5, **look)
        case "line":
            shape = "-o" if ends_inside else "-"
            ax.plot(x, y, shape, markevery=[-1] if len(x) else [], linewidth=2, **look)
        case _:
            ax.plot(x, y, "--", **look)


def curves(ax: Axes, panel: Curves) -> None:
    _ruled(ax, "x", panel.x)
    _ruled(ax, "y", panel.y)
    for series in panel.series:
        _series(ax, series, panel.x, panel.y)
    for x, above, colour in panel.beyond():
        ax.plot(x, panel.y.ends[above], "^" if above else "v", color=paint(colour), clip_on=False)
    ax.minorticks_off()
    ax.grid(axis="y", color=GREY, alpha=0.3)
    ax.spines[["top", "right", "left"]].set_visible(False)
    ax.set_axisbelow(True)


def bars(ax: Axes, panel: Bars) -> None:
    """Bar k lies at height k, counted from the top."""
    low, high = panel.axis.ends
    edge: dict[str, Any] = {"edgecolor": GREY, "linewidth": 0.5, "clip_on": False}
    for row, bar in enumerate(panel.bars):
        for start, end, colour in bar.spans():
            left, right = np.clip([start, end], low, high)
            ax.barh(row, right - left, 0.66, left, color=colour, **edge)
        if bar.parts:
            if bar.margin > 0:
                ax.errorbar(end, row, xerr=bar.margin, color=paint(INK), capsize=3)
            if not low <= end <= high:
                ax.plot(right, row, ">" if end > high else "<", color=paint(INK), clip_on=False)
    ax.set(xlim=(low, high), ylim=(len(panel.bars) - 0.5, -0.5))


def intervals(ax: Axes, panel: Intervals) -> None:
    """Interval k lies at height k, counted from the top."""
    _ruled(ax, "x", panel.axis)
    ax.axvline(panel.exact, color=ORANGE, linestyle="--", linewidth=1.2)
    for level, row in enumerate(panel.intervals):
        colour, line = (GREY, ":") if row.endless else (BLUE, "-")
        ax.plot(np.clip(row.ends, *panel.axis.ends), [level] * 2, line, color=colour, linewidth=2)
        for place, sign in row.marks(panel.axis):
            marker, size = MARKS[sign]
            ax.plot(place, level, marker, color=colour, markersize=size, mew=1.4, clip_on=False)
    ax.set(yticks=[], ylim=(len(panel.intervals) - 0.5, -0.5))
    ax.spines[["top", "right", "left"]].set_visible(False)
