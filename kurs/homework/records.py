"""What a course's folder records of each hand-in, beside the gradebook."""

import hashlib
import json
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

TIME, LATE = "timestamp.txt", "late.txt"  # beside her notebook. The second holds yes or no.
FINISHED = "kurs_marked"  # in a marked notebook's metadata: the fingerprint of what was marked


class LeftOut(NamedTuple):
    """Why the last collection took nothing for these students, and left these files unowned."""

    students: dict[str, str]
    files: list[str]

    def save(self, course: Any, sheet: str) -> None:
        (path := _left_out(course, sheet)).parent.mkdir(parents=True, exist_ok=True)
        path.write_text(json.dumps(self._asdict(), ensure_ascii=False, indent=1), "utf-8")

    @staticmethod
    def of(course: Any, sheet: str) -> "LeftOut":
        path = _left_out(course, sheet)
        return LeftOut(**json.loads(path.read_bytes())) if path.exists() else LeftOut({}, [])


def _left_out(course: Any, sheet: str) -> Path:
    return Path(course.root, "downloaded", sheet, "left-out.json")


class HandIn:
    """One student's folders for one sheet."""

    def __init__(self, course: Any, student: str, sheet: str) -> None:
        steps = course.submitted_directory, course.autograded_directory, course.feedback_directory
        self.submitted, self.marked, self.feedback = (
            Path(course.format_path(step, student, sheet)) for step in steps
        )

    def fingerprint(self) -> str:
        files = sorted(filter(Path.is_file, self.submitted.iterdir()))
        wanted = (file for file in files if file.suffix == ".ipynb" or file.name in (TIME, LATE))
        return hashlib.sha256(b"".join(map(Path.read_bytes, wanted))).hexdigest()

    def is_marked(self) -> bool:
        """To the end, and as it now is."""
        paths = list(self.marked.glob("*.ipynb"))
        return bool(paths) and all(map(self._is_current, paths))

    def _is_current(self, path: Path) -> bool:
        marked = _read(path)
        if isinstance(fingerprint := marked.get("metadata", {}).get(FINISHED), str):
            return fingerprint == self.fingerprint()
        # With no fingerprint, it must have been run, and hold each cell that she could edit.
        with suppress(KeyError, TypeError, AttributeError):  # one of the two is no notebook
            ran = any(cell.get("execution_count") for cell in marked["cells"])
            hers = filter(_is_open, _read(self.submitted / path.name)["cells"])
            return ran and set(map(_text, hers)) <= set(map(_text, marked["cells"]))
        return False

    def marked_late(self) -> bool | None:
        """None if the download did not say."""
        path = self.submitted / LATE
        return path.read_text("utf-8-sig").strip().lower() != "no" if path.exists() else None


def is_notebook(path: Path) -> bool:
    return isinstance(_read(path).get("cells"), list)


def _is_open(cell: Any) -> bool:
    return not cell["metadata"].get("nbgrader", {}).get("locked")


def _text(cell: Any) -> str:
    return "".join(cell["source"])


def _read(path: Path) -> dict[str, Any]:
    try:
        return dict(json.loads(path.read_text("utf-8-sig")))
    except (ValueError, TypeError, RecursionError):
        return {}
