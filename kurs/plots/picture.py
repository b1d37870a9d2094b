"""Panels that are shown or saved together."""

import warnings
from base64 import b64encode
from collections.abc import Sequence
from dataclasses import dataclass
from io import BytesIO
from os.path import expanduser
from pathlib import Path
from typing import TYPE_CHECKING, Any

from matplotlib import rc_context

from kurs.plots import reading, web
from kurs.plots.panels import Column, Panel, Part
from kurs.words import _

if TYPE_CHECKING:
    from matplotlib.figure import Figure

PIXELS = 15  # to an em, in a notebook
FORMATS = "png", "svg", "pdf"


@dataclass(frozen=True, repr=False)
class Picture:
    parts: Sequence[Part]
    width: float = 70  # ems, on paper

    @property
    def panels(self) -> list[Panel]:
        return [p for x in self.parts for p in (x.panels if isinstance(x, Column) else [x])]

    def __repr__(self) -> str:
        return "\n\n".join(map(reading.text, self.panels))

    def pieces(self) -> list[str]:
        """The HTML of its frame, and then of each panel."""
        return [web.frame(self.parts), *map(web.inside, self.panels)]

    def html(self) -> str:
        """For a page that has `web.STYLE`."""
        return f'<div class="kurs-frame">{str.format(*self.pieces())}</div>'

    def figure(self) -> "Figure":
        """A new matplotlib figure, which pyplot does not know of."""
        from kurs.plots.paper.page import figure  # slow to load, and a redraw needs none of it

        return figure(self.parts, self.width)

    def _file(self, kind: str, dots_per_inch: int) -> bytes:
        from kurs.plots.paper.canvas import outline_marked_text

        content = BytesIO()
        letters = "none" if kind == "svg" else "path"  # shaping.py reads it for any kind of file
        with rc_context({"svg.fonttype": letters, "savefig.bbox": "standard"}):
            figure = self.figure()
            if kind == "pdf":
                outline_marked_text(figure)
            figure.savefig(content, format=kind, dpi=dots_per_inch, facecolor="white")
        return content.getvalue()

    def save(self, path: str | Path) -> Path:
        """Write a new .png, .svg or .pdf file. A file that is already there is left alone."""
        path = Path(expanduser(path))
        if (kind := path.suffix.lower()[1:]) not in FORMATS:
            raise ValueError(_("path must end in .png, .svg or .pdf, not {file!r}", file=path.name))
        content = self._file(kind, 200)
        with path.open("xb") as file:
            file.write(content)
        return path

    def _repr_mimebundle_(self, **_: Any) -> tuple[dict[str, Any], dict[str, Any]]:
        # PNG, because JupyterLab hides SVG and styles in a notebook that it does not yet trust.
        with warnings.catch_warnings():  # a name in a script that matplotlib's font lacks
            warnings.filterwarnings("ignore", "Glyph")
            png = b64encode(self._file("png", 144)).decode()
        metadata = {
            "image/png": {"width": round(PIXELS * (self.width + 2))},
            "kurs_html": self.html(),
        }
        return {"text/plain": repr(self), "image/png": png}, metadata
