"""Grid worlds, built from a map typed as text."""

import re

import numpy as np

from kurs import checks
from kurs.numerals import read_number
from kurs.worlds.board import MOVES, Board
from kurs.worlds.layout import Layout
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
            raise ValueError(f'last_step must be "added" or "replaced", not {last_step!r}')
        self.step_cost = checks.number("step_cost", step_cost)
        slip = checks.rate("slip", slip)
        named = {"G": checks.number("goal", goal), "P": checks.number("pit", pit)}
        self.symbols, self.prizes = _read_map(text, named)
        self.walls = self.symbols == "#"
        ends = np.isin(self.symbols, ["G", "P"])

        entering = self.prizes - self.step_cost * (~ends if last_step == "replaced" else 1)
        states = np.arange(self.symbols.size)
        landings = [self._landing(*move) for move in MOVES.values()]
        outcomes = []
        for action in range(4):
            for turn, chance in (0, 1 - slip), (1, slip / 2), (-1, slip / 2):
                landing = landings[(action + turn) % 4]
                columns = states, action, chance, landing, entering.ravel()[landing], 0
                outcomes.append(np.column_stack(np.broadcast_arrays(*columns)))

        starts = (self.symbols == "S").ravel()
        board = Board(self.symbols, self.prizes, tuple(MOVES.values()))
        self._store(
            Layout(self.symbols.shape, tuple(MOVES), board=board),
            np.vstack(outcomes),
            discount,
            (ends | self.walls).ravel(),  # walls keep a state number but are never entered
            starts / starts.sum() if starts.any() else None,
            horizon,
        )

    def _landing(self, down: int, right: int) -> np.ndarray:
        rows, columns = np.indices(self.walls.shape)
        blocked = np.pad(self.walls, 1, constant_values=True)[rows + 1 + down, columns + 1 + right]
        width = self.walls.shape[1]
        return (rows * width + columns + ~blocked * (down * width + right)).ravel()


def _read_map(text: str, named: dict[str, float]) -> tuple[np.ndarray, np.ndarray]:
    """Each cell's symbol, and the reward for entering it."""
    checks.instance("text", text, str)
    too_large = f"The map is too large: the limit is {MAX_GRID_CELLS:,} squares."
    if len(text) > MAX_MAP_CHARACTERS:
        raise ValueError(too_large)
    rows: list[list[tuple[str, float]]] = []
    for line_number, line in enumerate(text.removeprefix("\ufeff").splitlines(), start=1):
        cells = _CELL.findall(line)
        if not cells:
            continue
        if (len(rows) + 1) * len(cells) > MAX_GRID_CELLS:
            raise ValueError(too_large)
        place = f"Line {line_number} of the map (row {len(rows)})"
        rows.append([_read_cell(cell, named, place, column) for column, cell in enumerate(cells)])
        if len(cells) != len(rows[0]):
            raise ValueError(f"{place} has {len(cells)} squares, but row 0 has {len(rows[0])}.")
    symbols = np.array([[symbol for symbol, _ in row] for row in rows], dtype=str)
    if not np.isin(symbols, ["S", "."]).any():
        raise ValueError("The map has no square to stand on. Type rows such as S..G")
    return symbols, np.array([[prize for _, prize in row] for row in rows])


def _read_cell(cell: str, named: dict[str, float], place: str, column: int) -> tuple[str, float]:
    if len(cell) > 1:
        try:
            prize = checks.number("a reward", read_number(cell))
        except ValueError as error:
            raise ValueError(f"{place}, column {column}: {error}") from None
        return "P" if prize < 0 else "G", prize
    if cell not in ".#SGPsgp":
        raise ValueError(
            f"{place}, column {column}: unknown symbol {cell!r}. "
            "Use . # S G P, or a reward with its sign, such as +5."
        )
    return cell.upper(), named.get(cell.upper(), 0.0)
