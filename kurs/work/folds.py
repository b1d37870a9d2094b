"""The mark of a cell whose code is folded away on slides and pages."""

from collections.abc import Mapping
from typing import Any

FOLDED = "hide-input"  # a tag, as in Jupyter Book. extension/slides-cells.js reads it too.


def is_folded(cell: Mapping[str, Any]) -> bool:
    return FOLDED in cell.get("metadata", {}).get("tags", ())
