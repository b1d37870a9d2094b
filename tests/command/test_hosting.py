"""The hosting page's link against the real nbgitpuller, and a locked-down install."""

import os
import re
import shutil
import subprocess
import sys
from urllib.parse import quote

import pytest
from playwright.sync_api import expect

from tests.helpers.course import LESSONS, ROOT
from tests.helpers.prose import title
from tools.browser import jupyter

pytestmark = pytest.mark.slow


def test_the_hub_link_pulls_the_course_and_opens_its_start_page(browser, tmp_path):
    repo = tmp_path / "course.git"  # nbgitpuller would take this name, but for `targetpath`
    (repo / "lessons").mkdir(parents=True)
    shutil.copy(LESSONS[0], repo / "lessons")
    author = "-c", "user.name=test", "-c", "user.email=test@localhost"
    for words in ["init", "-b", "main"], ["add", "."], [*author, "commit", "-m", "Course"]:
        subprocess.run(["git", *words], cwd=repo, check=True, capture_output=True)
    hosting = (ROOT / "docs/hosting.md").read_text("utf-8")
    (link,) = re.findall(r"`https://HUB/hub/user-redirect/(.*)`", hosting)

    with jupyter(tmp_path / "home") as server, browser.new_page() as page:
        link = link.replace("URL", quote(repo.as_uri(), safe=""))
        page.goto(f"{server.url}{link}&token={server.token}")
        heading = page.get_by_role("heading", name=title(LESSONS[0]))
        expect(heading).to_be_visible(timeout=60_000)


def test_kurs_runs_where_no_cache_can_be_written(tmp_path):
    # A file where each cache folder would go stops root too, which permissions do not.
    for name in "kurs", "kurs_content":
        shutil.copytree(ROOT / name, tmp_path / name, ignore=shutil.ignore_patterns("__pycache__"))
    for package in list(tmp_path.rglob("__init__.py")):
        package.with_name("__pycache__").touch()
    (tmp_path / "home").touch()
    kept = {k: v for k, v in os.environ.items() if not k.startswith(("NUMBA_CACHE", "XDG_"))}
    code = """if True:
        import kurs.labs
        grid = kurs.Grid("S.G")
        print(kurs.__file__, kurs.collect(grid, [1] * 3, episodes=1).rewards.tolist())
    """
    printed = subprocess.check_output(
        [sys.executable, "-c", code], cwd=tmp_path, env=kept | {"HOME": str(tmp_path / "home")}
    )
    assert printed.decode().strip() == f"{tmp_path / 'kurs/__init__.py'} [-0.04, 0.96]"
