"""Numba turns the plain Python loops of this package into machine code."""

from collections.abc import Callable
from functools import partial
from numbers import Real
from types import FunctionType
from typing import Any, TypeVar, cast

import numba
from numba.extending import register_jitable

Function = TypeVar("Function", bound=Callable[..., Any])


def compiled(function: Function) -> Function:
    # No fastmath: reordering sums would change how ties between actions fall.
    # The disk cache watches one file, so a loop and the helpers it calls share a file.
    # Inlining makes a small named helper cost nothing.
    compiler = partial(numba.njit, function, nogil=True, error_model="numpy", forceinline=True)
    try:
        return cast(Function, compiler(cache=True))
    except RuntimeError:  # there is no folder that the cache can be written to
        return cast(Function, compiler())


def compilable(function: Function) -> Function:
    """Ordinary Python, which a compiled loop may also call."""
    return cast(Function, register_jitable(forceinline=True)(function))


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

    original = getattr(loop, "py_func", loop).__globals__
    names = dict(original)
    for name, value in original.items():  # the loop may reach `ours` through others in its file
        plain = getattr(value, "py_func", value)
        if isinstance(plain, FunctionType) and plain.__globals__ is original:
            names[name] = FunctionType(plain.__code__, names)
    names[ours.__name__] = checked
    return cast(Function, names[loop.__name__])
