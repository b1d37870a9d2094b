"""For `nbgrader zip_collect`: one notebook for each student, from a class's download as it came."""

import logging
import shutil
from pathlib import Path
from typing import Any

from nbgrader.api import Gradebook
from nbgrader.plugins import ExtractorPlugin, FileNameCollectorPlugin

from kurs.homework.downloads import archives
from kurs.homework.downloads.class_list import ClassList
from kurs.homework.downloads.owners import Owners
from kurs.homework.plugins.records import LATE, REPLACED, TIME, save_collected

UNTIMED = "Notebooks with no time and no late mark: %d. No due date or penalty applies to them."
REMEDY = (
    "Those files are in %s. Mend the class list, or put the right notebook in the archive under "
    "its student's id. Then collect again, with --force."
)


class Extractor(ExtractorPlugin):
    """Lays out a folder for each student, with her notebook and what is known of its time."""

    parent: Any

    def extract(self, archive_path: str, extracted_path: str) -> None:
        course, unpacked = self.parent.coursedir, Path(extracted_path).with_name("unpacked")
        sheet = course.assignment_id
        with Gradebook(course.db_url, course.course_id) as gradebook:
            students = ClassList(gradebook.students)
            as_set = [each for each in gradebook.assignments if each.name == sheet]
            is_due = any(each.duedate for each in as_set)
            notebooks = [notebook for each in as_set for notebook in each.notebooks]
            answers = {cell.name for each in notebooks for cell in each.solution_cells}
        known = set(students.ids)
        shutil.rmtree(unpacked, ignore_errors=True)
        shutil.copytree(archive_path, unpacked)
        for path, why in archives.unpack(unpacked):
            self.log.error("%s cannot be unpacked: %s", path.relative_to(unpacked), why)
        owners = Owners(unpacked, sheet, students, answers)
        for student, (path, label) in owners.taken.items():
            (folder := Path(extracted_path, student)).mkdir()
            shutil.copy(path, folder / f"{sheet}.ipynb")
            if label.time:
                (folder / TIME).write_text(str(label.time))
            if label.late is not None:
                (folder / LATE).write_text("yes\n" if label.late else "no\n")
        save_collected(course, sheet, owners.collected, Path(archive_path))
        self._report_taken(owners, known, is_due)
        self._report_left_out(owners, unpacked)
        if self.parent.log_level > logging.DEBUG:  # five lines a student would bury the report
            self.log.setLevel(logging.ERROR)

    def _report_taken(self, owners: Owners, known: set[str], is_due: bool) -> None:
        labels = {student: file.label for student, file in owners.taken.items()}
        self.log.info("Students whose notebook was found: %d", len(labels))
        for student in owners.several:
            name = owners.names([owners.taken[student]])
            self.log.warning("Of %s's notebooks, this one counts: %s", student, name)
        for student in owners.collected.replaced:
            self.log.warning("%s: %s", student, REPLACED)
        if known and (new := [student for student in labels if student not in known]):
            self.log.warning("New to the gradebook: %s", ", ".join(new))
        if late := [student for student, label in labels.items() if label.late]:
            self.log.warning("Marked late by Canvas: %s", ", ".join(late))
        if not is_due and any(label.time for label in labels.values()):
            self.log.warning("The download has times, but the sheet has no due date: none is late.")
        if untimed := sum(not each.time and each.late is None for each in labels.values()):
            self.log.warning(UNTIMED, untimed)

    def _report_left_out(self, owners: Owners, unpacked: Path) -> None:
        students, files = owners.collected.students, owners.collected.files
        for student, why in students.items():
            if why not in files:
                self.log.error("Not collected for %s, since %s", student, why)
        for why in files:
            self.log.error("Not collected, since %s", why)
        if students or files:
            self.log.error(REMEDY, unpacked)


class Collector(FileNameCollectorPlugin):
    """Takes the folders as the `Extractor` laid them out."""

    parent: Any

    def collect(self, submitted_file: str) -> dict[str, str] | None:
        path = Path(submitted_file)
        if path.name not in (f"{self.parent.coursedir.assignment_id}.ipynb", TIME, LATE):
            return None
        return {"student_id": path.parent.name, "file_id": path.name}
