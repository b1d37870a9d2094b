"""The examples, links, demonstrations and answers in the README and docs."""

import doctest
import re
import shlex
import shutil
import subprocess

import pytest

import kurs
from kurs import labs
from kurs.command import main
from kurs.exercises import EXERCISES
from kurs.exercises.kinds import Code
from kurs.homework import sheets
from kurs.worlds.examples import SHOP_RULE, inventory
from tests.helpers.course import COURSE_FILES, EXAMPLE_LOG, LESSONS, ROOT, TRANSLATIONS
from tests.helpers.marking import Course
from tests.helpers.seen import seen

PAGES = {p: p.read_text("utf-8") for p in [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]}
GUIDE = PAGES[ROOT / "docs/instructors.md"]
BLOCKS = [
    b for text in PAGES.values() for b in re.findall(r"^```(\w*)\n(.*?)^```", text, re.M | re.S)
]
every_page = pytest.mark.parametrize("path", PAGES, ids=lambda path: path.stem)


@every_page
def test_python_examples(path, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.copy(EXAMPLE_LOG, tmp_path)
    result = doctest.testfile(str(path), False, optionflags=doctest.ELLIPSIS, encoding="utf-8")
    assert result.failed == 0 and result.attempted == PAGES[path].count("\n>>> ")


def test_every_block_is_of_a_kind_that_is_run():
    """test_marking.py runs a sheet's cells, and the steps from a download to the grades."""
    kinds = "sh", "bat", "cell", "csv"
    assert all(kind in kinds or text.startswith(">>> ") for kind, text in BLOCKS)


@pytest.mark.parametrize(
    "line",
    [
        pytest.param(line, marks=[pytest.mark.slow] * line.startswith(("kurs html", "nbgrader")))
        for line in "".join(text for kind, text in BLOCKS if kind == "sh").splitlines()
    ],
)
def test_shell_examples(line, tmp_path, monkeypatch):
    program, *words = shlex.split(line, comments=True)
    if program == "make":  # a dry run, since one of these is running this test
        subprocess.run(["make", "--dry-run", *words], cwd=ROOT, check=True, capture_output=True)
        return
    monkeypatch.chdir(tmp_path)
    if program == "nbgrader":
        (class_list,) = [text for kind, text in BLOCKS if kind == "csv"]
        assert main.main(["homework", "course"]) == 0
        (tmp_path / "course/class.csv").write_text(class_list, "utf-8")
        assert "ERROR" not in Course(tmp_path / "course").run(program, *words)
        return
    monkeypatch.setattr(main, "_open_lab", lambda *_: None)  # test_installed.py opens it for real
    assert program == "kurs" and main.main(words) == 0
    made = list((tmp_path / words[1]).iterdir())
    of_homework = 5 + ("--lang" in words)
    of_lessons = len(COURSE_FILES) + len(TRANSLATIONS)
    assert len(made) == (of_homework if words[0] == "homework" else of_lessons)


def test_the_homework_page_lists_every_sheet():
    listed = re.findall(r"^\| `(\d[\w-]+)` \|", PAGES[ROOT / "docs/homework.md"], re.M)
    assert listed == sheets.NAMES


def test_the_windows_steps_are_the_makefiles():
    (steps,) = [text for kind, text in BLOCKS if kind == "bat"]
    makefile = (ROOT / "Makefile").read_text().replace("--quiet ", "")
    for line in steps.splitlines():
        assert line.split(" ", 1)[1] + "\n" in makefile


@every_page
def test_links(path):
    for link in re.findall(r"\]\(([^)#]+)", PAGES[path]):
        assert (path.parent / link).exists()


def test_the_api_page_names_all_of_kurs():
    page = PAGES[ROOT / "docs/api.md"]
    assert [name for name in kurs.__all__ if not re.search(rf"[`.]{name}\b", page)] == []


@pytest.mark.parametrize(("call", "said"), re.findall(r"\| `(labs\..*?)` \| (.*) \|", GUIDE))
def test_the_room_sees_what_the_guide_says(call, said):
    names = {"shop": inventory(), "rule": SHOP_RULE, "trace": kurs.read_log(EXAMPLE_LOG)}
    words = seen(eval(call, {"labs": labs, **names})).text
    quoted = re.findall(r"\*\*(.*?)\*\*", said)
    assert quoted and [text for text in quoted if text not in words] == []


def test_the_guides_answers_and_plans():
    answers = dict(re.findall(r"`(\d\d-\w+)` ([^·\n]+)", GUIDE))
    assert answers.keys() == EXERCISES.keys()
    for name, exercise in EXERCISES.items():
        if isinstance(exercise, Code):
            assert exercise.reference.__name__ in answers[name]
        else:
            assert exercise.judge(answers[name].strip()).right
    plans = re.findall(r"\*\*Plan:\*\* (.*)", GUIDE)
    assert [sum(map(int, re.findall(r" (\d+)(?:,|\.$)", plan))) for plan in plans] == [45] * len(
        LESSONS[1:]
    )


def test_the_workshop_takes_three_hours_and_the_half_term_has_every_lesson():
    workshop, weeks = re.findall(r"### (?:A three-hour|Half a).*?(?=\n##)", GUIDE, re.S)
    assert sum(map(int, re.findall(r"^\| (\d+) ", workshop, re.M))) == 180
    cells = re.findall(r"^\| \d \| ([\d, ]+) \|", weeks, re.M)
    assert ", ".join(cells).split(", ") == [path.name[:2] for path in LESSONS[1:]]
