"""Data in, panels out. `web` draws a panel for a live lab, and `paper` with matplotlib."""

from kurs.plots.panels import (
    Bar,
    Bars,
    Card,
    Cards,
    Column,
    Curves,
    Interval,
    Intervals,
    Phrase,
    Rows,
    Series,
    Text,
)
from kurs.plots.scales import Axis, Scale

__all__ = [
    "Axis", "Bar", "Bars", "Card", "Cards", "Column", "Curves", "Interval", "Intervals", "Phrase",
    "Rows", "Scale", "Series", "Text",
]  # fmt: skip
