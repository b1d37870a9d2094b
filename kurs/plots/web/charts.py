"""Curves, bars and intervals. An SVG is stretched to its box. Its text is HTML, which is not."""

from html import escape

import numpy as np

from kurs.plots import reading
from kurs.plots.lettering import directed
from kurs.plots.panels import Bar, Bars, Curves, Interval, Intervals, Series
from kurs.plots.scales import Axis
from kurs.plots.web.boxes import written

SIDE = 10_000
MARKS = {"|": "cap", "●": "mean", "◀": "less", "▶": "more"}


def _series(series: Series, across: Axis, up: Axis) -> str:
    def xs(values: np.ndarray) -> list[int]:
        return (SIDE * across.share(values)).round().astype(int).tolist()

    def ys(values: np.ndarray | float) -> list[int]:
        return np.atleast_1d(SIDE * (1 - up.share(values))).round().astype(int).tolist()

    def path(kind: str, outline: str) -> str:
        return f'<path class="k-{kind}" color="{series.colour}" d="{outline}"/>'

    x, y, top = series.points(across)
    if not len(x):
        return ""
    if series.style in ("bars", "outlines", "dashes"):
        sides = xs(x - series.width / 2), ys(y), xs(x + series.width / 2)
        shape = (
            "M{} {}H{}" if series.style == "dashes" else f"M{{}} {ys(0)[0]}V{{}}H{{}}V{ys(0)[0]}z"
        )
        return path(series.style, "".join(map(shape.format, *sides)))
    points = list(map("{} {}".format, xs(x), ys(y)))
    if series.style == "band":
        back = map("{} {}".format, xs(x[::-1]), ys(top[::-1]))
        return path("band", f"M{'L'.join([*points, *back])}z")
    if series.style in ("dots", "specks"):  # lines of no length, which a round pen draws as dots
        return path(series.style, "".join(f"M{point}h0" for point in points))
    line = path(series.style, "M" + "L".join(points))
    if series.style == "line" and up.ends[0] <= y[-1] <= up.ends[1]:
        return line + path("end", f"M{points[-1]}h0")
    return line


def _below(axis: Axis) -> str:
    ticks = "".join(
        f'<span style="left:{place:.2%}">{escape(directed(text))}</span>'
        for place, text in zip(axis.share(axis.ticks), axis.texts, strict=True)
    )
    label = f'<div class="k-across">{escape(directed(axis.label))}</div>'
    # Where each name has an equal slot to itself, a long one can wrap. A number must not.
    wordy = max(map(len, axis.texts), default=0) > 8
    slots = " data-slots" if wordy and tuple(axis.ends) == (-0.5, len(axis.ticks) - 0.5) else ""
    return f'<div class="k-below" dir="ltr"{slots}>{ticks}</div>{label}'


def curves(panel: Curves) -> str:
    levels = 1 - panel.y.share(panel.y.ticks)
    lines = "".join(f"M0 {SIDE * level:.0f}H{SIDE}" for level in levels)
    marks = "".join(_series(series, panel.x, panel.y) for series in panel.series)
    left = "".join(
        f'<span style="top:{level:.2%}">{escape(directed(text))}</span>'
        for level, text in zip(levels, panel.y.texts, strict=True)
    )
    beyond = "".join(
        f'<i style="left:{panel.x.share(x):.2%};top:{0 if above else 100}%;color:{colour}">'
        f"{'▲' if above else '▼'}</i>"
        for x, above, colour in panel.beyond()
    )
    spoken = " ".join(reading.curves_text(panel)) or panel.title
    return (
        f'<div class="k-chart" dir="ltr" role="img" aria-label="{escape(spoken)}">'
        f'<div class="k-left">{left}</div><div class="k-area" style="--height:{panel.height:g}em">'
        f'<svg viewBox="0 0 {SIDE} {SIDE}" preserveAspectRatio="none">'
        f'<path class="k-ruled" d="{lines}"/>{marks}</svg>{beyond}</div>'
        f"{_below(panel.x)}</div>"
    )


def _track(bar: Bar, axis: Axis) -> str:
    low, high = axis.ends

    def stretch(start: float, end: float, look: str) -> str:
        left, right = sorted(min(max((at - low) / (high - low), 0), 1) for at in (start, end))
        return f'<span style="left:{left:.2%};width:{right - left:.2%}{look}></span>'

    if not (spans := bar.spans()):
        return ""
    marks = "".join(stretch(start, end, f';background:{colour}"') for start, end, colour in spans)
    end = spans[-1][1]
    if bar.margin > 0:
        marks += stretch(end - bar.margin, end + bar.margin, '" class="k-margin"')
    if not low <= end <= high:
        marks += '<i style="left:0">◀</i>' if end < low else '<i style="right:0">▶</i>'
    return marks


def bars(panel: Bars) -> str:
    lines = "".join(
        f'{written("div", bar.label)}<div class="k-track" aria-hidden="true" dir="ltr">'
        f"{_track(bar, panel.axis)}</div>{written('div', bar.text)}"
        for bar in panel.bars
    )
    return f'<div class="k-bar-rows" style="--thick:{panel.thickness:g}em">{lines}</div>'


def _reach(row: Interval, axis: Axis, exact: float) -> str:
    places, signs = zip(*row.marks(axis), strict=True)
    left, right, line, *shares = axis.share([*row.ends, exact, *places])
    marks = "".join(
        f'<i class="k-{MARKS[sign]}" style="left:{at:.2%}"></i>'
        for at, sign in zip(shares, signs, strict=True)
    )
    kind = "k-reach k-endless" if row.endless else "k-reach"
    return (
        f'<div class="{kind}" aria-hidden="true">'
        f'<i class="k-exact" style="left:{line:.2%}"></i>'
        f'<span style="left:{left:.2%};width:{right - left:.2%}"></span>{marks}</div>'
    )


def intervals(panel: Intervals) -> str:
    lines = "".join(
        written("div", row.label) + _reach(row, panel.axis, panel.exact) + written("div", row.text)
        for row in panel.intervals
    )
    size = f"--step:{panel.step:g}em"
    return f'<div class="k-intervals" style="{size}">{lines}{_below(panel.axis)}</div>'
