"""Results print as short tables, in a terminal and in a notebook."""

from collections.abc import Iterable, Sequence
from html import escape
from numbers import Integral, Real
from typing import Any

from kurs.language.direction import RIGHT_TO_LEFT, rest_in_order
from kurs.words import _, number, right_to_left, said


def as_text(value: Any, digits: int = 3) -> str:
    if isinstance(value, Integral):
        return number(int(value), ",")
    if isinstance(value, Real):
        return _("no data") if value != value else number(float(value), f"z,.{digits}f")
    return str(said(value))


def _from_the_right(text: str) -> str:
    """As HTML. Figures parted by " / " are a list, and follow the words that name them."""
    return " / ".join(
        escape(rest_in_order(part))
        if RIGHT_TO_LEFT.search(part)
        else f'<bdi dir="ltr">{escape(part)}</bdi>'  # no invisible mark goes with a copied number
        for part in text.split(" / ")
    )


class Table:
    """Rows under a header. Floats show `digits` decimals. `notes` are sentences to go below."""

    def __init__(
        self,
        header: Sequence[Any],
        rows: Iterable[Sequence[Any]],
        title: str = "",
        digits: int = 3,
        *,
        notes: Iterable[str] = (),
    ) -> None:
        self.title, self.notes = said(title), [said(note) for note in notes]
        self.header = [as_text(name, digits) for name in header]
        self.rows = [[as_text(value, digits) for value in row] for row in rows]

    def __repr__(self) -> str:
        rows = [self.header, *self.rows]
        widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
        lines = ["  ".join(map(str.rjust, row, widths)) for row in rows]
        title = [self.title] if self.title else []
        return "\n".join([*title, *lines, *self.notes])

    def _repr_html_(self) -> str:
        html = _from_the_right if right_to_left() else escape
        way, side, prose = "", "margin-left: 0", ""
        if right_to_left():
            way, side = ' dir="rtl"', "margin-left: auto; margin-right: 0"
            prose = f'{way} style="text-align: right"'

        def line(tag: str, row: list[str]) -> str:
            return f"<tr>{''.join(f'<{tag}>{html(text)}</{tag}>' for text in row)}</tr>"

        title = f"<p{prose}><b>{html(self.title)}</b></p>" if self.title else ""
        head, body = line("th", self.header), "\n".join(line("td", row) for row in self.rows)
        notes = "".join(f"<p{prose}>{html(note)}</p>" for note in self.notes)
        return (
            f'{title}<table{way} style="font-size: 15px; {side}">'
            f"<thead>{head}</thead><tbody>\n{body}\n</tbody></table>{notes}"
        )


class Tabular:
    """Shows as whatever `table` returns."""

    def table(self) -> Table:
        raise NotImplementedError

    def __repr__(self) -> str:
        return repr(self.table())

    def _repr_html_(self) -> str:
        return self.table()._repr_html_()
