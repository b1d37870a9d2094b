"""Numba turns the plain Python loops of this package into machine code."""

import linecache
from collections.abc import Callable
from functools import cache, partial
from hashlib import sha256
from numbers import Real
from types import FunctionType
from typing import Any, TypeVar, cast

import numba
import numpy as np
from numba.extending import overload, register_jitable

from kurs.words import _

Function = TypeVar("Function", bound=Callable[..., Any])

Index: Any = np.uint32  # an index without a sign spares Numba its test for counting from the end
_SOURCES: dict[str, str] = {}  # the text of each file that holds compiled code


def _note_source(function: Callable[..., Any]) -> None:
    if (file := function.__code__.co_filename) not in _SOURCES:
        _SOURCES[file] = "".join(linecache.getlines(file))


def compiled(function: Function, **options: Any) -> Function:
    # No fastmath: reordering sums would change how ties between actions fall.
    # The disk cache watches one file, so a loop and the helpers it calls share a file.
    # Inlining makes a small named helper cost nothing.
    _note_source(function)
    compiler = partial(
        numba.njit, function, nogil=True, error_model="numpy", forceinline=True, **options
    )
    try:
        return cast(Function, compiler(cache=True))
    except RuntimeError:  # there is no folder that the cache can be written to
        return cast(Function, compiler())


def compilable(function: Function) -> Function:
    """Ordinary Python, which a compiled loop may also call."""
    _note_source(function)
    return cast(Function, register_jitable(forceinline=True, error_model="numpy")(function))


def by_kind(function: Function) -> Function:
    """In a compiled loop, call the method of this name that the first argument's class has."""

    @overload(function, strict=False, jit_options={"forceinline": True, "error_model": "numpy"})
    def method(simulator: Any, *_arguments: Any) -> Any:
        return getattr(simulator.instance_class, function.__name__)

    return function


@cache
def specialised(loop: Any, kind: Any, **parts: Any) -> Callable[..., Any]:
    """A loop compiled for one kind of simulator, with `parts` in place of the names that it calls.

    Its name in the disk cache changes with any compiled source, so it may call into other files.
    It makes no arrays, which spares it the counting of references at every step.
    """
    copy = FunctionType(loop.__code__, loop.__globals__ | parts)
    _note_source(loop)
    named = [(each.__module__, each.__qualname__) for each in [kind, *parts.values()]]
    texts = [*sorted(_SOURCES.values()), linecache.getlines(kind.step.__code__.co_filename)]
    digest = sha256(repr([named, texts]).encode()).hexdigest()
    copy.__qualname__ = f"{loop.__name__}_{digest[:16]}"
    return compiled(copy, _nrt=False)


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
