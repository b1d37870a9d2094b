"""What must be put right before a submission runs, so that no slip of hers or ours leaves a 0."""

import re
import weakref
from collections.abc import Iterator
from contextlib import contextmanager
from io import StringIO
from operator import itemgetter
from pathlib import Path
from typing import Any

from joblib import cpu_count
from nbconvert.exporters import NotebookExporter
from nbformat import NotebookNode, from_dict
from nbformat.v4 import new_code_cell
from nbgrader import utils
from nbgrader.api import Gradebook
from nbgrader.preprocessors import AssignLatePenalties, NbGraderPreprocessor
from traitlets import Bool, Integer
from traitlets.config import Configurable

from kurs.homework import sandbox, sheets
from kurs.homework.plugins.exporters import Speaking, refuse
from kurs.homework.plugins.records import FINISHED, HandIn
from kurs.homework.processes import Supply

MOST_AHEAD = 3  # kernels, of about 200 MB each
NO_SANDBOX = (
    "Without the sandbox, students' code could read and change all your files, so nothing was "
    "marked. Mark on Linux 5.13 or later. A container must allow Landlock's system calls. On WSL, "
    "keep Python and kurs off /mnt/c. Or mark in an account that holds nothing else, with "
    "c.Limits.sandbox = False in nbgrader_config.py."
)
MARKED_BY_NAME = re.compile(r'^homework\.mark\("(\w+)", points=', re.M)
NO_TASK = (
    "Nothing was marked, since {sheet} needs the task {name}: {why}.\nIf you deleted a sheet's "
    "folder from kurs_content, put it back. It need not be in course.toml."
)


def cells_as_set(names: dict[str, str]) -> dict[str, tuple[dict[str, Any], str]]:
    """Each cell's nbgrader metadata and its source, by id, from the gradebook."""
    with Gradebook(names["db_url"]) as gradebook:
        notebook = gradebook.find_notebook(names["notebook"], names["assignment"])
        graded = {cell.name: cell.max_score for cell in notebook.grade_cells}
        tasks = {cell.name: cell.max_score for cell in notebook.task_cells}
        solved = {cell.name for cell in notebook.solution_cells}
        found = {}
        for cell in notebook.source_cells:
            name, points = cell.name, (graded | tasks).get(cell.name)
            roles = {"grade_id": name, "locked": cell.locked, "schema_version": 3}
            roles |= {"grade": name in graded, "solution": name in solved, "task": name in tasks}
            found[name] = roles | ({} if points is None else {"points": points}), cell.source
        return found


def is_test(roles: Any) -> bool:
    return bool(roles.get("grade") and not roles.get("solution"))


class Tidy(NbGraderPreprocessor):
    """Gives each cell the role that it was set with, and puts back the tests.

    A duplicated cell, or one pasted from another sheet, would stop nbgrader for the whole class.
    """

    def preprocess(self, nb: NotebookNode, resources: Any) -> Any:
        unseen = cells_as_set(resources["nbgrader"])
        nb.metadata.pop(FINISHED, None)
        for cell in reversed(nb.cells):
            claimed = cell.metadata.pop("nbgrader", None)
            name = str(claimed.get("grade_id")) if isinstance(claimed, dict) else None
            if name in unseen:
                roles, source = unseen.pop(name)
                cell.metadata["nbgrader"] = from_dict(roles)
                if is_test(roles):  # or nbgrader warns of each one that has hidden lines
                    cell.source = source
        nb.cells += [
            new_code_cell(source, metadata=from_dict({"nbgrader": roles}))
            for roles, source in unseen.values()
            if is_test(roles)
        ]
        return nb, resources


class Limits(Configurable):
    sandbox = Bool(True, help="Keep students' code from your files.").tag(config=True)
    megabytes = Integer(2000, help="A kernel's memory, in the sandbox.").tag(config=True)


class Session(Speaking, NotebookExporter):
    """One run of `nbgrader autograde`, with its supply of kernels."""

    def __init__(self, **options: Any) -> None:
        super().__init__(**options)
        limits, autograde = Limits(parent=self), options["parent"]
        if limits.sandbox and (obstacle := sandbox.obstacle(limits.megabytes)):
            refuse(self, f"{obstacle}\n{NO_SANDBOX}")
        self._course = autograde.coursedir
        to_mark = [Path(folder).parts[-2:] for folder in autograde.assignments]
        with Gradebook(self._course.db_url) as gradebook:
            for sheet in gradebook.assignments:
                if any(name == sheet.name for _student, name in to_mark):
                    self._require_tasks(sheet)
            # nbgrader would skip a student whose marking was killed, or whose work or sheet is new.
            for student, name in to_mark:
                if not (hand_in := HandIn(self._course, gradebook, student, name)).is_marked():
                    for outdated in filter(Path.is_dir, [hand_in.marked, hand_in.feedback]):
                        utils.rmtree(outdated)
        ahead = min(len(to_mark) - 1, cpu_count(), MOST_AHEAD)
        self.supply = Supply(limits.sandbox, limits.megabytes, ahead)
        weakref.finalize(self, self.supply.close)

    def _require_tasks(self, sheet: Any) -> None:
        """Before nbgrader starts, since it deletes the marked work of each student who fails."""
        code = "\n".join(cell.source for each in sheet.notebooks for cell in each.source_cells)
        for name in MARKED_BY_NAME.findall(code):
            try:
                sheets.task(name)
            except ValueError as why:
                refuse(self, NO_TASK.format(sheet=sheet.name, name=name, why=why))

    @contextmanager
    def hand_in(self, resources: Any) -> Iterator[tuple[HandIn, Gradebook]]:
        names = resources["nbgrader"]
        with Gradebook(self._course.db_url) as gradebook:
            yield HandIn(self._course, gradebook, names["student"], names["assignment"]), gradebook

    def from_filename(self, filename: str, resources: Any = None, **options: Any) -> Any:
        path = Path(filename)
        resources["metadata"] = {"name": path.stem, "path": str(path.parent)}
        return self.from_file(StringIO(path.read_text("utf-8-sig")), resources, **options)


class Lateness(AssignLatePenalties):
    """Canvas says that work is late, but not by how much. A penalty takes it as one second."""

    parent: Any

    def preprocess(self, nb: NotebookNode, resources: Any) -> Any:
        super().preprocess(nb, resources)
        with self.parent.hand_in(resources) as (hand_in, gradebook):
            if hand_in.marked_late():
                which = itemgetter("notebook", "assignment", "student")(resources["nbgrader"])
                work = gradebook.find_submission_notebook(*which)
                penalty = self.plugin_inst.late_submission_penalty(work.student.id, work.score, 1)
                work.late_submission_penalty = min(max(penalty or 0, 0), work.score)
                gradebook.db.commit()
        return nb, resources
