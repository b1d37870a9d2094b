"""The still pictures of online control."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from kurs.base.board import MOVES
from kurs.learners.control import expected_value
from kurs.measures.routes import routes
from kurs.plots import tilings
from kurs.plots.colours import BLUE, WALKED
from kurs.plots.digits import brief
from kurs.plots.panels import Card, Cards, Column, Phrase, Rows, Words, figure
from kurs.plots.picture import Picture
from kurs.plots.tiles import Maps, TileMap
from kurs.words import _, said
from kurs.worlds.mdp import MDP


def paths(world: MDP, policies: Mapping[str, Any]) -> Picture:
    """For each policy, the squares and moves that it can come to from the start."""
    layout, tiling = world.layout, tilings.of_states(world.layout)
    taken = routes(world, np.array([layout.probabilities(p) for p in policies.values()])).taken
    tile_maps = [
        TileMap(name, tiling, np.zeros(len(used), int), used.any(axis=1), arrows=used)
        for name, used in zip(policies, taken, strict=True)
    ]
    room: Any = {"across": min(3, len(tile_maps)), "height": 8}
    return Picture([Maps("", tile_maps, colours=[WALKED], **room)], 25 * room["across"])


def three_targets(
    reward: float, next_row: Sequence[float], drawn: str, exploration: float
) -> Picture:
    """One step at discount 1, and what each method reads in the next state's row."""
    row, action = np.array(next_row, float), list(MOVES).index(drawn)

    def card(move: str, value: float) -> Card:
        lines: list[Words] = [said(move), figure(brief(value), strong=True)]
        return Card([*lines, _("drawn")], "lit") if move == drawn else Card(lines)

    cards = list(map(card, MOVES, row))
    mean = expected_value(row, np.ones(len(row), bool), exploration)
    reads = [
        (_("Q-learning"), _("the largest cell"), row.max()),
        (_("SARSA"), _("the cell of the action drawn"), row[action]),
        (_("Expected SARSA"), _("the mean over what may be drawn"), mean),
    ]
    rows: Any = [
        [Phrase(name, strong=True), how, figure(brief(later, 4)), figure(brief(reward + later, 4))]
        for name, how, later in reads
    ]
    table = Rows("", [_("method"), _("reads"), _("next value"), _("target")], rows)
    return Picture([Column(Cards(_("The next state's row"), cards, 4)), Column(table, share=1.7)])


def left_or_right() -> Picture:
    """The two ways through `book.maximisation_bias`."""

    def move(name: str, arrow: str, pay: str) -> Card:
        return Card([name, arrow, Phrase(pay, BLUE, strong=True)], "bare")

    end, nothing = Card([_("end")]), _("pays 0")
    leftwards = move(_("any of ten"), "⟵", _("−0.1 on average")), Card(["B"])
    choice = move(_("left"), "⟵", nothing), Card(["A"], "lit"), move(_("right"), "⟶", nothing)
    return Picture([Cards("", [end, *leftwards, *choice, end], 8, in_order=True)], 64)
