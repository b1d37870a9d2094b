"""The map of a world whose states are squares."""

from dataclasses import dataclass

import numpy as np

from kurs.base import checks
from kurs.words import N_, _

MOVES: dict[str, tuple[int, int]] = {  # clockwise
    N_("up"): (-1, 0), N_("right"): (0, 1), N_("down"): (1, 0), N_("left"): (0, -1),
}  # fmt: skip


@dataclass(frozen=True, eq=False)
class Board:
    """The square in a row and column is state number row * columns + column."""

    symbols: np.ndarray  # [row, column]: one of . # S G P
    prizes: np.ndarray  # [row, column]: the reward for entering a G or a P
    moves: tuple[tuple[int, int], ...]  # (down, right) for each action

    def __post_init__(self) -> None:
        symbols = checks.read_only(np.array(self.symbols, dtype=str))
        if symbols.ndim != 2 or not np.isin(symbols, list(".#SGP")).all():
            raise ValueError(_("symbols must be rows of the symbols . # S G P"))
        prizes = checks.shape("prizes", checks.array("prizes", self.prizes), symbols.shape)
        object.__setattr__(self, "symbols", symbols)
        object.__setattr__(self, "prizes", prizes)
        object.__setattr__(self, "moves", tuple((down, right) for down, right in self.moves))

    def _key(self) -> tuple:
        return self.symbols.shape, self.symbols.tobytes(), self.prizes.tobytes(), self.moves

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Board) and self._key() == other._key()

    def __hash__(self) -> int:
        return hash(self._key())
