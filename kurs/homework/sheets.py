"""The sheets. Each is a package in kurs_content, with its prose in sheet.md.

It has `TASKS`, a list of `Task`, and `propose(rng)`, which gives a `Drawn`, or None to try again.
course.toml lists those that are written. Any sheet whose folder is there can be checked and marked.
"""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cache
from random import Random
from types import ModuleType
from typing import Any, NamedTuple

import numpy as np

from kurs import contents
from kurs.base.tracebacks import briefly
from kurs.homework.tasks import Task

NAMES = [sheet.name for sheet in contents.SHEETS]
MOST_DRAWS = 200  # most first draws are fair


@dataclass(frozen=True)
class Key:
    """A right number, and what each known mistake gives in its place."""

    answer: float
    within: float = 0.01
    mistakes: Mapping[str, float] = field(default_factory=dict)


class Drawn(NamedTuple):
    """`given` fills the gaps in the sheet's text. `keys` go into its hidden tests."""

    given: Mapping[str, Any]
    keys: Mapping[str, Key]

    def is_fair(self, text: str) -> bool:
        """Whether each key is clear of 0, of its mistakes, and of every number on the sheet."""
        literals = [value for value in self.given.values() if not callable(value)]
        printed = [float(found) for found in re.findall(r"\d+(?:\.\d+)?", f"{text} {literals}")]
        return all(
            abs(key.answer - other) > 2 * key.within
            for key in self.keys.values()
            for other in [0, *key.mistakes.values(), *np.copysign(printed, key.answer)]
        )


def module_of(sheet: str) -> ModuleType:
    return contents.Unit("sheet", sheet).module()


def text_of(sheet: str) -> str:
    if not (path := contents.Unit("sheet", sheet).text).is_file():
        raise ValueError(f"the sheet {sheet} needs the file {path}")
    return path.read_text("utf-8")


def with_a_folder() -> list[str]:
    """Listed or not, since a sheet may have been handed out before it was taken off the list."""
    folders = (path.parent.name for path in sorted(contents.FOLDER.glob("sheet*/sheet.md")))
    return [name.removeprefix("sheet").replace("_", "-") for name in folders]


def draw(sheet: str, seed: str) -> Drawn:
    """Random hashes its seed, so a sheet's numbers tell nothing of the course's."""
    rng, text = Random(f"{seed} {sheet}"), text_of(sheet)
    for _ in range(MOST_DRAWS):
        if (drawn := module_of(sheet).propose(rng)) and drawn.is_fair(text):
            return drawn
    raise RuntimeError(f"every draw of sheet {sheet} has a key that a mistake or a guess hits")


@cache
def _asked(kind: str) -> dict[str, list[str]]:
    """The sheets that ask for each name. It reads their text, and so imports none of them."""
    asking: dict[str, list[str]] = {}
    for sheet in with_a_folder():
        for name in re.findall(rf"^```{kind} (\w+)", text_of(sheet), re.M):
            asking.setdefault(name, []).append(sheet)
    return asking


def numbers() -> set[str]:
    """The names of the answers that are numbers, on every sheet."""
    return set(_asked("number"))


def task(name: str) -> Task:
    """A notebook's tests give only the name, so no two sheets may share one."""
    if name not in (asked := _asked("function")):
        raise briefly(ValueError(f"name must be one of {', '.join(asked)}, not {name!r}"))
    sheet, *others = asked[name]
    if others:
        raise briefly(ValueError(f"{sheet} and {others[0]} both ask for {name}. Rename the newer"))
    for each in module_of(sheet).TASKS:
        if each.reference.__name__ == name:
            return each
    raise ValueError(f"{sheet} asks for {name}, which is not among its TASKS")
