"""Tables of values, each beside the number of samples that it rests on."""

from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np

from kurs import checks
from kurs.tables import Table, Tabular
from kurs.worlds.layout import Layout


@dataclass(frozen=True, repr=False, eq=False)
class Values(Tabular):
    """`values` has one entry, or one row, for each state. Index by a state or its coordinates."""

    layout: Layout
    values: np.ndarray

    def __getitem__(self, state: Any) -> Any:
        found = self.values[self.layout.index(state)]
        return float(found) if found.ndim == 0 else found

    def __iter__(self) -> Any:
        return iter(self.values)


@dataclass(frozen=True, repr=False, eq=False)
class ActionValues(Values):
    """A learned Q-table. An untried cell, where `counts` is 0, is not a measurement."""

    counts: np.ndarray
    quantity: ClassVar[str] = "value"

    def greedy(self, fallback: Any = None, min_samples: int | None = None) -> np.ndarray:
        """The action with the largest cell in each row, the first on a tie.

        Untried cells take part, unless there is a `fallback` policy. Then only cells with
        `min_samples` (by default 1) take part, and the fallback acts in states that have none.
        """
        if fallback is None:
            if min_samples is not None:
                raise ValueError("min_samples needs a fallback policy, for states that fall short")
            return self.values.argmax(axis=1)
        fallback = checks.indices("fallback", fallback, self.layout.n_actions)
        checks.shape("fallback", fallback, (self.layout.n_states,))
        needed = 1 if min_samples is None else min_samples
        trusted = self.counts >= checks.whole("min_samples", needed, 1, checks.MAX_STEPS)
        best = np.where(trusted, self.values, -np.inf).argmax(axis=1)
        return np.where(trusted.any(axis=1), best, fallback)

    def row(self, state: Any) -> Table:
        """One state's values with their sample counts."""
        index = self.layout.index(state)
        return Table(
            [self.layout.name(index), *self.layout.action_names],
            [[self.quantity, *self.values[index]], ["samples", *self.counts[index]]],
        )

    def table(self) -> Table:
        def cell(value: float, samples: int) -> str:
            return f"{value:z.2f} (n={samples:,})" if samples else "untried"

        busiest = np.argsort(-self.counts.sum(axis=1), kind="stable")[:5]
        rows = [[self.layout.name(s), *map(cell, self.values[s], self.counts[s])] for s in busiest]
        return Table(["state", *self.layout.action_names], rows, "The most visited states")
