"""What a course's nbgrader_config.py sets."""

import warnings
from typing import Any

from nbgrader.converters import Autograde, GenerateFeedback
from nbgrader.preprocessors import ClearHiddenTests, Execute

from kurs.homework.exporters import Handout
from kurs.homework.feedback import Page
from kurs.homework.marker import Marker
from kurs.homework.plugins import Collector, Export
from kurs.homework.submissions import Session, Tidy


def configure(c: Any) -> None:
    running = Autograde.autograde_preprocessors.default()
    c.Autograde.autograde_preprocessors = [Marker if each is Execute else each for each in running]
    c.Autograde.sanitize_preprocessors = [Tidy, *Autograde.sanitize_preprocessors.default()]
    c.Autograde.exporter_class = Session
    # Feedback would otherwise print the keys, and a late student could be handed them.
    c.GenerateFeedback.preprocessors = [ClearHiddenTests, *GenerateFeedback.preprocessors.default()]
    c.GenerateFeedback.exporter_class = Page
    c.GenerateAssignment.exporter_class = Handout
    c.ZipCollectApp.collector_plugin = Collector
    c.ExportApp.plugin_class = Export
    # nbgrader 0.9.6 prints this harmless warning three times for each student.
    warnings.filterwarnings("ignore", "Object of type <Submitted.*> not in session")
