"""The questions written in a notebook's cells that a student has met, for the progress table.

Each cell has one file, which its latest run replaces. So a reworded question is counted once.
"""

import os
from contextlib import suppress
from hashlib import sha256
from pathlib import Path
from textwrap import shorten

from kurs.base.waiting import notebook_shell
from kurs.exercises.markup import FORMULA
from kurs.work import answers

FOLDER = "met"
_latest: dict[str, tuple[str, dict[str, str]]] = {}  # each cell's last run, and what it has asked


def note(name: str, question: str) -> None:
    request = getattr(notebook_shell(), "parent_header", {})
    notebook = Path(os.environ.get("JPY_SESSION_NAME", "")).stem
    cell = f"{notebook} {request.get('metadata', {}).get('cellId') or name}"
    run = request.get("msg_id", "")
    if cell not in _latest or _latest[cell][0] != run:
        _latest[cell] = run, {}
    asked = _latest[cell][1]
    asked[name] = shorten(FORMULA.sub("…", question), 30, placeholder="…")
    record = answers.Record(f"{FOLDER}/{sha256(os.fsencode(cell)).hexdigest()[:12]}")
    record.save(attempt={"notebook": notebook, "questions": dict(asked)})


def questions() -> dict[str, tuple[str, str]]:
    """The notebook and the first words of each, by the name that its answer is saved under."""
    cells = {path.stem for each in answers.folders() for path in each.glob(f"{FOLDER}/*.json")}
    found = {}
    for cell in cells:
        if "." in cell:  # a copy that was brought back, and lost to the one here
            continue
        work = answers.Record(f"{FOLDER}/{cell}").load().attempt
        with suppress(LookupError, AttributeError):  # anyone may have typed in the file
            for name, title in work["questions"].items():
                if name.removeprefix("own-").isalnum():
                    found[name] = str(work["notebook"]), str(title)
    return dict(sorted(found.items(), key=lambda item: item[1]))
