"""Results print as short tables, in a terminal and in a notebook."""

from collections.abc import Iterable, Sequence
from html import escape
from numbers import Integral, Real
from typing import Any

from kurs.words import _, number, right_to_left, said


def as_text(value: Any, digits: int = 3) -> str:
    if isinstance(value, Integral):
        return number(int(value), ",")
    if isinstance(value, Real):
        return _("no data") if value != value else number(float(value), f"z,.{digits}f")
    return str(said(value))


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
        return "\n".join([self.title] * bool(self.title) + lines + self.notes)

    def _repr_html_(self) -> str:
        # From right to left, a number keeps its sign in front only if it is set apart.
        way, cell = (' dir="rtl"', "<bdi>{}</bdi>") if right_to_left() else ("", "{}")

        def line(tag: str, row: list[str]) -> str:
            cells = (f"<{tag}>{cell.format(escape(text))}</{tag}>" for text in row)
            return f"<tr>{''.join(cells)}</tr>"

        title = f"<p{way}><b>{escape(self.title)}</b></p>" if self.title else ""
        head, body = line("th", self.header), "\n".join(line("td", row) for row in self.rows)
        notes = "".join(f"<p{way}>{escape(note)}</p>" for note in self.notes)
        return (
            f'{title}<table{way} style="font-size: 15px; margin-left: 0">'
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
