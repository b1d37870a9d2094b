"""The kinds of panel. A panel is data: size and direction enter only when it is drawn.

Heights and widths are in ems, the height of a letter, and say how much room a panel would like.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import KW_ONLY, dataclass, field, replace
from itertools import accumulate
from typing import Any, Literal, NamedTuple

import numpy as np

from kurs.plots.colours import BLUE, INK
from kurs.plots.scales import Axis

Style = Literal["line", "dashed", "level", "dots", "specks", "dashes", "bars", "outlines", "band"]
SIGNS = {
    "line": "━", "dashed": "╍", "level": "╍", "dots": "●", "specks": "•", "dashes": "—",
    "bars": "■", "outlines": "□", "band": "▒",
}  # fmt: skip


@dataclass(frozen=True)
class Phrase:
    """Text with a look. A formula runs from left to right in any language."""

    text: str
    colour: str = INK
    strong: bool = False
    formula: bool = False


Words = str | Phrase


def phrase(words: Words) -> Phrase:
    return words if isinstance(words, Phrase) else Phrase(words)


def figure(text: str, colour: str = INK, strong: bool = False) -> Phrase:
    return Phrase(text, colour, strong, formula=True)


def marked(name: str, chosen: bool, sign: str = "★") -> Phrase:
    """The one that is chosen is strong, and has a sign too."""
    return Phrase(f"{name}\xa0{sign}", strong=True) if chosen else Phrase(name)


class Key(NamedTuple):
    sign: str
    colour: str
    text: str


@dataclass(frozen=True, eq=False)
class Panel:
    title: str
    _: KW_ONLY
    notes: Sequence[Words] = ()
    legend: Sequence[Key] = ()
    for_state: Callable[[int], "Panel"] | None = field(default=None, compare=False, repr=False)

    @property
    def key(self) -> Sequence[Key]:
        return self.legend


def of_state(state: int, make: Callable[[int], Panel]) -> Panel:
    """The picked state's panel, which can give any other state's too.

    A page then offers every state. So nothing else in the picture may depend on the state, but for
    its outline on maps. `make` is called for each, and should do little.
    """
    return replace(make(state), for_state=make)


@dataclass(frozen=True, eq=False)
class Series:
    """Points where y is NaN are left out. A band runs from y up to `top`. A level needs no x."""

    x: Any
    y: Any
    label: str = ""
    colour: str = BLUE
    style: Style = "line"
    _: KW_ONLY
    top: Any = None
    width: float = 0.8  # of a bar or a dash, along x

    def points(self, across: Axis) -> np.ndarray:
        """Rows of x, y and top."""
        x = across.ends if self.style == "level" else self.x
        rows = np.empty((3, np.size(x)))
        rows[0], rows[1], rows[2] = x, self.y, self.y if self.top is None else self.top
        return rows[:, ~np.isnan(rows[1])]


@dataclass(frozen=True, eq=False)
class Curves(Panel):
    x: Axis
    y: Axis
    series: Sequence[Series]
    height: float = 12

    @property
    def key(self) -> Sequence[Key]:
        named = (Key(SIGNS[s.style], s.colour, s.label) for s in self.series if s.label)
        return [*named, *self.legend]

    def beyond(self) -> Iterator[tuple[float, bool, str]]:
        """Where a series leaves the chart: its x, whether at the top, and its colour."""
        for series in self.series:
            x, bottom, top = series.points(self.x)
            for above, out in (False, bottom < self.y.ends[0]), (True, top > self.y.ends[1]):
                if out.any():
                    _, spaced = np.unique((12 * self.x.share(x[out])).round(), return_index=True)
                    yield from ((at, above, series.colour) for at in x[out][spaced].tolist())


class Bar(NamedTuple):
    """Its `parts`, each a length and a colour, lie end to end from 0. `margin` is the end's ±."""

    label: Words
    parts: Sequence[tuple[float, str]]
    text: Words = ""
    margin: float = 0

    def spans(self) -> list[tuple[float, float, str]]:
        ends = [0.0, *accumulate(float(length) for length, _ in self.parts)]
        return [(ends[i], ends[i + 1], colour) for i, (_, colour) in enumerate(self.parts)]


@dataclass(frozen=True, eq=False)
class Bars(Panel):
    """Bars that lie on their side, each with its name and its number. The axis is even."""

    axis: Axis
    bars: Sequence[Bar]
    thickness: float = 0.8


class Interval(NamedTuple):
    """A dot on a line. The line is dotted if its ends are infinite, and a NaN mean has no dot."""

    label: Words
    mean: float
    ends: tuple[float, float]
    text: Words = ""

    @property
    def endless(self) -> bool:
        return bool(np.isinf(self.ends).all())

    def marks(self, axis: Axis) -> list[tuple[float, str]]:
        """Places and signs. An end beyond the axis is an arrow, and a mean there is left out."""
        low, high = axis.ends
        ends = [
            (low, "◀") if end < low else (high, "▶") if end > high else (end, "|")
            for end in self.ends
        ]
        dot = [(self.mean, "●")] if low <= self.mean <= high else []
        return [*dict.fromkeys(ends), *dot]


@dataclass(frozen=True, eq=False)
class Intervals(Panel):
    """Named intervals, one above another, and a dashed line through them all at `exact`."""

    axis: Axis
    intervals: Sequence[Interval]
    exact: float
    step: float = 3  # from one row to the next


@dataclass(frozen=True, eq=False)
class Rows(Panel):
    """A table. The first cell of a row names it."""

    header: Sequence[str]
    rows: Sequence[Sequence[Words]]
    lit: int | None = None  # the row to mark


class Card(NamedTuple):
    lines: Sequence[Words]
    look: Literal["boxed", "lit", "bare"] = "boxed"


@dataclass(frozen=True, eq=False)
class Cards(Panel):
    """Small boxes in a line that wraps. `in_order` keeps it left to right in any language."""

    cards: Sequence[Card]
    width: float = 5
    in_order: bool = False


@dataclass(frozen=True, eq=False)
class Text(Panel):
    lines: Sequence[Words]


class Column:
    """Panels one above another. Columns stand side by side, by `share`, while there is room."""

    def __init__(self, *panels: Panel, share: float = 1) -> None:
        self.panels, self.share = panels, share


Part = Panel | Column  # a panel that is in no column takes the whole width
