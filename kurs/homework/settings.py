"""What a course's nbgrader_config.py sets."""

import os
import sys
import sysconfig
import warnings
from typing import Any

import traitlets.config
from nbconvert.exporters import NotebookExporter
from nbgrader.converters import Autograde, GenerateFeedback
from nbgrader.preprocessors import AssignLatePenalties, ClearHiddenTests, Execute

from kurs.homework.plugins import grades, internals
from kurs.homework.plugins.collecting import Collector, Extractor
from kurs.homework.plugins.exporters import Handout, refuse
from kurs.homework.plugins.feedback import Page
from kurs.homework.plugins.marking import Marker
from kurs.homework.plugins.submissions import Lateness, Session, Tidy

NOT_LOADED = "Nothing was done, since nbgrader_config.py did not load. Mend it, and try again."
NO_FILE = "kurs cannot tell which course these settings are for. Set c.CourseDirectory.root."


def configure(c: Any) -> None:
    internals.require_names()
    marking = internals.marking_steps({Execute: Marker, AssignLatePenalties: Lateness})
    # If a course's .json has loaded and its .py has not, nbgrader may be turning to another course.
    so_far = traitlets.config.get_config()
    if so_far.BaseConverter.get("exporter_class") == f"{__name__}.Backstop" and not _loaded(so_far):
        sys.exit(NOT_LOADED)
    # A root in ~/.jupyter would otherwise send this course's commands to another course.
    if not (file := internals.settings_file()):
        warnings.warn(NO_FILE, stacklevel=2)
    elif file.with_name("source").is_dir():
        c.CourseDirectory.setdefault("root", str(file.parent))
    # nbgrader runs alembic by name, and this environment may not have been activated.
    if (programs := sysconfig.get_path("scripts")) not in os.get_exec_path():
        os.environ["PATH"] = os.pathsep.join([programs, *os.get_exec_path()])
    c.Autograde.autograde_preprocessors = marking
    c.Autograde.sanitize_preprocessors = [Tidy, *Autograde.sanitize_preprocessors.default()]
    c.Autograde.exporter_class = Session
    # Feedback would otherwise print the keys, and a late student could be handed them.
    c.GenerateFeedback.preprocessors = [ClearHiddenTests, *GenerateFeedback.preprocessors.default()]
    c.GenerateFeedback.exporter_class = Page
    c.GenerateAssignment.exporter_class = Handout
    c.ZipCollectApp.extractor_plugin = Extractor
    c.ZipCollectApp.collector_plugin = Collector
    c.ExportApp.plugin_class = f"{__name__}.Export"  # as the .json spells it, or nbgrader warns
    # nbgrader 0.9.6 prints this harmless warning three times for each student.
    warnings.filterwarnings("ignore", "Object of type <Submitted.*> not in session")


def _loaded(c: Any) -> bool:
    return "autograde_preprocessors" in c.Autograde


class Backstop(NotebookExporter):
    """The exporter of any step that `configure` has not given one."""

    def __init__(self, config: Any, parent: Any) -> None:
        if not _loaded(config):
            refuse(parent, NOT_LOADED)
        super().__init__(config=config, parent=parent)


class Export(grades.Export):
    def export(self, gradebook: Any) -> None:
        if not _loaded(self.config):
            self.parent.fail(NOT_LOADED)
        super().export(gradebook)
