"""What a translation must keep of its English: figures, gaps, code, formulas, links and shape."""

import re
from collections import Counter
from collections.abc import Iterator

from kurs.language.texts import CODE
from kurs.words import Language

_WORDS_IN_A_FORMULA = re.compile(r"\\text\{[^}]*\}")
KEPT = {
    "formulas": re.compile(r"\$\$[^$]+\$\$|\$[^$\n]+\$"),
    "code": re.compile(r"`[^`]+`"),
    "gaps": re.compile(r"\{\{.*?\}\}|\{(?!\")[^{}]*\}"),
    "keys": re.compile(r'"\w+"(?=:)'),
    "links": re.compile(r"\]\([^)]*\)"),
    "tags": re.compile(r"</?(?:details|summary|br)>"),
}
_FIGURE = re.compile(r"(?:−|(?<![^\s(\[=])-)?%?\d+(?:[.,\u066b\u066c\u202f]\d+)*%?")
_THOUSANDS = re.compile(r"(?<![\d.,])[1-9]\d{0,2}(?:,\d{3})+(?!\d)")
_ENGLISH_TERM = re.compile(r"(?<= )\(\*[^*()]+\*\)(?= \|)")  # beside a term of the glossary
_SHAPE = re.compile(r"^(#+ |\||[-*] |\d+\. |$)", re.M)
_MARKS = re.compile("[\u200e\u202a-\u202e\u2066-\u2069]")


def _parts(text: str) -> dict[str, list[str]]:
    found, rest = {}, _WORDS_IN_A_FORMULA.sub("", text)
    for kind, pattern in KEPT.items():
        found[kind], rest = sorted(set(pattern.findall(rest))), pattern.sub(" ", rest)
    return found | {"figures": [each.replace("-", "−") for each in _FIGURE.findall(rest)]}


def _as_written_in(language: Language, figure: str) -> str:
    figure = _THOUSANDS.sub(lambda m: m[0].replace(",", language.between_thousands), figure)
    return language.percentage.format(number=figure[:-1]) if figure.endswith("%") else figure


def faults(
    english: str, translated: str, language: Language, context: str | None = None, *, one: str = ""
) -> Iterator[str]:
    """For a form of a plural, `one` is the English singular. Such a form may spell out its {n}."""
    wanted, given = _parts(english), _parts(_ENGLISH_TERM.sub("", translated))
    wanted["figures"] = [_as_written_in(language, figure) for figure in wanted["figures"]]
    for kind in wanted:
        lacks = Counter(wanted[kind]) - Counter(given[kind])
        adds = Counter(given[kind]) - Counter(wanted[kind] + _parts(one)[kind])
        lacking = [each for each in lacks.elements() if not (one and re.match(r"\{n[:}]", each))]
        if lacking or adds:
            yield f"its {kind} differ from the English: it lacks {lacking} and adds {[*adds]}"
    if context == CODE:
        if '"' in translated.replace('\\"', "") and '"' not in english:
            yield "a plain double quote would end its string"
        if "\n" in translated and "\n" not in english:
            yield "it must stay on one line"
    elif _SHAPE.findall(english) != _SHAPE.findall(translated):
        yield "its headings, rows or list items differ from the English"
    if _MARKS.search(translated):
        yield "it holds marks of direction, which are added when it is shown"
    if translated == english and re.search(r"\b[a-z]{2,} [a-z]{2,} [a-z]{2,}", _prose(english)):
        yield "it is still in English"


def _prose(text: str) -> str:
    for pattern in KEPT.values():
        text = pattern.sub("…", text)
    return text
