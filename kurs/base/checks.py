"""Argument checks. Compiled code checks no bounds and cannot be interrupted, so these run first."""

import numbers
from collections import Counter
from collections.abc import Collection, Iterable
from itertools import islice
from typing import Any

import numpy as np

from kurs.words import N_, _, listed, ngettext, said

LARGEST_NUMBER = 1e12  # far enough from overflow for any sum made here
MAX_STEPS = 2_000_000
MAX_SWEEPS = 100_000
MAX_CELLS = 2_000_000
MAX_READS = 3_000_000_000  # table cells read in one call: a few seconds


def _is_real(value: Any) -> bool:
    return isinstance(value, (int, float, numbers.Real)) and not isinstance(value, bool)


def _refusal(real: bool, message: str) -> Exception:
    return ValueError(message) if real else TypeError(message)


def _quoted(value: Any) -> str:
    return f"{value}" if _is_real(value) else repr(value)


def first_few(names: Collection[str]) -> str:
    shown = [repr(name) for name in islice(names, 12)]
    return listed([*shown, "…"] if len(names) > 12 else shown)


def number(
    name: str, value: Any, low: float = -LARGEST_NUMBER, high: float = LARGEST_NUMBER
) -> float:
    real = _is_real(value)
    if not (real and low <= value <= high):  # NaN fails this too
        raise _refusal(
            real,
            _(
                "{name} must be a number from {low:g} to {high:g}, not {value}",
                name=name,
                low=low,
                high=high,
                value=_quoted(value),
            ),
        )
    return float(value)


def rate(name: str, value: Any) -> float:
    return number(name, value, 0, 1)


def step_size(value: Any) -> float:
    if isinstance(value, numbers.Real) and (value <= 0 or not value <= 1):
        raise ValueError(_("step_size must be above 0 and at most 1, not {value}", value=value))
    return rate("step_size", value)


def whole(name: str, value: Any, low: int, high: int) -> int:
    real = _is_real(value)
    if not (real and low <= value <= high and value == int(value)):
        raise _refusal(
            real,
            _(
                "{name} must be a whole number from {low:,} to {high:,}, not {value}",
                name=name,
                low=low,
                high=high,
                value=_quoted(value),
            ),
        )
    return int(value)


def sweeps(value: Any, reads_per_sweep: int) -> int:
    count = whole("sweeps", value, 0, MAX_SWEEPS)
    if count * reads_per_sweep > MAX_READS:
        raise ValueError(
            _(
                "sweeps={count:,} would read {reads:,} table cells, and the limit is {limit:,}. "
                "Here sweeps can be at most {most:,}.",
                count=count,
                reads=count * reads_per_sweep,
                limit=MAX_READS,
                most=MAX_READS // reads_per_sweep,
            )
        )
    return count


def option(name: str, value: Any, known: Collection[str]) -> str:
    if not (isinstance(value, str) and value in known):
        choices = listed(map(repr, known), "or")
        raise ValueError(
            _(
                "{name} must be {choices}, not {value!r:.60}",
                name=name,
                choices=choices,
                value=value,
            )
        )
    return value


def instance(name: str, value: Any, *kinds: type) -> None:
    if not isinstance(value, kinds):
        wanted = listed((kind.__name__ for kind in kinds), "or")
        refusal = _(
            "{name} must be of type {wanted}, not {kind}",
            name=name,
            wanted=wanted,
            kind=type(value).__name__,
        )
        advice = f". {said(value.instead)}" if hasattr(value, "instead") else ""
        raise TypeError(refusal + advice)


def numeric(name: str, values: Any, kinds: str = "biuf") -> np.ndarray:
    try:
        given = np.asarray(values)
    except ValueError:
        raise ValueError(_("{name} must have rows of equal length", name=name)) from None
    if given.dtype.kind not in kinds:
        raise TypeError(
            _("{name} must be an array of numbers, not {values!r:.60}", name=name, values=values)
        )
    return given


def array(
    name: str, values: Any, low: float = -LARGEST_NUMBER, high: float = LARGEST_NUMBER
) -> np.ndarray:
    """A read-only copy as floats, so that what was checked stays true. True counts as 1."""
    given = numeric(name, values)
    if given.size and not low <= given.min() <= given.max() <= high:
        place = np.argwhere(~((low <= given) & (given <= high)))[0]
        entry, value = f"{name}{place.tolist()}", given[tuple(place)]
        raise ValueError(
            _(
                "{name} must hold numbers from {low:g} to {high:g}, but {entry} is {value}",
                name=name,
                low=low,
                high=high,
                entry=entry,
                value=value,
            )
        )
    return read_only(np.array(given, dtype=float, order="C"))


def indices(name: str, values: Any, count: int) -> np.ndarray:
    """A read-only copy of a list of whole numbers below `count`."""
    given = numeric(name, values, "iuf")
    if given.ndim != 1:
        raise ValueError(
            _("{name} must be a flat list, not of shape {shape}", name=name, shape=given.shape)
        )
    if given.size and (given.dtype.kind == "f" or given.min() < 0 or given.max() >= count):
        wrong = np.flatnonzero(~((given >= 0) & (given < count) & (given == np.floor(given))))
        if wrong.size:
            entry, value = f"{name}[{wrong[0]}]", given[wrong[0]]
            raise ValueError(
                _(
                    "{name} must hold whole numbers from 0 to {last}, but {entry} is {value}",
                    name=name,
                    last=count - 1,
                    entry=entry,
                    value=value,
                )
            )
    return read_only(given.astype(np.int64))


def subset(name: str, values: Any, count: int) -> np.ndarray:
    """A read-only mask, from a mask or from the numbers of its members. None is the empty one."""
    plainly_numbers = isinstance(values, set | frozenset | range)
    in_order = list(values) if plainly_numbers else values
    given = numeric(name, [] if values is None else in_order)
    if given.dtype == bool:
        return read_only(shape(name, given, (count,)).copy())
    members = indices(name, given, count)
    mask_like = len(members) == count or len(set(members)) < len(members)
    if mask_like and members.max() <= 1 and not plainly_numbers:
        argument = f"{name}={given.tolist()!r:.60}"
        raise ValueError(
            _(
                "{argument} could be state numbers or a mask. Write a mask with True and False, "
                "or state numbers as a set, such as {example}.",
                argument=argument,
                example=set(members.tolist()),
            )
        )
    return read_only(np.isin(np.arange(count), members))


def mask(name: str, values: Any, size: tuple[int, ...]) -> np.ndarray:
    """True and False, or 1 and 0, in an array of that size. None is all True."""
    if values is None:
        return np.ones(size, bool)
    given = shape(name, numeric(name, values), size)
    if given.dtype != bool and not np.isin(given, (0, 1)).all():
        raise ValueError(_("{name} must hold only True and False", name=name))
    return given.astype(bool)


def names(name: str, values: Any, count: int | None = None) -> tuple[str, ...]:
    """Different names, as text."""
    if isinstance(values, str | set | frozenset) or not isinstance(values, Iterable):
        raise TypeError(
            _("{name} must be a list of names, not {values!r:.60}", name=name, values=values)
        )
    given = tuple(value if isinstance(value, N_) else str(value) for value in values)
    if count is not None and count != len(given):
        raise ValueError(
            ngettext(
                "{name} must hold {n:,} name, not {given:,}",
                "{name} must hold {n:,} names, not {given:,}",
                count,
                name=name,
                given=len(given),
            )
        )
    if len(set(given)) < len(given):
        raise ValueError(
            _(
                "{name} holds {value!r} more than once",
                name=name,
                value=Counter(given).most_common(1)[0][0],
            )
        )
    return given


def has_names(values: Any) -> bool:
    if isinstance(values, np.ndarray) and (values.dtype.kind not in "UO" or values.ndim != 1):
        return False
    return isinstance(values, Collection) and any(isinstance(value, str) for value in values)


def named(name: str, value: Any, known: dict[str, int]) -> Any:
    """The number of a name. Anything but text is passed on."""
    if not isinstance(value, str):
        return value
    if value not in known:
        raise ValueError(
            _(
                "{name} must be named from {choices}, not {value!r:.60}",
                name=name,
                choices=first_few(known),
                value=str(value),
            )
        )
    return known[value]


def shape(name: str, values: np.ndarray, *allowed: tuple[int, ...]) -> np.ndarray:
    if values.shape not in allowed:
        wanted = listed(allowed, "or")
        raise ValueError(
            _(
                "{name} must have shape {wanted}, not {shape}",
                name=name,
                wanted=wanted,
                shape=values.shape,
            )
        )
    return values


def span(name: str, values: Any) -> np.ndarray:
    low, high = ends = shape(name, array(name, values, -1e13, 1e13), (2,))
    if low > high:
        raise ValueError(_("{name} must give the lower end first", name=name))
    return ends


def first_not_one(totals: np.ndarray) -> int | None:
    """Where a sum of probabilities misses 1 by more than single-precision rounding."""
    wrong = np.flatnonzero(np.abs(totals - 1) > 1e-6)
    return int(wrong[0]) if wrong.size else None


def read_only(values: np.ndarray) -> np.ndarray:
    values.flags.writeable = False
    return values
