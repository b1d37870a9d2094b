"""Results draw themselves with matplotlib, which is loaded only then."""

from typing import Any


class Plottable:
    def plot(self, ax: Any = None) -> Any:
        """Draw on `ax`, or on new axes, and return the axes."""
        from kurs.plots.results import plot

        return plot(self, ax)
