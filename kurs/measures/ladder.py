"""The exact scores that every policy of the five-subscriber world is read against.

They depend on nothing that a user sets, so they are stored. The tests work each one out again.
"""

from dataclasses import astuple, dataclass
from typing import Any

import numpy as np
from numpy.polynomial import Chebyshev

from kurs.base import checks
from kurs.base.plottable import Plottable
from kurs.base.tables import Table, Tabular
from kurs.words import N_, _

# Of the behaviour's value against its exploration, as a Chebyshev series
COEFFICIENTS = (
    16.628901961,
    -5.318445816,
    -0.371183904,
    -0.039703230,
    0.056426503,
    -0.010860488,
    -0.000009800,
    -0.000338833,
    -0.000389004,
    -0.000019246,
    -0.000037893,
)
RUNG_NAMES = (
    N_("random"),
    N_("hand rule"),
    N_("longest waiting"),
    N_("best pay now, from true waits"),
    N_("found by search, from the 243 states"),
    N_("ceiling: the best use of true waits"),
    N_("the best if conditions were visible"),
)


@dataclass(frozen=True, repr=False)
class Ladder(Tabular, Plottable):
    random: float
    hand_rule: float
    longest_waiting: float
    best_pay_now: float
    found_by_search: float
    ceiling: float
    conditions_visible: float

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> np.ndarray:
        return np.array(astuple(self), dtype, copy=copy)

    @property
    def rungs(self) -> list[tuple[str, float]]:
        """Each rung's name and score, in the order of the fields."""
        return list(zip(RUNG_NAMES, astuple(self), strict=True))

    def table(self, **others: float) -> Table:
        """The rungs in order, with any other scores marked among them."""
        marked = [(f"▶ {name.replace('_', ' ')}", score) for name, score in others.items()]
        rungs = sorted(self.rungs + marked, key=lambda rung: -rung[1])
        return Table([_("policy"), _("exact return")], rungs)


def ladder() -> Ladder:
    """Exact 30-period returns in the default `FieldVisits` world."""
    return Ladder(
        random=10.395723834996723,
        hand_rule=20.748020823883145,
        longest_waiting=22.665263064392576,
        best_pay_now=24.12464588259673,
        found_by_search=27.944052209689694,
        ceiling=28.685406404620384,
        conditions_visible=40.86292656203051,
    )


def behaviour_value(exploration: float) -> float:
    """The hand rule's unlimited-horizon value at an exploration rate, fast enough for a slider.

    The value is smooth in the rate. A polynomial through a few exact values is within 0.0001.
    """
    return float(Chebyshev(COEFFICIENTS, [0, 1])(checks.rate("exploration", exploration)))
