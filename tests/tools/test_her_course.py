"""An instructor drops a lesson, adds her own as one folder, and hands it out in English alone."""

import os
import re
import shutil
import subprocess
import sys

import nbformat
import pytest
from bs4 import BeautifulSoup

from kurs import contents
from tests.helpers import her_course, student
from tests.helpers.course import ROOT
from tests.helpers.prose import prose

# The lesson that she drops, those that refer to it, and the editions that she leaves out.
NEEDED = "09-coverage 12-online-control 14-dyna 16-off-policy-evaluation 17-your-own-problem 7-logs"
pytestmark = [pytest.mark.slow, pytest.mark.needs(her_course.DROPPED, *NEEDED.split(), "tr")]
STUDENT = """
import kurs
from kurs import exercises, labs
from tests.helpers.cards import answer, progress, text
print(progress(), text(answer("18-sum", "2").widget), progress(), sep="\\n=====\\n")
print("safe_improvement" in dir(labs), kurs.words.languages())
"""


class Checkout:
    def __init__(self, root):
        self.root, self.environment = root, os.environ | {"PYTHONPATH": str(root)}

    def run(self, *words):
        command = [sys.executable, *map(str, words)]
        options = {"capture_output": True, "encoding": "utf-8", "env": self.environment}
        return subprocess.run(command, cwd=self.root, **options)

    def kurs(self, *words):
        done = self.run("-c", "from kurs.command.main import main; exit(main())", *words)
        assert (done.returncode, done.stderr) == (0, "")


@pytest.fixture(scope="module")
def hers(tmp_path_factory):
    checkout = Checkout(root := tmp_path_factory.mktemp("her-course"))
    for name in "kurs", "kurs_content", "lessons", "docs", "tools", "tests/helpers":
        shutil.copytree(ROOT / name, root / name)
    her_course.make_it_hers(root)
    checkout.first_build = checkout.run("-m", "tools.refresh", "18")
    her_course.mend_the_passages(root)
    checkout.second_build = checkout.run("-m", "tools.refresh", "00")
    checkout.kurs("copy", root / "handout")
    return checkout


def test_the_build_names_each_passage_until_she_has_mended_it(hers):
    named = re.findall(r"^kurs_content/(\S+):\d+: “", hers.first_build.stderr, re.M)
    assert named == [name for name, changes in her_course.REWORDED.items() for _each in changes]
    assert hers.first_build.returncode == 1
    assert (hers.second_build.returncode, hers.second_build.stderr) == (0, "")


def test_the_handout_has_her_lessons_in_english_and_nothing_of_the_dropped_one(hers):
    files = student.contents(hers.root / "handout")
    kept = {lesson.notebook for lesson in contents.LESSONS} - {f"{her_course.DROPPED}.ipynb"}
    assert files.keys() == kept | {"00-start.ipynb", "18-horizons.ipynb", "shop-log.csv"}
    assert files == student.contents(hers.root / "lessons")
    files["guide"] = (hers.root / "docs/instructors.md").read_bytes()
    gone = r"[Ll]essons? 15|15-safe|15 Safe|\| 15 \|\\n|Türkçe|other languages"
    assert [name for name, text in files.items() if re.search(gone, text.decode())] == []
    start = prose(hers.root / "handout/00-start.ipynb")
    assert "| [18 Horizons](18-horizons.ipynb) | How far does a discount see? | §3.3 |" in start
    assert "[16 Off-policy evaluation →]" in prose(hers.root / "handout/14-dyna.ipynb")
    assert b"### 18 Horizons" in files["guide"]


def test_her_lesson_has_its_lab_and_its_question_with_a_formula(hers, tmp_path):
    shutil.copy(hers.root / "handout/18-horizons.ipynb", tmp_path)
    (tmp_path / "17-your-own-problem.ipynb").touch()
    (tmp_path / "00-start.ipynb").touch()
    hers.kurs("html", tmp_path / "pages", "--from", tmp_path)
    page = BeautifulSoup((tmp_path / "pages/18-horizons.html").read_bytes(), "html.parser")
    assert (
        "∑" in page.select_one("aside math").text and "\\gamma" not in page.select_one("aside").text
    )
    assert "9.62" in page.select_one(".kurs-picture").text


def test_her_question_counts_in_the_progress_table(hers):
    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(STUDENT)])
    nbformat.write(notebook, path := hers.root / "handout/mine.ipynb")
    hers.environment.pop("KURS_ANSWERS")
    try:
        assert hers.run("-m", "jupyter", "execute", "--inplace", path).returncode == 0
        (printed,) = nbformat.read(path, 4).cells[0].outputs
    finally:
        path.unlink()
        shutil.rmtree(hers.root / "handout/my-answers", ignore_errors=True)
    before, card, after = printed.text.split("=====")
    assert "18 ○ sum" in before and "✓ Right" in card and "18 ✓ sum" in after
    assert "charge" not in after and " 15 " not in after and "False ['en']" in after
