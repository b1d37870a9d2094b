"""Numba turns the plain Python loops of this package into machine code."""

import linecache
from collections.abc import Callable
from functools import cache
from hashlib import sha256
from numbers import Real
from types import FunctionType
from typing import Any, TypeVar, cast

import numba
import numpy as np
from numba.core.cgutils import alloca_once
from numba.extending import intrinsic, overload, register_jitable

from kurs.words import _

Function = TypeVar("Function", bound=Callable[..., Any])

Index: Any = np.uint32  # an index without a sign spares Numba its test for counting from the end
NO_REFERENCE_COUNTS = {"_nrt": False}  # a private option of Numba's
_FINGERPRINTS: dict[str, str] = {}  # of each module that holds compiled code


def _fingerprint(function: Any) -> str:
    """It changes with the function's file, and with the compiled code that the file imports."""
    modules = {str(getattr(each, "__module__", "")) for each in function.__globals__.values()}
    imported = [_FINGERPRINTS[name] for name in sorted(modules) if name in _FINGERPRINTS]
    text = linecache.getlines(function.__code__.co_filename)
    return sha256(repr([function.__qualname__, text, imported]).encode()).hexdigest()[:16]


def _for_numba(function: Any, **options: Any) -> Any:
    # No fastmath: reordering sums would change how ties between actions fall.
    # Inlining makes a small named helper cost nothing.
    options |= {"nogil": True, "error_model": "numpy", "forceinline": True}
    try:
        return numba.njit(function, cache=True, **options)
    except RuntimeError:  # there is no folder that the cache can be written to
        return numba.njit(function, **options)


def compiled(function: Function) -> Function:
    # Numba's disk cache goes by this name. Left to itself, it overlooks a change to a helper in
    # another file, and after an upgrade it fails on the old entry if a class has moved.
    _FINGERPRINTS[function.__module__] = fingerprint = _fingerprint(function)
    function.__qualname__ += f"_{fingerprint}"
    return cast(Function, _for_numba(function))


def compilable(function: Function) -> Function:
    """Ordinary Python, which a compiled loop may also call."""
    _FINGERPRINTS[function.__module__] = _fingerprint(function)
    return cast(Function, register_jitable(forceinline=True, error_model="numpy")(function))


def by_kind(function: Function) -> Function:
    """In a compiled loop, call the method of this name that the first argument's class has."""

    @overload(function, strict=False, jit_options={"forceinline": True, "error_model": "numpy"})
    def method(simulator: Any, *_arguments: Any) -> Any:
        return getattr(simulator.instance_class, function.__name__)

    return function


@cast(Any, intrinsic)
def blank_like(_typing: Any, record: Any) -> Any:
    """A new record, on the stack. No array can overlap it, so its fields may stay in registers."""

    def make(context: Any, builder: Any, *_call: Any) -> Any:
        room = alloca_once(builder, context.get_data_type(record))
        room.align = 8
        return room

    return record(record), make


@cache
def specialised(loop: Any, kind: Any, **parts: Any) -> Callable[..., Any]:
    """A loop compiled for one kind of simulator, with `parts` in place of names that it uses.

    It makes no arrays, which spares it the counting of references at every step.
    """
    copy = FunctionType(loop.__code__, loop.__globals__ | parts)
    used = loop, kind.step, kind.__module__, *parts.values()
    marks = [_fingerprint(part) if callable(part) else part for part in used]
    copy.__qualname__ = f"{loop.__name__}_{sha256(repr(marks).encode()).hexdigest()[:16]}"
    return _for_numba(copy, **NO_REFERENCE_COUNTS)


def with_update(loop: Function, ours: Callable[..., float], update: Any) -> Function:
    """The same loop, run as ordinary Python, calling `update` wherever it called `ours`."""
    if update is None:
        return loop
    if not callable(update):
        raise TypeError(_("update must be a function, not {update!r}", update=update))

    def checked(*arguments: Any) -> Any:
        value = update(*arguments)
        if not isinstance(value, (float, Real)):
            raise TypeError(
                _("update must return the new value, but it returned {value!r:.60}", value=value)
            )
        return value

    original = getattr(loop, "py_func", loop).__globals__
    names = dict(original)
    for name, value in original.items():  # the loop may reach `ours` through others in its file
        plain = getattr(value, "py_func", value)
        if isinstance(plain, FunctionType) and plain.__globals__ is original:
            names[name] = FunctionType(plain.__code__, names)
    names[ours.__name__] = checked
    return cast(Function, names[loop.__name__])
