"""An instructor's clone of the course, and the address that she gives for it."""

import shutil
import subprocess

from tests.helpers.course import ROOT

ADDRESS = "https://github.com/OWNER/REPO"
ON_COLAB = "https://colab.research.google.com/github/OWNER/REPO/blob/spring/colab/"


def git(folder, *words):
    author = "-c", "user.name=test", "-c", "user.email=test@localhost"
    subprocess.run(["git", *author, *words], cwd=folder, check=True, capture_output=True)


def commit_the_course(repo):
    """All that pip needs of it."""
    for name in "kurs", "kurs_content", "lessons", "extension":
        shutil.copytree(ROOT / name, repo / name, ignore=shutil.ignore_patterns("__pycache__"))
    for name in "pyproject.toml", "README.md", "LICENSE", ".gitignore":
        shutil.copy(ROOT / name, repo)
    for words in ["init", "-b", "spring"], ["add", "."], ["commit", "-m", "Course"]:
        git(repo, *words)
    return repo


def empty_clone(folder):
    (folder / "kurs_content").mkdir(parents=True)
    git(folder, "init", "-b", "spring")
    return folder
