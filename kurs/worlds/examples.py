"""The maps and the shop that the lessons use."""

import numpy as np

from kurs.words import N_
from kurs.worlds.grid import MOVES
from kurs.worlds.mdp import MDP

SMALL_MAP = """
S . .
. . .
. . G
"""

SLIPPERY_MAP = """
S . . # . . . . .
. # . # . # # # .
. # . . . . P . .
. # # # # . . . #
. . . . . . # . .
. . P P P . # . G
"""

UP, RIGHT, DOWN, LEFT = range(len(MOVES))
RIGHT_THEN_DOWN = np.array([RIGHT, RIGHT, DOWN] * 3)  # a policy for SMALL_MAP
RIGHT_THEN_DOWN.flags.writeable = False

# Translators: the shop's action of ordering so many items.
ORDERS = N_("order 0"), N_("order 1"), N_("order 2"), N_("order 3"), N_("order 4"), N_("order 5")
SHELF, LARGEST_ORDER = 8, len(ORDERS) - 1
DEMAND = (0.05, 0.15, 0.30, 0.25, 0.15, 0.10)  # the chance that 0, 1, 2, … items are asked for
PRICE, ITEM_COST, DELIVERY_FEE, STORAGE = 10, 4, 6, 1
SHOP_RULE = np.array([3, 3, 0, 0, 0, 0, 0, 0, 0])  # order three when nearly out
SHOP_RULE.flags.writeable = False


def inventory(horizon: int = 30) -> MDP:
    """A shop. The state is the morning's stock, and an order arrives before the doors open."""
    outcomes = []
    for stock in range(SHELF + 1):
        for order in range(min(LARGEST_ORDER, SHELF - stock) + 1):
            for demand, chance in enumerate(DEMAND):
                sold = min(demand, stock + order)
                left = stock + order - sold
                costs = ITEM_COST * order + DELIVERY_FEE * (order > 0) + STORAGE * left
                outcomes.append((stock, order, chance, left, PRICE * sold - costs, False))
    return MDP.from_outcomes(
        SHELF + 1, len(ORDERS), outcomes, 0.9, start=0, horizon=horizon, action_names=ORDERS
    )
