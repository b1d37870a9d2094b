"""Grid worlds, built from a map typed as text."""

import re

import numpy as np

from kurs.base import checks
from kurs.base.board import MOVES, Board
from kurs.base.layout import Layout
from kurs.base.outcomes import Listing
from kurs.base.tracebacks import told_briefly
from kurs.language.numerals import INVISIBLE, read_number
from kurs.words import _, ngettext
from kurs.worlds.mdp import HORIZON, MDP

LAST_STEPS = ("added", "replaced")
MAX_GRID_CELLS = 100_000
MAX_MAP_CHARACTERS = 2_000_000
_CELL = re.compile(r"[+\-−–]\d*[.,\u066b]?\d+|\S")


class Grid(MDP):
    """An MDP whose states are the cells (row, column) of a map. The actions are `MOVES`.

    Parameters
    ----------
    text : one row a line. `.` is free, `#` a wall, `S` a start, `G` a goal and `P` a pit.
        A signed number, such as `+10` or `-0.5`, is a goal or pit with that reward.
    step_cost : what every move costs. A move into a wall or off the edge stays put.
    slip : the chance of going sideways instead, half of it to each side
    goal, pit : the reward for entering a `G` or a `P`, which ends the episode
    last_step : whether that reward is "added" to the move's cost, or the cost is "replaced"
    """

    def __init__(
        self,
        text: str,
        step_cost: float = 0.04,
        slip: float = 0.0,
        discount: float = 1.0,
        goal: float = 1.0,
        pit: float = -1.0,
        last_step: str = "added",
        horizon: int = HORIZON,
    ) -> None:
        if last_step not in LAST_STEPS:
            raise ValueError(
                _('last_step must be "added" or "replaced", not {last_step!r}', last_step=last_step)
            )
        self.step_cost = checks.number("step_cost", step_cost)
        slip = checks.rate("slip", slip)
        named = {"G": checks.number("goal", goal), "P": checks.number("pit", pit)}
        with told_briefly(ValueError):
            self.symbols, self.prizes = _read_map(text, named)
        self.walls = self.symbols == "#"
        ends = np.isin(self.symbols, ["G", "P"])

        entering = self.prizes - self.step_cost * (~ends if last_step == "replaced" else 1)
        states = np.flatnonzero(~(ends | self.walls))
        landings = np.column_stack([self._landing(*move)[states] for move in MOVES.values()])
        actions, turns = np.arange(len(MOVES))[:, None], np.array([0, 1, -1])
        landing = landings[:, (actions + turns) % len(MOVES)]  # [state, action, turn]
        chances = np.array([1 - slip, slip / 2, slip / 2])
        columns = states[:, None, None], actions, chances, landing, entering.ravel()[landing], 0
        outcomes = np.stack(np.broadcast_arrays(*columns)).reshape(len(columns), -1).T

        starts = (self.symbols == "S").ravel()
        board = Board(self.symbols, self.prizes, tuple(MOVES.values()))
        listing = Listing(Layout(self.symbols.shape, tuple(MOVES), board=board), outcomes)
        terminal = (ends | self.walls).ravel()  # walls keep a state number but are never entered
        start = starts / starts.sum() if starts.any() else None
        super().__init__(listing, None, discount, terminal, start, horizon)

    def _landing(self, down: int, right: int) -> np.ndarray:
        height, width = self.walls.shape
        rows, columns = np.indices(self.walls.shape)
        to_row, to_column = (rows + down).clip(0, height - 1), (columns + right).clip(0, width - 1)
        blocked = self.walls[to_row, to_column]
        return np.where(blocked, rows * width + columns, to_row * width + to_column).ravel()


def _read_map(text: str, named: dict[str, float]) -> tuple[np.ndarray, np.ndarray]:
    """Each cell's symbol, and the reward for entering it.

    A message counts lines and squares from 1, as they were typed. It never says "row" or "column",
    which count from 0 and name a state.
    """
    checks.instance("text", text, str)
    if len(text) > MAX_MAP_CHARACTERS:
        raise _too_large()
    rows: list[list[str]] = []
    meanings: dict[str, tuple[str, float]] = {}  # each spelling is read only once
    for line_number, line in enumerate(text.splitlines(), start=1):
        cells = _CELL.findall(INVISIBLE.sub("", line))
        if not cells:
            continue
        if (len(rows) + 1) * len(cells) > MAX_GRID_CELLS:
            raise _too_large()
        if not rows:
            first_line = line_number
        for square, cell in enumerate(cells, start=1):
            if cell not in meanings:
                meanings[cell] = _read_cell(cell, named, line=line_number, square=square)
        rows.append(cells)
        if len(cells) != len(rows[0]):
            raise ValueError(
                ngettext(
                    "Line {line} of the map has {n} square, but line {first} has {width}.",
                    "Line {line} of the map has {n} squares, but line {first} has {width}.",
                    len(cells),
                    line=line_number,
                    first=first_line,
                    width=len(rows[0]),
                )
            )
    if not any(symbol in "S." for symbol, _prize in meanings.values()):
        raise ValueError(
            _("The map has no square to stand on. Type rows such as {example}", example="S..G")
        )
    numbers = {cell: number for number, cell in enumerate(meanings)}
    squares = np.array([[numbers[cell] for cell in row] for row in rows])
    symbols, prizes = map(np.array, zip(*meanings.values(), strict=True))
    return symbols[squares], prizes[squares]


def _too_large() -> ValueError:
    return ValueError(
        ngettext(
            "The map is too large: the limit is {n:,} square.",
            "The map is too large: the limit is {n:,} squares.",
            MAX_GRID_CELLS,
        )
    )


def _read_cell(cell: str, named: dict[str, float], **place: int) -> tuple[str, float]:
    if len(cell) > 1:
        prize = _read_prize(cell, **place)
        return "P" if prize < 0 else "G", prize
    if cell not in ".#SGPsgp":
        raise ValueError(
            _(
                "Line {line} of the map, square {square}: unknown symbol {symbol}. "
                "Use {symbols}, or a reward with its sign, such as {example}.",
                symbol=repr(cell),
                symbols=". # S G P",
                example="+5",
                **place,
            )
        )
    return cell.upper(), named.get(cell.upper(), 0.0)


def _read_prize(cell: str, **place: int) -> float:
    try:
        prize = read_number(cell)
    except ValueError as error:
        where = _("Line {line} of the map, square {square}: unclear reward.", **place)
        raise ValueError(f"{where} {error}") from None
    if abs(prize) > checks.LARGEST_NUMBER:
        raise ValueError(
            _(
                "Line {line} of the map, square {square}: "
                "a reward must be from {low:+,.0f} to {high:+,.0f}.",
                low=-checks.LARGEST_NUMBER,
                high=checks.LARGEST_NUMBER,
                **place,
            )
        )
    return prize
