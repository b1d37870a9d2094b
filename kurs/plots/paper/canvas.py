"""A matplotlib figure to write on, from the top down. Places are in ems.

In a right-to-left language x is measured from the right edge, so "left" is where a line starts.
What is drawn on an Axes is not mirrored.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from matplotlib import patheffects
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle
from matplotlib.text import Text
from matplotlib.transforms import Affine2D

from kurs.language.direction import END, FROM_THE_RIGHT, LEFT_TO_RIGHT, rest_in_order
from kurs.plots.lettering import wrapped
from kurs.plots.panels import Words, phrase
from kurs.plots.paper import axes
from kurs.words import right_to_left

EM = 10  # points
LINE = 1.4
SIDES = "left", "center", "right"


def lines_of(words: Words, width: float) -> list[str]:
    words = phrase(words)
    if not right_to_left():
        return list(wrapped(words.text, width, words.strong))
    mark = LEFT_TO_RIGHT if words.formula else FROM_THE_RIGHT
    text = words.text if words.formula else rest_in_order(words.text)
    return [f"{mark}{line}{END}" for line in wrapped(text, width, words.strong)]


class Canvas:
    def __init__(self, width: float) -> None:
        # The page's height is known last, so all is hung from its top edge.
        self.figure, self.width = Figure((width * EM / 72, 1)), width
        self.from_top = Affine2D().scale(EM / 72, -EM / 72)
        self.ems = self.from_top + self.figure.dpi_scale_trans
        self.placed: list[tuple[Axes, float, float, float, float]] = []
        self.mirrored = right_to_left()
        self.figures = "left" if self.mirrored else "right"  # numbers line up by their last digits

    def left_of(self, x: float, width: float) -> float:
        return self.width - x - width if self.mirrored else x

    @contextmanager
    def from_the_left(self, x: float, width: float, wanted: bool = True) -> Iterator[float]:
        """For what keeps its order in any language. Gives the x to use meanwhile."""
        before, x = self.mirrored, self.left_of(x, width) if wanted else x
        self.mirrored = before and not wanted
        yield x
        self.mirrored = before

    def finish(self, height: float) -> Figure:
        self.figure.set_figheight(height * EM / 72)
        self.from_top.translate(0, height * EM / 72)
        for ax, x, y, wide, high in self.placed:
            ax.set_position(
                (x / self.width, 1 - (y + high) / height, wide / self.width, high / height)
            )
        return self.figure

    def axes(self, x: float, y: float, width: float, height: float) -> Axes:
        ax = self.figure.add_axes((0, 0, width / self.width, height * EM / 72))
        self.placed.append((ax, self.left_of(x, width), y, width, height))
        return ax

    def box(self, x: float, y: float, width: float, height: float, **look: Any) -> None:
        corner = self.left_of(x, width), y
        self.figure.add_artist(Rectangle(corner, width, height, transform=self.ems, **look))

    def write(self, x: float, y: float, width: float, words: Words, align: str = "left") -> float:
        side = SIDES.index(align)
        words, x = phrase(words), self.left_of(x + width * side / 2, 0)
        align = SIDES[2 - side] if self.mirrored else align
        look: Any = {
            "color": axes.paint(words.colour),
            "weight": "bold" if words.strong else "normal",
        }
        for line in lines_of(words, width) if words.text else ():
            self.figure.text(x, y + 1.05, line, transform=self.ems, ha=align, **look, **axes.PLAIN)
            y += LINE
        return y


def outline_marked_text(figure: Figure) -> None:
    """As shapes, since matplotlib's PDF text has the letter after a direction mark out of place."""
    for label in figure.findobj(Text):
        if END in label.get_text():
            label.set_path_effects([patheffects.Normal()])
