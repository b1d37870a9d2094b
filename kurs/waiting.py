"""After a long wait for a student's code, say how to stop it."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import copy_context
from threading import Timer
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


@contextmanager
def saying_how_to_stop(tell: Callable[[str], None] = lambda _text: None) -> Iterator[None]:
    """It is said under a running cell until the work ends, or else through `tell`."""
    text = _("Still working. To stop, press ■ in the toolbar, or choose Kernel ▸ Interrupt Kernel.")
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
