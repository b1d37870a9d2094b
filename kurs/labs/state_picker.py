"""The control that picks a state: by its slider, by a typed name, or by arrow keys on a map."""

import re
import unicodedata
from collections.abc import Sequence
from typing import Any

import ipywidgets as widgets

from kurs.base.layout import Layout
from kurs.base.naming import in_any_case
from kurs.labs.typed import Typed
from kurs.language.numerals import read_number
from kurs.words import _, said

NUMBER = re.compile(r"-?\d+(\.\d+)?(e[-+]\d+)?")


def _visible(text: str) -> str:
    return " ".join("".join(c for c in text if unicodedata.category(c) != "Cf").split())


def read_state(layout: Layout, text: str) -> int:
    """A state's name, or its coordinates as `(0,1,2)`, `0 1 2` or `012`. Else a ValueError."""
    text, names = _visible(text), layout.state_names or ()
    exact = [state for state, name in enumerate(names) if _visible(said(name)) == text]
    if (state := exact[0] if len(exact) == 1 else in_any_case(names, _visible)(text)) >= 0:
        return state
    # Where names are numbers, 20 means the state of that value, and never the twentieth.
    if values := {float(name): state for state, name in enumerate(names) if NUMBER.fullmatch(name)}:
        if (value := read_number(text)) not in values:
            raise ValueError(text)
        return values[value]
    parts = [text.strip("()[]")]
    if len(layout.state_shape) > 1:
        parts = re.findall(r"[^ ,;،()\[\]]+", text)
        parts = list(parts[0]) if len(parts) == 1 else parts
    return layout.index([read_number(part, whole=True) for part in parts])


class StatePicker(Typed, widgets.SelectionSlider):
    """Not a menu, since a world may have thousands of states."""

    def __init__(self, layout: Layout, state: Any = 0, among: Sequence[int] | None = None) -> None:
        self.states = layout
        options = self._named(range(layout.n_states) if among is None else among)
        super().__init__(options=options, value=layout.index(state), description=_("State"))
        self.add_class("kurs-state")

    def _named(self, states: Sequence[int]) -> list[tuple[str, int]]:
        return [(said(self.states.name(state)), state) for state in states]

    def _offered(self) -> set[int]:
        return {state for _name, state in self.options}

    def follow(self, layout: Layout, first: int) -> None:
        """Offer another map's states, if it is of another shape."""
        if layout.state_shape != self.states.state_shape:
            self.states = layout
            # One at a time, or the browser would cut the value to the old range and send it back.
            self.index = 0
            self.options = self._named(range(layout.n_states))
            self.value = first

    def take(self, text: str) -> str:
        try:
            state = read_state(self.states, text)
        except ValueError:
            raise ValueError(
                _(
                    "“{typed}” is not a state. Type one such as {first} or {last}.",
                    typed=text.strip()[:60],
                    first=self.options[0][0],
                    last=self.options[-1][0],
                )
            ) from None
        if state not in self._offered():
            raise ValueError(_("No action is taken in {state}.", state=self.states.name(state)))
        self.value = state
        return ""

    def walk(self, towards: Sequence[int], tiles: Sequence[int]) -> None:
        """Pick the next state that is offered in that direction on a tile map. An edge stops it.

        `towards` is rows down and columns across. `tiles` is a tiling's rows, columns and steps.
        """
        (rise, run), (rows, columns, down, across) = towards, tiles
        row, column = divmod(self.value, columns) if down and across else (
            self.value * down, self.value * across
        )  # fmt: skip
        offered = self._offered()
        while 0 <= (row := row + rise) < rows and 0 <= (column := column + run) < columns:
            if (state := row * down + column * across) in offered:
                self.value = state
                return
