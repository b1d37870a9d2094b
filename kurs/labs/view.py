"""The widget that holds a lab's picture in the browser."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from html import escape
from pathlib import Path
from threading import Lock, Timer
from typing import Any

import anywidget
import traitlets

from kurs.base.waiting import compiling_text, hearing_of_compiling
from kurs.labs import keys, subshells
from kurs.labs.positions import Position
from kurs.plots import web
from kurs.plots.picture import Picture
from kurs.words import _

PATIENCE = 0.15  # seconds of work before a lab says that it is busy


def beside(name: str) -> str:
    return Path(__file__).with_name(name).read_text("utf-8")


class View(anywidget.AnyWidget):
    """Each panel is a trait of its own, so that a redraw sends only those that changed."""

    _esm = keys.SCRIPT + "".join(map(beside, ["picture.js", "typed.js", "ahead.js", "view.js"]))
    _css = web.STYLE + keys.STYLE + beside("lab.css")
    frame = traitlets.Unicode().tag(sync=True)
    message = traitlets.Unicode().tag(sync=True)
    stale = traitlets.Bool().tag(sync=True)
    kurs_changed = traitlets.Int().tag(sync=True)  # counts redraws, for extension/stills.js
    prompt_ids = traitlets.List(traitlets.Unicode()).tag(sync=True)
    control_ids = traitlets.List(traitlets.Unicode()).tag(sync=True)
    position: Any = traitlets.Any().tag(sync=True)  # of the controls, when the kernel last drew
    draws_ahead = traitlets.Bool().tag(sync=True)

    @property
    def pieces(self) -> list[str]:
        return [self.frame, *(getattr(self, f"panel{n}") for n in range(self.frame.count("{}")))]

    @property
    def html(self) -> str:
        """All that the kernel has given the browser to show for the present settings."""
        return str.format(*self.pieces) + self.message

    def answer_promptly(self, widgets: Sequence[Any]) -> None:
        """Have the kernel deal with these widgets' messages even while a cell is running."""
        for widget in widgets:
            subshells.follow_the_browser(widget.comm)
        self.prompt_ids = [widget.model_id for widget in widgets]

    def follow(self, controls: Sequence[Any]) -> None:
        """Have the browser match the picture to these, and tell which one the hand is on."""
        for number, control in enumerate(controls):
            control.add_class(f"kurs-control-{number}")
        self.control_ids = [control.model_id for control in controls]

    def show(self, picture: Picture, position: Position | None) -> None:
        frame, *insides = picture.pieces()
        panels = {f"panel{index}": inside for index, inside in enumerate(insides)}
        with self.hold_sync():
            if new := [name for name in panels if not self.has_trait(name)]:
                self.add_traits(**{name: traitlets.Unicode().tag(sync=True) for name in new})
            for name, content in panels.items():
                setattr(self, name, content)
            self.frame, self.message, self.stale, self.position = frame, "", False, position
            self.kurs_changed += 1

    def tell(self, text: str) -> None:
        self.message = f'<p role="status" dir="auto">{escape(text)}</p>'

    def fail(self, text: str, position: Position | None) -> None:
        with self.hold_sync():
            self.position = position
            self.message, self.stale = f'<p role="alert" dir="auto">{escape(text)}</p>', True
            self.kurs_changed += 1

    @contextmanager
    def busy(self, *, saving: bool = False) -> Iterator[None]:
        """If the work takes long, say so, and fade a picture that it will replace.

        The next `show` takes that away.
        """
        turn = Lock()
        texts = _("Saving…") if saving else _("Working…"), compiling_text()

        def say(compiling: bool) -> None:
            with self.hold_sync():
                self.tell(texts[compiling])
                self.stale |= not saving

        def say_so() -> None:
            with turn:
                if not timer.finished.is_set():
                    say(False)

        def hear(compiling: bool) -> None:
            with turn:
                timer.cancel()
                say(compiling)

        timer = Timer(PATIENCE, say_so)
        timer.start()
        try:
            with hearing_of_compiling(hear):
                yield
        finally:
            with turn:
                timer.cancel()
