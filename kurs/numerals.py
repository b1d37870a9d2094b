"""Numbers as people type them. The text is matched, never evaluated."""

import re
import unicodedata

from kurs.words import _, ngettext

MAX_LENGTH = 60
_SPELLINGS = str.maketrans({"−": "-", "–": "-", "—": "-", "⁄": "/", "،": ",", "٪": "%"})
_GROUPED = r"[1-9]\d{0,2}(?P<group>[,. '’\u066c])\d{3}(?:(?P=group)\d{3})*"
_NUMBER = re.compile(
    rf"(?P<sign>[+-]?) ?(?P<whole>{_GROUPED}|\d*)"
    r"(?:(?P<point>[.,\u066b])(?P<decimals>\d*))?(?P<power>[eE][+-]?\d{1,2})?"
)
_PERCENT = re.compile(r"(?P<before>[^%]+?) ?%|% ?(?P<after>[^%]+)")  # Turkish writes %84
_MIXED = re.compile(r"(?P<sign>[+-]?) ?(?P<units>\d+) (?P<top>\d\d?)/(?P<bottom>\d+)")


def read_number(text: str, *, whole: bool = False) -> float:
    """Read `0.84`, `0,84`, `.84`, `−2`, `1 458`, `5/6`, `1½`, `84%` or other scripts' digits.

    `1,458` has two readings, so it raises a ValueError that asks which was meant. If the number
    is known to be `whole`, it has only one, and `1.458` has the same.
    """
    if len(text) > MAX_LENGTH:
        raise ValueError(
            ngettext(
                "That is too long for a number: the limit is {n} character.",
                "That is too long for a number: the limit is {n} characters.",
                MAX_LENGTH,
            )
        )
    result = re.split("[=≈]", "".join(map(_plain, text)))[-1]
    plain, typed = " ".join(result.translate(_SPELLINGS).split()), text.strip()
    if (mixed := _MIXED.fullmatch(plain)) and int(mixed["top"]) < int(mixed["bottom"]):
        size = int(mixed["units"]) + int(mixed["top"]) / int(mixed["bottom"])
        return -size if mixed["sign"] == "-" else size
    if share := _PERCENT.fullmatch(plain):
        return _read_decimal(share["before"] or share["after"], typed, False) / 100
    top, slash, bottom = plain.partition("/")
    value = _read_decimal(top.strip(), typed, whole)
    divisor = _read_decimal(bottom.strip(), typed, whole) if slash else 1
    if divisor == 0:
        raise ValueError(_("“{typed}” divides by zero.", typed=typed))
    return value / divisor


def _plain(character: str) -> str:
    if unicodedata.category(character) == "Cf":  # right-to-left keyboards add invisible marks
        return ""
    if unicodedata.decomposition(character).startswith("<fraction>"):
        return " " + unicodedata.normalize("NFKC", character)
    return str(unicodedata.decimal(character, character))


def _read_decimal(plain: str, typed: str, is_whole: bool) -> float:
    parts = _NUMBER.fullmatch(plain)
    if not parts or not (parts["whole"] or parts["decimals"]):
        raise ValueError(
            _(
                "“{typed}” is not a number. Type one such as 0.25, 0,25 or {negative}.",
                typed=typed,
                negative=-3,
            )
        )
    whole, group = parts["whole"], parts["group"]
    if group and group == parts["point"]:
        raise ValueError(_("“{typed}” has more than one decimal mark.", typed=typed))
    if group in (",", ".") and whole.count(group) == 1 and not parts["point"]:
        units, thousandths = (parts["sign"] + whole).split(group)
        if group == "." and (not is_whole or thousandths == "000"):
            return float(parts["sign"] + whole + (parts["power"] or ""))
        if not is_whole or thousandths == "000":
            large, small = units + thousandths, f"{units}.{thousandths}0"
            raise ValueError(
                _(
                    "“{typed}” can be read in two ways. Do you mean {large} or {small}? "
                    "Type it as one of these.",
                    typed=typed,
                    large=large,
                    small=small,
                )
            )
    digits = whole.replace(group, "") if group else whole
    return float(f"{parts['sign']}{digits or 0}.{parts['decimals'] or 0}{parts['power'] or ''}")
