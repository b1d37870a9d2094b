"""Each thing that kurs takes from inside nbgrader. After an upgrade, a failure here names it."""

import re
from operator import attrgetter
from pathlib import Path

import nbgrader
import pytest
from nbformat.v4 import new_output
from nbgrader.converters import Autograde, GenerateFeedback
from nbgrader.preprocessors import AssignLatePenalties, Execute
from traitlets.config import Config, PyFileConfigLoader

from kurs.homework import settings
from kurs.homework.plugins import feedback, internals


@pytest.mark.parametrize("name", internals.NAMES)
def test_nbgrader_has_this_name_and_nothing_is_done_without_it(name, monkeypatch):
    owner, _dot, last = name.rpartition(".")
    owner = attrgetter(owner)(nbgrader)
    assert hasattr(owner, last)
    for each in getattr(owner, "__mro__", [owner]):
        if last in vars(each):
            monkeypatch.delattr(each, last)
    with pytest.raises(SystemExit, match=f"has no {name}"):
        settings.configure(Config())


@pytest.mark.parametrize("step", [Execute, AssignLatePenalties])
def test_nbgrader_marks_with_this_step_and_nothing_is_done_without_it(step, monkeypatch):
    """Another step in the place of Execute would run students' code with no sandbox."""
    steps = Autograde.autograde_preprocessors.default()
    assert step in steps
    others = [type("Other", (step,), {}) if each is step else each for each in steps]
    monkeypatch.setattr(Autograde.autograde_preprocessors, "default", lambda: others)
    with pytest.raises(SystemExit, match=f"has no step {step.__name__}"):
        settings.configure(Config())


def test_the_settings_file_is_found_from_the_loaders_frame(tmp_path):
    (tmp_path / "source").mkdir()
    (tmp_path / "mine.py").write_text(f"from {settings.__name__} import *\nconfigure(get_config())")
    loaded = PyFileConfigLoader("mine.py", str(tmp_path)).load_config()
    assert loaded.CourseDirectory.root == str(tmp_path)
    with pytest.warns(UserWarning, match="cannot tell which course"):
        settings.configure(Config())


def test_determine_grade_reads_a_score_from_a_tests_outputs():
    part = new_output("execute_result", {"text/plain": "1.5"})
    error = new_output("error", ename="Error", evalue="", traceback=[])
    complaint = new_output("stream", name="stderr", text="Wrong")
    scores = [internals.score(outputs, 4) for outputs in ([], [part], [error], [complaint])]
    assert scores == [4, 1.5, 0, 0]


@pytest.fixture(scope="module")
def template():
    chosen = GenerateFeedback().config.HTMLExporter
    path = Path(*chosen.extra_template_basedirs, chosen.template_name, "index.html.j2")
    return path.read_text("utf-8")


def test_the_feedback_template_has_all_that_is_reworded(template):
    assert feedback.ITS_OWN in template and feedback.lacking(template) == []


def test_the_feedback_template_has_no_other_words(template):
    body = template.partition("{% block body %}")[2]
    text = re.sub(r"\{\{.*?\}\}|\{%.*?%\}", "", body)
    text = re.sub("|".join(["<[^>]*>", *map(re.escape, sorted(feedback.LABELS)[::-1])]), "", text)
    assert re.findall(r"[A-Za-z]+", text) == []
