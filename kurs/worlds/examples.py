"""The maps that the lessons use."""

import numpy as np

from kurs.worlds.grid import MOVES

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
