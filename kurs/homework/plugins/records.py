"""What a course's folder records of each hand-in, beside the gradebook."""

import hashlib
import json
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import Any

from nbgrader.api import MissingEntry

from kurs.base.files import replace
from kurs.homework.downloads.archives import files_in
from kurs.homework.downloads.owners import Collected
from kurs.homework.downloads.unchecked import read

COLLECTED = "downloaded/{}/collected.json"
TIME, LATE = "timestamp.txt", "late.txt"  # beside her notebook. The second holds yes or no.
REPLACED = "A file named by hand counts, though the download has a different notebook."
FINISHED = "kurs_marked"  # in a marked notebook's metadata: the fingerprint of what was marked


def save_collected(course: Any, sheet: str, collected: Collected, archive: Path) -> None:
    folder = archive.relative_to(course.root) if archive.is_relative_to(course.root) else archive
    record = collected._replace(archive=_archive(archive), folder=str(folder))._asdict()
    text = json.dumps(record, ensure_ascii=False, indent=1)
    replace(Path(course.root, COLLECTED.format(sheet)), text.encode())


def last_collected(course: Any, sheet: str) -> Collected:
    path = Path(course.root, COLLECTED.format(sheet))
    return Collected(**json.loads(path.read_bytes())) if path.exists() else Collected({}, [], [])


def is_outdated(course: Any, sheet: str, collected: Collected) -> bool:
    """An archive that has been cleared away holds nothing new."""
    folder = Path(course.root, collected.folder or f"downloaded/{sheet}/archive")
    return bool(collected.archive) and _archive(folder) not in ("", collected.archive)


def _archive(folder: Path) -> str:
    files = files_in(folder)
    return _digest(files, [path.name for path in files]) if files else ""


def _digest(files: Iterable[Path], more: object) -> str:
    digest = hashlib.sha256(json.dumps(more).encode())
    for path in files:
        with path.open("rb") as file:
            digest.update(hashlib.file_digest(file, "sha256").digest())
    return digest.hexdigest()


class HandIn:
    """One student's folders for one sheet. `work` is the gradebook's entry, if it has one."""

    def __init__(self, course: Any, gradebook: Any, student: str, sheet: str) -> None:
        self.work: Any = None
        with suppress(MissingEntry):
            self.work = gradebook.find_submission(sheet, student)
        steps = course.submitted_directory, course.autograded_directory, course.feedback_directory
        self.submitted, self.marked, self.feedback = (
            Path(course.format_path(step, student, sheet)) for step in steps
        )

    def fingerprint(self) -> str:
        """Of all that her score rests on: her files, the sheet's code and points, and lateness."""
        files = sorted(filter(Path.is_file, self.submitted.iterdir()))
        wanted = (file for file in files if file.suffix == ".ipynb" or file.name in (TIME, LATE))
        sheets = self.work.assignment.notebooks
        cells = [cell for each in sheets for cell in each.source_cells if cell.cell_type == "code"]
        points = sorted((cell.name, cell.max_score) for each in sheets for cell in each.grade_cells)
        terms = sorted(cell.source for cell in cells), points, self.work.total_seconds_late
        return _digest(wanted, terms)

    def is_marked(self) -> bool:
        """To the end, and as it now is."""
        paths = list(self.marked.glob("*.ipynb"))
        return bool(self.work and paths) and all(map(self._is_current, paths))

    def _is_current(self, path: Path) -> bool:
        marked = read(path)
        if isinstance(fingerprint := marked.get("metadata", {}).get(FINISHED), str):
            return fingerprint == self.fingerprint()
        # With no fingerprint, it must have been run, and hold each cell that she could edit.
        with suppress(KeyError, TypeError, AttributeError):  # one of the two is no notebook
            ran = any(cell.get("execution_count") for cell in marked["cells"])
            hers = filter(_is_open, read(self.submitted / path.name)["cells"])
            return ran and set(map(_text, hers)) <= set(map(_text, marked["cells"]))
        return False

    def marked_late(self) -> bool | None:
        """None if the download did not say."""
        path = self.submitted / LATE
        return path.read_text("utf-8-sig").strip().lower() != "no" if path.exists() else None


def _is_open(cell: Any) -> bool:
    return not cell["metadata"].get("nbgrader", {}).get("locked")


def _text(cell: Any) -> str:
    return "".join(cell["source"])
