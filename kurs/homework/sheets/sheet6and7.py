"""What sheets 6 and 7 both need: episodes to try a function on, and keys that no guess hits."""

import re
from collections.abc import Callable, Mapping
from functools import partial
from random import Random
from typing import Any

from kurs.homework.sheets import FOLDER, Drawn
from kurs.homework.worlds import Episode


def some_amount(rng: Random, size: int) -> float:
    """A reward or a value. Small sizes give even numbers, which halve well by hand."""
    return rng.choice([-4, 2, 4, 8]) if size <= 4 else rng.randint(-200, 200) / 8


def some_fraction(rng: Random, size: int) -> float:
    return 0.5 if size <= 4 else rng.randint(200, 999) / 1000


def episode_along(rng: Random, size: int, path: list[int], actions: int, ends: bool) -> Episode:
    """The steps from each state of `path` to the next."""
    last = len(path) - 2
    return [
        (path[t], rng.randrange(actions), some_amount(rng, size), path[t + 1], ends and t == last)
        for t in range(last + 1)
    ]


def bugs(
    slipping: Callable[..., Any], diagnoses: Mapping[str, str]
) -> dict[str, Callable[..., Any]]:
    """A task's mistakes, from a function whose first argument names the slip to make."""
    return {diagnosis: partial(slipping, slip) for slip, diagnosis in diagnoses.items()}


def first_fair(propose: Callable[[Random], Drawn], rng: Random, sheet: str) -> Drawn:
    """Draw until no key is near 0, a known mistake, or a number that the sheet prints."""
    text = (FOLDER / f"{sheet}.md").read_text("utf-8")
    for _ in range(50):  # most first draws are fair
        given, keys = drawn = propose(rng)
        literals = [value for value in given.values() if not callable(value)]
        printed = [float(found) for found in re.findall(r"\d+(?:\.\d+)?", f"{text} {literals}")]
        if all(
            abs(abs(key.answer) - abs(wrong)) > 2 * key.within
            for key in keys.values()
            for wrong in [0, *printed, *key.mistakes.values()]
        ):
            return drawn
    raise RuntimeError(f"every draw of sheet {sheet} has a key that a mistake or a guess hits")
