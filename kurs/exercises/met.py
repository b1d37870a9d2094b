"""The questions written in a notebook's cells that a student has met, for the progress table.

Each cell has one file, which its latest run replaces. So a reworded question is counted once.
"""

import json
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


def first_words(question: str) -> str:
    return shorten(FORMULA.sub("…", question), 30, placeholder="…")


def note(name: str, title: str) -> None:
    request = getattr(notebook_shell(), "parent_header", {})
    notebook = Path(os.environ.get("JPY_SESSION_NAME", "")).stem
    cell = _key(notebook, request.get("metadata", {}).get("cellId") or name)
    run = request.get("msg_id", "")
    if cell not in _latest or _latest[cell][0] != run:
        _latest[cell] = run, {}
    asked = _latest[cell][1]
    asked[name] = title
    record = answers.Record(f"{FOLDER}/{cell}")
    record.save(attempt={"notebook": notebook, "questions": dict(asked)})


def _key(notebook: str, cell_id: str) -> str:
    return sha256(os.fsencode(f"{notebook} {cell_id}")).hexdigest()[:12]


def _was_deleted(record: answers.Record) -> bool:
    """Whether its notebook has been saved since, without its cell. In any doubt, it was not."""
    work, noted = record.load().attempt, record.newest
    with suppress(OSError, ValueError, LookupError, TypeError):
        path = answers.notebook_folder() / f"{work['notebook']}.ipynb"
        if noted and path.stat().st_mtime > noted.stat().st_mtime:
            ids = [cell["id"] for cell in json.loads(path.read_bytes())["cells"]]
            # Where the kernel is told no cell's id, the question's name stands in for it.
            keys = {_key(work["notebook"], each) for each in [*ids, *work["questions"]]}
            return noted.stem not in keys
    return False


def questions() -> dict[str, tuple[str, str]]:
    """The notebook and the title of each, by the name that its answer is saved under."""
    cells = {path.stem for each in answers.folders() for path in each.glob(f"{FOLDER}/*.json")}
    found = {}
    for cell in cells:
        record = answers.Record(f"{FOLDER}/{cell}")
        if "." in cell or _was_deleted(record):  # a dot marks a copy that lost to the one here
            continue
        work = record.load().attempt
        with suppress(LookupError, AttributeError):  # anyone may have typed in the file
            for name, title in work["questions"].items():
                if name.removeprefix("own-").isalnum():
                    found[name] = str(work["notebook"]), str(title)
    return dict(sorted(found.items(), key=lambda item: item[1]))
