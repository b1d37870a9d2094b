"""Which of the gradebook's students a file's label fits."""

import unicodedata
from collections import defaultdict
from collections.abc import Iterable
from difflib import get_close_matches
from typing import Any

from kurs.homework.downloads.labels import Label


def _letters(name: str) -> str:
    """Whatever the case, in Turkish too, and with no spaces or punctuation."""
    return "".join(filter(str.isalnum, name.casefold())).replace("ı", "i")


def _bare(name: str) -> str:
    """Without accents either."""
    return _letters(unicodedata.normalize("NFKD", name))


class ClassList:
    """It is `closed` if the instructor added anyone. Marking adds students too, with only an id."""

    def __init__(self, students: Iterable[Any]) -> None:
        self.ids: set[str] = set()
        self.closed = False
        self._unlisted: list[str] = []
        self._by_number: dict[str, set[str]] = defaultdict(set)
        self._by_letters: dict[str, set[str]] = defaultdict(set)
        self._by_bare: dict[str, set[str]] = defaultdict(set)
        for each in students:
            first, last, email = each.first_name or "", each.last_name or "", each.email or ""
            if first or last or email or each.lms_user_id or not each.submissions:
                self.closed = True
            else:
                self._unlisted.append(each.id)
            self._by_number[(each.lms_user_id or "").strip()].add(each.id)
            self.add(each.id, first + last, last + first, email, email.partition("@")[0])

    def add(self, student: str, *names: str) -> None:
        self.ids.add(student)
        for name in filter(_letters, [student, *names]):
            self._by_letters[_letters(unicodedata.normalize("NFC", name))].add(student)
            self._by_bare[_bare(name)].add(student)

    def fitting(self, label: Label) -> list[str]:
        """By the strictest test that any student passes."""
        # A name from Moodle or Canvas may be one student's id by chance, and another's name.
        by_id = self.ids & {label.name} if not label.number else set()
        by_number = self._by_number[label.number] if label.site == "Canvas" and label.number else ()
        by_bare = self._by_bare[_bare(label.name)] if self.closed else ()
        return sorted(by_id or by_number or self._by_letters[_letters(label.name)] or by_bare)

    def doubles(self) -> dict[str, str]:
        """Pairs, both ways round: one whom marking added, and one whose name fits her id."""
        found: dict[str, str] = {}
        for student in self._unlisted:
            for other in sorted(self._by_bare[_bare(student)] - {student}):
                found |= {student: other, other: student}
        return found

    def nearest(self, name: str) -> str | None:
        """A student to suggest, if any is near."""
        known = {key: min(students) for key, students in self._by_bare.items() if students}
        close = get_close_matches(_bare(name), known, 1, 0.7)
        return known[close[0]] if close else None
