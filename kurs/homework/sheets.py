"""The sheets. Each is a package in kurs_content, with its prose in sheet.md.

It has `TASKS`, a list of `Task`, and `propose(rng)`, which gives a `Drawn`, or None to try again.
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

SHEETS = {sheet.name: sheet for sheet in contents.SHEETS}
NAMES = list(SHEETS)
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
    return SHEETS[sheet].module()


def draw(sheet: str, seed: str) -> Drawn:
    """Random hashes its seed, so a sheet's numbers tell nothing of the course's."""
    rng, text = Random(f"{seed} {sheet}"), SHEETS[sheet].text.read_text("utf-8")
    for _ in range(MOST_DRAWS):
        if (drawn := module_of(sheet).propose(rng)) and drawn.is_fair(text):
            return drawn
    raise RuntimeError(f"every draw of sheet {sheet} has a key that a mistake or a guess hits")


@cache
def numbers() -> set[str]:
    """The names of the answers that are numbers, on every sheet."""
    texts = (SHEETS[sheet].text.read_text("utf-8") for sheet in NAMES)
    return {name for text in texts for name in re.findall(r"^```number (\w+)", text, re.M)}


def task(name: str) -> Task:
    known = []
    for sheet in NAMES:
        for each in module_of(sheet).TASKS:
            if each.reference.__name__ == name:
                return each
            known.append(each.reference.__name__)
    raise briefly(ValueError(f"name must be one of {', '.join(known)}, not {name!r}"))
