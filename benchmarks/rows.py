"""The lines of the report."""

from typing import NamedTuple


class Row(NamedTuple):
    what: str
    ours: str
    baseline: str = ""
    ratio: str = ""
    target: str = ""
    verdict: str = ""


def _ms(time: float) -> str:
    return f"{1000 * time:,.{2 if time < 0.01 else 0}f} ms"


def judged(row: Row, target: str, met: bool) -> Row:
    return row._replace(target=target, verdict="ok" if met else "MISSED")


def beside(what: str, ours: float, baseline: float) -> Row:
    return Row(what, _ms(ours), _ms(baseline), f"{baseline / ours:.1f}×")


def faster(what: str, ours: float, baseline: float, at_least: float) -> Row:
    return judged(beside(what, ours, baseline), f"≥ {at_least:g}×", baseline / ours >= at_least)


def tenfold(what: str, large: float, small: float) -> Row:
    row = Row(what, _ms(large), _ms(small), f"{large / small:.1f}×")
    return judged(row, "≤ 12×", large / small <= 12)


def under(what: str, amount: float, limit: float, unit: str) -> Row:
    return judged(Row(what, f"{amount:.1f} {unit}"), f"< {limit:g} {unit}", amount < limit)


def left_out(unit: str) -> Row:
    return Row(f"not measured: {unit} is not in course.toml", "")
