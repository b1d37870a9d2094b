"""The sheets. Each has its prose in `N-name.md`, and its questions and numbers in `sheetN.py`.

A module has `TASKS`, a list of `Task`, and `draw(rng)`, which gives a course its own `Drawn`.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field
from importlib import import_module
from pathlib import Path
from types import ModuleType
from typing import Any, NamedTuple

from kurs.homework.tasks import Task
from kurs.tracebacks import briefly

FOLDER = Path(__file__).parent
NAMES = sorted(path.stem for path in FOLDER.glob("[0-9]*.md"))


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


def module_of(sheet: str) -> ModuleType:
    return import_module(f"{__name__}.sheet{sheet.partition('-')[0]}")


def task(name: str) -> Task:
    known = []
    for sheet in NAMES:
        for each in module_of(sheet).TASKS:
            if each.reference.__name__ == name:
                return each
            known.append(each.reference.__name__)
    raise briefly(ValueError(f"name must be one of {', '.join(known)}, not {name!r}"))
