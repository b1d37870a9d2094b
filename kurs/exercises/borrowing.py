"""On a sheet, a function that has kurs do its work earns nothing.

All of kurs and of the course is closed to it, but for the few parts in `OPEN`. So code that is
added or moved is guarded unless someone says otherwise.
"""

import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial, wraps
from types import FrameType
from typing import Any

from kurs import contents
from kurs.base.tracebacks import PACKAGE

OURS = f"{PACKAGE}{os.sep}", f"{contents.FOLDER}{os.sep}"
# These make and play worlds, find names, read files, show things, and step an agent's environment.
OPEN = [
    "base", "worlds", "engine/playing", "gym", "words", "language", "plots", "homework",
    "__init__", "measures/recording", *map(str, PACKAGE.glob("logs/*.py")),
]  # fmt: skip
_OPEN_FILES = tuple(str(PACKAGE / part) for part in OPEN)


class Borrowed(BaseException):
    """Not an Exception, so that it ends all the calls and not only one."""


def alone(function: Callable[..., Any]) -> Callable[..., Any]:
    """It raises `Borrowed` if it calls what is closed, but for any function that it is handed."""

    @wraps(function, assigned=(), updated=())
    def guarded(*arguments: Any) -> Any:
        borrowed = []

        def watch(frame: FrameType, event: str, _value: Any) -> None:
            if event == "call" and _is_borrowed(frame):
                borrowed.append(frame.f_code.co_name)
                raise Borrowed(borrowed[0])

        handed = [partial(_lent, each) if callable(each) else each for each in arguments]
        try:
            with _profiled(watch):
                return function(*handed)
        finally:
            if borrowed:  # even if she caught it
                raise Borrowed(borrowed[0])

    return guarded


def _is_borrowed(frame: FrameType) -> bool:
    """An open part may call what it needs, as a world has its arguments checked."""
    file = frame.f_code.co_filename
    if not file.startswith(OURS) or file.startswith(_OPEN_FILES) or file == __file__:
        return False
    caller = frame.f_back
    while caller and _is_pythons(caller):  # such as a cached property, or a context manager
        caller = caller.f_back
    calling = caller.f_code.co_filename if caller else ""
    return calling == __file__ or not calling.startswith(OURS)


def _is_pythons(frame: FrameType) -> bool:
    return str(frame.f_globals.get("__name__")).partition(".")[0] in sys.stdlib_module_names


def _lent(function: Callable[..., Any], *arguments: Any, **options: Any) -> Any:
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
