"""The course's colours. Estimates are blue, a second estimate is orange, and exact is ink."""

import numpy as np
from matplotlib import colormaps
from matplotlib.colors import to_hex

INK = "currentColor"  # the page's own text colour
BLUE, ORANGE, GREY = "#2b7fd9", "#d96a10", "#858585"  # these read on white and on black
BLACK, WHITE = "#000000", "#ffffff"
SURE, UNSURE = "#17477a", "#fcc46c"  # well sampled, and thin
ABSENT, PIT, WALKED = "#d0d0d0", "#f4b6ae", "#c9e0f7"
OVERFLOWED = "#e6007e"

# Viridis keeps its order in greyscale. Its palest end is left out: it could pass for a blank.
PALETTE = [to_hex(colour) for colour in colormaps["viridis"](np.linspace(0, 0.92, 24))]
_DARK = {*PALETTE[: len(PALETTE) // 2], SURE, OVERFLOWED}


def ink_on(colour: str) -> str:
    return WHITE if colour in _DARK else BLACK
