"""A log's cells as they were typed, and the row numbers that messages give."""

import re
import unicodedata
import warnings
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from kurs import checks
from kurs.worlds.logs.headings import SAVED

if TYPE_CHECKING:
    from pandas import DataFrame, Series

MAX_ROWS = 2 * checks.MAX_STEPS  # room for rows that are blank, or only close an episode
_INVISIBLE = re.compile("[\u061c\u200b\u200e\u200f\u202a-\u202e\u2066-\u2069\ufeff]")


def tidy(text: str) -> str:
    """Without outer spaces or marks of direction, and with one spelling of each letter."""
    if not text.isascii():
        text = unicodedata.normalize("NFC", _INVISIBLE.sub("", text).replace("\xa0", " "))
    return text.strip()


class Cells(NamedTuple):
    """A column that holds each different text once, so that work is done once for each."""

    texts: list[str]
    codes: np.ndarray  # row i holds texts[codes[i]], or nothing if that is -1

    @staticmethod
    def of(column: "Series") -> "Cells":
        try:
            codes, values = column.factorize()
        except TypeError:  # lists and arrays
            codes, values = column.map(str, na_action="ignore").factorize()
        texts = list(map(str, values.tolist()))
        filled = np.fromiter(map(bool, map(tidy, texts)), bool, len(texts))
        if filled.all():
            return Cells(texts, codes)
        kept = Cells(texts, codes).spread(np.where(filled, filled.cumsum() - 1, -1), -1)
        return Cells([texts[i] for i in np.flatnonzero(filled)], kept)

    def spread(self, values: Any, empty: Any) -> np.ndarray:
        """From a value for each text to a value for each row."""
        return np.append(np.asarray(values, type(empty)), empty)[self.codes]

    def first(self, code: Any) -> int:
        return int((self.codes == code).argmax())


class Sheet:
    """The rows that are not blank, and the columns that we use, under our names."""

    def __init__(self, frame: "DataFrame", places: dict[str, int], source: str) -> None:
        self.source, self.places = source, places
        self.decimal: str | None = None  # the decimal mark, once it is known
        self.usual_decimal: str | None = "."  # the mark if no number shows it
        self.saved = any(name.startswith(SAVED) for name in places)
        if len(frame) > MAX_ROWS:
            raise self.too_long()
        blank = np.flatnonzero(Cells.of(frame.iloc[:, places["action"]]).codes < 0)
        for place in range(frame.shape[1]):
            blank = blank[Cells.of(frame.iloc[blank, place]).codes < 0]
        self._frame = frame.iloc[np.delete(np.arange(len(frame)), blank)] if len(blank) else frame
        self._cells: dict[str, Cells] = {}
        if not len(self):
            raise ValueError(f"{source} has headings but no rows")

    def __len__(self) -> int:
        return len(self._frame)

    def __contains__(self, name: str) -> bool:
        return name in self.places

    def column(self, name: str) -> "Series":
        return self._frame.iloc[:, self.places[name]]

    def cells(self, name: str) -> Cells:
        """A column that is not there is an empty one."""
        if name not in self._cells:
            empty = Cells([], np.broadcast_to(-1, len(self)))
            self._cells[name] = Cells.of(self.column(name)) if name in self else empty
        return self._cells[name]

    def typed(self, name: str, i: int) -> str:
        return f"{tidy(str(self.column(name).iloc[i]))!r:.60}"

    def row(self, i: Any) -> str:
        return f"row {self._frame.index[[i]].tolist()[0]}"

    def error(self, i: Any, cause: str) -> ValueError:
        return ValueError(f"{self.source}, {self.row(i)}: {cause}")

    def refuse(self, wrong: np.ndarray, cause: str) -> None:
        """Stop at the first row that is wrong, if any is."""
        if count := np.count_nonzero(wrong):
            others = f" This is the first of {count:,} such rows." if count > 1 else ""
            raise self.error(wrong.argmax(), cause + others)

    def warn(self, message: str) -> None:
        warnings.warn(message, stacklevel=4)  # points at the call of read_log

    def too_long(self) -> ValueError:
        return ValueError(
            f"{self.source} is too long: a trace holds at most {checks.MAX_STEPS:,} steps. "
            "Keep fewer episodes."
        )
