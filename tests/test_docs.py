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
from kurs.exercises import EXERCISES, Code
from kurs.homework import sheets
from kurs.work import lessons
from kurs.worlds.examples import SHOP_RULE, inventory
from tests.helpers import marking
from tests.helpers.course import EXAMPLE_LOG, FIRST_SHEET, LESSONS, ROOT, TRANSLATIONS
from tests.helpers.her_repository import empty_clone
from tests.helpers.marking import Course
from tests.helpers.seen import seen

PAGES = {p: p.read_text("utf-8") for p in [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]}
GUIDE = PAGES[ROOT / "docs/instructors.md"]
BLOCKS = [
    (kind, text)
    for page in PAGES.values()
    for _fence, kind, text in re.findall(r"^(```+)(.*?)\n(.*?)^\1$", page, re.M | re.S)
]
# What an example needs of the course, by a word in it.
NEEDS = {
    "shop-log.csv": "17-your-own-problem",
    "1-planning": "1-planning",
    "kurs homework": FIRST_SHEET,
    "nbgrader": FIRST_SHEET,
    "--lang tr": "tr",
    '"tr"': "tr",
}


def needing(value, example, *marks, **more):
    needs = [name for word, name in NEEDS.items() if word in example]
    return pytest.param(value, marks=[pytest.mark.needs(*needs), *marks], **more)


@pytest.mark.parametrize(
    "path",
    [needing(p, " ".join(re.findall("^>>> .*", t, re.M)), id=p.stem) for p, t in PAGES.items()],
)
def test_python_examples(path, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for data in lessons.data_files().values():
        shutil.copy(data, tmp_path)
    result = doctest.testfile(str(path), False, optionflags=doctest.ELLIPSIS, encoding="utf-8")
    assert result.failed == 0 and result.attempted == PAGES[path].count("\n>>> ")


def test_every_block_is_of_a_kind_that_is_run():
    """The homework's tests run a `cell`, and test_her_course.py builds from each `file=`."""
    run = re.compile(r"sh|bat|cell|csv|text|\w+ file=\S+")
    assert [text for kind, text in BLOCKS if not (run.fullmatch(kind) or text[:4] == ">>> ")] == []


LINES = dict.fromkeys("".join(text for kind, text in BLOCKS if kind == "sh").splitlines())


@pytest.mark.parametrize(
    "line",
    [needing(x, x, *[pytest.mark.slow] * bool(re.search("^nbgrader|--sheets", x))) for x in LINES],
)
def test_shell_examples(line, tmp_path, monkeypatch):
    program, *words = shlex.split(line, comments=True)
    if program == "make":  # a dry run, since one of these is running this test
        subprocess.run(["make", "--dry-run", *words], cwd=ROOT, check=True, capture_output=True)
        return
    monkeypatch.chdir(tmp_path)
    # Other tests write all the pages and sheets, and open JupyterLab for real.
    monkeypatch.setattr(lessons, "lessons", lambda *_: [LESSONS[0]])
    monkeypatch.setattr(sheets, "NAMES", ["1-planning" if "1-planning" in line else FIRST_SHEET])
    monkeypatch.setattr(main, "_open_lab", lambda *_: None)
    if program == "nbgrader":
        (class_list,) = [text for kind, text in BLOCKS if kind == "csv"]
        assert main.main(["homework", "course"]) == 0
        (tmp_path / "course/class.csv").write_text(class_list, "utf-8")
        assert "ERROR" not in Course(tmp_path / "course").run(program, *words)
        return
    if words[0] == "colab":
        empty_clone(tmp_path)
        if "--sheets" in words:
            marking.set_up(tmp_path / words[-1])
    assert program == "kurs" and main.main(words) == 0
    made = {"html": "index.html", "homework": "nbgrader_config.py"}.get(words[0], LESSONS[0].name)
    assert (tmp_path / words[1] / made).is_file()


def test_the_windows_steps_are_the_makefiles():
    (steps,) = [text for kind, text in BLOCKS if kind == "bat"]
    makefile = (ROOT / "Makefile").read_text().replace("--quiet ", "")
    for line in steps.splitlines():
        assert line.split(" ", 1)[1] + "\n" in makefile


def is_not_built(path):
    """Whether it is a notebook or a page that only a listed lesson or language has."""
    if edition := re.fullmatch(r"students\.(\w+)\.md", path.name):
        return edition[1] not in TRANSLATIONS
    if path.suffix != ".ipynb" or not path.is_relative_to(ROOT / "lessons"):
        return False
    numbers = [lesson.name.partition("-")[0] for lesson in LESSONS]
    listed = path.parent.name in ["lessons", *TRANSLATIONS]
    return not listed or path.name.partition("-")[0] not in numbers


@pytest.mark.parametrize("path", PAGES, ids=lambda path: path.stem)
def test_links(path):
    links = ((path.parent / x).resolve() for x in re.findall(r"\]\((?!\w+:)([^)#]+)", PAGES[path]))
    assert [link for link in links if not (link.exists() or is_not_built(link))] == []


def test_the_api_page_names_all_of_kurs():
    page = PAGES[ROOT / "docs/api.md"]
    assert [name for name in kurs.__all__ if not re.search(rf"[`.]{name}\b", page)] == []


@pytest.mark.parametrize(("call", "said"), re.findall(r"\| `(labs\..*?)` \| (.*) \|", GUIDE))
def test_the_room_sees_what_the_guide_says(call, said):
    names = {"labs": labs, "shop": inventory(), "rule": SHOP_RULE}
    if "trace=trace" in call:
        names["trace"] = kurs.read_log(EXAMPLE_LOG)
    words = seen(eval(call, names)).text.replace("\xa0★", " ★")
    quoted = re.findall(r"\*\*(.*?)\*\*", said)
    assert quoted and [text for text in quoted if text not in words] == []


def test_the_guides_answers_and_plans():
    lines = " · ".join(re.findall(r"\*\*Answers:\*\* (.*)", GUIDE))
    answers = dict(re.findall(r"`(\w+-[\w-]+)` ([^·]+)", lines))
    guided = {name.partition("-")[0] for name in answers}
    assert answers.keys() == {name for name in EXERCISES if name.partition("-")[0] in guided}
    for name, answer in answers.items():
        if isinstance(exercise := EXERCISES[name], Code):
            assert exercise.reference.__name__ in answer
        else:
            assert exercise.judge(answer.strip()).right
    for plan in re.findall(r"\*\*Plan:\*\* (.*)", GUIDE):
        assert sum(map(int, re.findall(r" (\d+)(?:,|\.$)", plan))) == 45, plan


@pytest.mark.needs("01-returns", "04-bellman", "07-temporal-difference", "08-action-values")
@pytest.mark.needs("09-coverage", "11-bandits", "12-online-control")
def test_the_workshop_takes_three_hours():
    (workshop,) = re.findall(r"### A three-hour.*?(?=\n##)", GUIDE, re.S)
    assert sum(map(int, re.findall(r"^\| (\d+) ", workshop, re.M))) == 180
