"""What a student did in each exercise and lab, as one small JSON file for each.

Separate files need no lock between two kernels, and damage to one leaves the others whole.
The format is in docs/saved-work.md.
"""

import json
import os
from dataclasses import asdict, dataclass, field, replace
from hashlib import sha256
from pathlib import Path
from typing import Any

from IPython import get_ipython
from jupyter_core.paths import jupyter_data_dir

from kurs.base import files
from kurs.words import _

FOLDER, VERSION = "my-answers", 1


@dataclass(frozen=True)
class Answer:
    """`attempt` is what she gave: a choice, a typed number, or a lab's settings."""

    attempt: dict[str, Any] = field(default_factory=dict)
    done: bool = False
    hints: int = 0
    solution_shown: bool = False

    def encoded(self) -> bytes:
        return json.dumps({"version": VERSION} | asdict(self), indent=1).encode() + b"\n"


class Damaged(ValueError):
    pass


class TooNew(ValueError):
    pass


def decoded(content: bytes) -> Answer:
    try:
        fields = json.loads(content)
        newer = fields.pop("version") > VERSION
        answer = Answer() if newer else Answer(**fields)
    except (ValueError, TypeError, KeyError, AttributeError, RecursionError) as error:
        raise Damaged from error
    if newer:
        raise TooNew
    if any(type(vars(answer)[name]) is not type(blank) for name, blank in vars(Answer()).items()):
        raise Damaged
    return answer


def notebook_folder() -> Path:
    """Where the kernel started, even after a cell has changed directory."""
    return Path(getattr(get_ipython(), "starting_dir", ""))


def folders(beside: Path | None = None) -> list[Path]:
    """Beside the notebook, then a spare for when that is read-only. A script keeps nothing."""
    if not hasattr(get_ipython(), "kernel") or os.environ.get("KURS_ANSWERS") == "off":
        return []
    beside = beside or notebook_folder()
    spare = sha256(os.fsencode(beside)).hexdigest()[:16]
    return [beside / FOLDER, Path(jupyter_data_dir(), "kurs", spare)]


class Record:
    """One exercise's or lab's file. It raises nothing: `trouble` says what has gone wrong."""

    def __init__(self, name: str, beside: Path | None = None) -> None:
        self.paths = [folder / f"{name}.json" for folder in folders(beside)]
        self.trouble = self._set_aside = ""
        self._unsaved: dict[str, Any] = {}

    @property
    def newest(self) -> Path | None:
        return max(filter(os.path.isfile, self.paths), key=os.path.getmtime, default=None)

    def _read(self) -> Answer:
        return decoded(path.read_bytes()) if (path := self.newest) else Answer()

    def load(self) -> Answer:
        """With any changes that could not be written."""
        try:
            answer = self._read()
        except (Damaged, TooNew, OSError) as error:
            answer, self.trouble = Answer(), self._explain(error)
        return replace(answer, **self._unsaved)

    def save(self, **changes: Any) -> None:
        """Change only these fields, since another kernel may have set the others."""
        self._unsaved |= changes
        if not self.paths:
            return
        try:
            before = self._read_to_replace()
            if (answer := replace(before, **self._unsaved)) != before:
                self._write(answer)
        except (TooNew, OSError) as error:
            self.trouble = " ".join([_("Your work here is not being kept."), self._explain(error)])
        else:
            self.trouble, self._unsaved = self._set_aside, {}

    def _read_to_replace(self) -> Answer:
        try:
            return self._read()
        except Damaged:
            if path := self.newest:
                self._set_aside = _kept(path.rename(files.unused(path.with_suffix(".damaged"))))
            return Answer()

    def _write(self, answer: Answer) -> None:
        for path in self.paths:
            try:
                files.replace(path, answer.encoded())
                break
            except OSError:
                if path == self.paths[-1]:
                    raise

    def _explain(self, error: Exception) -> str:
        file = _short(self.newest or self.paths[0])
        if isinstance(error, OSError):
            return _("{file} cannot be used: {why}.", file=file, why=error.strerror)
        if isinstance(error, TooNew):
            return _("{file} is from a newer kurs. Upgrade to use it.", file=file)
        return _("{file} is damaged, so its answer is not shown. The file is kept.", file=file)


def _short(path: Path) -> str:
    return f"{FOLDER}/{path.name}" if path.parent.name == FOLDER else str(path)


def _kept(path: Path) -> str:
    return _("A damaged answer is kept as {file}.", file=_short(path))


def damaged_files() -> list[str]:
    """A sentence on each that has been set aside."""
    return [_kept(path) for folder in folders() for path in sorted(folder.glob("*.damaged"))]
