"""What is at odds with course.toml: a fault in the list, or a passage about what it leaves out."""

import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from kurs import contents, words
from kurs.contents import START
from kurs.language import catalogues
from tools import guide, navigation
from tools.navigation import NUMBER

# A sentence may run over a line's end, also in a comment or between two strings.
_GAP = r'[\s"#]+'
_ONE = rf"{NUMBER}(?![\w%]|[.,]\d)"
_TO = rf"(?:{_GAP}(?:to|through){_GAP}|\s*[–-]\s*)"
_AND = rf"(?:,?{_GAP}(?:and|or){_GAP}|,{_GAP})"
_IN_WORDS = re.compile(
    rf"\b(?P<kind>lesson|sheet)(?P<numbers>{_GAP}{_ONE}|s{_GAP}{_ONE}(?:(?:{_TO}|{_AND}){_ONE})*)",
    re.I,
)
_LINK = re.compile(rf"\]\((?:[\w.]+/)*({NUMBER}-[\w-]+)\.ipynb")
_FOLDER = re.compile(rf"\b(?:lesson|sheet){NUMBER}_\w+")
_EXERCISE = re.compile(rf"exercises\.(?:ask|check)\(\"({NUMBER})-")


def shown(path: Path) -> str:
    root = contents.FOLDER.parent
    return (path.relative_to(root) if path.is_relative_to(root) else path).as_posix()


def faults() -> Iterator[str]:
    """Nothing can be built until these are mended."""
    if not contents.LESSONS:
        yield "it lists no lesson"
    if not all("title" in part for part in contents.COURSE["part"]):
        yield "each [[part]] needs a title"
    units = [START, *contents.LESSONS, *contents.SHEETS]
    for unit in units:
        if not re.fullmatch(rf"{NUMBER}(-[a-z0-9]+)+", unit.name):
            yield f"{unit.name!r} must be a number and small words, such as 18-my-topic"
        elif not unit.text.is_file():
            yield f"it lists {unit.name}, but there is no {shown(unit.text)}"
    for (kind, number), count in Counter((unit.kind, unit.number) for unit in units).items():
        if count > 1:
            yield f"{count} {kind}s have the number {number}"
    for name, count in Counter(path.name for unit in units for path in unit.data).items():
        if count > 1:
            yield f"{count} lessons have a file {name}, and their notebooks share one folder"
    for language in words.languages()[1:]:
        if not (words.CATALOGUES / language / "kurs.po").is_file():
            yield f"{language} has no catalogues. Run `make messages`"


def _numbers(listing: str) -> Iterator[str]:
    yield from re.findall(NUMBER, listing)
    for first, last in re.findall(rf"(\d+)[a-z]?{_TO}(\d+)", listing):
        yield from map(str, range(int(first) + 1, int(last)))


def _is_listed(kind: str, number: str) -> bool:
    units = contents.SHEETS if kind == "sheet" else [START, *contents.LESSONS]
    return number.lstrip("0") in [unit.number.lstrip("0") for unit in units]


def _mentions(text: str, word: str = "") -> Iterator[re.Match[str]]:
    """Of what is not listed. `word` is another language's for a lesson."""
    units = [START, *contents.LESSONS, *contents.SHEETS]
    for found in _IN_WORDS.finditer(text):
        if not all(_is_listed(found["kind"].lower(), n) for n in _numbers(found["numbers"])):
            yield found
    yield from (m for m in _LINK.finditer(text) if m[1] not in [unit.name for unit in units])
    yield from (m for m in _FOLDER.finditer(text) if m[0] not in [u.folder.name for u in units])
    yield from (m for m in _EXERCISE.finditer(text) if not _is_listed("lesson", m[1]))
    if word:
        in_that_language = re.finditer(rf"{re.escape(word)}\w*\s+({_ONE})", text, re.I)
        yield from (m for m in in_that_language if not _is_listed("lesson", m[1]))


def _in_file(path: Path) -> Iterator[tuple[int, str]]:
    text = path.read_text("utf-8")
    if path == START.text:
        text = navigation.without_dropped_terms(text, leaving="\n")
    for found in _mentions(text):
        yield text.count("\n", 0, found.start()) + 1, found[0]


def _in_catalogue(path: Path) -> Iterator[tuple[int, str]]:
    """A translation refers to whatever its English does, however it puts that."""
    with words.speaking(path.stem):
        word = navigation.word_for_a_lesson()
    for entry in catalogues.entries(path):
        sides = entry.id, entry.string or ""
        text = "\n".join(side if isinstance(side, str) else "\n".join(side) for side in sides)
        if path.parent == START.folder:
            text = navigation.without_dropped_terms(text)
        if found := next(_mentions(text, word), None):
            yield entry.lineno or 1, found[0]


def passages() -> Iterator[str]:
    """Each place that refers to a lesson or a sheet that is not listed, by its file and line."""
    units = [START, *contents.LESSONS, *contents.SHEETS]
    folders = [*(unit.folder for unit in units), contents.FOLDER / "shared"]
    paths = [contents.FOLDER / "course.toml", guide.docs() / "students.md"]
    paths += [p for f in folders for p in sorted(f.rglob("*")) if p.suffix in (".md", ".py")]
    paths += [f / f"{x}.po" for x in words.languages()[1:] for f in [*folders, guide.docs()]]
    for path in filter(Path.is_file, paths):
        for line, said in sorted(_in_catalogue(path) if path.suffix == ".po" else _in_file(path)):
            quoted = re.sub(_GAP, " ", said.removeprefix("]("))
            yield f"{shown(path)}:{line}: “{quoted}” refers to what course.toml does not list."
