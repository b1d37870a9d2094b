"""Where the course's files are."""

import json
from pathlib import Path

import kurs

ROOT = Path(__file__).parents[2]
LESSONS = sorted((ROOT / "lessons").glob("[0-9]*.ipynb"))
EXAMPLE_LOG = ROOT / "lessons/shop-log.csv"
COURSE_FILES = [*LESSONS, EXAMPLE_LOG]
TRANSLATIONS = kurs.words.languages()[1:]
IN_ALL_EDITIONS = len(COURSE_FILES) * (1 + len(TRANSLATIONS))
REFERENCE = json.loads((ROOT / "tests/helpers/reference.json").read_text(encoding="utf-8"))
