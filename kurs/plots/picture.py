"""A picture is a list of SVG shapes.

The browser draws them, so a redraw costs the kernel about a millisecond, and text is sharp at
any size and follows the theme.
"""

from base64 import b64encode
from collections.abc import Callable
from html import escape
from os.path import expanduser
from pathlib import Path
from typing import Any

import matplotlib
import resvg_py

WIDTH = 1100
INK = "currentColor"
PAPER = "var(--jp-layout-color0,#fff)"
# These read on white and on black. Estimates are blue, a second estimate is orange, exact is ink.
BLUE, ORANGE, GREY = "#2b7fd9", "#d96a10", "#858585"
FONT = "DejaVu Sans,Segoe UI,Helvetica,Arial,sans-serif"  # widest first: what fits it fits all
FONT_FILES = [
    str(Path(matplotlib.get_data_path(), "fonts", "ttf", f"DejaVuSans{style}.ttf"))
    for style in ("", "-Bold")
]


def shown(value: float, digits: int = 2) -> str:
    """A number for a picture, with a real minus sign."""
    text = f"{value:z,.{digits}f}" if abs(value) < 1e6 else f"{value:.1e}"
    return text.replace("-", "−").replace("inf", "∞").replace("nan", "NaN")


class Picture:
    """Positions are in pixels from the top left. `data` keeps what was plotted, by name."""

    def __init__(self, description: str, height: int) -> None:
        self.description, self.height = description, height
        self.shapes: list[str] = []
        self.data: dict[str, Any] = {}
        self._grids: list[tuple[float, float, float, float, int, int]] = []

    def text(
        self,
        x: float,
        y: float,
        text: str,
        size: float = 14,
        anchor: str = "start",
        colour: str = INK,
        bold: bool = False,
        halo: str | None = None,
    ) -> None:
        """Write one line, centred vertically on `y`."""
        extra = ' font-weight="bold"' * bold
        if halo:
            extra += f' stroke="{halo}" stroke-width="4" paint-order="stroke"'
        self.shapes.append(
            f'<text x="{x:.1f}" y="{y + 0.35 * size:.1f}" font-size="{size:.3g}" '
            f'text-anchor="{anchor}" fill="{colour}"{extra}>{escape(text)}</text>'
        )

    def title(self, x: float, y: float, text: str) -> None:
        self.text(x, y, text, 15, bold=True)

    def path(
        self,
        outline: str,
        stroke: str = "none",
        fill: str = "none",
        width: float = 1,
        dashed: bool = False,
        opacity: float = 1,
        rounded: bool = False,
    ) -> None:
        extra = ' stroke-dasharray="7 5"' * dashed + ' stroke-linecap="round"' * rounded
        if opacity < 1:
            extra += f' fill-opacity="{opacity}" stroke-opacity="{opacity}"'
        self.shapes.append(
            f'<path d="{outline}" stroke="{stroke}" fill="{fill}" stroke-width="{width}"{extra}/>'
        )

    def box(self, x: float, y: float, w: float, h: float, **style: Any) -> None:
        self.path(rectangle(x, y, w, h), **style)

    def dot(self, x: float, y: float, size: float = 10, colour: str = BLUE) -> None:
        self.path(point(x, y), colour, width=size, rounded=True)

    def selection(self, x: float, y: float, w: float, h: float) -> None:
        """Black around white stands out on any colour, and in greyscale."""
        self.box(x - 1, y - 1, w + 2, h + 2, stroke="#fff", width=5)
        self.box(x - 2, y - 2, w + 4, h + 4, stroke="#000", width=2.5)

    def clickable(self, x: float, y: float, w: float, h: float, rows: int, columns: int) -> None:
        """Declare a grid of states, numbered row by row, with cells of `w` by `h` pixels."""
        self._grids.append((x, y, w, h, rows, columns))

    def state_at(self, x: float, y: float) -> int | None:
        for left, top, w, h, rows, columns in self._grids:
            row, column = int((y - top) // h), int((x - left) // w)
            if 0 <= row < rows and 0 <= column < columns:
                return row * columns + column
        return None

    def svg(self, margin: int = 0) -> str:
        frame = -margin, -margin, WIDTH + 2 * margin, self.height + 2 * margin
        sheet = f'<path d="{rectangle(*frame)}" fill="{PAPER}"/>'
        return (
            f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="{" ".join(map(str, frame))}" '
            f'font-family="{FONT}" stroke-linejoin="round" role="img" '
            f'aria-label="{escape(self.description)}">{sheet}{"".join(self.shapes)}</svg>'
        )

    def printed(self) -> str:
        """The SVG as a file of its own: dark on white."""
        return self.svg(margin=10).replace(f'"{PAPER}"', '"#fff"').replace(f'"{INK}"', '"#1c1c1c"')

    def png(self, zoom: float = 1.5) -> bytes:
        # With one known font, every machine makes the same pixels.
        return resvg_py.svg_to_bytes(
            self.printed(), zoom=zoom, skip_system_fonts=True, font_files=FONT_FILES
        )

    def save(self, path: str | Path) -> Path:
        """Write a new .png or .svg file. A file that is already there is left alone."""
        path = Path(expanduser(path))
        formats: dict[str, Callable[[], bytes]] = {
            ".png": lambda: self.png(zoom=2),
            ".svg": lambda: self.printed().encode(),
        }
        if path.suffix.lower() not in formats:
            raise ValueError(f"path must end in .png or .svg, not {path.name!r}")
        content = formats[path.suffix.lower()]()
        with path.open("xb") as file:
            file.write(content)
        return path

    def _repr_mimebundle_(self, **_: Any) -> tuple[dict[str, Any], dict[str, Any]]:
        # PNG, because JupyterLab hides SVG in a notebook that it does not yet trust.
        bundle = {"text/plain": self.description, "image/png": b64encode(self.png()).decode()}
        return bundle, {"image/png": {"width": WIDTH}}


def rectangle(x: float, y: float, w: float, h: float) -> str:
    return f"M{x:.5g} {y:.5g}h{w:.5g}v{h:.5g}h{-w:.5g}z"


def point(x: float, y: float) -> str:
    """A line of no length, which a round pen draws as a dot."""
    return f"M{x:.5g} {y:.5g}h0"
