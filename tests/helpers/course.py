"""Where the course's files are."""

import json
from pathlib import Path

import pytest

import kurs
from kurs import contents

ROOT = Path(__file__).parents[2]
UNITS = [contents.START, *contents.LESSONS]
LESSONS = [ROOT / "lessons" / lesson.notebook for lesson in UNITS]
EXAMPLE_LOG = contents.Unit("lesson", "17-your-own-problem").folder / "shop-log.csv"
COURSE_FILES = [*LESSONS, *(path for lesson in UNITS for path in lesson.data)]
FIRST_SHEET = next((sheet.name for sheet in contents.SHEETS), "none, so `needs` leaves it out")
TRANSLATIONS = kurs.words.languages()[1:]
IN_ALL_EDITIONS = len(COURSE_FILES) * (1 + len(TRANSLATIONS))
REFERENCE = json.loads((ROOT / "tests/helpers/reference.json").read_text(encoding="utf-8"))


def in_language(language, *values):
    """A test's parameters, which are left out unless that language is listed."""
    return pytest.param(language, *values, marks=pytest.mark.needs(language))
