"""From a CSV file to its cells. The csv module finds the header, and pandas reads the rest."""

import csv
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from kurs.logs import headings
from kurs.logs.cells import MAX_ROWS, Cells, RawLog, too_long
from kurs.words import _

if TYPE_CHECKING:
    from pandas import DataFrame

SEPARATORS = ",;\t|"
TOP = 100  # the header is sought in this many lines


class Row(NamedTuple):
    cells: list[str]
    separator: str
    number: int  # as a spreadsheet counts
    lines: int  # up to its end: a quoted cell can span lines


def read_file(path: Path, given: headings.Wanted, encoding: str) -> RawLog:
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
        file = _File(path, encoding, given)
        raw = RawLog(file.read(), file.header.cells, file.places, path.name)
    except UnicodeError:
        raise ValueError(
            _(
                "{file} is not {encoding} text. Save it as “CSV UTF-8”, or name its encoding, as "
                "in encoding='cp1254' (Turkish), 'cp1256' (Arabic), 'cp1252' or 'utf-16'.",
                file=path.name,
                encoding=encoding,
            )
        ) from None
    raw.usual_decimal = "." if file.header.separator == "," else None
    return raw


def _rows(lines: Iterable[str], separator: str) -> Iterator[Row]:
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    with suppress(csv.Error):  # a cell without end: the wrong separator, or for pandas to report
        for number, cells in enumerate(reader, 1):
            yield Row(cells, separator, number, reader.line_num)


class _File:
    """The header is the row, split at whichever separator, that has the most of our headings."""

    def __init__(self, path: Path, encoding: str, given: headings.Wanted) -> None:
        self.path, self.encoding = path, encoding
        with path.open(encoding=encoding, newline="") as file:
            top = [line.lstrip("\ufeff") for line in islice(file, TOP)]
            self.lines = len(top) + sum(1 for _line in islice(file, MAX_ROWS))
        if self.lines > MAX_ROWS:
            raise too_long(path.name)
        if not "".join(top).strip():
            raise ValueError(_("{file} is empty", file=path.name))
        rows = [row for separator in SEPARATORS for row in _rows(top, separator)]
        if not rows or "\0" in "".join(top):
            raise UnicodeError
        self.header = header = rows[headings.likeliest([row.cells for row in rows], given)]
        self.places = headings.places(header.cells, given, headings.at(path.name, header.number))
        # Rows may end in spare separators, so there is room for more cells than headings.
        below = list(_rows(top, header.separator))[header.number :]
        self.width = max(len(row.cells) for row in [header, *below])

    def read(self) -> "DataFrame":
        """All the rows, as text."""
        import pandas as pd

        try:
            with self.path.open(encoding=self.encoding, newline="") as file:
                for _line in range(self.header.lines):
                    file.readline()
                frame = pd.read_csv(
                    file, sep=self.header.separator, names=range(self.width), dtype=object,
                    keep_default_na=False, na_values=[""], skipinitialspace=True,
                    skip_blank_lines=False, low_memory=False,
                )  # fmt: skip
        except pd.errors.ParserError as error:
            raise self._explained(str(error)) from None
        frame.index += self.header.number + 1
        self._require_every_row(len(frame))
        headed = max(i for i, cell in enumerate(self.header.cells, 1) if cell.strip())
        for place in range(headed, self.width):
            if (spare := Cells.of(frame[place])).texts:
                raise self._too_wide(frame.index[spare.first(0)])
        return frame

    def _require_every_row(self, count: int) -> None:
        """Two ditto marks, each a ", make one quoted cell of the rows between them."""
        if self.lines <= self.header.lines + count:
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

    def _explained(self, error: str) -> ValueError:
        if line := re.search(r"fields in line (\d+)", error):
            return self._too_wide(self.header.number + int(line[1]))
        if line := re.search(r"inside string starting at row (\d+)", error):
            where = headings.at(self.path.name, self.header.number + int(line[1]) + 1)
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
