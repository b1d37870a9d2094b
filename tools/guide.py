"""The pages of the manual that are built: the instructors' guide, and the students' editions."""

import posixpath
import re
from pathlib import Path

from kurs import contents, words
from kurs.contents import START, Unit
from kurs.language import texts
from tools.navigation import head

NOTICE = "<!-- `make refresh` builds this page from each guide.md in kurs_content. Edit those. -->"


def docs() -> Path:
    return contents.FOLDER.parent / "docs"


def _part(unit: Unit) -> str:
    """Its links lead from its own folder, and must now lead from docs/."""

    def moved(link: re.Match[str]) -> str:
        return posixpath.relpath(f"/kurs_content/{unit.folder.name}/{link[0]}", "/docs")

    text = (unit.folder / "guide.md").read_text("utf-8").strip()
    return re.sub(r"(?<=\]\()(?!\w+:)[^)#]+", moved, text)


def _parts(units: list[Unit]) -> list[str]:
    guided = (unit for unit in units if (unit.folder / "guide.md").is_file())
    return [f"### {head(unit)[0]}\n\n{_part(unit)}" for unit in guided]


def instructors_guide() -> str:
    with words.speaking(words.ENGLISH):
        pieces = [NOTICE, _part(START), *_parts(contents.LESSONS)]
        if of_sheets := _parts(contents.SHEETS):
            pieces += ["## The sheets", *of_sheets]
    return "\n\n".join(pieces) + "\n"


def students_page(language: str) -> str:
    with words.speaking(language):
        text = texts.markdown((docs() / "students.md").read_text("utf-8"), texts.of_folder(docs()))
        return texts.directed(text.strip()) + "\n"


def pages() -> dict[Path, str]:
    editions = {docs() / f"students.{x}.md": students_page(x) for x in words.languages()[1:]}
    return {docs() / "instructors.md": instructors_guide()} | editions
