"""A student's update in a lab: the table that it learns, and what it prints."""

from collections.abc import Callable
from functools import lru_cache
from typing import Any

from kurs.base.own_code import Printed, contained
from kurs.plots.panels import Panel, Text, figure
from kurs.words import _

Learner = Callable[..., tuple[Any, list[Panel]]]


def panel_of(printed: Printed, title: str) -> list[Panel]:
    """No panel if nothing was printed."""
    return [Text(title, [*map(figure, printed.lines), *printed.rest])] if printed else []


def learner_with(update: Callable[..., float] | None, learn: Callable[..., Any]) -> Learner | None:
    """`learn` by that update. Beside its result comes a panel, if the update printed anything."""

    @lru_cache(4)
    def yours(*settings: Any) -> tuple[Any, list[Panel]]:
        with contained(printed := Printed()):
            result = learn(*settings, update=update)
        return result, panel_of(printed, _("Your update printed"))

    return None if update is None else yours
