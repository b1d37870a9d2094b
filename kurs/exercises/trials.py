"""Trying a student's function on many inputs."""

from collections.abc import Callable, Iterable, Iterator
from copy import deepcopy
from functools import partial
from random import Random
from types import FunctionType
from typing import Any, NamedTuple

import numpy as np

from kurs.base.own_code import Printed, contained
from kurs.base.tracebacks import describe

Case = tuple[Any, ...]
Generator = Callable[[Random, int], Case]
LARGEST, EACH_SIZE = 12, 25


def generated(generate: Generator) -> list[Case]:
    """The same inputs every time, from size 1 up."""
    rng = Random(0)
    return [generate(rng, size) for size in range(1, LARGEST + 1) for _ in range(EACH_SIZE)]


def amount(rng: Random, size: int) -> float:
    """A reward or a value. Small sizes give ties and zeros; large ones, decimals and extremes."""
    if size <= 6 or rng.random() < 0.3:
        return rng.randint(-size - 1, size + 1)
    return round(rng.uniform(-1, 1) * 10 ** rng.randint(0, 3), 3)


def fraction(rng: Random, size: int) -> float:
    """A discount or a step size, above 0 and at most 1."""
    return rng.choice([0.1, 0.5, 0.9, 1]) if size <= 6 else rng.randint(1, 1000) / 1000


def any_discount(rng: Random, size: int) -> float:
    return 0 if rng.random() < 0.1 else fraction(rng, size)


def numbers_in(value: Any) -> int:
    if isinstance(value, list | tuple):
        return sum(map(numbers_in, value))
    return getattr(value, "size", 1)


class Trial(NamedTuple):
    """`error` is as the student is told it, and empty if there was none."""

    result: Any
    error: str
    printed: Printed


Tried = list[tuple[Case, Trial]]


def attempt(function: Callable[..., Any], case: Case) -> Trial:
    """A copy goes in, so that a function cannot change the input of a later call."""
    printed = Printed()
    try:
        with contained(printed):
            return Trial(function(*deepcopy(case)), "", printed)
    except Exception as error:
        return Trial(None, describe(error), printed)


def attempts(
    function: Callable[..., Any], cases: Iterable[Case], through: Callable[..., Any] | None = None
) -> Iterator[Trial]:
    """Up to the first error. `through(function, *case)` makes any call that is not plain."""
    for case in cases:
        yield (trial := attempt(partial(through, function) if through else function, case))
        if trial.error:
            return


def name_of(function: Any, otherwise: str) -> str:
    """What she calls it. A lambda has no name that she could type."""
    name = getattr(function, "__name__", "")
    return name if name.isidentifier() else otherwise


def same(result: Any, expected: Any, tolerance: float = 1e-8) -> bool:
    if isinstance(expected, dict):
        if not isinstance(result, dict) or result.keys() != expected.keys():
            return False
        return all(same(result[key], value, tolerance) for key, value in expected.items())
    try:
        close = np.abs(np.subtract(result, expected)) <= tolerance + 1e-9 * np.abs(expected)
        return np.shape(result) == np.shape(expected) and bool(close.all())
    except (TypeError, ValueError, OverflowError):  # not numbers at all
        return False


def brief(value: Any, depth: int = 4) -> str:
    """Like `repr`, without NumPy's wrappings or a float's last digits."""
    if isinstance(value, np.ndarray | np.generic):
        value = value.tolist()
    if depth and isinstance(value, dict):
        pairs = (f"{brief(key)}: {brief(item, depth - 1)}" for key, item in value.items())
        text = "{" + ", ".join(pairs) + "}"
    elif depth and isinstance(value, list | tuple):
        items = ", ".join(brief(item, depth - 1) for item in value)
        text = f"[{items}]" if isinstance(value, list) else f"({items})"
    elif isinstance(value, FunctionType):
        text = value.__name__
    else:
        text = f"{value:.10g}" if isinstance(value, float) else repr(value)
    return text if len(text) <= 2000 else text[:2000] + "…"
