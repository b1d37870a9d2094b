"""Every word that a lab, card or table shows passes through here, and so through gettext.

Write whole sentences with named gaps: `_("State {state} has no data.", state=name)`.
A sentence is looked up in the catalogue of the folder whose code it is written in.
"""

import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from string import Formatter
from typing import Any, SupportsInt

from kurs import contents
from kurs.contents import ENGLISH
from kurs.language.catalogues import OF_THE_LIBRARY, Language
from kurs.language.direction import AS_IT_BEGINS, END, LEFT_TO_RIGHT, RIGHT_TO_LEFT, in_order

CATALOGUES = OF_THE_LIBRARY


def languages(folder: str | Path | None = None) -> list[str]:
    """Those that course.toml lists, or those that have a catalogue in another folder."""
    if (folder := Path(folder or CATALOGUES)) == OF_THE_LIBRARY:
        return list(contents.LANGUAGES)
    return [ENGLISH, *sorted(path.parent.name for path in folder.glob("*/kurs.po"))]


_loaded = cache(Language)
_present = _loaded(ENGLISH, CATALOGUES)


def use(language: str, folder: str | Path | None = None) -> None:
    """Show labs, exercises, tables and errors in this language from now on: "en", "tr", "ar"…"""
    global _present
    if language not in (known := languages(folder)):
        raise ValueError(f"language must be one of {', '.join(known)}, not {language!r}")
    _present = _loaded(language, Path(folder or CATALOGUES))


def present() -> Language:
    return _present


@contextmanager
def speaking(language: str) -> Iterator[Language]:
    global _present
    before = _present
    if language != before.code:
        use(language)
    try:
        yield _present
    finally:
        _present = before


def right_to_left() -> bool:
    return _present.right_to_left


def number(value: Any, spec: str) -> str:
    """As `format` writes it, but a `,` or a `%` in `spec` follows the present language."""
    text = format(value, spec)
    if "," in spec:
        text = text.replace(",", _present.between_thousands)
    if spec.endswith("%"):
        digits = text.lstrip("+-")
        text = text.removesuffix(digits) + _present.percentage.format(number=digits[:-1])
    return text


def _apart(text: str) -> str:
    return f"{LEFT_TO_RIGHT}{text}{END}" if right_to_left() else text


def grouped(value: Any) -> str:
    """A whole number, for a sentence or a table: 1,458 in English."""
    return _apart(number(value, "z,.0f"))


def percent(share: Any, digits: int = 0) -> str:
    """A share, for a sentence or a table: 0.95 is 95% in English, and %95 in Turkish."""
    return _apart(number(share, f".{digits}%"))


def listed(items: Iterable[Any], between: str = ",") -> str:
    """The items with the present language's ",", ";" or "or" between them."""
    texts = [str(said(item)) for item in items]
    if right_to_left() and texts:  # the list runs from the right, and each item its own way
        return "\u200f" + _present.between[between].join(AS_IT_BEGINS + x + END for x in texts)
    return _present.between[between].join(texts)


def lower(text: str) -> str:
    """In Turkish, the small letter of I is ı, and that of İ is i."""
    return text.translate(_present.small_letters).lower()


def initial(word: str) -> str:
    """The first letter, as a capital, after any article that is joined to the word."""
    letters = word.lstrip(LEFT_TO_RIGHT + AS_IT_BEGINS)
    first = (letters.removeprefix(_present.article) or letters)[:1]
    return first.translate(_present.capitals).upper()


class _Filling(Formatter):
    def format_field(self, value: Any, format_spec: str) -> str:
        text = number(said(value), format_spec)
        return f"{AS_IT_BEGINS}{text}{END}" if right_to_left() else text


_in_order = cache(in_order)


def _filled(sentence: str, gaps: dict[str, Any]) -> str:
    if gaps and _present.code == ENGLISH:  # Python's own ways are English, and quicker
        return sentence.format(**gaps)
    if right_to_left() and (gaps or RIGHT_TO_LEFT.search(sentence)):
        sentence = _in_order(sentence)
    return _Filling().vformat(sentence, (), gaps) if gaps else str.__str__(sentence)


def _caller() -> str:
    """The module that the sentence is written in."""
    return sys._getframe(2).f_globals.get("__name__", "")


def _(sentence: str, /, **gaps: Any) -> str:
    """The sentence in the present language."""
    return _filled(_present.of_module(_caller()).gettext(sentence), gaps) if sentence else ""


def ngettext(one: str, many: str, n: SupportsInt, /, **gaps: Any) -> str:
    """The form of a sentence that suits the count, which fills the gap `{n}`."""
    form = _present.of_module(_caller()).ngettext(one, many, int(n))
    return _filled(form, {"n": int(n), **gaps})


class N_(str):
    """English that is kept now and translated when it is shown, by `said`."""

    def __init__(self, _english: str) -> None:
        self.module = _caller()


def said(value: Any) -> Any:
    """An `N_` in the present language. Anything else, such as a user's own name, is unchanged."""
    if isinstance(value, N_) and value:
        return _filled(_present.of_module(value.module).gettext(value), {})
    return value
