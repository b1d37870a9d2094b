"""Say why there is a wait, how far the work is, and how to stop it."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from contextvars import copy_context
from threading import RLock, Timer, current_thread, main_thread
from time import monotonic
from typing import Any

from kurs.words import _

LONG = 3.0  # seconds


def notebook_shell() -> Any:
    """IPython's shell, or None in a script."""
    return sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None


def _in_a_watched_cell() -> bool:
    """Only a person's cell allows input. A notebook that a tool runs must not vary with speed."""
    kernel = getattr(notebook_shell(), "kernel", None)
    return bool(kernel and kernel.get_parent().get("content", {}).get("allow_stdin"))


def _how_to_stop() -> str:
    return _("Still working. To stop, press ■ in the toolbar, or choose Kernel ▸ Interrupt Kernel.")


@contextmanager
def saying_how_to_stop(tell: Callable[[str], None] = lambda _text: None) -> Iterator[None]:
    """It is said under a running cell until the work ends, or else through `tell`."""
    text = _how_to_stop()
    shown = []

    def under_the_cell(text: str) -> None:
        from IPython.display import display

        shown.append(display({"text/plain": text}, raw=True, display_id=True))

    # The context tells the kernel which cell the timer's output belongs to.
    timer = Timer(
        LONG, copy_context().run, [under_the_cell if _in_a_watched_cell() else tell, text]
    )
    timer.start()
    try:
        yield
    finally:
        timer.cancel()
        timer.join()
        for notice in shown:
            notice.update({}, raw=True)


@contextmanager
def showing_progress(tell: Callable[[float], Any] | None) -> Iterator[Callable[[float], Any]]:
    """Gives `tell`, or else a function that shows the share done, once the wait has been long."""
    if tell:
        yield tell
        return
    due, in_a_cell, notice = monotonic() + LONG, _in_a_watched_cell(), None

    def write(text: str) -> None:
        nonlocal notice
        if in_a_cell:
            from IPython.display import DisplayHandle

            show = notice.update if notice else (notice := DisplayHandle()).display
            show({"text/plain": text} if text else {}, raw=True)
        elif sys.stderr and sys.stderr.isatty():
            print(f"\r{text}\033[K", end="", file=sys.stderr, flush=True)

    shown = False

    def report(share: float) -> None:
        nonlocal due, shown
        if share < 1 and monotonic() >= due:
            due, shown = monotonic() + 0.5, True
            done = _("{share:.0%} done.", share=share)
            write(f"{done} {_how_to_stop()}" if in_a_cell else done)

    try:
        yield report
    finally:
        if shown:
            write("")


class _Compiling:
    """One thread compiles at a time, and any other that needs new code waits for it."""

    lock, now = RLock(), False
    hearers: list[Callable[[bool], None]] = []
    notice: tuple[Any, Any] = None, None  # the last cell that was told, and the place under it

    @classmethod
    def turn(cls, now: bool) -> None:
        with cls.lock:
            cls.now = now
            for hear in cls.hearers:
                hear(now)


def compiling_text() -> str:
    return _("Compiling… This is needed only the first time.")


@contextmanager
def hearing_of_compiling(hear: Callable[[bool], None]) -> Iterator[None]:
    """Meanwhile, `hear` is told whether kurs is compiling, on any thread, as that changes."""
    with _Compiling.lock:
        _Compiling.hearers.append(hear)
    try:
        with _Compiling.lock:
            if _Compiling.now:
                hear(True)
        yield
    finally:
        with _Compiling.lock:
            _Compiling.hearers.remove(hear)


def _under_the_cell(compiling: bool) -> None:
    from IPython.display import DisplayHandle

    cell, data = notebook_shell().kernel.get_parent()["header"], {"text/plain": compiling_text()}
    if _Compiling.notice[0] == cell:
        _Compiling.notice[1].update(data if compiling else {}, raw=True)
    elif compiling:
        _Compiling.notice = cell, DisplayHandle()
        _Compiling.notice[1].display(data, raw=True)


@contextmanager
def saying_it_compiles() -> Iterator[None]:
    """To a person's running cell, and to all who are hearing of it."""
    in_a_cell = current_thread() is main_thread() and _in_a_watched_cell()
    with hearing_of_compiling(_under_the_cell) if in_a_cell else nullcontext():
        try:
            _Compiling.turn(True)
            yield
        finally:
            _Compiling.turn(False)
