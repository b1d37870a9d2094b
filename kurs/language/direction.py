"""In right-to-left text, a formula, a tuple or −2 keeps its order only between invisible marks.

extension/direction-text.js has the same grammar, for code and what it prints in JupyterLab.
Both answer to tests/language/direction_cases.toml.
"""

import re
from collections.abc import Iterator
from functools import lru_cache
from html import escape

LEFT_TO_RIGHT, FROM_THE_RIGHT, AS_IT_BEGINS, END = "\u2066", "\u2067", "\u2068", "\u2069"
MARKS = re.compile("[\u200f\u2066-\u2069]")
_LETTERS = "\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc\u200f"  # with their punctuation
RIGHT_TO_LEFT = re.compile(f"[{_LETTERS}]")

_WHOLE = (
    r"`[^`\n]+`|\$[^$\n]+\$|\{[^{}\n]*\}"  # code, a formula, a gap
    r"|\[[-+.,\de ]+\](?!\()"  # a printed array, whose points end no sentence
    r"|\\.|[\u2066-\u2068][^\u2069]*\u2069"  # an escape, and what is set apart already
)
_MARKUP = r"\$\$[^$]+\$\$|\]\([^)]*\)|</?[a-z][^>]*>|^[ >]*(?:#+|[-*>]|\d+\.) "
_BREAK = rf"[{_LETTERS}\n|·«»“”]|[.:;!?](?![^\s*)])"
# Such as (a | b), or a pair that is typed with an Arabic comma.
_BRACKETED = rf"\((?:[^(){_LETTERS}\n]|(?<=\d)،(?= ?[-−]?\d))*\)|(?<=\w)\|(?=\w)"
# A sign that touches a right-to-left word joins it to its neighbour, as in 0.9*WORD.
_JOINING = (
    rf"(?<=[{_LETTERS}])(?:[*/=^]+|[<>]=?(?=[\d.−-]))"
    rf"|(?:[*/=^+]{{1,2}}|(?<=\d)[<>]=?)(?=[\u0621-\u064a\u05d0-\u05ea])"
)
_STRETCH = {
    False: re.compile(
        rf"{_JOINING}|(?P<stretch>(?:{_WHOLE}|{_BRACKETED}|(?!{_BREAK}|{_JOINING}).)+)"
    ),
    True: re.compile(rf"{_MARKUP}|(?P<stretch>(?:{_WHOLE}|(?!{_BREAK}|{_MARKUP}).)+)", re.M),
}
_PAIRED = {False: re.compile(rf"{_WHOLE}|([][()])"), True: re.compile(rf"{_WHOLE}|([][()]|\*+)")}
_OPERATOR = re.compile(" [=+−×*/±<>≤≥≈⇒] ")
# Side by side with no operator, as in "SARSA 20.5", two things are two parts of the sentence.
_NEIGHBOURS = re.compile(
    rf"{_WHOLE}|(?<=[\w)}}%`$*]) (?=[\d({{−+`$])|(?<=[\d)}}%`$]) (?=\w)|(?<=\]) (?=\[)"
)
# A sign that stands free at either end belongs to the sentence.
_CORE = re.compile(
    r"([\s,=+−×/±←→–—…*<>≤≥≈÷^!-]*\s|,|)(.*?)"
    r"((?:[\s,–—…-]|(?<!\w)[=+−×/±←→]|\s(?:\*\*?|[<>≤≥≈÷^!])|(?<=[-=])>)*)",
    re.S,
)
_APART = "[\u2066-\u2068].*?\u2069"
_WORDS_IN_CODE = re.compile(
    r"(?P<quotes>\"{3}|'{3})(?P<long>(?s:\\.|[^\\])*?)(?P=quotes)"
    r"|(?P<quote>[\"'])(?P<short>(?:\\.|[^\\\n])*?)(?P=quote)"
    r"|# ?(?P<comment>.*)"
    # An error's message, or a part of a string that highlighting has cut off.
    rf"|(?P<sentence>(?:{_APART}|[{_LETTERS}])(?:{_APART}|[^\"'\n])*(?<! ))"
)
_LINE = re.compile(r"\S.*")
_EMPHASISED = re.compile(r"(\*+)((?:\\.|[^*\\])+)\1")
_SAFE = re.compile(r"\d[\d.\u202f]*|\{[^{}\s]*\}|\W*|[\u2066-\u2068][^\u2069]*\u2069")


def in_order(text: str, *, markdown: bool = False) -> str:
    """With marks around each stretch that must run from left to right."""

    def marked(found: re.Match[str]) -> str:
        if not found["stretch"]:
            return found[0]
        return "".join(map(_set_apart, _pieces(found[0], markdown)))

    return _STRETCH[markdown].sub(marked, text)


def still_open(text: str) -> str:
    """The marks whose stretches have not ended when the text does."""
    marks = ""
    for mark in re.findall("[\u2066-\u2069]", text):
        marks = marks[:-1] if mark == END else marks + mark
    return marks


@lru_cache(maxsize=4096)
def rest_in_order(text: str) -> str:
    """As `in_order`, for text that may have marks already. What they enclose is left alone."""
    if not RIGHT_TO_LEFT.search(text) and AS_IT_BEGINS not in text:
        return _set_apart(text)
    done = ""
    for piece in re.split("([\u2066-\u2069])", text):
        done += piece if still_open(done + piece) or piece == END else in_order(piece)
    return done


def code_as_html(code: str) -> str:
    """Each string, comment or sentence in it runs its own way, and the code around stays put."""
    html, done = "", 0
    for words in _WORDS_IN_CODE.finditer(code):
        for line in _LINE.finditer(code, *words.span(words.lastindex or 0)):
            if RIGHT_TO_LEFT.search(line[0]):
                html += escape(code[done : line.start()])
                html += f'<bdi dir="rtl">{escape(rest_in_order(line[0]))}</bdi>'
                done = line.end()
    return html + escape(code[done:])


def _pieces(stretch: str, markdown: bool) -> Iterator[str]:
    """Cut at each bracket or star whose partner lies in the right-to-left text."""
    lone: list[re.Match[str]] = []
    for mark in (each for each in _PAIRED[markdown].finditer(stretch) if each[1]):
        opener = {")": "(", "]": "[", "(": None, "[": None}.get(mark[1], mark[1])
        if lone and lone[-1][1] == opener:
            lone.pop()
        else:
            lone.append(mark)
    for piece in _cut(stretch, lone):
        gaps = [each for each in _NEIGHBOURS.finditer(piece) if each[0] == " "]
        yield from [piece] if _OPERATOR.search(piece) else _cut(piece, _outside_pairs(piece, gaps))


def _outside_pairs(text: str, gaps: list[re.Match[str]]) -> list[re.Match[str]]:
    def is_outside(before: str) -> bool:
        depth = sum(map(before.count, "([")) - sum(map(before.count, ")]"))
        return depth == 0 and before.count("**") % 2 == 0

    return [gap for gap in gaps if is_outside(text[: gap.start()])]


def _cut(text: str, marks: list[re.Match[str]]) -> list[str]:
    ends = [0, *(end for mark in marks for end in mark.span()), len(text)]
    return [text[start:end] for start, end in zip(ends, ends[1:], strict=False)]


def _set_apart(piece: str) -> str:
    before, core, after = _CORE.fullmatch(piece).groups()  # type: ignore[union-attr]
    if emphasised := _EMPHASISED.fullmatch(core):  # Markdown is fussy about what touches its stars
        stars, core = emphasised.groups()
        before, after = before + stars, stars + after
    return piece if _SAFE.fullmatch(core) else f"{before}{LEFT_TO_RIGHT}{core}{END}{after}"
