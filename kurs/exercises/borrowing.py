"""On a sheet, a function that has kurs do its work earns nothing.

All of kurs and of the course is closed to it, but for the few parts in `OPEN`. So code that is
added or moved is guarded unless someone says otherwise.
"""

import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial, wraps
from types import CodeType, FrameType
from typing import Any
from unittest.mock import patch

from numba.core.dispatcher import Dispatcher

from kurs import contents
from kurs.base.tracebacks import PACKAGE

OURS = f"{PACKAGE}{os.sep}", f"{contents.FOLDER}{os.sep}"
# These make and play worlds, find names, read files, show things, and step an agent's environment.
OPEN = [
    "base", "worlds", "engine/playing", "gym", "words", "language", "plots", "homework",
    "__init__", "measures/recording", *map(str, PACKAGE.glob("logs/*.py")),
]  # fmt: skip
_OPEN_FILES = tuple(str(PACKAGE / part) for part in OPEN)
_RUN = Dispatcher.__call__


class Borrowed(BaseException):
    """Not an Exception, so that it ends all the calls and not only one."""


def alone(function: Callable[..., Any]) -> Callable[..., Any]:
    """It raises `Borrowed` if it calls what is closed, but for any function that it is handed."""

    @wraps(function, assigned=(), updated=())
    def guarded(*arguments: Any) -> Any:
        borrowed = []

        def refuse_if_borrowed(code: CodeType, caller: FrameType | None) -> None:
            if _is_borrowed(code, caller):
                borrowed.append(code.co_name)
                raise Borrowed(borrowed[0])

        def watch(frame: FrameType, event: str, _value: Any) -> None:
            if event == "call":
                refuse_if_borrowed(frame.f_code, frame.f_back)

        def run_compiled(loop: Any, /, *given: Any, **options: Any) -> Any:
            """From Python 3.12, no profiler hears of a call to machine code."""
            if sys.getprofile() is not watch:
                return _RUN(loop, *given, **options)
            refuse_if_borrowed(loop.py_func.__code__, sys._getframe(1))
            return _lent(_RUN, loop, *given, **options)

        handed = [partial(_lent, each) if callable(each) else each for each in arguments]
        try:
            with patch.object(Dispatcher, "__call__", run_compiled), _profiled(watch):
                return function(*handed)
        finally:
            if borrowed:  # even if she caught it
                raise Borrowed(borrowed[0])

    return guarded


def _is_borrowed(code: CodeType, caller: FrameType | None) -> bool:
    """An open part may call what it needs, as a world has its arguments checked."""
    file = code.co_filename
    if not file.startswith(OURS) or file.startswith(_OPEN_FILES) or file == __file__:
        return False
    if code.co_name == "__annotate__":  # Python 3.14 calls it to read a function's annotations
        return False
    while caller and _is_pythons(caller):  # such as a cached property, or a context manager
        caller = caller.f_back
    calling = caller.f_code.co_filename if caller else ""
    return calling == __file__ or not calling.startswith(OURS)


def _is_pythons(frame: FrameType) -> bool:
    return str(frame.f_globals.get("__name__")).partition(".")[0] in sys.stdlib_module_names


def _lent(function: Callable[..., Any], /, *arguments: Any, **options: Any) -> Any:
    with _profiled(None):
        return function(*arguments, **options)


@contextmanager
def _profiled(watch: Any) -> Iterator[None]:
    before = sys.getprofile()
    sys.setprofile(watch)
    try:
        yield
    finally:
        sys.setprofile(before)
