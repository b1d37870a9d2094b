"""A lab as a piece of a page, with what the page's script needs to know of it."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from html import escape
from pathlib import Path
from typing import Any

from kurs.command import questions
from kurs.command.live.form import Form
from kurs.command.live.lattice import parcels
from kurs.command.live.stops import has_every_state, stops_of
from kurs.labs import view
from kurs.labs.lab import Lab
from kurs.labs.settings import label_of, options_of
from kurs.words import _, said

STYLE = Path(__file__).with_name("labs.css").read_text("utf-8")
_SCRIPT = view.beside("picture.js") + Path(__file__).with_name("labs.js").read_text("utf-8")


@dataclass
class Live:
    """What running a notebook adds to its page. Outputs go by their cell and their place in it."""

    outputs: dict[tuple[int, int], str] = field(default_factory=dict)
    labs: list[dict[str, Any]] = field(default_factory=list)
    files: dict[str, bytes] = field(default_factory=dict)
    warnings: list[str] = field(default_factory=list)

    def script(self) -> str:
        """The files' names are in the script, so that nothing in a page's body can choose them."""
        sentences = {
            "loading": _("Loading…"),
            "lost": _("The pictures could not be loaded. Move a control to try again."),
        }
        given = json.dumps([self.labs, sentences], default=str).replace("<", r"\u003c")
        return f"{{\nconst [LABS, SENTENCES] = {given};\n{_SCRIPT}}}\n" if self.labs else ""

    def add(self, lab: Lab, given: Mapping[str, Sequence[Any]], notebook: str) -> str:
        """Draws its pictures, and gives its HTML."""
        if not lab.prompt:
            note = _("This lab calls your own code, so it needs Python.")
            still = "" if lab.error else lab.picture.html()
            return f"<aside>{questions.in_a_notebook(note, notebook)}</aside>{still}"
        stops, every_state, first = stops_of(lab, given), has_every_state(lab), lab.settings
        notes = [lab.finish()]
        states = [state for _name, state in options_of(lab.controls.get("state")) if every_state]
        form, picture = (
            Form(lab, stops | {"state": states} if states else stops),
            lab.picture.html(),
        )
        notes += [form.note] if form.lacking else []
        if "state" in stops and len(stops["state"]) < len(options_of(lab.controls["state"])):
            notes.append(_("On this page, only some of the states can be picked."))
        known: dict[str, Any] = {
            "controls": {k: [label_of(lab.controls[k], v) for v in stops[k]] for k in stops},
            "states": states or stops.get("state", []),
            "state": first["state"] if every_state else None,
            "files": [],
        }
        for name, content, count in parcels(lab, stops, every_state):
            self.files[name] = content
            known["files"].append([name, count])
        self.labs.append(known)
        note = questions.in_a_notebook(" ".join(notes).strip(), notebook) if any(notes) else ""
        return (
            f'<section class="live-lab" data-lab="{len(self.labs) - 1}" '
            f'aria-label="{escape(said(lab.name))}"><form autocomplete="off" hidden>{form.html}'
            f'<p role="status" dir="auto"></p></form><small>{note}</small>'
            f"<div>{picture}</div></section>"
        )
