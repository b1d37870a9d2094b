"""Results that can be drawn with matplotlib."""

from collections.abc import Callable
from typing import Any, ClassVar


class Plottable:
    plotter: ClassVar[Callable[[Any, Any], Any]]  # set by kurs/__init__.py: plots import results

    def plot(self, ax: Any = None) -> Any:
        """Draw on `ax`, or on new axes, and return the axes."""
        return Plottable.plotter(self, ax)
