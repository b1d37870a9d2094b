"""A lab's picture at every combination of its stops, in files that page.js loads as needed."""

import json
import re
from base64 import b64encode
from collections.abc import Iterator, Mapping, Sequence
from hashlib import sha256
from itertools import accumulate, product
from operator import mul
from typing import Any

from kurs.labs.ahead import parcel
from kurs.labs.lab import Lab
from kurs.labs.settings import label_of, options_of
from kurs.plots import web

FOLDER = "pictures"
PARCEL = 400_000  # characters, which come to about 60 kB
MOST_TOGETHER = 8  # pictures that are never parted, since those that differ least come together
_TEXT = re.compile(r"(?<=>)([^<]+)")


class _Parcel:
    """Some neighbouring pictures. Whatever they have in common is kept once, by its number."""

    def __init__(self) -> None:
        self.numbers: dict[str, int] = {}
        self.points: list[dict[str, Any]] = []

    def number(self, text: str) -> int:
        return self.numbers.setdefault(text, len(self.numbers))

    def _parted(self, html: str) -> str:
        """Most panels differ only in their words and figures, so their tags are kept apart."""
        pieces = _TEXT.split(html)
        return "<".join([str(self.number("\0".join(pieces[::2]))), *pieces[1::2]])

    def add(self, lab: Lab, asked: Mapping[str, Any], every_state: bool) -> None:
        point: dict[str, Any] = {}
        self.points.append(point)
        moved = {name for name, value in lab.settings.items() if value != asked.get(name, value)}
        if moved:  # as when an episode has fewer steps
            point["moved"] = {k: label_of(lab.controls[k], lab.settings[k]) for k in sorted(moved)}
        if lab.error:
            point["error"] = lab.error
            return
        states = options_of(lab.controls["state"]) if every_state else ()
        point["states"] = self.number(json.dumps(states, ensure_ascii=False))
        frame, *panels = lab.view.pieces
        variants = [
            [web.inside(panel.for_state(state)) for _name, state in states]
            if panel.for_state and states
            else [html]
            for panel, html in zip(lab.picture.panels, panels, strict=True)
        ]
        point["pieces"] = [
            self.number("<<".join(map(self._parted, each))) for each in [[frame], *variants]
        ]

    def script(self) -> bytes:
        """From a disk, a page may load a script, but may not fetch a file."""
        content = b64encode(parcel({"shared": list(self.numbers), "points": self.points}))
        return b'document.currentScript.parcel = "%b";\n' % content


def parcels(
    lab: Lab, stops: Mapping[str, Sequence[Any]], every_state: bool
) -> Iterator[tuple[str, bytes, int]]:
    """Each file's name, its content and its number of pictures. The name follows the content."""
    points, filling = list(product(*stops.values())), _Parcel()
    runs = accumulate(map(len, [*stops.values()][::-1]), mul, initial=1)
    together = max(run for run in runs if run <= MOST_TOGETHER)
    for count, point in enumerate(points, start=1):
        lab.set(**(asked := dict(zip(stops, point, strict=True))))
        lab.finish()
        filling.add(lab, asked, every_state)
        is_full = count % together == 0 and sum(map(len, filling.numbers)) > PARCEL
        if is_full or count == len(points):
            script = filling.script()
            yield f"{FOLDER}/{sha256(script).hexdigest()[:16]}.js", script, len(filling.points)
            filling = _Parcel()
