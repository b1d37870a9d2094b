"""What kurs takes from inside nbgrader, but for the template that feedback.py rewords.

A new release may change any of it, and must not do so in silence: see test_internals.py.
"""

import sys
from collections.abc import Mapping
from operator import attrgetter
from pathlib import Path
from traceback import walk_stack
from typing import NoReturn

import nbgrader.apps
from nbformat import NotebookNode, from_dict
from nbgrader.converters import Autograde

# A setting that nbgrader no longer has would be passed over, and one of these is the sandbox.
NAMES = [
    "converters.Autograde.assignments",
    "converters.Autograde.autograde_preprocessors",
    "converters.Autograde.sanitize_preprocessors",
    "converters.BaseConverter.exporter_class",
    "converters.GenerateFeedback.preprocessors",
    "preprocessors.AssignLatePenalties.plugin_inst",
    "preprocessors.Execute.timeout",
    "apps.ExportApp.plugin_class",
    "apps.ZipCollectApp.collector_plugin",
    "apps.ZipCollectApp.extractor_plugin",
    "utils.determine_grade",
    "utils.rmtree",
]


def changed(what: str) -> str:
    return f"nbgrader {nbgrader.__version__} has no {what}, which kurs relies on."


def _stop(what: str) -> NoReturn:
    """After any other error in a course's settings, nbgrader would go on without them."""
    sys.exit(f"{changed(what)} Nothing was done. Install kurs's homework extra again.")


def require_names() -> None:
    for name in NAMES:
        try:
            attrgetter(name)(nbgrader)
        except AttributeError:
            _stop(name)


def marking_steps(ours: Mapping[type, type]) -> list[type]:
    """nbgrader's own, with some replaced by ours."""
    steps = Autograde.autograde_preprocessors.default()
    for theirs in ours:
        if theirs not in steps:
            _stop(f"step {theirs.__name__} in its marking")
    return [ours.get(step, step) for step in steps]


def settings_file() -> Path | None:
    """The one that is being loaded, if any. It runs with `load_subconfig` defined."""
    for frame, _line in walk_stack(sys._getframe()):
        if "load_subconfig" in frame.f_globals:
            return Path(frame.f_globals["__file__"]).absolute()
    return None


def score(outputs: list[NotebookNode], points: float | None) -> float:
    """What nbgrader will give a test cell that has these outputs."""
    roles = {"grade": True, "points": points}
    cell = {"cell_type": "code", "metadata": {"nbgrader": roles}, "outputs": outputs}
    return nbgrader.utils.determine_grade(from_dict(cell))[0] or 0
