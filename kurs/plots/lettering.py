"""How long a text is in DejaVu Sans, which matplotlib draws with. Browsers' fonts are no wider."""

import re
from collections.abc import Iterator
from functools import cache, lru_cache
from unicodedata import category

from matplotlib.font_manager import FontProperties, findfont, get_font
from matplotlib.ft2font import FT2Font, LoadFlags

from kurs.language.direction import END, FROM_THE_RIGHT, RIGHT_TO_LEFT, rest_in_order, still_open
from kurs.words import right_to_left

SIZE = 100
_JOINED = re.compile(f"((?:{RIGHT_TO_LEFT.pattern})+)")
_SPACES = re.compile(r"[^\S\xa0\u202f]+")  # but not those that hold a number together


def _font(strong: bool) -> FT2Font:
    face = FontProperties(family=["DejaVu Sans"], style="normal", weight=700 if strong else 400)
    font = get_font(findfont(face))
    font.set_size(SIZE, 72)
    return font


@cache
def _advance(letter: str, strong: bool) -> float:
    if category(letter) in ("Cf", "Mn"):  # direction marks, and accents that sit on a letter
        return 0
    font = _font(strong)
    if not (glyph := font.get_char_index(ord(letter))):
        return 1
    return font.load_glyph(glyph, LoadFlags.NO_HINTING).linearHoriAdvance / 65536 / SIZE


@lru_cache(maxsize=4096)
def _joined(word: str, strong: bool) -> float:
    """A letter's shape depends on its neighbours. So see where a bar after the word is put."""
    places = _font(strong).set_text(f"|{word}|", flags=LoadFlags.NO_HINTING)
    return float(places[-1, 0]) / 64 / SIZE - _advance("|", strong)


@lru_cache(maxsize=4096)
def length(text: str, strong: bool = False) -> float:
    """In ems."""
    pieces = _JOINED.split(text)
    apart = sum(_advance(letter, strong) for letter in "".join(pieces[::2]))
    return apart + sum(_joined(word, strong) for word in pieces[1::2])


def directed(label: str) -> str:
    """For a chart or a grid, where only the words run from right to left."""
    if not (right_to_left() and RIGHT_TO_LEFT.search(label)) or label[0] == FROM_THE_RIGHT:
        return label
    return f"{FROM_THE_RIGHT}{rest_in_order(label)}{END}"


def wrapped(text: str, width: float, strong: bool = False) -> Iterator[str]:
    """Its lines. A stretch between direction marks is ended with each line, and begun again."""
    line = ""
    for word in [text] if length(text, strong) <= width + 0.01 else _SPACES.split(text):
        if line and length(f"{line} {word}", strong) > width:
            marks = still_open(line)
            yield line + END * len(marks)
            line = marks + word
        else:
            line = f"{line} {word}".strip()
    yield line
