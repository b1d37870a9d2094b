"""A lab's controls as a plain form, in the rows that they have in a notebook."""

import json
from collections.abc import Iterator, Mapping, Sequence
from html import escape
from typing import Any

import ipywidgets as widgets

from kurs.labs.lab import Lab
from kurs.labs.settings import label_of, options_of
from kurs.words import _, listed

LONGEST_LABEL = 32


def _field(name: str, control: Any, values: Sequence[Any], first: Any) -> str:
    labels, chosen = [label_of(control, value) for value in values], values.index(first)
    title, named = escape(control.description or name), f'name="{escape(name)}"'
    if isinstance(control.value, bool) and not options_of(control) and len(values) == 2:
        return f'<label><input type="checkbox" {named}{" checked" * chosen}> {title}</label>'
    if hasattr(control, "readout") or hasattr(control, "max"):
        return (
            f'<label class="slider"><span>{title}</span><input type="range" dir="ltr" {named} '
            f'max="{len(values) - 1}" value="{chosen}"><bdi aria-hidden="true"></bdi></label>'
        )
    if isinstance(control, widgets.ToggleButtons):
        tabs = (
            f'<label><input type="radio" {named} value="{n}"{" checked" * (n == chosen)}> '
            f"{escape(label)}</label>"
            for n, label in enumerate(labels)
        )
        return f'<span role="radiogroup" aria-label="{title}">{title} {"".join(tabs)}</span>'
    options = (
        f"<option value={n}{' selected' * (n == chosen)}>{escape(label[:LONGEST_LABEL])}</option>"
        for n, label in enumerate(labels)
    )
    return f"<label>{title} <select {named}>{''.join(options)}</select></label>"


class Form:
    """`stops` has the controls that work on a page. `lacking` gains the names of all else."""

    def __init__(self, lab: Lab, stops: Mapping[str, Sequence[Any]]) -> None:
        self._lab, self._stops, self.lacking = lab, stops, list[str]()
        self._names = {control: name for name, control in lab.controls.items()}
        rows = ["".join(self._members(row)) for row in lab.rows]
        reset = escape(_("Reset"))
        rows[-1] += f'<button type="reset">{reset}</button>'
        self.html = "".join(f"<div>{row}</div>" for row in rows)

    @property
    def note(self) -> str:
        names = listed(self.lacking)
        return _("These need Python, so use them in the notebook: {names}.", names=names)

    def _button(self, button: Any) -> str:
        """As places among the stops, or None for a value that is not one of them."""
        steps = getattr(button, "steps", {})
        places = {
            name: self._stops[name].index(value) if value in self._stops.get(name, ()) else None
            for name, value in getattr(button, "sets", {}).items()
        }
        if not (steps or places) or None in places.values():
            self.lacking.append(button.description)
            return ""
        moves = escape(json.dumps({"places": places, "steps": steps}))
        return f'<button type="button" data-moves="{moves}">{escape(button.description)}</button>'

    def _members(self, box: Any) -> Iterator[str]:
        for member in box.children:
            if (name := self._names.get(member, "")) in self._stops:
                yield _field(name, member, self._stops[name], self._lab.settings[name])
            elif name:
                self.lacking.append(member.description or name)
            elif member in self._lab.off_the_page:
                continue
            elif isinstance(member, widgets.Box):
                yield f"<span>{''.join(self._members(member))}</span>"
            elif isinstance(member, widgets.Button):
                yield self._button(member)
            elif isinstance(member, widgets.Label):
                yield f"<span>{escape(member.value)}</span>"
