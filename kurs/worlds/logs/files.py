"""From a CSV file to its cells. The csv module finds the header, and pandas reads the rest."""

import csv
import re
import warnings
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple, TextIO

from kurs.worlds.logs import headings
from kurs.worlds.logs.sheet import MAX_ROWS, Cells, Sheet
from kurs.worlds.logs.values import NUMBERS, marks_shown

if TYPE_CHECKING:
    from pandas import DataFrame

SEPARATORS = ",;\t|"
TOP = 100  # the header is sought in this many lines
AS_CSV = "Save it as “CSV UTF-8”"


class Header(NamedTuple):
    cells: list[str]
    separator: str
    row: int  # as a spreadsheet counts
    lines: int  # up to its end: a quoted cell can span lines


def read_file(path: Path, given: headings.Wanted, decimal: str | None, encoding: str) -> Sheet:
    if path.suffix.lower() in (".xlsx", ".xlsm", ".xls", ".ods", ".numbers"):
        raise ValueError(
            f"{path.name} is a workbook. {AS_CSV}, or pass the data frame from pandas.read_excel."
        )
    if not path.is_file():
        raise FileNotFoundError(f"There is no file {path.absolute()}")
    try:
        with path.open(encoding=encoding, newline="") as file:
            return _read(file, path.name, given, decimal)
    except UnicodeError:
        raise ValueError(
            f"{path.name} is not {encoding} text. {AS_CSV}, or name its encoding, as in "
            "encoding='cp1254' (Turkish), 'cp1256' (Arabic), 'cp1252' or 'utf-16'."
        ) from None


def _rows(lines: list[str], separator: str) -> Iterator[Header]:
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    with suppress(csv.Error):  # a cell without end: the wrong separator, or for pandas to report
        for row, cells in enumerate(reader, 1):
            yield Header(cells, separator, row, reader.line_num)


def _read(file: TextIO, name: str, given: headings.Wanted, decimal: str | None) -> Sheet:
    top = [line.lstrip("\ufeff") for line in islice(file, TOP)]
    if not "".join(top).strip():
        raise ValueError(f"{name} is empty")
    rows = [row for separator in SEPARATORS for row in _rows(top, separator)]
    header = max(rows, key=lambda row: headings.likeness(row.cells, given), default=None)
    if header is None or "\0" in "".join(top):
        raise UnicodeError
    places = headings.places(header.cells, given, f"{name}, row {header.row}")
    below = [row.cells for row in _rows(top[header.lines :], header.separator)]
    numeric = [places[column] for column in NUMBERS if column in places]
    shown = marks_shown(row[i] for row in below for i in numeric if i < len(row))
    likely = decimal or (min(shown) if shown else "." if header.separator == "," else None)

    # Rows may end in spare separators, so there is room for more cells than headings.
    width = max(map(len, [header.cells, *below]))
    kinds = dict.fromkeys(places.values(), "category")
    kinds |= {places[column]: "object" for column in ("episode", *NUMBERS) if column in places}
    frame = None
    if likely:  # this is quick, and fails if any number is not plainly written with that mark
        with suppress(ValueError):
            frame = _body(file, name, header, width, kinds | dict.fromkeys(numeric, "f8"), likely)
    plainly = frame is not None
    if frame is None:
        frame = _body(file, name, header, width, kinds, ".")
    headed = max(i for i, cell in enumerate(header.cells, 1) if cell.strip())
    for place in range(headed, width):
        if (spare := Cells.of(frame[place])).texts:
            raise _too_wide(name, frame.index[spare.first(0)], header)
    sheet = Sheet(frame, places, name)
    sheet.decimal = likely if plainly else decimal
    sheet.usual_decimal = "." if header.separator == "," else None
    return sheet


def _body(
    file: TextIO, name: str, header: Header, width: int, kinds: dict[int, str], decimal: str
) -> "DataFrame":
    import pandas as pd

    # Before 3.1, pandas gets a float's last digit right only when asked to.
    old = tuple(map(int, pd.__version__.split(".")[:2])) < (3, 1)
    exactly = {"float_precision": "round_trip"} if old else {}
    file.seek(0)
    for _ in range(header.lines):
        file.readline()
    try:
        with warnings.catch_warnings(action="ignore", category=pd.errors.DtypeWarning):
            frame = pd.read_csv(
                file, sep=header.separator, names=range(width), dtype=kinds, decimal=decimal,
                keep_default_na=False, na_values=[""], skipinitialspace=True,
                skip_blank_lines=False, nrows=MAX_ROWS + 1, **exactly,
            )  # fmt: skip
    except pd.errors.ParserError as error:
        if line := re.search(r"fields in line (\d+)", str(error)):
            raise _too_wide(name, header.row + int(line[1]), header) from None
        if line := re.search(r"inside string starting at row (\d+)", str(error)):
            row = header.row + int(line[1]) + 1
            raise ValueError(f'{name}, row {row}: a " opens a cell and is never closed') from None
        raise ValueError(f"{name} cannot be read as CSV: {error}") from None
    frame.index = pd.RangeIndex(header.row + 1, header.row + 1 + len(frame))
    return frame


def _too_wide(name: str, row: int, header: Header) -> ValueError:
    return ValueError(
        f"{name}, row {row}: there are more cells than headings. Put quotes around a label or "
        f"number that holds {header.separator!r}, or give the extra column a heading."
    )
