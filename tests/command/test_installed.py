"""The `kurs` command, installed in a clean environment outside the checkout."""

import shutil
import subprocess
import sys
import venv
from getpass import getuser

import pytest
from playwright.sync_api import expect

from kurs.homework import sheets
from tests.helpers import marking
from tests.helpers.course import EXAMPLE_LOG, IN_ALL_EDITIONS, LESSONS, ROOT
from tests.helpers.marking import Course, cell_id
from tools.browser import command, jupyter

FOLDER = "dersler ışık دروس"
NO_DISCOUNT, NO_END = ("discount * ", ""), ("if terminated else", "if False else")
BUGS = {
    "look_ahead": ("np.where(terminal, 0, values)", "values"),
    "iterate_values": ("discount / (1 - discount) * ", ""),
    "first_visit_values": NO_DISCOUNT,
    "every_visit_q": NO_DISCOUNT,
    "td_zero": NO_END,
    "td_falling": NO_DISCOUNT,
    "q_from_log": NO_END,
    "linear_q_weights": NO_DISCOUNT,
    "double_q_pass": NO_DISCOUNT,
    "expected_sarsa_agent": ("if terminated else", "if terminated or truncated else"),
    "n_step_targets": NO_END,
    "dyna_table": NO_DISCOUNT,
    "log_estimates": ("discount**t * ", ""),
    "weighted_estimate": ("discount**t * ", ""),
}


def run(*words, cwd):
    return subprocess.run(list(map(str, words)), cwd=cwd, capture_output=True, encoding="utf-8")


def succeed(*words, cwd):
    done = run(*words, cwd=cwd)
    assert done.returncode == 0, done.stderr
    return done.stdout


@pytest.fixture(scope="module")
def environment(tmp_path_factory):
    home = tmp_path_factory.mktemp("installed")
    venv.create(home / "env", with_pip=True)
    (home / "repo").mkdir()
    for name in "kurs", "lessons", "extension":
        shutil.copytree(ROOT / name, home / "repo" / name)
    for name in "pyproject.toml", "README.md", "LICENSE", ".gitignore":
        shutil.copy(ROOT / name, home / "repo")
    return home


@pytest.fixture(scope="module", params=["wheel", "git"])
def programs(request, environment):
    repo, pip = environment / "repo", environment / "env/bin/pip"
    if request.param == "wheel":
        succeed(sys.executable, "-m", "build", "--no-isolation", cwd=repo)
        (source,) = (repo / "dist").glob("*.whl")
    else:
        author = "-c", "user.name=test", "-c", "user.email=test@localhost"
        for words in ["init"], ["add", "."], [*author, "commit", "-m", "Course"]:
            succeed("git", *words, cwd=repo)
        source = f"git+{repo.as_uri()}"
    succeed(pip, "uninstall", "-y", "kurs", cwd=environment)
    succeed(pip, "install", "-c", ROOT / "requirements.txt", source, cwd=environment)
    return pip.parent


def test_help_and_version(programs, tmp_path):
    assert succeed(programs / "kurs", "--version", cwd=tmp_path).startswith("kurs 0.")
    assert "web pages" in succeed(programs / "kurs", "--help", cwd=tmp_path)
    where = succeed(programs / "python", "-c", "import kurs; print(kurs.__file__)", cwd=tmp_path)
    assert where.startswith(str(programs.parent))


def test_copy_keeps_what_is_there(programs, tmp_path):
    assert f"Copied {IN_ALL_EDITIONS} files" in succeed(
        programs / "kurs", "copy", FOLDER, cwd=tmp_path
    )
    assert (tmp_path / FOLDER / EXAMPLE_LOG.name).read_bytes() == EXAMPLE_LOG.read_bytes()
    edited, lost = (tmp_path / FOLDER / path.name for path in LESSONS[1:3])
    edited.write_text("my work")
    lost.unlink()
    said = succeed(programs / "kurs", "copy", FOLDER, cwd=tmp_path)
    assert f"Kept your {edited.name}: edited" in said and lost.name not in said
    assert edited.read_text() == "my work" and lost.read_bytes() == LESSONS[2].read_bytes()


def test_the_editions_and_their_catalogues_are_installed(programs, tmp_path):
    assert f"{IN_ALL_EDITIONS} dosya" in succeed(
        programs / "kurs", "copy", "--lang=tr", FOLDER, cwd=tmp_path
    )
    assert "معادلات بلمان" in (tmp_path / FOLDER / "ar/04-bellman.ipynb").read_text("utf-8")
    packs = "from jupyterlab_server.translation_utils import *; print(*get_language_packs()[0])"
    assert {"tr_TR", "ar_SA"} <= set(
        succeed(programs / "python", "-c", packs, cwd=tmp_path).split()
    )


@pytest.mark.parametrize("name", ["copy", "lab", "html", "homework"])
def test_a_folder_that_cannot_be_written(programs, tmp_path, name):
    (tmp_path / "file").touch()
    for folder in "file", "file/inside":
        done = run(programs / "kurs", name, folder, cwd=tmp_path)
        assert done.returncode == 1 and done.stdout == ""
        assert (
            done.stderr.startswith(f"kurs: cannot write to {folder}")
            and done.stderr.count("\n") == 1
        )


def test_lab_opens_on_the_start_page_and_runs_it(programs, tmp_path, browser):
    with jupyter(tmp_path / FOLDER, programs) as server, browser.new_page() as page:
        page.goto(f"{server.url}?token={server.token}")
        expect(page.get_by_role("heading", name="what a table does not know")).to_be_visible(
            timeout=90_000
        )
        page.wait_for_function(
            "jupyterapp.shell.currentWidget.sessionContext.kernelDisplayStatus == 'idle'"
        )
        command(page, "notebook:run-all-cells")
        outputs = (
            "jupyterapp.shell.currentWidget.model.toJSON().cells.flatMap(c => c.outputs ?? [])"
        )
        assert [output["output_type"] for output in page.evaluate(outputs)] == ["execute_result"]


def test_pages_read_with_no_network(programs, tmp_path, browser):
    succeed(programs / "kurs", "html", FOLDER, cwd=tmp_path)
    pages, requested = sorted((tmp_path / FOLDER).glob("*.html")), []
    assert len(pages) == len(LESSONS)
    with browser.new_context(offline=True) as context:
        page = context.new_page()
        page.on("request", lambda request: requested.append(request.url))
        for path in pages:
            page.goto(path.as_uri())
            links = page.eval_on_selector_all("a", "all => all.map(a => a.getAttribute('href'))")
            assert links and all((path.parent / link).is_file() for link in links)
            widths = page.eval_on_selector_all("img", "all => all.map(img => img.naturalWidth)")
            pictures = len(widths) + page.locator(".kurs-picture").count()
            assert all(widths) and (pictures >= 2 or path.name == "index.html")
            assert "$$" not in page.inner_text("body") and "\\gamma" not in page.inner_text("body")
        page.goto((tmp_path / FOLDER / "04-bellman.html").as_uri())
        assert page.locator("math").count() >= 5
    assert all(url.startswith(("file:", "data:")) for url in requested)


@pytest.fixture(scope="module")
def course(environment):
    """Last, since it adds the extra to the environment."""
    repo, programs = environment / "repo", environment / "env/bin"
    install = programs / "pip", "install", "-c", ROOT / "tests/requirements.txt"
    succeed(*install, repo, cwd=environment)
    course = Course(environment / marking.FOLDER, programs)
    assert "install the extra" in course.run("kurs", "homework", marking.FOLDER)
    succeed(*install, ".[homework]", cwd=repo)
    for sheet in sheets.NAMES:
        course.run("nbgrader", "generate_assignment", sheet)
    return course


@pytest.mark.parametrize("sheet", sheets.NAMES)
def test_a_sheet_is_marked_full_blank_and_in_part(course, sheet):
    model = {cell_id(cell): cell.source for cell in course.read("source", sheet).cells}
    bugs = {name: model[name].replace(*BUGS[name]) for name in BUGS.keys() & model.keys()}
    assert len(bugs) == 2
    course.write("submitted/Işıl Öğüt", sheet, course.read("source", sheet))
    course.write("submitted/blank", sheet, course.read("release", sheet))
    course.write("submitted/bugs", sheet, course.solved(sheet, **bugs))
    course.run("nbgrader", "autograde", sheet)
    grades = course.grades()
    assert grades[sheet, "Işıl Öğüt"] == (40, 40), course.told(sheet, "Işıl Öğüt")
    assert grades[sheet, "blank"] == (0, 40)
    full, earned = course.points(sheet, "Işıl Öğüt"), course.points(sheet, "bugs")
    assert [name for name in bugs if not 0 < earned[name] < full[name]] == []
    assert grades[sheet, "bugs"][0] == pytest.approx(sum(earned.values()))


def test_a_function_that_breaks_costs_no_answer_that_calls_it(course):
    sheet = sheets.NAMES[0]
    broken = {
        "look_ahead": "def look_ahead(:",
        "policy_values": "def policy_values(*_):\n    while True: pass",
        "iterate_values": "def iterate_values(*_):\n    return 1 / 0",
        "promised_and_earned": "def promised_and_earned(*_):\n    __import__('os').abort()",
    }
    course.write("submitted/broken", sheet, course.solved(sheet, **broken))
    course.run("nbgrader", "autograde", sheet, "--student=broken", "--Execute.timeout=20")
    cells = [cell.metadata.nbgrader for cell in course.read("source", sheet).cells]
    full = {cell.grade_id.removeprefix("test-"): cell.points for cell in cells if cell.grade}
    assert course.points(sheet, "broken") == full | dict.fromkeys(broken, 0)


def test_the_steps_on_a_hub(course, tmp_path):
    sheet, hers = sheets.NAMES[0], Course(tmp_path / "öğrenci", course.programs)
    (exchange := tmp_path / "exchange").mkdir()
    hers.folder.mkdir()
    shared = f"--Exchange.root={exchange}", f"--Exchange.cache={tmp_path / 'cache'}"
    course.run("nbgrader", "release_assignment", sheet, *shared)
    (name,) = (folder.name for folder in exchange.iterdir())
    hers.run("nbgrader", "fetch_assignment", sheet, "--course", name, *shared)
    hers.write(".", sheet, course.solved(sheet))
    hers.run("nbgrader", "submit", sheet, "--course", name, *shared)
    for step in "collect", "autograde", "generate_feedback", "release_feedback":
        course.run("nbgrader", step, sheet, *shared, "--student", getuser())
    hers.run("nbgrader", "fetch_feedback", sheet, "--course", name, *shared)
    (feedback,) = hers.folder.glob(f"{sheet}/feedback/*/*.html")
    assert "Score: 40.0 / 40.0" in feedback.read_text("utf-8")
    assert course.grades()[sheet, getuser()] == (40, 40)
