"""From a CSV file to its cells. The csv module finds the header, and pandas reads the rest."""

import csv
import re
import warnings
from collections.abc import Collection, Iterable, Iterator
from contextlib import suppress
from itertools import islice
from mmap import ACCESS_READ, mmap
from pathlib import Path
from statistics import median
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from kurs.words import _
from kurs.worlds.logs import headings
from kurs.worlds.logs.labels import COLUMNS
from kurs.worlds.logs.sheet import MAX_ROWS, Cells, Sheet, are_whole
from kurs.worlds.logs.values import NUMBERS, marks_shown

if TYPE_CHECKING:
    from pandas import Categorical, DataFrame

SEPARATORS = ",;\t|"
TOP = 100  # the header is sought in this many lines


class Row(NamedTuple):
    cells: list[str]
    separator: str
    number: int  # as a spreadsheet counts
    lines: int  # up to its end: a quoted cell can span lines


def read_file(path: Path, given: headings.Wanted, decimal: str | None, encoding: str) -> Sheet:
    if path.suffix.lower() in (".xlsx", ".xlsm", ".xls", ".ods", ".numbers"):
        raise ValueError(
            _(
                "{file} is a workbook. Save it as “CSV UTF-8”, or pass the data frame from "
                "pandas.read_excel.",
                file=path.name,
            )
        )
    if path.suffix.lower() in (".gz", ".zip"):
        raise ValueError(
            _("{file} is packed. Unpack it, or pass pandas.read_csv's data frame.", file=path.name)
        )
    if not path.is_file():
        raise FileNotFoundError(_("There is no file {path}", path=path.absolute()))
    try:
        return _sheet(_File(path, encoding, given), decimal)
    except UnicodeError:
        raise ValueError(
            _(
                "{file} is not {encoding} text. Save it as “CSV UTF-8”, or name its encoding, as "
                "in encoding='cp1254' (Turkish), 'cp1256' (Arabic), 'cp1252' or 'utf-16'.",
                file=path.name,
                encoding=encoding,
            )
        ) from None


def _rows(lines: Iterable[str], separator: str) -> Iterator[Row]:
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    with suppress(csv.Error):  # a cell without end: the wrong separator, or for pandas to report
        for number, cells in enumerate(reader, 1):
            yield Row(cells, separator, number, reader.line_num)


class _File:
    """The header is the row, split at whichever separator, that has the most of our headings."""

    def __init__(self, path: Path, encoding: str, given: headings.Wanted) -> None:
        self.path, self.encoding = path.absolute(), encoding
        with path.open(encoding=encoding, newline="") as file:
            top = [line.lstrip("\ufeff") for line in islice(file, TOP)]
        if not "".join(top).strip():
            raise ValueError(_("{file} is empty", file=path.name))
        rows = [row for separator in SEPARATORS for row in _rows(top, separator)]
        if not rows or "\0" in "".join(top):
            raise UnicodeError
        self.header = header = rows[headings.likeliest([row.cells for row in rows], given)]
        self.places = headings.places(header.cells, given, headings.at(path.name, header.number))
        self.below = [row.cells for row in _rows(top, header.separator)][header.number :]
        # Rows may end in spare separators, so there is room for more cells than headings.
        self.width = max(map(len, [header.cells, *self.below]))
        self.above = top[: header.lines]
        self.huge = path.stat().st_size > MAX_ROWS * median(map(len, top))

    def sample(self, *names: str) -> list[str]:
        places = [self.places[name] for name in names if name in self.places]
        return [row[i] for row in self.below for i in places if i < len(row)]

    def read(self, numeric: Collection[str] = (), decimal: str = ".") -> "DataFrame":
        """All the rows. Our columns are text, except for those that must be `numeric`."""
        import pandas as pd

        # Before 3.1, pandas by default rounds floats loosely and lets some too-wide rows pass.
        old = tuple(map(int, pd.__version__.split(".")[:2])) < (3, 1)
        exactly = {"float_precision": "round_trip", "low_memory": False} if old else {}
        kinds = {place: self._kind(name, numeric, old) for name, place in self.places.items()}
        # pandas uses all cores only on a path, but miscounts rows to skip that hold " or a bare \r.
        by_path = '"' not in "".join(self.above[:-1]) and all(x[-1] == "\n" for x in self.above)
        skipped = self.header.number * by_path
        try:
            with (
                self.path.open(encoding=self.encoding, newline="") as file,
                warnings.catch_warnings(action="ignore", category=pd.errors.DtypeWarning),
            ):
                for _line in self.above:
                    file.readline()
                frame = pd.read_csv(
                    self.path if by_path else file, encoding=self.encoding, compression=None,
                    sep=self.header.separator, skiprows=skipped, names=range(self.width),
                    dtype=kinds, decimal=decimal, keep_default_na=False, na_values=[""],
                    skipinitialspace=True, skip_blank_lines=False, **exactly,
                    nrows=MAX_ROWS + 1 if self.huge else None,  # a limit keeps it to one core
                )  # fmt: skip
        except pd.errors.ParserError as error:
            raise self._explained(str(error), self.header.number - skipped) from None
        for place in (place for place, kind in kinds.items() if kind == "S8"):
            frame[place] = _unpacked(frame[place].to_numpy())
        frame.index += self.header.number + 1
        self._require_every_row(len(frame))
        headed = max(i for i, cell in enumerate(self.header.cells, 1) if cell.strip())
        for place in range(headed, self.width):
            if (spare := Cells.of(frame[place])).texts:
                raise self._too_wide(frame.index[spare.first(0)])
        return frame

    def _require_every_row(self, count: int) -> None:
        """Two ditto marks, each a ", make one quoted cell of the rows between them."""
        with self.path.open("rb") as file, mmap(file.fileno(), 0, access=ACCESS_READ) as content:
            if (
                count > MAX_ROWS
                or content.find(b'"') < 0
                or content[:].count(b"\n") <= count + len(self.above)
            ):
                return
        separator, in_a_row = self.header.separator, len(self.header.cells) - 1
        with self.path.open(encoding=self.encoding, newline="") as lines:
            for row in islice(_rows(lines, separator), self.header.number, None):
                if any(0 < x.count("\n") * in_a_row == x.count(separator) for x in row.cells):
                    where = headings.at(self.path.name, row.number)
                    raise ValueError(
                        _(
                            '{where}: a " opens a cell that swallows the rows after it. If it '
                            "means “the same as above”, type that value.",
                            where=where,
                        )
                    )

    def _kind(self, name: str, numeric: Collection[str], old: bool) -> str:
        if name in numeric:
            return "f8"
        short = all(len(cell.encode()) < 7 for cell in self.sample(name))
        if numeric and short and not old and name in (*COLUMNS, "terminated"):
            return "S8"  # eight bytes, which are compared as quickly as a number
        return "object"

    def _explained(self, error: str, unseen: int) -> ValueError:
        if line := re.search(r"fields in line (\d+)", error):
            return self._too_wide(unseen + int(line[1]))
        if line := re.search(r"inside string starting at row (\d+)", error):
            where = headings.at(self.path.name, unseen + int(line[1]) + 1)
            return ValueError(_('{where}: a " opens a cell and is never closed.', where=where))
        return ValueError(
            _("{file} cannot be read as CSV: {error}", file=self.path.name, error=error)
        )

    def _too_wide(self, row: int) -> ValueError:
        where = headings.at(self.path.name, row)
        return ValueError(
            _(
                "{where}: there are more cells than headings. Put quotes around a cell that holds "
                "{separator!r}, or give the extra column a heading.",
                where=where,
                separator=self.header.separator,
            )
        )


def _unpacked(cells: np.ndarray) -> "Categorical":
    import pandas as pd

    codes, different = pd.factorize(cells.view(np.uint64), size_hint=1000)
    texts = different.view("S8").tolist()
    if any(len(text) == 8 for text in texts):
        raise ValueError  # a longer cell may have been cut short, so `_plainly` gives up
    return pd.Categorical.from_codes(codes, [text.decode() for text in texts], validate=False)


def _plainly(file: _File, decimal: str) -> "DataFrame | None":
    """The quick way. It expects all the file to be like its top, and gives up if it is not."""
    counted = "".join(file.sample("episode")).isdecimal()
    with suppress(ValueError):
        frame = file.read(NUMBERS + ("episode",) * counted, decimal)
        if not counted or are_whole(frame[file.places["episode"]]):
            return frame
    return None


def _sheet(file: _File, decimal: str | None) -> Sheet:
    usual = "." if file.header.separator == "," else None
    likely = decimal or min(marks_shown(file.sample(*NUMBERS)), default=usual)
    frame = _plainly(file, likely or "~")  # with no mark in sight, only whole numbers will do
    sheet = Sheet(file.read() if frame is None else frame, file.places, file.path.name)
    sheet.decimal, sheet.usual_decimal = decimal if frame is None else likely, usual
    return sheet
