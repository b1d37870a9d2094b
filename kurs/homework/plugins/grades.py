"""A grades.csv that opens in a spreadsheet, and gives no score that is not the student's."""

import csv
from collections.abc import Iterator
from glob import glob
from pathlib import Path
from typing import Any

from nbgrader.plugins import CsvExportPlugin
from traitlets import Bool

from kurs.homework.downloads.class_list import ClassList
from kurs.homework.downloads.owners import Collected
from kurs.homework.plugins.records import REPLACED, HandIn, is_outdated, last_collected
from kurs.logs.saving import escaped

OUTDATED = "The download has changed since it was collected."
DOUBLE = "This may be the same student as {}."
WHO = "last_name", "first_name", "email"
SCORES = "raw_score", "late_submission_penalty", "score"
COLUMNS = "assignment", "duedate", "timestamp", "student_id", *WHO, *SCORES, "max_score", "note"


class Export(CsvExportPlugin):
    parent: Any
    semicolons = Bool(False, help="For an Excel that writes decimal commas.").tag(config=True)

    def export(self, gradebook: Any) -> None:
        rows = list(self._rows(gradebook))
        path = Path(self.to or "grades.csv")
        try:
            # Without the mark at its start, Excel would not read the file as UTF-8.
            with path.open("w", encoding="utf-8-sig", newline="") as file:
                table = csv.writer(file, delimiter=";" if self.semicolons else ",")
                table.writerow(COLUMNS)
                table.writerows([self._cell(row.get(name)) for name in COLUMNS] for row in rows)
        except OSError as error:
            self.parent.fail("Cannot write %s: %s. Is it open in Excel?", path, error.strerror)
        self.log.info("Wrote %s", path)

    def _cell(self, value: Any) -> str:
        if isinstance(value, float | int):
            return str(round(float(value), 2)).replace(".", "," if self.semicolons else ".")
        return escaped(str(value)) if value else ""

    def _rows(self, gradebook: Any) -> Iterator[dict[str, Any]]:
        course, students = self.parent.coursedir, {each.id: each for each in gradebook.students}
        sheets = [each for each in gradebook.assignments if _wanted(each.name, self.assignment)]
        collected = {sheet.name: last_collected(course, sheet.name) for sheet in sheets}
        # The gradebook first hears of a student when her work is marked.
        folders = glob("*/*/", root_dir=Path(course.root, course.submitted_directory))
        everyone = {*students, *(Path(folder).parts[0] for folder in folders)}
        everyone.update(*(each.students for each in collected.values()))
        doubles = ClassList(students.values()).doubles()
        for student, other in doubles.items():
            self.log.warning("%s: %s", student, DOUBLE.format(other))
        for sheet in sheets:
            last = collected[sheet.name]
            for why in last.files:
                self.log.warning("Not collected for %s, since %s", sheet.name, why)
            if outdated := is_outdated(course, sheet.name, last):
                self.log.warning("%s: %s Run zip_collect --force.", sheet.name, OUTDATED)
            for student in sorted(each for each in everyone if _wanted(each, self.student)):
                row = {"assignment": sheet.name, "duedate": sheet.duedate, "student_id": student}
                row |= {name: getattr(students.get(student), name, None) for name in WHO}
                row |= _result(student, HandIn(course, gradebook, student, sheet.name), last)
                if "score" not in row:
                    self.log.warning("No score for %s on %s. %s", student, sheet.name, row["note"])
                doubts = [
                    OUTDATED if outdated else "",
                    REPLACED if student in last.replaced else "",
                    DOUBLE.format(doubles[student]) if student in doubles else "",
                ]
                note = " ".join(filter(None, [row["note"], *doubts]))
                yield row | {"max_score": sheet.max_score, "note": note}


def _wanted(name: str, chosen: list[Any]) -> bool:
    return not chosen or name in map(str, chosen)


def _result(student: str, hand_in: HandIn, collected: Collected) -> dict[str, Any]:
    work = hand_in.work
    if student in collected.students:
        return {"note": f"Not collected, since {collected.students[student]}"}
    if hand_in.submitted.exists() and not hand_in.is_marked():
        earlier = f" An earlier marking gave {work.score:g}." if work and work.score else ""
        return {"note": f"Not yet marked as the work and the sheet now stand.{earlier}"}
    if not work:
        strays = " But some files have no owner." if collected.files else ""
        return dict.fromkeys(SCORES, 0) | {"note": f"Nothing was handed in.{strays}"}
    grades = [grade for notebook in work.notebooks for grade in notebook.grades]
    if any(grade.auto_score is None and grade.manual_score is None for grade in grades):
        return {"timestamp": work.timestamp, "note": "A written answer awaits its mark."}
    notes = [_lateness(work, hand_in.marked_late())]
    if any(grade.needs_manual_grade for grade in grades):
        notes.append("Marked again since you gave a mark by hand: check that one.")
    penalty = work.late_submission_penalty
    scores = zip(SCORES, [work.score, penalty, max(0, work.score - penalty)], strict=True)
    return dict(scores, timestamp=work.timestamp, note=" ".join(filter(None, notes)))


def _lateness(work: Any, marked_late: bool | None) -> str:
    if marked_late or work.total_seconds_late:
        return "Late." if work.late_submission_penalty else "Late, with no penalty."
    if work.assignment.duedate and not work.timestamp and marked_late is None:
        return "The time of handing in is not known."
    return ""
