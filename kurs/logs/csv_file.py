"""From a CSV file to its cells. The csv module finds the header, and pandas reads the rest."""

import csv
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple, TextIO

from kurs.base import checks
from kurs.logs import headings
from kurs.logs.cells import Cells, RawLog, too_long
from kurs.words import _

if TYPE_CHECKING:
    from pandas import DataFrame

SEPARATORS = ",;\t|"
TOP = 100  # the header is sought in this many lines
MAX_LINES = 2 * checks.MAX_STEPS  # room for rows that are blank, or only close an episode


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
        with path.open(encoding=encoding, newline="") as file:
            return _read(file, path.name, given)
    except UnicodeError:
        raise ValueError(
            _(
                "{file} is not {encoding} text. Save it as “CSV UTF-8”, or name its encoding, as "
                "in encoding='cp1254' (Turkish), 'cp1256' (Arabic), 'cp1252' or 'utf-16'.",
                file=path.name,
                encoding=encoding,
            )
        ) from None


def _read(file: TextIO, name: str, given: headings.Wanted) -> RawLog:
    import pandas as pd

    top = [line.lstrip("\ufeff") for line in islice(file, TOP)]
    lines = len(top) + sum(1 for _line in islice(file, MAX_LINES))
    if lines > MAX_LINES:
        raise too_long(name)
    if not "".join(top).strip():
        raise ValueError(_("{file} is empty", file=name))
    rows = [row for separator in SEPARATORS for row in _rows(top, separator)]
    if not rows or "\0" in "".join(top):
        raise UnicodeError
    header = rows[headings.likeliest([row.cells for row in rows], given)]
    places = headings.places(header.cells, given, headings.at(name, header.number))
    # Rows may end in spare separators, so there is room for more cells than headings.
    width = max(len(row.cells) for row in _rows(top, header.separator) if row.lines >= header.lines)
    file.seek(0)
    for _line in range(header.lines):
        file.readline()
    try:
        frame = pd.read_csv(
            file, sep=header.separator, names=range(width), dtype=object, keep_default_na=False,
            na_values=[""], skipinitialspace=True, skip_blank_lines=False, low_memory=False,
        )  # fmt: skip
    except pd.errors.ParserError as error:
        raise _explained(str(error), name, header) from None
    frame.index += header.number + 1
    if header.lines + len(frame) < lines:
        _require_every_row(frame, name, header)
    headed = max(i for i, cell in enumerate(header.cells, 1) if cell.strip())
    for place in range(headed, width):
        if (spare := Cells.of(frame[place])).texts:
            raise _too_wide(name, frame.index[spare.first(0)], header)
    raw = RawLog(frame, header.cells, places, name)
    if header.separator != ",":
        raw.decimal = None
    return raw


def _rows(lines: Iterable[str], separator: str) -> Iterator[Row]:
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    with suppress(csv.Error):  # a cell without end: the wrong separator, or for pandas to report
        for number, cells in enumerate(reader, 1):
            yield Row(cells, separator, number, reader.line_num)


def _require_every_row(frame: "DataFrame", name: str, header: Row) -> None:
    """Two ditto marks, each a ", make one quoted cell of the rows between them."""
    in_a_row = len(header.cells) - 1
    for row, *cells in frame.fillna("").itertuples(name=None):
        if any(0 < x.count("\n") * in_a_row == x.count(header.separator) for x in cells):
            raise ValueError(
                _(
                    '{where}: a " opens a cell that swallows the rows after it. If it '
                    "means “the same as above”, type that value.",
                    where=headings.at(name, row),
                )
            )


def _explained(error: str, name: str, header: Row) -> ValueError:
    if line := re.search(r"fields in line (\d+)", error):
        return _too_wide(name, header.number + int(line[1]), header)
    if line := re.search(r"inside string starting at row (\d+)", error):
        where = headings.at(name, header.number + int(line[1]) + 1)
        return ValueError(_('{where}: a " opens a cell and is never closed.', where=where))
    return ValueError(_("{file} cannot be read as CSV: {error}", file=name, error=error))


def _too_wide(name: str, row: int, header: Row) -> ValueError:
    return ValueError(
        _(
            "{where}: there are more cells than headings. Put quotes around a cell that holds "
            "{separator!r}, or give the extra column a heading.",
            where=headings.at(name, row),
            separator=header.separator,
        )
    )
