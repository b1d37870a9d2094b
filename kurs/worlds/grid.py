"""Grid worlds, built from a map typed as text."""

import numpy as np

from kurs.base import checks
from kurs.base.board import MOVES, Board
from kurs.base.layout import Layout
from kurs.base.outcomes import Listing
from kurs.base.typed_map import read_map
from kurs.worlds.mdp import HORIZON, MDP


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
        checks.option("last_step", last_step, ("added", "replaced"))
        self.step_cost = checks.number("step_cost", step_cost)
        slip = checks.rate("slip", slip)
        named = {"G": checks.number("goal", goal), "P": checks.number("pit", pit)}
        self.symbols, self.prizes = read_map(text, named)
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
