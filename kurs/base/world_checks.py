"""What must hold of the arguments that only one kind of world has."""

from dataclasses import replace
from typing import Any

import numpy as np

from kurs.base import checks
from kurs.base.layout import Layout
from kurs.words import _


def wear(wear: Any, most: int) -> np.ndarray:
    chances = checks.array("wear", wear, 0, 1)
    if chances.ndim != 1 or not 1 <= len(chances) <= most:
        raise ValueError(
            _("wear must list 1 to {most} subscribers, not {wear!r:.80}", most=most, wear=wear)
        )
    return chances


def means(means: Any) -> np.ndarray:
    """As [problem, arm]."""
    given = checks.array("means", means)
    if given.ndim not in (1, 2) or not given.size:
        raise ValueError(
            _("means must be [arm] or [problem, arm], not of shape {shape}", shape=given.shape)
        )
    return np.atleast_2d(given)


def common_layout(before: Any, after: Any) -> Layout:
    """Of two MDPs, one of which takes the other's place."""
    old, new = before.layout, after.layout
    names = [(each.state_shape, each.state_names, each.action_names) for each in (old, new)]
    if names[0] != names[1] or not np.array_equal(old.allowed, new.allowed):
        raise ValueError(_("before and after must have the same states, actions and names"))
    if (before.discount, before.horizon) != (after.discount, after.horizon):
        raise ValueError(_("before and after must have the same discount and horizon"))
    board = None
    if old.board and new.board:
        same = old.board.symbols == new.board.symbols
        board = replace(old.board, symbols=np.where(same, old.board.symbols, "."))
    return replace(old, terminal=old.terminal & new.terminal, board=board)
