"""The `kurs` command, installed in a clean environment outside the checkout."""

import shutil
import subprocess
import sys
import venv

import pytest
from playwright.sync_api import expect

from tests.conftest import COURSE_FILES, EXAMPLE_LOG, LESSONS, ROOT
from tools.browser import command, jupyter

FOLDER = "dersler ışık دروس"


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
    assert f"Copied {len(COURSE_FILES)} files" in succeed(
        programs / "kurs", "copy", FOLDER, cwd=tmp_path
    )
    assert (tmp_path / FOLDER / EXAMPLE_LOG.name).read_bytes() == EXAMPLE_LOG.read_bytes()
    edited, lost = (tmp_path / FOLDER / path.name for path in LESSONS[1:3])
    edited.write_text("my work")
    lost.unlink()
    said = succeed(programs / "kurs", "copy", FOLDER, cwd=tmp_path)
    assert f"Kept your {edited.name}: edited" in said and lost.name not in said
    assert edited.read_text() == "my work" and lost.read_bytes() == LESSONS[2].read_bytes()


@pytest.mark.parametrize("name", ["copy", "lab", "html"])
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
            assert links and set(links) <= {other.name for other in path.parent.iterdir()}
            widths = page.eval_on_selector_all("img", "all => all.map(img => img.naturalWidth)")
            pictures = len(widths) + page.locator(".kurs-picture").count()
            assert all(widths) and (pictures >= 2 or path.name == "index.html")
            assert "$$" not in page.inner_text("body") and "\\gamma" not in page.inner_text("body")
        page.goto((tmp_path / FOLDER / "04-bellman.html").as_uri())
        assert page.locator("math").count() >= 5
    assert all(url.startswith(("file:", "data:")) for url in requested)
