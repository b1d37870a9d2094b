"""The `kurs` command, installed in a clean environment outside the checkout."""

import re
import shutil
import subprocess
import sys
import venv
from getpass import getuser
from zipfile import ZipFile

import pytest
from playwright.sync_api import expect

from tests.helpers import marking, student
from tests.helpers.course import FIRST_SHEET, IN_ALL_EDITIONS, LESSONS, ROOT
from tests.helpers.her_repository import commit_the_course
from tests.helpers.marking import Course
from tests.helpers.prose import title
from tools.browser import IDLE, command, jupyter

pytestmark = pytest.mark.slow
FOLDER = "dersler ışık دروس"


def succeed(*words, cwd):
    done = subprocess.run(list(map(str, words)), cwd=cwd, capture_output=True, encoding="utf-8")
    assert done.returncode == 0, done.stderr
    return done.stdout


@pytest.fixture(scope="module")
def repo(tmp_path_factory):
    return commit_the_course(tmp_path_factory.mktemp("repo"))


def install(programs, pins, source):
    pip = sys.executable, "-m", "pip", "--python", programs / "python"
    succeed(*pip, "install", "--no-compile", "-c", ROOT / pins, source, cwd=programs)


@pytest.fixture(scope="module")
def programs(repo, tmp_path_factory):
    venv.create(environment := tmp_path_factory.mktemp("installed"))
    with pytest.MonkeyPatch.context() as patch:
        # With --no-compile, only what is imported gets compiled, and that must be kept.
        for name in "PYTHONPATH", "PYTHONDONTWRITEBYTECODE":
            patch.delenv(name, raising=False)
        install(environment / "bin", "requirements.txt", f"git+{repo.as_uri()}")
        yield environment / "bin"


def test_help_and_version(programs, tmp_path):
    said = succeed(programs / "kurs", "--version", cwd=tmp_path)
    assert re.fullmatch(r"kurs \d+\.\d+\.\d+\n", said)
    assert "web pages" in succeed(programs / "kurs", "--help", cwd=tmp_path)


def test_a_wheel_from_a_source_archive_has_the_same_files(repo, programs, tmp_path):
    succeed(sys.executable, "-m", "build", "--no-isolation", "-o", tmp_path, cwd=repo)
    (wheel,), (installed,) = tmp_path.glob("*.whl"), programs.parent.glob("lib/*/site-packages")
    names = ZipFile(wheel).namelist()
    for package in "kurs", "kurs_content":
        files = {
            name for name in student.contents(installed / package) if "__pycache__" not in name
        }
        assert {f"{package}/{name}" for name in files} == {
            name for name in names if name.startswith(f"{package}/")
        }
    assert any(name.endswith("labextensions/kurs/package.json") for name in names)


def test_copy_hands_out_every_edition_and_its_data(programs, tmp_path):
    said = succeed(programs / "kurs", "copy", FOLDER, cwd=tmp_path)
    copied = student.contents(tmp_path / FOLDER)
    assert f"Copied {IN_ALL_EDITIONS} files" in said and len(copied) == IN_ALL_EDITIONS
    assert copied.items() <= student.contents(ROOT / "lessons").items()


@pytest.mark.needs("tr")
def test_the_catalogues_and_language_packs_are_installed(programs, tmp_path):
    code = """if True:
        import kurs
        from jupyterlab_server.translation_utils import get_language_packs
        from kurs.language import texts
        kurs.use_language("tr")
        translate = texts.of_folder(kurs.contents.START.folder)
        print(kurs.__file__, kurs.percent(0.5), *get_language_packs()[0], translate(None, "Lesson"))
    """
    said = succeed(programs / "python", "-c", code, cwd=tmp_path)
    assert said.startswith(str(programs.parent))
    assert all(each in said for each in ("%50", "tr_TR", "ar_SA", "Ders"))


def test_lab_opens_on_the_start_page_and_runs_it(programs, tmp_path, browser):
    with jupyter(tmp_path / FOLDER, programs) as server, browser.new_page() as page:
        page.goto(f"{server.url}?token={server.token}")
        expect(page.get_by_role("heading", name=title(LESSONS[0]))).to_be_visible(timeout=90_000)
        page.wait_for_function(IDLE, timeout=90_000)
        command(page, "notebook:run-all-cells")
        expect(page.get_by_role("button", name="Download my work")).to_be_visible()


def test_pages_need_nothing_that_is_not_installed(programs, tmp_path):
    shutil.copy(LESSONS[0], tmp_path)
    succeed(programs / "kurs", "html", "pages", "--from", ".", cwd=tmp_path)
    assert title(LESSONS[0]) in (tmp_path / "pages/index.html").read_text("utf-8")


@pytest.mark.needs(FIRST_SHEET)
def test_homework_asks_for_its_extra_and_then_goes_through_a_hub(repo, programs, tmp_path):
    """Last, since it adds the extra to the environment."""
    sheet = FIRST_SHEET
    course, hers = (Course(tmp_path / name, programs) for name in (marking.FOLDER, "öğrenci"))
    assert "install the extra" in course.run("kurs", "homework", marking.FOLDER)
    install(programs, "tests/requirements.txt", f"{repo}[homework]")
    Course(course.folder).run("nbgrader", "generate_assignment", sheet)
    (exchange := tmp_path / "exchange").mkdir()
    hers.folder.mkdir()
    shared = f"--Exchange.root={exchange}", f"--Exchange.cache={tmp_path / 'cache'}"

    def run(who, *words):
        """Only marking and feedback pay for a cold start in the new environment."""
        Course(who.folder).run("nbgrader", *words, *shared)

    run(course, "release_assignment", sheet)
    (name,) = (folder.name for folder in exchange.iterdir())
    run(hers, "fetch_assignment", sheet, "--course", name)
    hers.write(".", sheet, course.solved(sheet))
    run(hers, "submit", sheet, "--course", name)
    run(course, "collect", sheet)
    for step in "autograde", "generate_feedback":
        course.run("nbgrader", step, sheet)
    run(course, "release_feedback", sheet)
    run(hers, "fetch_feedback", sheet, "--course", name)
    score, most = Course(course.folder).grades()[sheet, getuser()]
    (feedback,) = hers.folder.glob(f"{sheet}/feedback/*/*.html")
    assert score == most > 0 and f"Score: {most} / {most}" in feedback.read_text("utf-8")
