"""Numba turns the plain Python loops of this package into machine code."""

from collections.abc import Callable
from functools import partial
from numbers import Real
from types import FunctionType
from typing import Any, TypeVar, cast

import numba

Function = TypeVar("Function", bound=Callable[..., Any])


def compiled(function: Function) -> Function:
    # No fastmath: reordering sums would change how ties between actions fall.
    # The disk cache watches one file, so a loop and the helpers it calls share a file.
    compiler = partial(numba.njit, function, nogil=True, error_model="numpy")
    try:
        return cast(Function, compiler(cache=True))
    except RuntimeError:  # there is no folder that the cache can be written to
        return cast(Function, compiler())


def with_update(loop: Function, ours: Callable[..., float], update: Any) -> Function:
    """The same loop, run as ordinary Python, calling `update` wherever it called `ours`."""
    if update is None:
        return loop
    if not callable(update):
        raise TypeError(f"update must be a function, not {update!r}")

    def checked(*arguments: Any) -> Any:
        value = update(*arguments)
        if not isinstance(value, (float, Real)):
            raise TypeError(f"update must return the new value, but it returned {value!r:.60}")
        return value

    plain: Any = getattr(loop, "py_func", loop)
    swapped: Any = FunctionType(plain.__code__, {**plain.__globals__, ours.__name__: checked})
    return swapped
