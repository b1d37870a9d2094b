"""Lesson 01's moves, as a student types them: `35H`, `3 5 h` and `A3, A5, home` are the same."""

import re
import unicodedata

from kurs.language.numerals import INVISIBLE
from kurs.words import _, initial, ngettext

LETTERS = "12345h"
_GAP = r"\s,;،؛\u061c\u200e\u200f\u2066-\u2069"  # right-to-left text holds unseen marks
# A move, or else a word or sign that is none. An A with no number yet is passed over.
_ENTRY = rf"(\d)|(h(?:ome|(?![^\W\dah]))|HOME)|(?!a+(?:h|[\W\d]|$))[^\W\d]+|[^a{_GAP}]"


def _entries(moves: str) -> list[re.Match[str]]:
    """Staying home may also be typed as the edition shows it: its word, or that word's initial."""
    word = INVISIBLE.sub("", _("home"))
    letter = re.escape(initial(word))
    shown = rf"{re.escape(word)}|{letter}(?![^\W\da{letter}])"
    return list(re.finditer(_ENTRY.replace("HOME", shown), moves, re.I))


def _action(entry: re.Match[str]) -> int | None:
    letter = str(unicodedata.decimal(entry[1])) if entry[1] else entry[2] and "h"
    return LETTERS.index(letter) if letter and letter in LETTERS else None


def read_moves(moves: str, most: int) -> list[int]:
    if len(moves) > 1000:
        raise ValueError(_("Moves is too long: the limit is 1,000 characters."))
    actions = []
    for entry in _entries(moves):
        if (action := _action(entry)) is None:
            raise ValueError(
                _(
                    "Moves has {typed}. Use 1 to 5 for a visit and H to stay home.",
                    typed=repr(entry[0]),
                )
            )
        actions.append(action)
    if len(actions) > most:
        raise ValueError(ngettext(
            "Moves has {n} move, but an episode has {most}.",
            "Moves has {n} moves, but an episode has {most}.", len(actions), most=most,
        ))  # fmt: skip
    return actions


def count(moves: str) -> int:
    return sum(_action(entry) is not None for entry in _entries(moves))


def loses_moves(before: str, after: str) -> bool:
    """The last move is not lost while it is being typed: `h` becomes `ho` on its way to `home`."""
    old = [action for action in map(_action, _entries(before)) if action is not None]
    new = list(map(_action, _entries(after)))
    settled = old[:-1]
    return len(new) < len(old) or [a for a in new if a is not None][: len(settled)] != settled


def without_last(moves: str) -> str:
    """Take back the last move, or the last word if that is not a move."""
    kept = _entries(moves)[:-1]
    return moves[: kept[-1].end()] if kept else ""


def with_move(moves: str, letter: str, most: int) -> str:
    """Add a move, written as the others are, unless the episode is over."""
    if count(moves) >= most:
        return moves
    entries = _entries(moves)
    kept = moves[: entries[-1].end()] if entries else ""
    spelled = re.search("a|home", kept, re.I)
    gaps = re.findall(f"[{_GAP}]+", moves.lstrip())
    gap = gaps[0] if gaps and kept else ", " if spelled else ""
    return kept + gap + (("home" if letter == "H" else f"A{letter}") if spelled else letter)
