"""Whose each downloaded file is, and which of a student's files counts. Nothing is guessed."""

import filecmp
from collections import defaultdict
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

from kurs.homework.downloads import archives, labels
from kurs.homework.downloads.class_list import ClassList
from kurs.homework.downloads.labels import Label
from kurs.homework.downloads.unchecked import answers_in, is_notebook

MOST_NAMED = 4  # files, in one message


class File(NamedTuple):
    path: Path
    label: Label

    @property
    def is_meant_as_notebook(self) -> bool:
        return ".ipynb" in self.path.name.lower()  # a browser may add .json or .txt


class Collected(NamedTuple):
    """What a collection left out, and why, and a digest of the `archive` as it then was."""

    students: dict[str, str]  # for whom nothing was taken
    files: list[str]  # that have no owner
    replaced: list[str]  # students whose download gave way to a different notebook
    archive: str = ""
    folder: str = ""  # the archive's path from the course's folder, or empty for the usual one


class Owners:
    """`taken` has each student's notebook, and `several` those who had others too."""

    def __init__(self, top: Path, sheet: str, students: ClassList, answers: set[str]) -> None:
        self._top, self._sheet, self._students, self._answers = top, sheet, students, answers
        self.taken: dict[str, File] = {}
        self.several: list[str] = []
        self.collected = Collected({}, [], [])
        for student, files in sorted(self._by_student().items()):
            try:
                self.taken[student] = self._chosen(student, files)
                self.collected.students.pop(student, None)
            except ValueError as why:
                self.collected.students[student] = f"{why}: {self.names(files)}"

    def names(self, files: list[File]) -> str:
        names = [str(file.path.relative_to(self._top)) for file in files]
        more = f" and {len(names) - MOST_NAMED} more" if len(names) > MOST_NAMED else ""
        return ", ".join(names[:MOST_NAMED]) + more

    def _by_student(self) -> dict[str, list[File]]:
        by_label = defaultdict(list)
        found = {path: labels.from_a_site(self._top, path) for path in archives.files_in(self._top)}
        downloads = {folder for path, label in found.items() if label for folder in path.parents}
        for path, label in found.items():
            label = label or self._by_hand(path, downloads)
            by_label[label.site, label.name, label.number].append(File(path, label))
        owned: dict[str, list[File]] = defaultdict(list)
        # A site's spelling of a name comes first, since it will be the same next time.
        for (site, name, _number), files in sorted(by_label.items(), reverse=True):
            is_work = site or any(file.is_meant_as_notebook for file in files)
            fitting = self._students.fitting(files[0].label)
            if name and is_work and not fitting and not self._students.closed:
                self._students.add(name)
                fitting = [name]
            if len(fitting) == 1:
                owned[fitting[0]] += files
            else:
                why = f"{self._misfit(name, fitting)}: {self.names(files)}"
                self.collected.files.append(why)
                self.collected.students.update(dict.fromkeys(fitting, why))
        return owned

    def _by_hand(self, path: Path, downloads: set[Path]) -> Label:
        """The outermost name that is a student's, so that a class can come in one folder."""
        places = [*reversed(path.parents), path][len(self._top.parts) :]
        parts = [place.name for place in places if place not in downloads]
        names = filter(None, (labels.student_named(part, self._sheet) for part in parts))
        given = [Label(name, path.name) for name in names] or [Label("", path.name)]
        listed = filter(self._students.fitting, given if self._students.closed else [])
        return next(listed, given[0])

    def _misfit(self, name: str, fitting: list[str]) -> str:
        if fitting:
            return f"the name fits {' and '.join(fitting)}"
        if not name:
            return "the name does not say whose it is"
        if not self._students.closed:
            return "it is no notebook"
        if nearest := self._students.nearest(name):
            return f"the name fits nobody on the class list (is it {nearest}?)"
        return "the name fits nobody on the class list"

    def _chosen(self, student: str, files: list[File]) -> File:
        """Her last attempt counts, unless the instructor has put a file in its place."""
        notebooks = [file for file in files if file.is_meant_as_notebook]
        downloaded = [file.label for file in notebooks if file.label.site]
        by_hand = [file for file in notebooks if not file.label.site]
        if len({(each.label.site, each.label.number) for each in files if each.label.site}) > 1:
            if not by_hand:
                raise ValueError("the download has two people of this name")
            downloaded = []
        if not notebooks:
            raise ValueError("no notebook was handed in")
        last = max(downloaded, key=lambda label: label.time or datetime.min, default=Label("", ""))
        best = by_hand or [file for file in notebooks if file.label.time == last.time]
        named = labels.sheet_pattern(self._sheet).search
        best = [file for file in best if named(file.label.file)] or best
        if len({file.path.read_bytes() for file in best}) > 1:
            raise ValueError("there is more than one notebook")
        if not is_notebook(best[0].path):
            raise ValueError("the notebook that counts cannot be read")
        hers = answers_in(best[0].path)
        if self._answers and len(hers - self._answers) > len(hers & self._answers):
            raise ValueError("the notebook is another sheet's")
        passed_over = [file.path for file in notebooks if file.label.site and by_hand]
        if any(map(is_notebook, passed_over)) and not any(
            filecmp.cmp(path, best[0].path, shallow=False) for path in passed_over
        ):
            self.collected.replaced.append(student)
        if len(best) < len(notebooks):
            self.several.append(student)
        return File(best[0].path, last)
