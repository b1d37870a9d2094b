"""A student's function is called thousands of times. It must not flood or wedge the notebook."""

import builtins
import sys
import warnings
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from threading import get_ident
from typing import Any, NoReturn

from kurs.base.tracebacks import briefly
from kurs.base.waiting import notebook_shell
from kurs.words import _, ngettext

MOST_LINES, WIDEST = 5, 120


class Printed:
    """Keeps the start of the first few lines, and counts the rest."""

    def __init__(self, text: str = "", left_out: int = 0) -> None:
        self._start, self._ended, self._open = "", 0, False
        self.write(text)
        self._ended += left_out

    def write(self, text: str) -> int:
        if self._ended < MOST_LINES:
            lines = (self._start + text).split("\n", MOST_LINES)[:MOST_LINES]
            self._start = "\n".join(line[: WIDEST + 1] for line in lines)
        if text:
            self._ended += text.count("\n")
            self._open = not text.endswith("\n")
        return len(text)

    def __len__(self) -> int:
        return self._ended + self._open

    @property
    def lines(self) -> list[str]:
        kept = self._start.split("\n")[: len(self)]
        cut = (line[:WIDEST].expandtabs(4) + ("…" if line[WIDEST:] else "") for line in kept)
        return ["".join(c if c.isprintable() else " " for c in line) for line in cut]

    @property
    def left_out(self) -> int:
        return max(0, len(self) - MOST_LINES)

    @property
    def rest(self) -> list[str]:
        """A sentence that counts the lines left out, if any were."""
        if not self.left_out:
            return []
        return [ngettext("… and {n:,} more line.", "… and {n:,} more lines.", self.left_out)]

    def __str__(self) -> str:
        return "\n".join([_("It printed:"), *self.lines, *self.rest]) if self else ""


@contextmanager
def contained(printed: Printed) -> Iterator[None]:
    """What this thread prints goes to `printed`, and `input` and `exit` raise plain errors.

    An error that passes through gains a note of what was printed.
    """

    def warn(message: Any, category: type, *_place: Any) -> None:
        printed.write(f"{category.__name__}: {message}\n")

    def display(*things: Any, **_options: Any) -> None:
        printed.write("".join(f"{thing!r}\n" for thing in things))

    with ExitStack() as stack:
        for owner, name, ours in [
            *((stream, "write", printed.write) for stream in (sys.stdout, sys.stderr)),
            *((stream, "flush", lambda: None) for stream in (sys.stdout, sys.stderr)),
            (warnings, "showwarning", warn),
            (builtins, "display", display),
            (builtins, "input", _refuse_input),
            (notebook_shell(), "ask_exit", sys.exit),  # a notebook's exit() would end the kernel
        ]:
            if hasattr(owner, name):
                stack.enter_context(_on_this_thread(owner, name, ours))
        with warnings.catch_warnings():
            pass  # Python now forgets which warnings it has shown, so each run shows its own
        try:
            try:
                yield
            except SystemExit as leaving:
                refusal = RuntimeError(_("Use return to leave your function, not exit()."))
                raise briefly(refusal).with_traceback(leaving.__traceback__) from None
        except BaseException as error:
            if printed:
                error.add_note(str(printed))
            raise


def _refuse_input(*_prompt: Any) -> NoReturn:
    message = _("Your function is called many times, so it cannot use input(). Use its arguments.")
    raise briefly(RuntimeError(message))


@contextmanager
def _on_this_thread(owner: Any, name: str, ours: Any) -> Iterator[None]:
    usual, threads = getattr(owner, name), {get_ident()}

    def either(*arguments: Any, **options: Any) -> Any:
        return (ours if get_ident() in threads else usual)(*arguments, **options)

    try:
        setattr(owner, name, either)
        yield
    finally:
        threads.clear()  # another thread may have wrapped `either`, and will put it back
        if getattr(owner, name) is either:
            setattr(owner, name, usual)
