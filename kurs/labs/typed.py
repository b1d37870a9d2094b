"""Controls whose boxes take typing. The browser sends the text, and it is read here."""

from collections.abc import Sequence
from math import isclose
from typing import Any

import ipywidgets as widgets
import traitlets

from kurs.language.numerals import read_number
from kurs.words import _


def without_dust(value: Any) -> Any:
    """The browser sends 0.1 as 0.09999999999999999."""
    return float(f"{value:.13g}") if isinstance(value, float) else value


def stepped(start: float, steps: float, step: float) -> float:
    """A plain sum of steps leaves dust, such as 1e-17 for 0."""
    return without_dust(float(round(start / step + steps, 6) * step))


class Typed(widgets.DOMWidget):
    """Answers each of the browser's requests with a note, which is empty if all went as asked."""

    description: str
    value: Any

    def __init__(self, *args: Any, **traits: Any) -> None:
        super().__init__(*args, **traits)
        self.add_class(f"kurs-id-{self.model_id}")  # how typed.js finds it
        self.on_msg(lambda _self, request, _buffers: self.send({"note": self.answer(request)}))

    def answer(self, request: dict[str, Any]) -> str:
        try:
            return self.take(request["typed"]) if request["typed"].strip() else ""
        except ValueError as error:
            return f"{error} " + _("{name} has not changed.", name=self.description)

    def take(self, text: str) -> str:
        raise NotImplementedError


class TypedNumber(Typed):
    """Moves to the nearest value that it offers, and says so if that is not what was typed."""

    def offered(self) -> Sequence[float]:
        count = round((self.max - self.min) / self.step)
        return [type(self.value)(stepped(self.min, n, self.step)) for n in range(count + 1)]

    def nearest(self, number: float) -> float:
        offered = self.offered()
        within = min(max(number, offered[0]), offered[-1])
        return min(offered, key=lambda value: abs(value - within))

    def take(self, text: str) -> str:
        whole, notes = all(isinstance(value, int) for value in self.offered()), list[str]()
        moved = self._move_to(read_number(text, whole=whole, notes=notes))
        return " ".join([*notes, moved]).strip()

    def _move_to(self, number: float) -> str:
        offered = self.offered()
        self.value = value = self.nearest(number)
        if isclose(number, value):
            return ""
        gaps = {"name": self.description, "value": f"{value:g}"}
        if offered[0] < number < offered[-1]:
            return _("{name} is now {value}, the nearest that it offers.", **gaps)
        low, high = f"{offered[0]:g}", f"{offered[-1]:g}"
        return _(
            "{name} goes from {low} to {high}, so it is now {value}.", low=low, high=high, **gaps
        )


class Stretched(TypedNumber):
    """`stops` are pairs of a share of the track and the value there. By default it is even."""

    stops: Any = traitlets.List().tag(sync=True)


class WholeSlider(Stretched, widgets.IntSlider):
    pass


class DecimalSlider(Stretched, widgets.FloatSlider):
    pass


class Counter(TypedNumber, widgets.BoundedIntText):
    pass


class StepSlider(TypedNumber, widgets.SelectionSlider):
    def offered(self) -> Sequence[float]:
        return [value for _label, value in self.options]
