"""A log's cells as they were typed, and the row numbers that messages give."""

import unicodedata
import warnings
from collections.abc import Callable, Iterator, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from kurs.base import checks
from kurs.language.numerals import INVISIBLE
from kurs.logs.headings import SAVED, at
from kurs.words import _, ngettext

if TYPE_CHECKING:
    from pandas import DataFrame, Series


def tidy(text: str) -> str:
    """Without outer spaces or marks of direction, and with one spelling of each letter."""
    if not text.isascii():
        text = unicodedata.normalize("NFC", INVISIBLE.sub("", text).replace("\xa0", " "))
    return text.strip()


def _text(value: Any) -> str:
    """NumPy's numbers print otherwise than Python's, when they are inside a tuple."""
    if isinstance(value, tuple):
        value = tuple(each.item() if isinstance(each, np.generic) else each for each in value)
    return str(value)


def too_long(source: str) -> ValueError:
    return ValueError(
        _(
            "{source} is too long: a trace holds at most {limit:,} steps. Keep fewer episodes.",
            source=source,
            limit=checks.MAX_STEPS,
        )
    )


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
        cells = Cells(list(map(_text, values.tolist())), codes)
        kept = np.fromiter(map(bool, map(tidy, cells.texts)), bool, len(values))
        texts = [cells.texts[code] for code in np.flatnonzero(kept)]
        return Cells(texts, cells.spread(np.where(kept, kept.cumsum() - 1, -1), -1))

    def spread(self, values: Any, empty: Any) -> np.ndarray:
        """From a value for each text to a value for each row."""
        return np.append(np.asarray(values, np.asarray(empty).dtype), empty).take(self.codes)

    def first(self, code: Any) -> int:
        return int((self.codes == code).argmax())


class RawLog:
    """A log before its cells are read: the rows that are not blank, with columns by our names."""

    def __init__(
        self, frame: "DataFrame", headings: Sequence, places: dict[str, int], source: str
    ) -> None:
        self.source, self.headings, self.places = source, headings, places
        self.decimal: str | None = "."  # the usual mark, until a number shows one
        self.decimal_is_sure = False
        self.saved = any(name.startswith(SAVED) for name in places)
        self._frame, self._cells = frame, dict[str, Cells]()
        blank = np.flatnonzero(self.empty("action"))
        if len(frame) - len(blank) > checks.MAX_STEPS:
            raise too_long(source)
        for place in range(frame.shape[1]):
            blank = blank[Cells.of(frame.iloc[blank, place]).codes < 0]
        if len(blank):
            self._frame, self._cells = frame.iloc[np.delete(np.arange(len(frame)), blank)], {}
        if not len(self):
            raise ValueError(_("{source} has headings but no rows", source=source))

    def __len__(self) -> int:
        return len(self._frame)

    def __contains__(self, name: str) -> bool:
        return name in self.places

    def column(self, name: str) -> "Series":
        return self._frame.iloc[:, self.places[name]]

    def others(self) -> Iterator[tuple[Any, "Series"]]:
        """The columns that have none of our names, with their headings, and an index of dates."""
        for place, heading in enumerate(self.headings):
            if place not in self.places.values():
                yield heading, self._frame.iloc[:, place]
        if self._frame.index.dtype.kind == "M":
            yield self._frame.index.name, self._frame.index.to_series()

    def fill(self, name: str, text: str) -> None:
        self._cells[name] = Cells([text], np.zeros(len(self), int))

    def cells(self, name: str) -> Cells:
        """A column that is not there is an empty one."""
        if name not in self._cells:
            empty = Cells([], np.full(len(self), -1))
            self._cells[name] = Cells.of(self.column(name)) if name in self else empty
        return self._cells[name]

    def read(self, name: str, reader: Callable[[str], Any], advice: str = "") -> list:
        """What `reader` makes of each different text. If it refuses one, the row is named."""
        cells, found = self.cells(name), []
        try:
            for text in cells.texts:
                found.append(reader(text))
        except ValueError as error:
            raise self.error(cells.first(len(found)), str(error), advice) from None
        return found

    def is_numeric(self, name: str) -> bool:
        return name in self and self.column(name).dtype.kind in "biuf"

    def empty(self, name: str) -> np.ndarray:
        if self.is_numeric(name):  # as text, a data frame's numbers would take far longer
            return self.column(name).isna().to_numpy()
        return self.cells(name).codes < 0

    def texts(self, name: str) -> np.ndarray:
        cells = self.cells(name)
        return np.array([*map(tidy, cells.texts), ""], object)[cells.codes]

    def typed(self, name: str, i: int) -> str:
        cells = self.cells(name)
        return f"{tidy(cells.texts[cells.codes[i]])!r:.60}"

    def row(self, i: Any) -> Any:
        return self._frame.index[[i]].tolist()[0]

    def error(self, i: Any, *sentences: str) -> ValueError:
        return ValueError(f"{at(self.source, self.row(i))}: {' '.join(filter(None, sentences))}")

    def refuse(self, wrong: np.ndarray, *sentences: str) -> None:
        """Stop at the first row that is wrong, if any is."""
        if count := np.count_nonzero(wrong):
            others = ngettext(
                "This is the first of {n:,} such row.",
                "This is the first of {n:,} such rows.",
                count,
            )
            raise self.error(wrong.argmax(), *sentences, others if count > 1 else "")

    def warn(self, message: str) -> None:
        """For a function that `read_log` calls. The warning points at the call of `read_log`."""
        warnings.warn(message, stacklevel=5)
