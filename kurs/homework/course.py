"""The folder of an nbgrader course: its seed, its language, its configuration and its sheets."""

import secrets
from datetime import date
from pathlib import Path

import nbformat

from kurs.base.files import write_new
from kurs.homework import sheets
from kurs.homework.notebooks import source_notebook
from kurs.words import ENGLISH, _, languages, present

SEED, LANGUAGE, CONFIG = "seed.txt", "language.txt", "nbgrader_config.py"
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
# After an error in the settings, nbgrader goes on without any. It still reads this, and so stops.
BACKSTOP = """{
 "BaseConverter": {"exporter_class": "kurs.homework.settings.Backstop"},
 "ExportApp": {"plugin_class": "kurs.homework.settings.Export"}
}
"""


def write_course(folder: Path, written: bool = False) -> tuple[list[str], list[str]]:
    """Write the files that the folder lacks. Returns the names written and the names kept."""
    language, there = present().code, language_of(folder)
    if there not in (None, language):
        option = f"--lang {there}"
        refusal = _(
            "{folder} holds a course in another language. Give {option}, or use a new folder",
            folder=folder,
            option=option,
        )
        raise ValueError(refusal)
    seed = _seed_in(folder) if (folder / SEED).exists() else secrets.token_hex(16)
    # The language comes first, or a folder that was left half written would pass for English.
    files = {} if language == ENGLISH else {LANGUAGE: f"{language}\n"}
    files |= {
        SEED: f"{seed}\n",
        ".gitignore": "# This folder holds keys and students' work. Git leaves all of it out.\n*\n",
        CONFIG: SETTINGS.format(year=date.today().year),
        "nbgrader_config.json": BACKSTOP,
    }
    for name in sheets.NAMES:
        files[_source(name)] = nbformat.writes(source_notebook(name, seed, written)) + "\n"
    if not folder.exists():
        folder.mkdir(0o700, parents=True)  # on a shared machine, the keys are hers alone
    return write_new(folder, {name: text.encode() for name, text in files.items()})


def language_of(folder: Path) -> str | None:
    """None if it holds no course yet. One that names no language is in English."""
    if not (folder / LANGUAGE).exists():
        sources = map(_source, sheets.with_a_folder())
        made = any((folder / name).exists() for name in [SEED, *sources])
        return ENGLISH if made else None
    if (language := _line_in(folder / LANGUAGE)) not in languages():
        codes = ", ".join(languages())
        raise ValueError(_("{file} must hold one of {codes}", file=folder / LANGUAGE, codes=codes))
    return language


def _source(sheet: str) -> str:
    return f"source/{sheet}/{sheet}.ipynb"


def _line_in(path: Path) -> str:
    return path.read_text("utf-8-sig", errors="replace").strip()


def _seed_in(folder: Path) -> str:
    seed = _line_in(folder / SEED).lower()
    if len(seed) != 32 or seed.strip("0123456789abcdef"):
        refusal = _(
            "{file} must hold 32 hexadecimal digits. Restore it, or delete it for a new seed",
            file=folder / SEED,
        )
        raise ValueError(refusal)
    return seed
