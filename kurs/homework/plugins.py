"""For nbgrader: whose a downloaded file is, and a grades.csv that shows no unmarked work as 0."""

import re
import unicodedata
from collections import defaultdict
from functools import cached_property
from pathlib import Path
from typing import Any

from nbgrader.plugins import CsvExportPlugin, FileNameCollectorPlugin


def student_named(name: str, sheet: str) -> str:
    """What comes before the sheet's name, or else what comes after it."""
    name = unicodedata.normalize("NFC", name.removesuffix(".ipynb"))  # a Mac takes ş apart
    pieces = re.split(re.escape(sheet), re.sub(r"\(\d+\)$", "", name), flags=re.I)
    # nbgrader puts the name into a file pattern, and unquoted into a spreadsheet.
    pieces = [" ".join(re.sub(r'[][*?,;"]', " ", each).split()).strip(" _.=+-@") for each in pieces]
    return next(filter(None, pieces), "")


class Collector(FileNameCollectorPlugin):
    """Each notebook, folder or zip file in the archive is one student's, and is named after her."""

    parent: Any

    @cached_property
    def _owners(self) -> dict[Path, str]:
        sheet = self.parent.coursedir.assignment_id
        root = Path(self.parent._format_collect_path(self.parent.extracted_directory))
        handed_in = defaultdict(list)
        for path in sorted(root.rglob("*.ipynb")):
            parts = path.relative_to(root).parts
            if path.is_file() and not any(part.startswith((".", "__MACOSX")) for part in parts):
                handed_in[student_named(parts[0], sheet)].append(path)
        owners = {}
        for student, paths in handed_in.items():
            paths = [path for path in paths if sheet.lower() in path.name.lower()] or paths
            names = ", ".join(str(path.relative_to(root)) for path in paths)
            if not student:
                self.log.error("Not collected, since the name does not say whose it is: %s", names)
            elif len(paths) > 1:
                self.log.error("Not collected, since %s can have one notebook: %s", student, names)
            else:
                owners[paths[0]] = student
        return owners

    def collect(self, submitted_file: str) -> dict[str, str] | None:
        if student := self._owners.get(Path(submitted_file)):
            return {
                "student_id": student,
                "file_id": f"{self.parent.coursedir.assignment_id}.ipynb",
            }
        return None


class Export(CsvExportPlugin):
    def export(self, gradebook: Any) -> None:
        super().export(gradebook)
        path = Path(self.to or "grades.csv")
        lines = path.read_text().splitlines()
        for work in (work for sheet in gradebook.assignments for work in sheet.submissions):
            grades = [grade for notebook in work.notebooks for grade in notebook.grades]
            if all(g.auto_score is not None or g.manual_score is not None for g in grades):
                continue
            sheet, student = work.assignment.name, work.student.id
            for row, line in enumerate(lines):
                if re.match(rf"{re.escape(sheet)},[^,]*,[^,]*,{re.escape(student)},", line):
                    who, *_scores, most = line.rsplit(",", 4)
                    lines[row] = f"{who},,,,{most}"
                    self.log.warning("No score for %s on %s: not wholly marked", student, sheet)
        path.write_text("".join(f"{line}\n" for line in lines))
