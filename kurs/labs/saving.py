"""A lab's picture with its settings, as a file."""

from dataclasses import replace
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING
from unicodedata import category

from kurs.labs.settings import reading
from kurs.plots.colours import GREY
from kurs.plots.panels import Phrase, Text
from kurs.plots.picture import Picture
from kurs.words import _, lower, said

if TYPE_CHECKING:
    from kurs.labs.lab import Lab


def captioned(lab: "Lab") -> Picture:
    caption = " · ".join([said(lab.name), *map(reading, lab.controls.values())])
    return replace(lab.picture, parts=[*lab.picture.parts, Text("", [Phrase(caption, GREY)])])


def save_beside_the_notebook(lab: "Lab", kind: str) -> None:
    letters = (c for c in lower(said(lab.name)) if category(c) not in ("Cf", "Mn"))  # no marks
    stem = "".join(c if c.isalnum() else "-" for c in letters)
    paths = (Path(f"{stem}-{number}.{kind}") for number in count(1))
    try:
        with lab.view.busy(saving=True):
            path = lab.save(next(path for path in paths if not path.exists()))
    except (OSError, ValueError) as error:
        lab.view.tell(_("Not saved. {why}", why=error))
    else:
        lab.view.tell(_("Saved as {file}, beside this notebook.", file=path))
