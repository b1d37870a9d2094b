"""From a class's download to grades.csv, with the real nbgrader."""

import codecs
import os
import re
import shlex
from shutil import rmtree

import nbformat
import pytest
from nbgrader.api import Gradebook

from tests.helpers.course import ROOT
from tests.helpers.downloads import zipped
from tests.helpers.marking import DEFINING, FOLDER, SHEET, cell, own_sheet, set_up

pytestmark = pytest.mark.slow
OWN = f"{SHEET}.ipynb"
GUIDE = (ROOT / "docs/collecting.md").read_text("utf-8")


@pytest.fixture
def course(tmp_path):
    course = set_up(tmp_path / FOLDER)
    course.right = nbformat.writes(course.solved(SHEET))
    course.bug = nbformat.writes(course.solved(SHEET, total=DEFINING + "return sum(rewards)"))
    with (course.folder / "nbgrader_config.py").open("a") as config:
        config.write(re.search("`(c.LateSubmissionPlugin.*?)`", GUIDE)[1])
    return course


def collect(course, files):
    (archive := course.folder / "downloaded" / SHEET / "archive").mkdir(parents=True, exist_ok=True)
    (archive / "submissions.zip").write_bytes(zipped(files))
    return course.run("nbgrader", "zip_collect", SHEET, "--force")


def results(course):
    return {student: (row["score"], row["note"]) for (_, student), row in course.rows().items()}


def as_colab_saves(text):
    notebook = nbformat.reads(text, 4)
    notebook.nbformat_minor, notebook.metadata["colab"] = 0, {"provenance": []}
    for each in notebook.cells:
        each.metadata["id"] = each.pop("id")
    return nbformat.v4.writes(notebook)


def test_a_canvas_class_with_a_class_list(course):
    listed = re.search(r"```csv\n(.*?)```", GUIDE, re.S)[1]
    listed += '3,s3,Bo,"Kay, Jr.",,\n4,s4,=1+1,Absent,,\n5,s5,Eda,Ak,,\n'
    (course.folder / "class.csv").write_text(listed, "utf-8-sig", newline="\r\n")  # as Excel does
    course.run("nbgrader", "db", "student", "import", "class.csv")
    files = {
        "yılmazayşe_88123_9900123_Copy_of_8_own.ipynb": as_colab_saves(course.right),
        f"danlee_LATE_88124_9900124_{OWN}": course.right,
        "kayjrbo_88125_9900125_work.zip": zipped({OWN: course.bug}),
        "akeda_88126_9900126_8-own.pdf": "%PDF",
        f"studenttest_88127_9900127_{OWN}": course.right,
    }
    said = collect(course, files)
    assert "late by Canvas: dlee" in said and "for s5, since no notebook" in said
    assert "nobody on the class list: submissions.zip/studenttest" in said and "no time" not in said
    assert "Copying" not in said
    assert results(course)["dlee"] == ("", "Not yet marked as the work and the sheet now stand.")
    course.run("nbgrader", "autograde", SHEET)
    found = results(course)
    assert found.pop("s5")[0] == "" and "No score for s5" in course.exported
    assert found == {
        "ayilmaz": ("10.0", ""),
        "dlee": ("0.0", "Late."),
        "s3": ("7.0", ""),
        "s4": ("0.0", "Nothing was handed in. But some files have no owner."),
    }
    written = (course.folder / "grades.csv").read_bytes()
    assert written.startswith(codecs.BOM_UTF8) and ",Yılmaz,Ayşe,".encode() in written
    assert b',"Kay, Jr.",' in written and b",Absent,'=1+1," in written
    assert b",10.0,10.0,0.0,10.0,Late." in written


def test_blackboards_times_meet_the_due_date(course):
    start = "Sheet 8_{}_attempt_2027-03-0{}_" + OWN
    files = {start.format("ada", "1-23-58-59"): course.right}
    files |= {start.format("bo", "2-00-00-01"): course.right}
    assert "the sheet has no due date" in collect(course, files)
    due = re.search('--duedate="(.*?)"', GUIDE)[1]
    course.run("nbgrader", "db", "assignment", "add", SHEET, f"--duedate={due}")
    said = collect(course, files | {f"Cem Ak_3_assignsubmission_file/{OWN}": course.right})
    assert "no time and no late mark: 1." in said and "has no due date" not in said
    course.run("nbgrader", "autograde", SHEET)
    unknown = "The time of handing in is not known."
    assert results(course) == {
        "ada": ("10.0", ""),
        "bo": ("0.0", "Late."),
        "Cem Ak": ("10.0", unknown),
    }
    assert course.rows()[SHEET, "bo"]["timestamp"] == "2027-03-02 00:00:01"
    course.run("nbgrader", "db", "assignment", "add", SHEET, "--duedate=2027-03-03 12:00")
    assert [score for score, _note in results(course).values()] == ["10.0", "10.0", ""]
    assert course.run("nbgrader", "autograde", SHEET).count("Skipping existing") == 2
    assert results(course)["bo"] == ("10.0", "")


def test_no_score_outlives_what_it_rested_on(course):
    name = f"Ada Ak_1_assignsubmission_file/{OWN}"
    collect(course, {name: course.right})
    course.run("nbgrader", "autograde", SHEET)
    sheet = course.read("source", SHEET)
    sheet.cells[-1].source = sheet.cells[-1].source.replace("1234", "4321")
    course.write("source", SHEET, sheet)
    course.run("nbgrader", "generate_assignment", SHEET, "--force")
    assert results(course)["Ada Ak"][0] == ""
    course.run("nbgrader", "autograde", SHEET)
    assert results(course) == {"Ada Ak": ("9.0", "")}
    (course.folder / "downloaded" / SHEET / "archive/Ada Ak.ipynb").write_text(course.bug)
    assert results(course)["Ada Ak"][1] == "The download has changed since it was collected."
    assert "Ada Ak: A file named by hand counts" in collect(course, {name: course.right})
    course.run("nbgrader", "autograde", SHEET)
    score, note = results(course)["Ada Ak"]
    assert score == "6.0" and note.startswith("A file named by hand counts")


def test_an_archive_that_her_settings_put_elsewhere_is_watched_too(course):
    with (course.folder / "nbgrader_config.py").open("a") as config:
        config.write("\nc.ZipCollectApp.downloaded_directory = 'inbox'")
    (archive := course.folder / "inbox" / SHEET / "archive").mkdir(parents=True)
    (archive / "ada.ipynb").write_text(course.bug)
    course.run("nbgrader", "zip_collect", SHEET)
    (archive / "ada.ipynb").write_text(course.right)
    course.folder = course.folder.rename(course.folder.with_name("moved"))
    assert results(course)["ada"][1].endswith("The download has changed since it was collected.")


def test_another_sheet_does_not_take_the_place_of_her_work(course):
    collect(course, {f"ada_1_11_{OWN}": course.right})
    other = nbformat.writes(own_sheet([("other", "", "", 1)]))
    assert "for ada, since the notebook is another" in collect(course, {"ada_1_12_a.ipynb": other})
    assert course.path("submitted/ada", SHEET).read_text("utf-8") == course.right


def test_a_class_list_that_comes_after_some_marking(course):
    files = {f"Ayşe Yılmaz_1_assignsubmission_file/{OWN}": course.right}
    collect(course, files)
    course.run("nbgrader", "autograde", SHEET)
    (course.folder / "class.csv").write_text(
        re.search(r"```csv\n(.*?)```", GUIDE, re.S)[1], "utf-8"
    )
    course.run("nbgrader", "db", "student", "import", "class.csv")
    notes = {student: note for student, (_score, note) in results(course).items()}
    assert notes["ayilmaz"].endswith("the same student as Ayşe Yılmaz.")
    assert notes["Ayşe Yılmaz"] == "This may be the same student as ayilmaz."
    assert "same" not in notes["dlee"]
    course.run(*shlex.split(re.search("`(nbgrader db student remove.*?)`", GUIDE)[1]))
    rmtree(course.folder / "submitted/Ayşe Yılmaz")
    collect(course, files)
    course.run("nbgrader", "autograde", SHEET)
    assert results(course) == {"ayilmaz": ("10.0", ""), "dlee": ("0.0", "Nothing was handed in.")}


def test_a_score_is_always_that_of_the_last_hand_in(course):
    def from_moodle(number, text):
        other = {f"Bo Kay_{number + 1}_assignsubmission_file/{OWN}": course.right}
        return collect(course, {f"Ayşe Yılmaz_{number}_assignsubmission_file/{OWN}": text} | other)

    def hers():
        assert (found := results(course)).keys() == {"Ayşe Yılmaz", "Bo Kay"}
        return found["Ayşe Yılmaz"]

    from_moodle(10, course.bug)
    for step in "autograde", "generate_feedback":
        course.run("nbgrader", step, SHEET)
    assert "cannot be read" in from_moodle(20, course.right[:-99])
    assert hers()[0] == "" and "No score for Ayşe Yılmaz" in course.exported
    assert course.path("submitted/Ayşe Yılmaz", SHEET).read_text("utf-8") == course.bug
    from_moodle(30, course.right)
    unmarked = "", "Not yet marked as the work and the sheet now stand. An earlier marking gave 7."
    assert hers() == unmarked
    # As from a hub, where nothing reads the notebook before it is marked.
    course.path("submitted/Ayşe Yılmaz", SHEET).write_text("{ cut short")
    assert course.attempt("nbgrader", "autograde", SHEET).returncode and hers() == unmarked
    from_moodle(40, course.right)
    assert course.run("nbgrader", "autograde", SHEET).count("Skipping existing") == 1
    course.run("nbgrader", "generate_feedback", SHEET)
    page = course.folder / "feedback/Ayşe Yılmaz" / SHEET / f"{SHEET}.html"
    assert hers() == ("10.0", "") and "Score: 10.0 / 10.0" in page.read_text("utf-8")


def test_work_that_was_marked_with_no_fingerprint(course):
    """As released versions of kurs left it, and as nbgrader alone does."""
    for student in "ada", "bo", "cy":
        course.write(f"submitted/{student}", SHEET, nbformat.reads(course.bug, 4))
    course.run("nbgrader", "autograde", SHEET)
    for student, metadata in [("ada", {}), ("bo", {"kurs_marked": True}), ("cy", {})]:
        marked = course.read(step := f"autograded/{student}", SHEET)
        del marked.metadata["kurs_marked"]
        marked.metadata.update(metadata)
        course.path(step, SHEET).chmod(0o644)
        course.write(step, SHEET, marked)
    assert set(results(course).values()) == {("7.0", "")}
    course.write("submitted/bo", SHEET, nbformat.reads(course.right, 4))
    course.path("submitted/cy", SHEET).write_text('{"cells": [1]}')
    assert [score for score, _note in results(course).values()] == ["7.0", "", ""]
    course.attempt("nbgrader", "autograde", SHEET)
    assert [score for score, _note in results(course).values()] == ["7.0", "10.0", ""]


def test_marks_by_hand_and_the_file_in_any_locale(tmp_path):
    sheet = own_sheet()
    sheet.cells.append(cell("### BEGIN SOLUTION\n1\n### END SOLUTION", "essay", 5, solution=True))
    course = set_up(tmp_path / FOLDER, sheet)
    course.write("submitted/ada", SHEET, course.solved(SHEET))
    course.run("nbgrader", "autograde", SHEET)
    assert results(course) == {"ada": ("", "A written answer awaits its mark.")}
    with Gradebook(f"sqlite:///{course.folder}/gradebook.db") as gradebook:
        grade = gradebook.find_grade("essay", SHEET, SHEET, "ada")
        grade.manual_score, grade.needs_manual_grade = 2.5, False
        gradebook.update_or_create_student("ada", last_name="Işık")
        gradebook.add_student("bo")
    assert results(course)["ada"] == ("12.5", "")
    course.write("submitted/ada", SHEET, course.solved(SHEET, essay="2"))
    course.run("nbgrader", "autograde", SHEET, "--force")
    ascii_only = os.environ | {"LC_ALL": "C", "PYTHONCOERCECLOCALE": "0", "PYTHONUTF8": "0"}
    options = "--Export.semicolons=True", "--student=ada", "--to=one.csv"
    course.run("nbgrader", "export", *options, env=ascii_only, cold=True)
    _headings, row = (course.folder / "one.csv").read_text("utf-8-sig").splitlines()
    assert row.startswith("8-own;;;ada;Işık;;;12,5;0,0;12,5;15,0;Marked again since")
    refused = course.attempt("nbgrader", "export", "--to=source")
    assert refused.returncode and "Cannot write" in refused.stderr
    assert "Traceback" not in refused.stderr
