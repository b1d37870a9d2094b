"""A log's numbers, and its yes and no."""

import re
from collections.abc import Iterable
from contextlib import suppress
from functools import partial

import numpy as np

from kurs.language.numerals import read_number
from kurs.logs.cells import RawLog, tidy
from kurs.logs.headings import left_out, plain
from kurs.words import _

NUMBERS = "reward", "probability", "discount"
# Spreadsheets write TRUE and FALSE in their own language.
YES = "true t yes y evet doğru نعم صحيح صواب wahr vrai verdadero"
NO = "false f no n hayır yanlış لا خطأ falsch faux falso"
_ANSWERS = {plain(word): 1.0 for word in YES.split()} | {plain(word): 0.0 for word in NO.split()}
_TWO_WAYS = re.compile(r"(?<![\d.,])(?!0)\d{1,3}([.,])\d{3}(?![\d.,])")
_GROUPED = re.compile(r"\d([.,])\d{3}\1\d{3}")
_CURRENCY = re.compile("[$€£₺¥₹]")
_SIMPLE = re.compile(r"[+-]?\d+([.,]\d+)?([eE][+-]?\d+)?")


def marks_shown(texts: Iterable[str]) -> set[str]:
    """The decimal marks that some number proves: 0,5 and 1.458.000 do, but 1,458 does not."""
    shown = set()
    for text in texts:
        mark = "," if text.rfind(",") > text.rfind(".") else "."
        if mark not in shown and text.count(mark) == 1 and not _TWO_WAYS.search(text):
            shown.add(mark)
        elif text.count(mark) > 1 and _GROUPED.search(text):
            shown.add("," if mark == "." else ".")
    return shown


def settle_decimal(raw: RawLog, given: str | None) -> None:
    """Take the decimal mark from all the numbers. If they show both, it stays unknown."""
    typed = [name for name in NUMBERS if not raw.is_numeric(name)]
    texts = (text for name in typed for text in raw.cells(name).texts)
    if shown := {given} if given else marks_shown(texts):
        raw.decimal_is_sure = len(shown) == 1
        raw.decimal = shown.pop() if raw.decimal_is_sure else None


def number(raw: RawLog, name: str, text: str) -> float:
    try:
        return _number(raw, text)
    except ValueError as error:
        # Translators: {name} is a column's English heading. {error} is a whole sentence, which
        # begins with the cell's text. So you may write “in the column {name}: {error}”.
        raise ValueError(_("the {name} {error}", name=name, error=error)) from None


def _number(raw: RawLog, text: str) -> float:
    """As `read_number`, but by the log's decimal mark, and also as money is shown: ($5)."""
    text = _CURRENCY.sub("", tidy(text)).strip()
    if text.startswith("(") and text.endswith(")"):
        text = f"-{text[1:-1]}"
    if doubt := _TWO_WAYS.search(text):
        mark, at = doubt[1], doubt.start(1)
        large = text[:at] + text[at + 1 :]
        small = f"{text[:at]}.{text[at + 1 : doubt.end()]}0{text[doubt.end() :]}"
        if mark != raw.decimal and not raw.decimal_is_sure:
            raise ValueError(
                _(
                    "“{text}” can be {large:g} or {small:g}, and the other numbers do not show "
                    "which. Pass the decimal mark: decimal=',' or decimal='.'.",
                    text=text,
                    large=read_number(large),
                    small=read_number(small),
                )
            )
        text = small if mark == raw.decimal else large
    return float(text.replace(",", ".")) if _SIMPLE.fullmatch(text) else read_number(text)


def doing_without(name: str) -> str:
    return _("To do without this column, pass {argument}.", argument=left_out(name))


def numbers(raw: RawLog, name: str, low: float, high: float, advice: str = "") -> np.ndarray:
    """A column of numbers, with NaN for an empty cell."""
    if raw.is_numeric(name):
        values = raw.column(name).to_numpy(float, na_value=np.nan)
    else:
        values = raw.cells(name).spread(raw.read(name, partial(number, raw, name), advice), np.nan)
    if (wrong := (values < low) | (values > high)).any():
        value = values[wrong.argmax()]
        raw.refuse(
            wrong,
            _(
                "the {name} must be from {low:g} to {high:g}, not {value:g}.",
                name=name,
                low=low,
                high=high,
                value=value,
            ),
        )
    return values


def _is_yes(name: str, text: str) -> bool:
    answer = _ANSWERS.get(plain(text))
    with suppress(ValueError):
        answer = read_number(text)
    if answer in (0, 1):
        return answer == 1
    raise ValueError(
        _(
            "{name} must be TRUE or FALSE, 1 or 0, or yes or no, not {text!r:.60}.",
            name=name,
            text=text,
        )
    )


def flags(raw: RawLog, name: str, closing: np.ndarray) -> np.ndarray:
    """A column of yes and no. An empty cell is a no, in a column that marks only the yeses."""
    answers = raw.read(name, partial(_is_yes, name))
    if name in raw and set(answers) != {True}:
        raw.refuse(raw.empty(name) & ~closing, _("{name} is empty. Type TRUE or FALSE.", name=name))
    return raw.cells(name).spread(answers, False)
