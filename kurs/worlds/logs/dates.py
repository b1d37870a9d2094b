"""Dates and times, as exports and spreadsheets write them."""

import re
from contextlib import suppress
from datetime import datetime
from typing import TYPE_CHECKING, Any

import numpy as np

from kurs.numerals import plainly
from kurs.worlds.logs.sheet import Cells, tidy

if TYPE_CHECKING:
    from pandas import Series

DAYS = (
    "%d.%m.{year}", "%d/%m/{year}", "%m/%d/{year}", "%d-%m-{year}", "%m-%d-{year}",
    "%d {month} {year}", "%d-{month}-{year}", "{month} %d, {year}", "{month} %Y",
)  # fmt: skip
CLOCKS = "", " %H:%M", " %H:%M:%S", " %H:%M:%S.%f", " %I:%M %p", " %I:%M:%S %p"
FORMS = {
    day.format(year=year, month=month) + clock
    for day in DAYS
    for year in ("%Y", "%y")
    for month in ("%b", "%B")
    for clock in CLOCKS
}
_YEAR_FIRST = re.compile(r"\d{4}([-/.]\d\d?[-/.]\d.*|-\d\d)|(19|20)\d{6}")
_YEAR_LAST = re.compile(r"\w+\W+(\w+\W+\d\d|\d{4})")
_HEADING = re.compile(r"(.*[\W_])?(date|timestamp)", re.IGNORECASE)


def readings(column: "Series") -> list[np.ndarray]:
    """Each way to read a column as dates: 01/02/2026 has two. NaT marks a cell that is none.

    The first cell gives the form, and only the forms that fit the most cells are kept.
    """
    import pandas as pd

    if column.dtype.kind == "M":
        return [pd.to_datetime(column, utc=True).to_numpy("M8[us]")]
    forms = _forms(_plain(str(column.iloc[column.notna().argmax()])))
    if not forms:
        return []
    cells, found = Cells.of(column), []
    texts = list(map(_plain, cells.texts))
    for form in forms:
        read = pd.to_datetime(texts, format=form, errors="coerce", utc=True).tz_localize(None)
        found.append(cells.spread(read.to_numpy("M8[us]"), np.datetime64("NaT", "us")))
    misses = [np.count_nonzero(np.isnat(each)) for each in found]
    return [each for each, count in zip(found, misses, strict=True) if count == min(misses)]


def in_any_column(heading: Any, column: "Series") -> list[np.ndarray]:
    """The readings of a column that nobody named. Only its heading can show a Unix time for one."""
    import pandas as pd

    found = readings(column)
    if not found and _HEADING.fullmatch(str(heading).strip()):
        found = [pd.to_numeric(column, errors="coerce").to_numpy(float, na_value=np.nan)]
    return [each for each in found if pd.isna(each).mean() < 0.5]


def _plain(text: str) -> str:
    return tidy(text if text.isascii() else plainly(text)).removesuffix(" UTC")


def _forms(text: str) -> list[str]:
    fitting = ["ISO8601"] * bool(_YEAR_FIRST.fullmatch(text))
    for form in sorted(FORMS) if _YEAR_LAST.match(text) and not fitting else ():
        with suppress(ValueError):
            datetime.strptime(text, form)
            fitting.append(form)
    return fitting


def counted(moments: np.ndarray) -> np.ndarray:
    """As whole numbers. Days skip the weekdays that the log never has, such as a shop's Sundays."""
    days = moments.astype("M8[D]")
    if np.ptp(moments - days):  # the time of day differs
        return moments.view(np.int64)
    weekdays = np.bincount((days.view(np.int64) + 3) % 7, minlength=7)  # day 0 was a Thursday
    return np.busday_count(days.min(), days, weekmask=weekdays > 0)
