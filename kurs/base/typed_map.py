"""Reading a map that is typed as text."""

import re

import numpy as np

from kurs.base import checks
from kurs.base.tracebacks import told_briefly
from kurs.language.numerals import INVISIBLE, read_number
from kurs.words import _, ngettext

MAX_GRID_CELLS = 100_000
MAX_MAP_CHARACTERS = 2_000_000
_CELL = re.compile(r"[+\-−–]\d*[.,\u066b]?\d+|\S")


@told_briefly(ValueError)
def read_map(text: str, named: dict[str, float]) -> tuple[np.ndarray, np.ndarray]:
    """Each cell's symbol, and the reward for entering it.

    A message counts lines and squares from 1, as they were typed. It never says "row" or "column",
    which count from 0 and name a state.
    """
    checks.instance("text", text, str)
    lines = INVISIBLE.sub("", text[:MAX_MAP_CHARACTERS]).splitlines()
    rows = {line: cells for line, cells in enumerate(map(_CELL.findall, lines), start=1) if cells}
    if len(text) > MAX_MAP_CHARACTERS or sum(map(len, rows.values())) > MAX_GRID_CELLS:
        raise ValueError(
            ngettext(
                "The map is too large: the limit is {n:,} square.",
                "The map is too large: the limit is {n:,} squares.",
                MAX_GRID_CELLS,
            )
        )
    first = min(rows, default=0)
    symbol: dict[str, str] = {}  # each spelling is read only once
    prize: dict[str, float] = {}
    for line, cells in rows.items():
        for square, cell in enumerate(cells, start=1):
            if cell not in symbol:
                symbol[cell], prize[cell] = _read_cell(cell, named, line=line, square=square)
        if len(cells) != len(rows[first]):
            raise ValueError(
                ngettext(
                    "Line {line} of the map has {n} square, but line {first} has {width}.",
                    "Line {line} of the map has {n} squares, but line {first} has {width}.",
                    len(cells),
                    line=line,
                    first=first,
                    width=len(rows[first]),
                )
            )
    if {"S", "."}.isdisjoint(symbol.values()):
        raise ValueError(
            _("The map has no square to stand on. Type rows such as {example}", example="S..G")
        )
    symbols = [[symbol[cell] for cell in cells] for cells in rows.values()]
    prizes = [[prize[cell] for cell in cells] for cells in rows.values()]
    return np.array(symbols), np.array(prizes)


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
