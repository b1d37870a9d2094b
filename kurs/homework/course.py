"""The folder of an nbgrader course: its seed, its configuration and its sheets."""

import secrets
from datetime import date
from pathlib import Path

import nbformat

from kurs.files import write_new
from kurs.homework import sheets
from kurs.homework.notebooks import source_notebook

SEED, CONFIG = "seed.txt", "nbgrader_config.py"
SETTINGS = '''"""nbgrader reads this when you run it in this folder."""

from kurs.homework.settings import configure

c = get_config()  # noqa: F821
configure(c)

# On a hub, students find the course by this name.
c.CourseDirectory.course_id = "kurs{year}"

# What a cell, or one part of a hidden test, may use.
c.Execute.timeout = 60  # seconds
c.Limits.megabytes = 2000

# Without the sandbox, a student's code can read and change all that you can.
c.Limits.sandbox = True
'''


def write_course(folder: Path, written: bool = False) -> tuple[list[str], list[str]]:
    """Write the files that the folder lacks. Returns the names written and the names kept."""
    if not folder.exists():
        folder.mkdir(0o700, parents=True)  # on a shared machine, the keys are hers alone
    frame = {
        SEED: secrets.token_hex(16) + "\n",
        ".gitignore": "# This folder holds keys and students' work. Git leaves all of it out.\n*\n",
        CONFIG: SETTINGS.format(year=date.today().year),
    }
    if (folder / SEED).exists():
        _seed_in(folder)  # so that a bad one is refused before anything is written
    first = write_new(folder, {name: text.encode() for name, text in frame.items()})
    seed = _seed_in(folder)
    sources = {
        f"source/{name}/{name}.ipynb": nbformat.writes(source_notebook(name, seed, written))
        for name in sheets.NAMES
    }
    second = write_new(folder, {name: f"{text}\n".encode() for name, text in sources.items()})
    return first[0] + second[0], first[1] + second[1]


def _seed_in(folder: Path) -> str:
    seed = (folder / SEED).read_text("utf-8-sig", errors="replace").strip().lower()
    if len(seed) != 32 or seed.strip("0123456789abcdef"):
        advice = "Restore it, or delete it for a new seed"
        raise ValueError(f"{folder / SEED} must hold 32 hexadecimal digits. {advice}")
    return seed
