"""Where the course's files are."""

import json
from pathlib import Path

import kurs
from kurs import contents

ROOT = Path(__file__).parents[2]
UNITS = [contents.START, *contents.LESSONS]
LESSONS = [ROOT / "lessons" / lesson.notebook for lesson in UNITS]
EXAMPLE_LOG = contents.Unit("lesson", "17-your-own-problem").folder / "shop-log.csv"
COURSE_FILES = [*LESSONS, *(path for lesson in UNITS for path in lesson.data)]
TRANSLATIONS = kurs.words.languages()[1:]
IN_ALL_EDITIONS = len(COURSE_FILES) * (1 + len(TRANSLATIONS))
REFERENCE = json.loads((ROOT / "tests/helpers/reference.json").read_text(encoding="utf-8"))
