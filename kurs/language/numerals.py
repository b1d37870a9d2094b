"""Numbers as people type them. The text is matched, never evaluated.

numerals.js takes the same steps on a web page, with the patterns and the words that are here.
"""

import re
import unicodedata
from collections.abc import Callable
from functools import partial
from typing import Any

from kurs.words import _, ngettext, present

MAX_LENGTH = 60
INVISIBLE = re.compile("[\u061c\u200b\u200e\u200f\u202a-\u202e\u2066-\u2069\ufeff]")
_SPELLINGS = str.maketrans({"−": "-", "–": "-", "—": "-", "⁄": "/", "،": ",", "٪": "%"})
_GROUPED = r"[1-9]\d{0,2}(?P<group>[,. '’\u066c])\d{3}(?:(?P=group)\d{3})*"
_NUMBER = re.compile(
    rf"(?P<sign>[+-]?) ?(?P<whole>{_GROUPED}|\d*)"
    r"(?:(?P<point>[.,\u066b])(?P<decimals>\d*))?(?P<power>[eE][+-]?\d{1,2})?"
)
_PERCENT = re.compile(r"([^%]+?) ?%|([+-]?) ?% ?([^%]+)")  # Turkish writes %84
_MIXED = re.compile(r"(?P<sign>[+-]?) ?(?P<units>\d+) (?P<top>\d\d?)/(?P<bottom>\d+)")
_EQUALS = re.compile("[=≈]")
_SAY: dict[str, Callable[..., str]] = {
    "too_long": lambda **gaps: ngettext(
        "That is too long for a number: the limit is {n} character.",
        "That is too long for a number: the limit is {n} characters.",
        MAX_LENGTH,
    ),
    "no_number": lambda **gaps: _(
        "“{typed}” is not a number. Type one such as 0.25, 0,25 or {negative}.", negative=-3, **gaps
    ),
    "by_zero": lambda **gaps: _("“{typed}” divides by zero.", **gaps),
    "two_marks": lambda **gaps: _("“{typed}” has more than one decimal mark.", **gaps),
    "two_ways": lambda **gaps: _(
        "“{typed}” can be read in two ways. Do you mean {large} or {small}? "
        "Type it as one of these.",
        **gaps,
    ),
    "as_decimal": lambda **gaps: _(
        "The point in “{typed}” was read as a decimal mark. For {large}, type no point.", **gaps
    ),
    "as_whole": lambda **gaps: _(
        "A whole number is wanted here, so “{typed}” was read as {large}.", **gaps
    ),
}


def read_number(text: str, *, whole: bool = False, notes: list[str] | None = None) -> float:
    """Read `0.84`, `0,84`, `.84`, `−2`, `1 458`, `5/6`, `1½`, `84%` or other scripts' digits.

    `1,458` has two readings, so it raises a ValueError that asks which was meant. If the number
    is known to be `whole`, it has only one, and `1.458` has the same.
    For readers who know a decimal comma, `notes` gains a sentence on how `1.458` was read.
    """
    if len(text) > MAX_LENGTH:
        raise ValueError(_SAY["too_long"]())
    result = _EQUALS.split(plainly(text))[-1]
    plain, typed = " ".join(result.translate(_SPELLINGS).split()), text.strip()
    read = partial(_read_decimal, typed=typed, notes=[] if notes is None else notes)
    if (mixed := _MIXED.fullmatch(plain)) and int(mixed["top"]) < int(mixed["bottom"]):
        size = int(mixed["units"]) + int(mixed["top"]) / int(mixed["bottom"])
        return -size if mixed["sign"] == "-" else size
    if share := _PERCENT.fullmatch(plain):
        return read(share[1] or share[2] + share[3], False) / 100
    top, slash, bottom = plain.partition("/")
    value = read(top.strip(), whole)
    divisor = read(bottom.strip(), whole) if slash else 1
    if divisor == 0:
        raise ValueError(_SAY["by_zero"](typed=typed))
    return value / divisor


def plainly(text: str) -> str:
    """With Western digits, and without invisible marks."""
    return "".join(map(_plain, text))


def _plain(character: str) -> str:
    if unicodedata.category(character) == "Cf":  # right-to-left keyboards add invisible marks
        return ""
    if unicodedata.decomposition(character).startswith("<fraction>"):
        return " " + unicodedata.normalize("NFKC", character)
    return str(unicodedata.decimal(character, character))


def _read_decimal(plain: str, is_whole: bool, typed: str, notes: list[str]) -> float:
    parts = _NUMBER.fullmatch(plain)
    if not parts or not (parts["whole"] or parts["decimals"]):
        raise ValueError(_SAY["no_number"](typed=typed))
    whole, group = parts["whole"], parts["group"]
    if group and group == parts["point"]:
        raise ValueError(_SAY["two_marks"](typed=typed))
    if group in (",", ".") and whole.count(group) == 1 and not parts["point"]:
        units, thousandths = (parts["sign"] + whole).split(group)
        large, small = units + thousandths, f"{units}.{thousandths}"
        as_decimal = not is_whole or thousandths == "000"
        if group == "." and present().between_thousands != ",":
            notes.append(_SAY["as_decimal" if as_decimal else "as_whole"](typed=small, large=large))
        if group == "." and as_decimal:
            return float(parts["sign"] + whole + (parts["power"] or ""))
        if as_decimal:
            raise ValueError(_SAY["two_ways"](typed=typed, large=large, small=f"{small}0"))
    digits = whole.replace(group, "") if group else whole
    return float(f"{parts['sign']}{digits or 0}.{parts['decimals'] or 0}{parts['power'] or ''}")


def for_a_page() -> tuple[dict[str, Any], dict[str, str]]:
    """The rules that numerals.js needs, and the sentences that it names, with their gaps open."""
    patterns = {"number": _NUMBER, "percent": _PERCENT, "mixed": _MIXED, "equals": _EQUALS}
    rules = {
        "patterns": {
            name: each.pattern.replace("(?P<", "(?<").replace("(?P=group)", r"\k<group>")
            for name, each in patterns.items()
        },
        "spellings": {chr(code): plain for code, plain in _SPELLINGS.items()},
        "longest": MAX_LENGTH,
        "explainsPoints": present().between_thousands != ",",
    }
    gaps = {gap: f"{{{gap}}}" for gap in ("typed", "large", "small")}
    return rules, {name: say(**gaps) for name, say in _SAY.items()}
