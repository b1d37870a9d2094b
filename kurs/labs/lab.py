"""The one piece that redraws: controls on top, and panels that are a function of them."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, nullcontext, suppress
from functools import partial
from pathlib import Path
from threading import RLock
from typing import Any

import ipywidgets as widgets
import numpy as np
from IPython.display import display

from kurs import words
from kurs.base.tracebacks import briefly, describe
from kurs.base.waiting import notebook_shell, saying_how_to_stop
from kurs.labs import controls as make
from kurs.labs import saving
from kurs.labs.ahead import Ahead
from kurs.labs.positions import Position, position_of
from kurs.labs.settings import accepted, options_of, value_of
from kurs.labs.stand_in import StandIn
from kurs.labs.stills import Bundle, Still, members
from kurs.labs.view import View
from kurs.plots.panels import Part
from kurs.plots.picture import FORMATS, Picture
from kurs.words import _, listed


class Lab:
    """Calls `draw` with the value of each control, by name, whenever one changes.

    It also draws ahead, on a thread, for where the hand can go next. So `draw` should depend on
    the settings alone, and change nothing while `drawing_ahead()`. Where the browser has no picture
    yet, a fast drag skips values and builds no backlog.

    Parameters
    ----------
    name : for captions and saved files
    draw : returns a list of panels, or of columns of panels
    rows : the controls' names, and any other widgets, row by row. By default, one row.
    settings : values to start from, and for Reset to return to
    keep : controls that hold a student's work, which Reset leaves alone
    prompt : whether to draw ahead, and to answer while a cell is running. The stop button cannot
        interrupt that work, so a lab that calls a student's code should not. After a long wait, it
        says how to stop.
    """

    def __init__(
        self,
        name: str,
        draw: Callable[..., Sequence[Part]],
        controls: Mapping[str, Any],
        rows: Sequence[Sequence[Any]] | None = None,
        settings: Mapping[str, Any] | None = None,
        *,
        keep: Sequence[str] = (),
        prompt: bool = True,
    ) -> None:
        self.name, self.controls, self._draw, self.keep = name, dict(controls), draw, keep
        self._lock, self._held = RLock(), False
        self.picture, self.view = Picture([]), View()
        self.error: str | None = None
        self._bundle: Bundle | None = None
        self.ahead = Ahead(self.controls, self._pieces_ahead, self.view.send)
        self.prompt, stop = prompt, None
        try:
            self.set(**settings or {})
        except KeyboardInterrupt as interrupt:
            stop = interrupt

        first = {key: value for key, value in self.settings.items() if key not in keep}
        reset = _outside_a_cell(partial(self._return_to, first))
        self.buttons = {"reset": make.button(_("Reset"), reset)} | {
            kind: make.button(kind.upper(), partial(saving.save_beside_the_notebook, self, kind))
            for kind in FORMATS
        }
        lines = [
            [self.controls.get(item, item) for item in row] for row in rows or [list(controls)]
        ]
        lines[-1].append(tools := make.group(*self.buttons.values()).add_class("kurs-tools"))
        self.off_the_page = [tools]  # widgets that a page has no use for
        self.rows, self._stand_in = [*map(widgets.HBox, lines)], StandIn()
        self.widget = widgets.VBox([*self.rows, self.view, self._stand_in]).add_class("kurs-lab")
        self._still = Still(self.widget, self._as_left)
        if words.right_to_left():
            self.widget.add_class("kurs-rtl")
        if prompt:
            # Saving waits its turn: matplotlib's settings are shared with a running cell.
            savers = [self.buttons[kind] for kind in FORMATS]
            self.view.answer_promptly([m for m in members(self.widget) if m not in savers])
        self.view.draws_ahead = prompt
        self.view.follow(list(self.controls.values()))

        self.view.on_msg(lambda _view, request, _buffers: self._answer(request))
        for control in self.controls.values():
            control.observe(_outside_a_cell(self._catch_up), "value")
        if stop:  # the cell ends, and Run All with it, but the lab is there for other settings
            if notebook_shell():
                display(self)
            raise briefly(stop, _("Stopped. Any cells that were waiting did not run."))

    @property
    def settings(self) -> dict[str, Any]:
        return {name: value_of(control) for name, control in self.controls.items()}

    @property
    def is_being_set(self) -> bool:
        """Whether it is code that moves the controls just now."""
        with self._lock:
            return self._held

    @contextmanager
    def holding(self) -> Iterator[None]:
        """Controls that move meanwhile cause no redraw."""
        with self._lock:
            before, self._held = self._held, True
            try:
                yield
            finally:
                self._held = before

    def set(self, **settings: Any) -> None:
        """Move several controls and redraw once."""
        if unknown := settings.keys() - self.controls.keys():
            raise TypeError(
                _(
                    "{name} is not one of the settings: {settings}",
                    name=min(unknown),
                    settings=listed(self.controls),
                )
            )
        checked = {key: accepted(key, self.controls[key], settings[key]) for key in settings}
        with self.holding():
            for key, value in checked.items():
                self.controls[key].value = value
        self._catch_up()

    def _return_to(self, first: Mapping[str, Any]) -> None:
        self.set(**first)

    def _pick(self, state: int) -> None:
        picker = self.controls.get("state")
        if picker and any(state == option for _name, option in options_of(picker)):
            picker.value = state

    def _answer(self, request: dict[str, Any]) -> None:
        if "state" in request:
            self._pick(request["state"])
        elif "towards" in request:
            if isinstance(picker := self.controls.get("state"), make.StatePicker):
                picker.walk(**request)
            self.view.send({"walked": True})  # after the redraw that it caused
        elif "at" in request and self.prompt and self.view.position:
            self.ahead.start(**request)
        else:
            self.ahead.stop()

    def _pieces_ahead(self, settings: dict[str, Any]) -> list[str]:
        with self._lock:  # a real move goes first
            pass
        with np.errstate(over="ignore", invalid="ignore"):
            return Picture(self._draw(**settings)).pieces()

    def redraw(self) -> None:
        """Draw afresh, when something other than a control has changed."""
        self.ahead.forget()
        self._catch_up()

    def _drawn_where_it_stands(self) -> tuple[Picture, Position | None]:
        while True:  # `draw` may move a control, and so may another thread
            position, picture = position_of(self.controls), Picture(self._draw(**self.settings), 80)
            if position == position_of(self.controls):
                return picture, position

    def _catch_up(self) -> None:
        with self._lock:
            if self._held:
                return
            try:
                with np.errstate(over="ignore", invalid="ignore"):  # the panels show an overflow
                    advice = nullcontext() if self.prompt else saying_how_to_stop(self.view.tell)
                    with self.holding(), self.view.busy(), advice:
                        picture, position = self._drawn_where_it_stands()
                    self.view.show(picture, position)
            except KeyboardInterrupt as stop:
                self.fail(stop)
                briefly(stop, self.error)
                raise
            except Exception as error:
                self.fail(error)
            else:
                self.picture, self.error, self._bundle = picture, None, None

    def finish(self) -> str:
        """Do any work that waits for a button, as a page cannot. Gives a note for its reader."""
        return ""

    def fail(self, error: BaseException) -> None:
        """Show an error in the lab. JupyterLab would put it in a log that nobody has open."""
        self.error = describe(error)
        self.view.fail(self.error, position_of(self.controls))

    def save(self, path: str | Path) -> Path:
        """Write the picture and its settings to a new .png, .svg or .pdf file."""
        if self.error:
            raise ValueError(_("There is no picture for these settings. {why}", why=self.error))
        return saving.captioned(self).save(path)

    def __repr__(self) -> str:
        """The text form. It has an error too, where nbval sees it."""
        return self.error or repr(saving.captioned(self))

    def _as_left(self) -> Bundle:
        """A picture is slow to make, and every save of the notebook asks for it."""
        with self._lock:
            if self.error:
                return {"text/plain": self.error}, {}
            self._bundle = self._bundle or saving.captioned(self)._repr_mimebundle_()
            return self._bundle

    def _repr_mimebundle_(self, **_options: Any) -> Bundle:
        data, metadata = self._still.with_widget()
        self._stand_in.show(data.get("image/png", ""), self.error or words.said(self.name))
        return data, metadata


def _outside_a_cell(action: Callable[[], None]) -> Callable[..., None]:
    """For a control's callback, where a stop has no cell to end."""

    def answer(*_change: Any) -> None:
        with suppress(KeyboardInterrupt):
            action()

    return answer
