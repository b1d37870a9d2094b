"""An error, told as briefly as a student needs it."""

import linecache
import sysconfig
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from types import TracebackType
from typing import TypeVar

from kurs import contents
from kurs.words import _

PACKAGE, STANDARD_LIBRARY = Path(__file__).parents[1], sysconfig.get_path("stdlib")
MOST_PLACES, MOST_CHARACTERS = 3, 1000
Error = TypeVar("Error", bound=BaseException)


def briefly(error: Error, text: str | None = None) -> Error:
    """A notebook will show only `text`, or else the error's message, and no traceback."""
    vars(error)["_render_traceback_"] = partial(list, [text or str(error)])
    return error


def describe(error: BaseException) -> str:
    """The error, with the last lines of its traceback that lie in the student's own code."""
    steps = list(_steps(error))
    places = list(dict.fromkeys(map(_place, filter(_is_the_students, steps))))[-MOST_PLACES:]
    from_kurs = bool(steps) and _is_ours(_file(steps[-1]))
    if isinstance(error, KeyboardInterrupt):
        lines = [_("Stopped."), *places]
        if places:
            lines.append(_("If that line is in a loop, check that the loop can end."))
    elif hasattr(error, "_render_traceback_") or (from_kurs and isinstance(error, ValueError)):
        lines = [*places, str(error)]  # our own words, which need no class's name
    else:
        lines = [*places, f"{type(error).__name__}: {error}"[:MOST_CHARACTERS]]
    return "\n".join([*lines, *getattr(error, "__notes__", ())])


@contextmanager
def told_briefly(*kinds: type[BaseException]) -> Iterator[None]:
    """These errors still end the cell, and Run All with it, but show as `describe` tells them."""
    try:
        yield
    except kinds as error:
        briefly(error, describe(error))
        raise


def _steps(error: BaseException) -> Iterator[TracebackType]:
    step = error.__traceback__
    while step:
        yield step
        step = step.tb_next


def _file(step: TracebackType) -> Path:
    return Path(step.tb_frame.f_globals.get("__file__") or step.tb_frame.f_code.co_filename)


def _is_ours(file: Path) -> bool:
    return file.is_relative_to(PACKAGE) or file.is_relative_to(contents.FOLDER)


def _is_the_students(step: TracebackType) -> bool:
    file = _file(step)
    installed = {"site-packages", "dist-packages"} & set(file.parts)
    return not (installed or _is_ours(file) or file.is_relative_to(STANDARD_LIBRARY))


def _place(step: TracebackType) -> str:
    code = step.tb_frame.f_code
    # A stop may land on a loop's jump back, which has no line. The last line before it stands in.
    passed = [line for start, _end, line in code.co_lines() if line and start <= step.tb_lasti]
    line = passed[-1] if passed else code.co_firstlineno
    place = _("In {function}, line {line}:", function=code.co_name, line=line)
    return f"{place}\n    {linecache.getline(code.co_filename, line).strip()}".rstrip()
