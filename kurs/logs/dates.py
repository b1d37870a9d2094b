"""Dates and times, as exports and spreadsheets write them."""

import re
from contextlib import suppress
from datetime import datetime
from typing import TYPE_CHECKING, Any

import numpy as np

from kurs.language.numerals import plainly
from kurs.logs.cells import Cells, tidy

if TYPE_CHECKING:
    from pandas import Series

DAYS = (
    "%d.%m.{year}", "%d/%m/{year}", "%m/%d/{year}", "%d-%m-{year}", "%m-%d-{year}",
    "%d {month} {year}", "%d-{month}-{year}", "%d/{month}/{year}", "{month} %d {year}",
    "{month} %Y", "%Y-%m-%d", "%Y/%m/%d",
)  # fmt: skip
CLOCKS = "", " %H:%M", " %H:%M:%S", " %H:%M:%S.%f", " %I:%M %p", " %I:%M:%S %p"
FORMS = {
    day.format(year=year, month=month) + clock
    for day in DAYS
    for year in ("%Y", "%y")
    for month in ("%b", "%B")
    for clock in CLOCKS
}
_YEAR_FIRST = re.compile(r"\d{4}([-/.]\d\d?[-/.]\d.*(?<!M)|-\d\d)|(19|20)\d{6}")
_YEAR_AND_MONTH = re.compile(r"(19|20)\d{4}")
_NEEDLESS = re.compile(r",(?= )| [A-Z]{3,4}$")  # a comma, or the name of a time zone
HEADING = re.compile(r"(.*[\W_])?(date|timestamp)", re.IGNORECASE)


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

    found = [each for each in readings(column) if np.isnat(each).mean() < 0.5]
    if not found and HEADING.fullmatch(str(heading).strip()):
        numbers = pd.to_numeric(column, errors="coerce").to_numpy(float, na_value=np.nan)
        if np.mean(numbers >= 100) > 0.5:  # 30.01 is a day and a month
            return [numbers]
    return found


def _plain(text: str) -> str:
    return _NEEDLESS.sub("", tidy(text if text.isascii() else plainly(text))).replace(",", ".")


def _forms(text: str) -> list[str]:
    if _YEAR_FIRST.fullmatch(text):
        return ["ISO8601"]
    if _YEAR_AND_MONTH.fullmatch(text):
        return ["%Y%m"]
    fitting = []
    for form in sorted(FORMS):
        with suppress(ValueError):
            datetime.strptime(text, form)
            fitting.append(form)
    return fitting


def counted(moments: np.ndarray, inside: np.ndarray) -> np.ndarray:
    """As whole months, days or moments: the largest unit that tells an episode's steps apart."""
    months, days = moments.astype("M8[M]").view(np.int64), moments.astype("M8[D]")
    if np.diff(months)[inside].all():
        return months
    if not np.diff(days.view(np.int64))[inside].all():
        return moments.view(np.int64)
    # A weekday that the log never has, such as a shop's Sunday, is skipped. Day 0 was a Thursday.
    weekdays = np.bincount((days.view(np.int64) + 3) % 7, minlength=7)
    return np.busday_count(days.min(), days, weekmask=(weekdays > 0).tolist())
