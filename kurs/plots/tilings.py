"""A world's layout chooses its map."""

import re
from functools import lru_cache
from math import ceil, prod

import numpy as np

from kurs.base.layout import Layout
from kurs.logs.numbering import END
from kurs.plots.lettering import length
from kurs.plots.tiles import Tiling
from kurs.words import N_, _, initial, listed, said

FEW_STATES, FEW_ACTIONS, STATES_IN_A_LINE, MOST_RULED = 20, 8, 130, 200
WIDEST_LABEL = 10.5  # ems
ROUND_STEPS = [step * 10**power for power in range(7) for step in (1, 2, 5)]


def action_labels(layout: Layout) -> list[str]:
    return [said(name) for name in layout.action_names]


def _labels(layout: Layout, every: int = 1, ems: float = WIDEST_LABEL) -> list[str]:
    """States' names. A long one loses its middle, since names often begin alike."""
    labels = []
    for state in range(0, layout.n_states, every):
        label = name = layout.name(state)
        for kept in range(round(ems), 1, -1):
            if length(label) <= ems:
                break
            label = f"{name[:kept]}…{name[-kept:]}"
        labels.append(label)
    return labels


def _thinned(labels: list[str], steps: list[int], digits: float) -> dict:
    """Label every so many columns, in a line of at most `digits` digits."""
    each = max(map(len, labels)) + 0.7
    every = next((s for s in steps if len(labels) / s * each <= digits), len(labels))
    whole = len(labels) - every // 2  # a label needs columns after it
    return {"column_labels": labels[: max(whole, 1) : every], "columns_per_label": every}


def _coordinates(shape: tuple[int, ...]) -> list[str]:
    joiner = "" if max(shape) <= 10 else ","
    return [joiner.join(map(str, place)) for place in np.ndindex(shape)]


@lru_cache(maxsize=8)
def drawn(layout: Layout) -> Layout:
    """Without the last state, if it only stands for the end of a log's episodes."""
    *names, last = layout.state_names or [""]
    if last != END or not names or layout.acting[-1] or len(layout.state_shape) > 1:
        return layout
    numbered = names == list(map(str, range(len(names))))
    return Layout(
        (len(names),), layout.action_names, state_names=None if numbered else tuple(names)
    )


@lru_cache(maxsize=8)
def of_states(layout: Layout, digits: float = 34) -> Tiling:
    """A tile for each state."""
    shape = layout.board.symbols.shape if layout.board else layout.state_shape
    block, steps = None, ROUND_STEPS
    if len(shape) > 1:
        down, across = shape[: len(shape) // 2], shape[len(shape) // 2 :]
        rows, columns = _coordinates(down), _coordinates(across)
        if len(across) > 1:
            block = prod(down[1:]) if len(down) > 1 else len(rows), prod(across[1:])
            steps = np.cumprod([1, *across[::-1]]).tolist()
        if layout.board and layout.n_states <= MOST_RULED:
            block = 1, 1
    elif layout.n_states <= FEW_STATES:
        rows, columns = _labels(layout), [""]
    else:
        width = next((w for w in (10, 20, 40) if layout.n_states <= 0.65 * w * w + 45), 100)
        rows = _labels(layout, width)
        # Only a state's number can be added to. After 13.7, "+5" would be read as 18.7.
        columns = ["" if layout.state_names else f"+{column}" for column in range(width)]
    return Tiling(
        len(rows), len(columns), layout.name, steps=(len(columns), 1), row_labels=rows,
        block=block, board=layout.board, **_thinned(columns, steps, digits),
    )  # fmt: skip


def how_to_read(layout: Layout) -> list[str]:
    """A note on `of_states`, if it needs one."""
    if layout.board:
        return []
    if len(layout.state_shape) == 1:
        if layout.n_states <= FEW_STATES:
            return []
        if not layout.state_names:
            return [_("A state's number is its row plus its column.")]
        note = _(
            "The states run row by row, from {first} to {last}. A label names its row's first.",
            first=layout.name(0),
            last=layout.name(layout.n_states - 1),
        )
        return [note]
    names = layout.coordinate_names or [str(i + 1) for i in range(len(layout.state_shape))]
    rows, columns = " ".join(names[: len(names) // 2]), " ".join(names[len(names) // 2 :])
    return [
        _("A row gives {rows} of the state, and a column {columns}.", rows=rows, columns=columns)
    ]


def of_cells(layout: Layout) -> Tiling:
    """A tile for each state and action. States go down if they are few, and otherwise across."""
    n_states, n_actions, actions = layout.n_states, layout.n_actions, action_labels(layout)

    def name(state: int, action: int) -> str:
        return listed([layout.name(state), actions[action]])

    # More names fit down a side than along the bottom.
    if n_states <= FEW_STATES * (2 if layout.state_names else 1) and n_actions <= FEW_ACTIONS:
        return Tiling(
            n_states, n_actions, lambda tile: name(*divmod(tile, n_actions)), steps=(1, 0),
            row_labels=_labels(layout), column_labels=actions, block=(1, 1),
        )  # fmt: skip
    if n_states <= FEW_ACTIONS:
        below: dict = {"column_labels": list(map(layout.name, range(n_states)))}
    else:  # names gain nothing from a round step, so they share the line equally
        equal = [ceil(n_states / labels) for labels in range(n_states, 0, -1)]
        below = _thinned(_labels(layout, ems=7), equal if layout.state_names else ROUND_STEPS, 28)
    return Tiling(
        n_actions, n_states, lambda tile: name(*divmod(tile, n_states)[::-1]), steps=(0, 1),
        row_labels=actions, **below,
    )  # fmt: skip


def fits_one_tile_map(layout: Layout) -> bool:
    """Whether a whole Q-table reads better as one tile map than as a map for each action."""
    plain = len(layout.state_shape) == 1 and not layout.board
    return plain and layout.n_states <= max(STATES_IN_A_LINE, 4 * layout.n_actions)


@lru_cache(maxsize=8)
def arranged(layout: Layout, count: int, height: float) -> tuple[int, float]:
    """How many maps to put in a line, and how high each is, so that the tiles are largest."""
    tiling = of_states(layout)
    margin = max(2.5, *map(length, tiling.row_labels)) if layout.state_names else 2.5

    def each(across: int) -> float:
        return max(height / ceil(count / across) - 1.4, 2.5)

    def tile(across: int) -> float:
        return min((50 / across - margin) / tiling.columns, each(across) / tiling.rows)

    across = max(range(1, min(count, 6) + 1), key=tile)
    return across, each(across)


def action_codes(layout: Layout, columns: int) -> list[str]:
    """What stands for each action on a map with so many columns."""
    names = action_labels(layout)
    if layout.board:
        arrows = {(-1, 0): "↑", (0, 1): "→", (1, 0): "↓", (0, -1): "←"}
        return [arrows[tuple(move)] for move in layout.board.moves]  # type: ignore[index]
    if columns == 1:
        return names
    # Where translated names share an initial, those of their names in code stand in.
    endings = [re.findall(r"^[-\d.]+$|\d+$", name) for name in layout.action_names]
    codes = [(end or [initial(name)])[0] for end, name in zip(endings, names, strict=True)]
    in_code = [
        name[:1].upper() if isinstance(name, N_) and not end else code
        for name, end, code in zip(layout.action_names, endings, codes, strict=True)
    ]
    letters = list("ABCDEFGHIJKLMNOPQRSTUVWXYZ"[: len(names)])
    for choice in codes, in_code, letters:
        if len(set(choice)) == len(names) and columns * max(map(len, choice)) <= 40:
            return choice
    return codes if len(set(codes)) == len(names) else list(map(str, range(len(names))))
