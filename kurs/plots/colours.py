"""Colour scales that stay fixed while sliders move."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
from matplotlib import colormaps
from matplotlib.colors import to_hex

from kurs.plots.picture import Picture

# Viridis keeps its order in greyscale. Its palest end is left out: it could pass for a blank.
PALETTE = [to_hex(colour) for colour in colormaps["viridis"](np.linspace(0, 0.92, 48))]
OFF_SCALE = "#e6007e"
COLOURS = [*PALETTE, OFF_SCALE]


@dataclass(frozen=True)
class Scale:
    """The `stops` are spread evenly over the palette, so close stops get more contrast."""

    stops: Sequence[float]

    def outside(self, values: np.ndarray) -> np.ndarray:
        return ~((values >= self.stops[0] - 1e-6) & (values <= self.stops[-1] + 1e-6))

    def shades(self, values: np.ndarray) -> np.ndarray:
        """An index into COLOURS for each value."""
        along = np.interp(values, self.stops, np.linspace(0, len(PALETTE) - 1, len(self.stops)))
        return np.where(self.outside(values), len(PALETTE), along.round()).astype(int)

    def draw(self, picture: Picture, x: float, y: float, height: float, values: np.ndarray) -> None:
        """The colour bar, with a count of the `values` that it cannot show."""
        if np.ptp(np.diff(self.stops)):
            picture.text(x - 2, y - 15, "uneven", 12)
        step = height / len(PALETTE)
        for index, colour in enumerate(reversed(PALETTE)):
            picture.box(x, y + index * step, 14, step + 0.6, fill=colour)
        for index, stop in enumerate(reversed(self.stops)):
            level = y + height * index / (len(self.stops) - 1)
            picture.text(x + 18, level, f"{stop:.3g}".replace("-", "−"), 13)
        if beyond := int(self.outside(values).sum()):
            picture.box(x, y + height + 10, 14, 14, fill=OFF_SCALE)
            picture.text(x + 18, y + height + 17, "off", 13, bold=True)
            picture.text(x, y + height + 33, f"{beyond:,}×", 13, bold=True)


# With pay from -2 to 7 and discount 0.9, no value can leave -20 to 70.
Q_SCALE = Scale((-20, 16, 22, 28, 32, 36, 40, 50, 70))
V_SCALE = Scale((-20, 10, 16, 19, 22, 25, 28, 70))
REWARD_SCALE = Scale((-2, 1, 4, 7))


def text_on(shade: int) -> str:
    return "#fff" if shade < 0.5 * len(PALETTE) or shade == len(PALETTE) else "#000"


def by_colour(shades: Iterable[int], outlines: Iterable[str]) -> dict[str, str]:
    """Join shapes of one colour into one path, which a browser draws much faster."""
    groups = defaultdict(list)
    for shade, outline in zip(shades, outlines, strict=True):
        groups[COLOURS[shade]].append(outline)
    return {colour: "".join(group) for colour, group in groups.items()}
