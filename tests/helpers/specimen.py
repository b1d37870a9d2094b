"""A small course in a folder of its own, which takes the place of ours."""

import runpy
import shutil

from nbformat.v4 import new_output

import kurs_content
from kurs import contents, words
from kurs.work import lessons
from tools import refresh, templates, translate

LIST = """languages = ["en"]

[[part]]
title = "by hand"
about = "No machine yet."
lessons = ["01-one", "02-two"]

[[part]]
title = "by machine"
lessons = ["03-three", "04-four"]
"""
START = """# Start

{% if editions %}
{{ editions }}

{% endif %}
There are {{ lessons }}.

[Begin]({{ first.notebook }})

{{ parts }}

## Glossary: first

| Term | Meaning | Lesson |
|:--|:--|:--|
| Reward | A pay. | 01 |
| Return | The sum, as in lesson 02. | 02 |

## Glossary: last

| Term | Meaning | Lesson |
|:--|:--|:--|
| Log | A record. | 04 |
"""
FILES = {
    "kurs_content/course.toml": LIST,
    "kurs_content/lesson00_start/lesson.md": START,
    "kurs_content/lesson00_start/guide.md": "# Guide\n\n[Hosting](../../docs/hosting.md#hub).\n",
    "kurs_content/lesson01_one/lesson.md": (
        "# 01 One\n\n**Why?**\n\n<!-- book: §1 to §2 -->\n\nA move costs 0.04.\n\n"
        '```python\nprint(_("cells"), 6 * 7)  # all of them\n```\n'
    ),
    "kurs_content/lesson01_one/guide.md": "Read [the answers](exercises.py).\n",
    "kurs_content/lesson02_two/lesson.md": "# 02 Two\n\nText.\n\n```python\nx = 2\n```\n",
    "kurs_content/lesson02_two/guide.md": "Go slowly.\n",
    "kurs_content/lesson03_three/lesson.md": "# 03 Three\n\nText.\n\n```python\nx = 3\n```\n",
    "kurs_content/lesson04_four/lesson.md": "# 04 Four\n\n```python\nopen('log.csv')\n```\n",
    "kurs_content/lesson04_four/log.csv": "state,action\n",
    "kurs_content/lesson04_four/marks.csv": "private\n",
    "kurs_content/shared/__init__.py": "",
    "docs/students.md": "# For students\n",
}
GERMAN = {
    "English": "Deutsch",
    ",": "\u202f",
    "# Start": "# Anfang",
    "# 01 One": "# 01 Eins",
    "**Why?**": "**Warum?**",
    "§1 to §2": "§1 bis §2",
    "A move costs 0.04.": "Ein Zug kostet 0.04.",
    "cells": "Zellen",
    "all of them": "alle",
    "by hand": "von Hand",
    "## Part {number}: {title}": "## Teil {number}: {title}",
    "Lesson": "Lektion",
    "Course map and glossary": "Übersicht",
}


def _pretend_to_run(notebook, _folder):
    for count, cell in enumerate((c for c in notebook.cells if c.cell_type == "code"), start=1):
        cell.outputs, cell.execution_count = [new_output("stream", text="ran\n")], count


class Specimen:
    def __init__(self, root, monkeypatch, kernel=False):
        self.root, self.patch = root, monkeypatch.setattr
        for name, text in FILES.items():
            self.write(name, text)
        self.patch(kurs_content, "__file__", str(root / "kurs_content/__init__.py"))
        self.patch(lessons, "course_folder", lambda: root / "lessons")
        for name in "CATALOGUES", "OF_THE_LIBRARY":
            self.patch(words, name, root / "locale")
        # Of all the library, only the messages that set a language's ways.
        for module in templates, translate:
            self.patch(module, "LIBRARY", templates.ROOT / "kurs/language")
        self.patch(translate, "templates", lambda: self._templates)
        if not kernel:
            self.patch(refresh, "_run", _pretend_to_run)
        self.start_afresh()

    def start_afresh(self):
        """As a new process would."""
        read = runpy.run_path(contents.__file__)
        for name in "FOLDER", "COURSE", "LANGUAGES":
            self.patch(contents, name, read[name])
        for name in "LESSONS", "SHEETS":
            self.patch(contents, name, [contents.Unit(*unit) for unit in read[name]])
        words._loaded.cache_clear()

    def write(self, name, text):
        (self.root / name).parent.mkdir(parents=True, exist_ok=True)
        (self.root / name).write_text(text, "utf-8")

    def read(self, name):
        return (self.root / name).read_text("utf-8")

    def edit(self, name, old, new):
        assert old in self.read(name)
        self.write(name, self.read(name).replace(old, new))

    def relist(self, old, new):
        self.edit("kurs_content/course.toml", old, new)
        self.start_afresh()

    def delete(self, folder):
        shutil.rmtree(self.root / "kurs_content" / folder)

    def build(self, *names):
        """What `make refresh` leaves her to do."""
        self.start_afresh()
        return refresh.main(names)

    def problems(self):
        self._templates = templates.templates.__wrapped__()
        return "\n".join(translate.problems("de"))

    def make_messages(self, translations=()):
        self._templates = templates.templates.__wrapped__()
        translate.update("de")
        for folder in self._templates if translations else ():
            catalogue = translate.read("de", folder)
            for message in catalogue:
                message.string = translations.get(message.id, message.string)
            translate.write("de", folder, catalogue)
        self.start_afresh()

    def add_german(self):
        self.make_messages(GERMAN)
        self.relist('["en"]', '["en", "de"]')
