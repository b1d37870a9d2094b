"""What the list puts into the lessons: the start page's map, and the links at each one's foot.

These words, and the parts' titles, are translated in the start page's folder.
"""

import re

import jinja2

from kurs import contents, words
from kurs.contents import START, Unit
from kurs.language import texts
from kurs.words import N_
from kurs.work.lessons import link_to_edition

NUMBER = r"\d{1,2}[a-z]?"
BOOK = re.compile(r"^<!-- book: (.*) -->\n\n?", re.M)
GLOSSARY_ROW = re.compile(rf"^\|.*\| ({NUMBER}) \|$\n?", re.M)
_EMPTY_SECTION = re.compile(r"^## .*\n\n\|.*\n\|[-:|]+\n(?!\|)\n?", re.M)
_HEAD = re.compile(r"# (.+)\n+(?:\*\*(.+)\*\*$)?", re.M)
COUNTS = N_(
    "one lesson; two lessons; three lessons; four lessons; five lessons; six lessons; "
    "seven lessons; eight lessons; nine lessons; ten lessons; eleven lessons; twelve lessons; "
    "thirteen lessons; fourteen lessons; fifteen lessons; sixteen lessons; seventeen lessons; "
    "eighteen lessons; nineteen lessons; twenty lessons"
)


def _worded(english: str, **gaps: object) -> str:
    """With no marks of direction: the whole cell gets those later."""
    text = texts.of_folder(START.folder)(None, english)
    return text.format(**gaps) if gaps else text


def word_for_a_lesson() -> str:
    return _worded(N_("Lesson"))


def head(unit: Unit) -> tuple[str, str]:
    """Its title, and the question in bold below that, in the present language."""
    found = _HEAD.match(BOOK.sub("", unit.text.read_text("utf-8")).lstrip())
    if not found:
        raise ValueError(f"{unit.text} must begin with its title, such as `# {unit.number} Title`.")
    translate = texts.of_folder(unit.folder)
    question = translate(None, f"**{found[2]}**")[2:-2] if found[2] else ""
    return translate(None, f"# {found[1]}").removeprefix("# "), question


def book(lesson: Unit) -> str:
    """The sections that it matches, in English."""
    found = BOOK.search(lesson.text.read_text("utf-8"))
    return found[1] if found else ""


def footer(lesson: Unit) -> str:
    place = contents.LESSONS.index(lesson)
    links = [(_worded(N_("Course map and glossary")), START)]
    if place > 0:
        before = contents.LESSONS[place - 1]
        links.insert(0, (_worded(N_("← {title}"), title=head(before)[0]), before))
    if lesson != contents.LESSONS[-1]:
        after = contents.LESSONS[place + 1]
        links.append((_worded(N_("{title} →"), title=head(after)[0]), after))
    return " · ".join(f"[{text}]({to.notebook})" for text, to in links)


def _row(lesson: Unit) -> list[str]:
    title, question = head(lesson)
    sections = book(lesson) and texts.of_folder(lesson.folder)(None, book(lesson))
    return [f"[{title}]({lesson.notebook})", question, sections]


def _parts() -> str:
    header = [word_for_a_lesson(), _worded(N_("Question")), _worded(N_("In the book"))]
    pieces = []
    for number, part in enumerate((p for p in contents.COURSE["part"] if p["lessons"]), start=1):
        title = _worded(part["title"])
        pieces.append(_worded(N_("## Part {number}: {title}"), number=number, title=title))
        if about := part.get("about"):
            pieces.append(_worded(about))
        rows = [header, *(_row(Unit("lesson", name)) for name in part["lessons"])]
        lines = ["| " + " | ".join(c.replace("|", r"\|") for c in row) + " |" for row in rows]
        pieces.append("\n".join([lines[0], "|:--|:--|:--|", *lines[1:]]))
    return "\n\n".join(pieces)


def _editions(here: str) -> str:
    def entry(language: str) -> str:
        with words.speaking(language) as spoken:
            link = link_to_edition(language, here)
            return f"**{spoken.name}**" if language == here else f"[{spoken.name}]({link})"

    return " · ".join(map(entry, words.languages())) if words.languages()[1:] else ""


def _count() -> str:
    spelt, n = re.split("[;؛] ", _worded(COUNTS)), len(contents.LESSONS)
    return spelt[n - 1] if n <= len(spelt) else _worded(N_("{n} lessons"), n=n)


def without_dropped_terms(text: str, leaving: str = "") -> str:
    """A row of the glossary ends in its lesson's number."""
    listed = {lesson.number for lesson in contents.LESSONS}
    return GLOSSARY_ROW.sub(lambda row: row[0] if row[1] in listed else leaving, text)


def filled(text: str, lesson: Unit) -> str:
    """`text` is the lesson's, in the present language. The start page's is a Jinja template."""
    if lesson != START:
        return f"{BOOK.sub('', text).strip()}\n\n{footer(lesson)}\n"
    page = _EMPTY_SECTION.sub("", without_dropped_terms(text))
    return jinja2.Template(page, trim_blocks=True, undefined=jinja2.StrictUndefined).render(
        editions=_editions(words.present().code),
        lessons=_count(),
        first=contents.LESSONS[0],
        parts=_parts(),
    )
