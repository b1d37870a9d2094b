"""Maps of the 243 field-visit states: a row for (A1, A2), a column for (A3, A4, A5)."""

from dataclasses import dataclass
from functools import cache

import numpy as np

from kurs.learners.results import ActionValues
from kurs.measures.coverage import WELL_SAMPLED
from kurs.plots.colours import Scale, by_colour
from kurs.plots.picture import GREY, INK, Picture, point, rectangle

ROWS, COLUMNS = 9, 27
SURE, UNSURE = "#17477a", "#fcc46c"


@dataclass(frozen=True)
class StateMap:
    x: float
    y: float
    w: float  # of one cell
    h: float

    def corner(self, state: int) -> tuple[float, float]:
        return self.x + state % COLUMNS * self.w, self.y + state // COLUMNS * self.h

    def centre(self, state: int) -> tuple[float, float]:
        x, y = self.corner(state)
        return x + self.w / 2, y + self.h / 2

    def sheet(self, picture: Picture) -> None:
        # White in the dark theme too, where a blank would look like the darkest value.
        picture.box(self.x, self.y, COLUMNS * self.w, ROWS * self.h, fill="#fff")
        picture.clickable(self.x, self.y, self.w, self.h, ROWS, COLUMNS)

    def rule(self, picture: Picture, selected: int | None) -> None:
        def lines(columns: range, rows: range) -> str:
            down = [f"M{self.x + c * self.w} {self.y}v{ROWS * self.h}" for c in columns]
            return "".join(
                down + [f"M{self.x} {self.y + r * self.h}h{COLUMNS * self.w}" for r in rows]
            )

        picture.path(lines(range(3, COLUMNS, 3), range(0)), GREY, opacity=0.35)
        picture.path(lines(range(0, COLUMNS + 1, 9), range(0, ROWS + 1, 3)), "#555")
        if selected is not None:
            picture.selection(*self.corner(selected), self.w, self.h)

    def label_rows(self, picture: Picture) -> None:
        for row in range(0, ROWS, 1 if self.h >= 15 else 3):
            name = np.base_repr(row, 3).zfill(2)
            picture.text(self.x - 5, self.y + (row + 0.5) * self.h, name, 13, "end")

    def label_columns(self, picture: Picture) -> None:
        for column in range(0, COLUMNS, 3):
            name = np.base_repr(column, 3).zfill(3)
            x, y = self.x + column * self.w, self.y + ROWS * self.h
            picture.text(x + self.w / 2, y + 11, name, 13, "middle")

    def values(
        self, picture: Picture, name: str, values: np.ndarray, counts: np.ndarray, scale: Scale
    ) -> None:
        """Blank where there are no samples, a dot where there are few, and otherwise full."""
        picture.data[name] = np.where(counts > 0, values, np.nan), counts
        shades, (boxes, points) = scale.shades(values), _outlines(self)
        full, thin = counts >= WELL_SAMPLED, (counts > 0) & (counts < WELL_SAMPLED)
        self.sheet(picture)
        for colour, outline in by_colour(shades[full].tolist(), boxes[full]).items():
            picture.path(outline, fill=colour)
        for colour, outline in by_colour(shades[thin].tolist(), points[thin]).items():
            picture.path(outline, colour, width=round(0.6 * min(self.w, self.h), 1), rounded=True)


@cache
def _outlines(where: StateMap) -> tuple[np.ndarray, np.ndarray]:
    states = range(ROWS * COLUMNS)
    boxes = [rectangle(*where.corner(state), where.w, where.h) for state in states]
    return np.array(boxes, object), np.array([point(*where.centre(s)) for s in states], object)


def axes_note(picture: Picture, x: float, y: float) -> None:
    picture.text(x, y, "row: delay classes of A1 A2  ·  column: of A3 A4 A5", 13, "middle")


def sample_key(picture: Picture, x: float, y: float) -> None:
    """330 pixels wide."""
    for left, text in (x, "untried"), (x + 88, "1–4 samples"), (x + 214, "5 or more"):
        picture.box(left, y - 7, 15, 14, fill="#fff", stroke=GREY)
        picture.text(left + 20, y, text)
    picture.dot(x + 95.5, y, 8, "#21918c")
    picture.box(x + 214, y - 7, 15, 14, fill="#21918c")


def heatmaps(
    picture: Picture, x: float, title: str, table: ActionValues, scale: Scale, selected: int
) -> None:
    """One map for each action. Takes 740 by 400 pixels."""
    picture.title(x, 11, title)
    sample_key(picture, x + 385, 11)
    for action, name in enumerate(table.layout.action_names):
        where = StateMap(x + 24 + 334 * (action % 2), 42 + 114 * (action // 2), 12, 10.5)
        where.values(picture, name, table.values[:, action], table.counts[:, action], scale)
        where.rule(picture, selected)
        label = "stay home" if name == "home" else f"visit {name}"
        picture.text(where.x, where.y - 9, label, bold=True)
        if action % 2 == 0:
            where.label_rows(picture)
        if action >= 4:
            where.label_columns(picture)
    axes_note(picture, x + 353, 393)
    scale.draw(picture, x + 692, 42, 310, table.values[table.counts > 0])


def value_map(
    picture: Picture,
    where: StateMap,
    name: str,
    values: np.ndarray,
    counts: np.ndarray,
    scale: Scale,
    selected: int,
) -> None:
    where.values(picture, name, values, counts, scale)
    where.rule(picture, selected)
    where.label_rows(picture)
    where.label_columns(picture)


def decision_map(
    picture: Picture, x: float, table: ActionValues, policy: np.ndarray, selected: int, h: float
) -> None:
    """What the policy does in each state, on how many samples. Takes 740 by 9·h + 90 pixels."""
    samples = table.counts[np.arange(len(policy)), policy]
    picture.data["decisions"] = policy, samples
    picture.title(x, 11, "The policy: whom it visits (H: stays home), and on how many samples")
    where = StateMap(x + 24, 50, 26, h)
    where.sheet(picture)
    kinds = [
        ("no samples", samples == 0, "#fff", "#777"),
        ("1–4 samples", (samples > 0) & (samples < WELL_SAMPLED), UNSURE, "#000"),
        ("5 or more", samples >= WELL_SAMPLED, SURE, "#fff"),
    ]
    for index, (name, chosen, fill, ink) in enumerate(kinds):
        picture.path("".join(_outlines(where)[0][chosen]), fill=fill)
        for state in np.flatnonzero(chosen).tolist():
            letter = "12345H"[policy[state]]
            picture.text(*where.centre(state), letter, 14, "middle", ink, bold=index > 0)
        left = x + 24 + 235 * index
        picture.box(left, 27, 20, 14, fill=fill, stroke=GREY)
        picture.text(left + 26, 34, f"{name}: {chosen.sum()} states", colour=INK)
    where.rule(picture, selected)
    where.label_rows(picture)
    where.label_columns(picture)
    axes_note(picture, x + 375, where.y + ROWS * h + 28)
