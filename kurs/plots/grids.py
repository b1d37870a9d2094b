"""Grid worlds, with values and arrows in their cells."""

from collections.abc import Callable, Sequence

import numpy as np

from kurs.plots.colours import Scale, by_colour, text_on
from kurs.plots.picture import GREY, Picture, rectangle, shown
from kurs.worlds.grid import MOVES, Grid

MIN_FOR_ARROWS, MIN_FOR_NUMBERS = 14, 52  # pixels a cell


class GridView:
    """Draws a grid's walls, ends and shading as large as fits `area`. NaN leaves a cell blank."""

    def __init__(
        self,
        picture: Picture,
        area: tuple[float, ...],
        name: str,
        grid: Grid,
        values: np.ndarray,
        scale: Scale,
    ) -> None:
        self.picture, self.grid = picture, grid
        rows, self.columns = grid.symbols.shape
        self.x, self.y = area[0] + 1, area[1] + 1
        self.size = size = min((area[2] - 2) / self.columns, (area[3] - 2) / rows, 135)
        picture.data[name] = values
        picture.clickable(self.x, self.y, size, size, rows, self.columns)
        picture.box(self.x, self.y, size * self.columns, size * rows, fill="#fff", stroke=GREY)

        self.free = np.flatnonzero(~grid.terminal).tolist()
        shades = scale.shades(values).tolist()
        known = [state for state in self.free if not np.isnan(values[state])]
        self.ink = dict.fromkeys(range(len(values)), "#000") | {
            s: text_on(shades[s]) for s in known
        }
        filled = by_colour([shades[state] for state in known], map(self._outline, known))
        for colour, outline in filled.items():
            picture.path(outline, "#fff", colour, width=min(1.5, size / 20))
        picture.path("".join(map(self._outline, set(self.free) - set(known))), GREY)
        walls = np.flatnonzero(grid.walls).tolist()
        picture.path("".join(map(self._outline, walls)), GREY, "#d0d0d0")
        crosses = ("M{:.1f} {:.1f}".format(*self.corner(state)) for state in walls)
        stroke = f"l{size:.1f} {size:.1f}m0 {-size:.1f}l{-size:.1f} {size:.1f}"
        picture.path("".join(start + stroke for start in crosses), GREY)
        for state in np.flatnonzero(grid.terminal & ~grid.walls.ravel()).tolist():
            prize, symbol = grid.prizes.flat[state], grid.symbols.flat[state]
            picture.path(self._outline(state), "#000", "#fff", width=min(2, size / 10))
            if size >= MIN_FOR_NUMBERS:
                self.write(
                    state, ["goal" if symbol == "G" else "pit", f"{prize:+.3g}".replace("-", "−")]
                )
            else:
                picture.text(*self.centre(state), symbol, 0.7 * size, "middle", "#000", bold=True)
        for state in np.flatnonzero(grid.symbols == "S").tolist():
            x, y = self.corner(state)
            picture.text(
                x + 3, y + min(9, size / 2), "S", min(13, size), colour=self.ink[state], bold=True
            )

    def corner(self, state: int) -> tuple[float, float]:
        row, column = divmod(state, self.columns)
        return self.x + column * self.size, self.y + row * self.size

    def centre(self, state: int) -> tuple[float, float]:
        x, y = self.corner(state)
        return x + self.size / 2, y + self.size / 2

    def _outline(self, state: int) -> str:
        return rectangle(*self.corner(state), self.size, self.size)

    def write(self, state: int, lines: Sequence[str]) -> None:
        """The first line is large. Any others are smaller, below it."""
        x, y = self.centre(state)
        small = min(15, self.size / 5.5)
        top = y - (len(lines) - 1) * (small + 3) / 2
        for index, line in enumerate(lines):
            size = small if index else min(19, self.size / 4.7)
            level = top + index * (small + 3) + 2 * bool(index) - 1
            self.picture.text(x, level, line, size, "middle", self.ink[state], bold=not index)

    def fill(self, lines_for: Callable[[int], Sequence[str]]) -> None:
        if self.size >= MIN_FOR_NUMBERS:
            for state in self.free:
                self.write(state, lines_for(state))

    def action_values(self, q: np.ndarray) -> None:
        """Each move's value, on the side of the cell that the move leads to."""
        self.picture.data["Q"] = q
        for state in self.free:
            x, y = self.centre(state)
            for value, (down, right) in zip(q[state], MOVES.values(), strict=True):
                at = x + 0.33 * right * self.size, y + (0.33 * down + 0.15 * abs(right)) * self.size
                self.picture.text(*at, shown(value), 13, "middle", self.ink[state])

    def arrows(self, chosen: np.ndarray) -> None:
        """A triangle at the cell's edge for each True in chosen[state, action]."""
        self.picture.data["arrows"] = chosen
        if self.size < MIN_FOR_ARROWS:
            return
        reach = 0.48 * self.size
        head = min(8, self.size / 11) if self.size >= MIN_FOR_NUMBERS else 0.25 * self.size
        outlines = {"#000": "", "#fff": ""}
        for state in self.free:
            x, y = self.centre(state)
            for on, (down, right) in zip(chosen[state].tolist(), MOVES.values(), strict=True):
                if on:
                    outlines[self.ink[state]] += (
                        f"M{x + reach * right:.1f} {y + reach * down:.1f}"
                        f"l{head * (down - right):.1f} {head * (right - down):.1f}"
                        f"l{-2 * head * down:.1f} {-2 * head * right:.1f}z"
                    )
        for colour, outline in outlines.items():
            self.picture.path(outline, fill=colour)

    def select(self, state: int) -> None:
        x, y = self.corner(state)
        self.picture.selection(x + 2, y + 2, self.size - 4, self.size - 4)
