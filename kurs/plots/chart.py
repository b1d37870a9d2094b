"""Axes with fixed limits. Whatever falls outside them is marked at the edge."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from kurs.plots.picture import BLUE, GREY, INK, ORANGE, PAPER, Picture, point, rectangle


@dataclass(frozen=True)
class Axis:
    """Runs from the first tick to the last, unless `limits` says otherwise."""

    ticks: Sequence[float]
    label: str = ""
    warp: Callable[[Any], Any] = np.asarray
    limits: tuple[float, float] | None = None
    names: Sequence[str] | None = None

    @property
    def ends(self) -> tuple[float, float]:
        return self.limits or (self.ticks[0], self.ticks[-1])

    def share(self, values: Any) -> np.ndarray:
        """How far along the axis each value lies, from 0 to 1."""
        low, high = self.warp(self.ends)
        return (self.warp(np.clip(values, *self.ends)) - low) / (high - low)

    def labelled(self) -> Any:
        names = self.names or [f"{tick:,g}".replace("-", "−") for tick in self.ticks]
        return zip(self.share(self.ticks).tolist(), names, strict=True)


SWEEPS = Axis((0, 2, 10, 20, 40, 100, 200), "sweep (early ones stretched)", np.sqrt)


class Chart:
    """`area` is (x, y, width, height), with room for the title and the labels."""

    def __init__(
        self, picture: Picture, area: tuple[float, ...], title: str, x: Axis, y: Axis
    ) -> None:
        self.picture, self.x, self.y = picture, x, y
        margin = 14 + 8 * max(len(name) for _, name in y.labelled())
        self.left, self.right = area[0] + margin, area[0] + area[2] - 20
        self.top, self.bottom = area[1] + 30, area[1] + area[3] - 40
        picture.title(area[0], area[1] + 11, title)
        lines = ""
        for share, name in y.labelled():
            level = self.bottom - share * (self.bottom - self.top)
            lines += f"M{self.left} {level:.1f}H{self.right}"
            picture.text(self.left - 6, level, name, 13, "end")
        picture.path(lines, GREY, opacity=0.3)
        lines = f"M{self.left} {self.bottom}H{self.right}"
        for share, name in x.labelled():
            along = self.left + share * (self.right - self.left)
            lines += f"M{along:.1f} {self.bottom}v4"
            picture.text(along, self.bottom + 13, name, 13, "middle")
        picture.path(lines, GREY)
        picture.text((self.left + self.right) / 2, self.bottom + 30, x.label, 13, "middle")

    def pixels(self, xs: Any, ys: Any) -> list[tuple[float, float]]:
        """Where points land. One that is not a number is left out."""
        xs, ys = np.broadcast_arrays(np.atleast_1d(xs), np.atleast_1d(ys))
        known = ~np.isnan(ys)
        across = self.left + self.x.share(xs[known]) * (self.right - self.left)
        down = self.bottom - self.y.share(ys[known]) * (self.bottom - self.top)
        return list(zip(across.round(1).tolist(), down.round(1).tolist(), strict=True))

    def _record(self, name: str, xs: Any, ys: Any, colour: str) -> list[tuple[float, float]]:
        xs, ys = self.picture.data[name] = np.broadcast_arrays(np.atleast_1d(xs), ys)
        self._mark_outside(xs, ys, colour)
        return self.pixels(xs, ys)

    def _mark_outside(self, xs: np.ndarray, ys: np.ndarray, colour: str) -> None:
        for beyond, tip in (ys < self.y.ends[0], 7), (ys > self.y.ends[1], -7):
            if beyond.any():
                edge = self.pixels(xs[beyond], ys[beyond])
                spaced = {x // 30: (x, y) for x, y in edge}.values()
                arrows = "".join(f"M{x - 5} {y}h10l-5 {tip}z" for x, y in spaced)
                self.picture.path(arrows, fill=colour)

    def line(self, name: str, xs: Any, ys: Any, colour: str = BLUE, dashed: bool = False) -> None:
        if points := self._record(name, xs, ys, colour):
            outline = "M" + "L".join(f"{x} {y}" for x, y in points)
            self.picture.path(outline, colour, width=2.5, dashed=dashed)
            if not dashed and self.y.ends[0] <= np.ravel(ys)[-1] <= self.y.ends[1]:
                self.picture.dot(*points[-1], 9, colour)

    def dots(self, name: str, xs: Any, ys: Any, colour: str = BLUE, size: float = 10) -> None:
        outline = "".join(point(*at) for at in self._record(name, xs, ys, colour))
        self.picture.path(outline, colour, width=size, rounded=True)

    def dashes(self, name: str, xs: Any, ys: Any, reach: float = 16) -> None:
        outline = "".join(
            f"M{x - reach} {y}h{2 * reach}" for x, y in self._record(name, xs, ys, INK)
        )
        self.picture.path(outline, INK, width=2.5)

    def bars(self, name: str, xs: Any, ys: Any, width: float, outlined: bool = False) -> None:
        base = self.pixels(self.x.ends[0], 0.0)[0][1]
        tops = self._record(name, xs, ys, INK)
        outline = "".join(rectangle(x - width / 2, y, width, base - y) for x, y in tops)
        self.picture.path(outline, *((ORANGE, "none") if outlined else (BLUE, BLUE)), width=1.5)

    def band(self, name: str, xs: Any, lows: Any, highs: Any, colour: str = BLUE) -> None:
        self.picture.data[name] = xs, lows, highs
        self._mark_outside(np.tile(xs, 2), np.append(lows, highs), colour)
        if points := self.pixels(xs, lows) + self.pixels(xs, highs)[::-1]:
            outline = "M" + "L".join(f"{x} {y}" for x, y in points) + "z"
            self.picture.path(outline, colour, colour, width=4 * (len(xs) == 1), opacity=0.25)

    def level(self, name: str, y: float) -> None:
        """A dashed line across the chart: the exact answer."""
        self.picture.data[name] = y
        self.picture.path(
            f"M{self.left} {self.pixels(self.x.ends[0], y)[0][1]}H{self.right}",
            INK,
            width=2,
            dashed=True,
        )

    def note(self, x: float, y: float, text: str, lift: float = 0, colour: str = INK) -> None:
        for across, down in self.pixels(x, y):
            self.picture.text(across, down - lift, text, 13, "middle", colour, halo=PAPER)

    def key(self, *entries: tuple[str, str], top: bool = False) -> None:
        """Lines of (text, colour) in the right-hand corner. Each text starts with its own sign."""
        first = self.top + 10 if top else self.bottom + 6 - 18 * len(entries)
        for row, (text, colour) in enumerate(entries):
            self.picture.text(self.right - 2, first + 18 * row, text, 14, "end", colour, halo=PAPER)
