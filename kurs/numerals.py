"""Numbers as people type them. The text is matched, never evaluated."""

import re
import unicodedata

MAX_LENGTH = 60
_SPELLINGS = str.maketrans({"−": "-", "–": "-", "—": "-", "⁄": "/", "،": ","})
_GROUPED = r"[1-9]\d{0,2}(?P<group>[,. '’\u066c])\d{3}(?:(?P=group)\d{3})*"
_NUMBER = re.compile(
    rf"(?P<sign>[+-]?) ?(?P<whole>{_GROUPED}|\d*)"
    r"(?:(?P<point>[.,\u066b])(?P<decimals>\d*))?(?P<power>[eE][+-]?\d{1,2})?"
)


def read_number(text: str, *, point_may_group: bool = False) -> float:
    """Read `0.84`, `0,84`, `.84`, `−2`, `1 458`, `5/6` or the same in other scripts' digits.

    `1,458` has two readings, so it raises a ValueError that asks which was meant. So does
    `1.458` when `point_may_group` says that a count in the thousands would make sense.
    """
    if len(text) > MAX_LENGTH:
        raise ValueError(f"That is too long for a number: the limit is {MAX_LENGTH} characters.")
    # Right-to-left keyboards add invisible direction marks, which are category Cf.
    visible = (c for c in text if unicodedata.category(c) != "Cf")
    plain = "".join(str(unicodedata.decimal(c, c)) for c in visible)
    top, slash, bottom = " ".join(plain.translate(_SPELLINGS).split()).partition("/")
    value = _read_decimal(top.strip(), text.strip(), point_may_group)
    divisor = _read_decimal(bottom.strip(), text.strip(), point_may_group) if slash else 1
    if divisor == 0:
        raise ValueError(f"“{text.strip()}” divides by zero.")
    return value / divisor


def _read_decimal(plain: str, typed: str, point_may_group: bool) -> float:
    parts = _NUMBER.fullmatch(plain)
    if not parts or not (parts["whole"] or parts["decimals"]):
        raise ValueError(f"“{typed}” is not a number. Type one such as 0.25, 0,25 or -3.")
    whole, group = parts["whole"], parts["group"]
    if group and group == parts["point"]:
        raise ValueError(f"“{typed}” has more than one decimal mark.")
    if group in (",", ".") and whole.count(group) == 1 and not parts["point"]:
        if group == "." and not point_may_group:
            return float(parts["sign"] + whole + (parts["power"] or ""))
        units, thousandths = (parts["sign"] + whole).split(group)
        raise ValueError(
            f"“{typed}” can be read in two ways. Do you mean {units}{thousandths} or "
            f"{units}.{thousandths}0? Type it as one of these."
        )
    digits = whole.replace(group, "") if group else whole
    return float(f"{parts['sign']}{digits or 0}.{parts['decimals'] or 0}{parts['power'] or ''}")
