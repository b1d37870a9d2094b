"""Settings that are a student's own work, and come back when the lab is made again."""

import json
from collections.abc import Mapping, Sequence
from functools import partial
from hashlib import sha256
from typing import Any

from kurs.labs.lab import Lab
from kurs.labs.stills import when_work_comes_back
from kurs.words import _
from kurs.work.answers import Record


def record_of(name: str, given: Mapping[str, Any]) -> Record:
    """Calls that are `given` different settings keep separate work, so a cell's own map shows."""
    call = sha256(json.dumps(given, sort_keys=True, default=str).encode()).hexdigest()[:8]
    return Record(f"{name}-{call}" if given else name)


def remember(lab: Lab, record: Record, kept: Sequence[str]) -> None:
    def report() -> None:
        if record.trouble:
            lab.view.tell(record.trouble)

    def save(keys: Sequence[str], _event: object) -> None:
        # What code sets is in its cell already. The other keys may have moved in another lab.
        if not lab.is_being_set:
            record.save(attempt=record.load().attempt | {key: lab.settings[key] for key in keys})
            report()

    def restore() -> None:
        try:
            if saved := record.load().attempt:
                lab.set(**{key: saved[key] for key in kept if key in saved})
        except (TypeError, ValueError) as error:
            record.trouble = _("Your saved work does not fit this lab. {why}", why=error)
        report()

    restore()
    when_work_comes_back(lab.widget, restore)
    for key in kept:
        lab.controls[key].observe(partial(save, [key]), "value")
    lab.buttons["reset"].on_click(partial(save, [key for key in kept if key not in lab.keep]))
