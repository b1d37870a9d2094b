"""Tables of values, each beside the number of samples that it rests on."""

from dataclasses import dataclass
from numbers import Real
from typing import Any, ClassVar

import numpy as np

from kurs.base import checks
from kurs.base.estimate import TOO_FEW
from kurs.base.layout import Layout
from kurs.base.plottable import Plottable
from kurs.base.tables import Table, Tabular
from kurs.words import N_, _, ngettext

NOT_ALLOWED = N_("not allowed")


@dataclass(frozen=True, repr=False, eq=False)
class Values(Tabular, Plottable):
    """`values` has one entry, or one row, for each state. Index by a state, as for `Layout`."""

    layout: Layout
    values: np.ndarray

    def __getitem__(self, state: Any) -> Any:
        found = self.values[self.layout.index(state)]
        return float(found) if found.ndim == 0 else found

    def __iter__(self) -> Any:
        return iter(self.values)

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> np.ndarray:
        return np.array(self.values, dtype, copy=copy)


@dataclass(frozen=True, repr=False, eq=False)
class SampledValues(Values):
    """State values. One whose count is 0 is not a measurement."""

    counts: np.ndarray

    def table(self) -> Table:
        busiest = np.sort(np.argsort(-self.counts, kind="stable")[:8])
        rows = [[self.layout.name(s), self[s], self.counts[s]] for s in busiest if self.counts[s]]
        return Table([_("state"), _("value"), _("samples")], rows, _("The most visited states"))


@dataclass(frozen=True, repr=False, eq=False)
class ActionValues(Values):
    """A learned Q-table. An untried cell, where `counts` is 0, is not a measurement.

    An action that is not allowed holds -inf, so that no max can choose it.
    """

    counts: np.ndarray
    quantity: ClassVar[str] = N_("value")

    def __getitem__(self, key: Any) -> Any:
        """A state's row, or with an action after the state, one cell."""
        if isinstance(key, tuple) and len(key) > 1:
            *state, action = key
            only_coordinates = isinstance(state[0], Real) and not isinstance(action, str)
            if len(state) == len(self.layout.state_shape) or not only_coordinates:
                row = super().__getitem__(state[0] if len(state) == 1 else state)
                return float(row[self.layout.action_index(action)])
        return super().__getitem__(key)

    def greedy(self, fallback: Any = None, min_samples: int | None = None) -> np.ndarray:
        """The allowed action with the largest cell in each row, the first on a tie.

        Untried cells take part, unless there is a `fallback` policy. Then only cells with
        `min_samples` (by default 1) take part, and the fallback acts in states that have none.
        """
        if fallback is None:
            if min_samples is not None:
                raise ValueError(
                    _("min_samples needs a fallback policy, for states that fall short")
                )
            return self._best_of(self.layout.allowed)
        fallback = self.layout.actions(fallback, "fallback")
        needed = 1 if min_samples is None else min_samples
        trusted = self.counts >= checks.whole("min_samples", needed, 1, checks.MAX_STEPS)
        return np.where(trusted.any(axis=1), self._best_of(trusted), fallback)

    def _best_of(self, cells: np.ndarray) -> np.ndarray:
        # A cell that an update drove to -inf must still beat one that takes no part.
        return np.where(cells, np.maximum(self.values, np.finfo(float).min), -np.inf).argmax(axis=1)

    def row(self, state: Any) -> Table:
        """One state's values with their sample counts."""
        index = self.layout.index(state)
        cells = zip(self.values[index], self.layout.allowed[index], strict=True)
        values = [value if allowed else NOT_ALLOWED for value, allowed in cells]
        return Table(
            [self.layout.name(index), *self.layout.action_names],
            [[self.quantity, *values], [_("samples"), *self.counts[index]]],
        )

    def table(self) -> Table:
        def cell(value: float, samples: int, allowed: bool) -> str:
            if samples:
                return _("{value:z.2f} (n={samples:,})", value=value, samples=samples)
            return _("untried") if allowed else NOT_ALLOWED

        layout, visits = self.layout, self.counts.sum(axis=1)
        busiest = np.argsort(-visits, kind="stable")
        rows = [
            [layout.name(s), *map(cell, self.values[s], self.counts[s], layout.allowed[s])]
            for s in busiest[(layout.acting | (visits > 0))[busiest]][:5]
        ]
        return Table([_("state"), *layout.action_names], rows, _("The most visited states"))


@dataclass(frozen=True, repr=False, eq=False)
class StateValues(Values):
    """Entry k of each curve is for the end of sweep k. Entry 0 is before any learning."""

    counts: np.ndarray
    mean_start_values: np.ndarray
    largest_updates: np.ndarray

    def table(self) -> Table:
        last = len(self.mean_start_values) - 1
        sweeps = [k for k in (1, 2, 5, 10, 20) if k < last] + [last]
        rows = [
            [N_("mean start value"), *self.mean_start_values[sweeps]],
            [N_("largest update"), *(f"{size:.4f}" for size in self.largest_updates[sweeps])],
        ]
        title = ngettext(
            "TD values, from samples of {n:,} state",
            "TD values, from samples of {n:,} states",
            int(np.count_nonzero(self.counts)),
        )
        return Table([N_("sweep"), *sweeps], rows, title)


class MeanRewards(ActionValues):
    quantity = N_("mean")


@dataclass(frozen=True, repr=False, eq=False)
class ExactValues(Values):
    q: np.ndarray

    def table(self) -> Table:
        def cell(value: float, allowed: bool = True) -> float | str:
            if not allowed:
                return _("not allowed")
            return value if np.isfinite(value) else _("no finite value")

        layout, shown = self.layout, min(self.layout.n_states, 10)
        rows = [
            [layout.name(s), cell(self.values[s]), *map(cell, self.q[s], layout.allowed[s])]
            for s in range(shown)
        ]
        actions = [_("Q {action}", action=name) for name in layout.action_names]
        title = ngettext(
            "The first {shown} of {n:,} state",
            "The first {shown} of {n:,} states",
            layout.n_states,
            shown=shown,
        )
        return Table([_("state"), _("V"), *actions], rows, title if shown < layout.n_states else "")


@dataclass(frozen=True, repr=False, eq=False)
class LinearValues(ActionValues):
    """`values` is features @ weights, so it fills untried cells too. Terminal states hold 0."""

    weights: np.ndarray  # [feature, action]

    def table(self) -> Table:
        row = [
            self.weights.size,
            np.count_nonzero(self.layout.allowed),
            np.count_nonzero(self.counts),
        ]
        return Table([N_("weights"), N_("cells given a value"), N_("cells with samples")], [row])


@dataclass(frozen=True, repr=False, eq=False)
class MonteCarloValues(Values):
    """A state never visited has the value NaN. One with too few episodes has the margin NaN."""

    counts: np.ndarray
    standard_errors: np.ndarray
    margins: np.ndarray  # half the width of each 95% interval
    cut_off_episodes: int

    def table(self) -> Table:
        busiest = np.sort(np.argsort(-self.counts, kind="stable")[:8])
        margins = {s: TOO_FEW if np.isnan(self.margins[s]) else self.margins[s] for s in busiest}
        rows = [[self.layout.name(s), self.values[s], margins[s], self.counts[s]] for s in busiest]
        title, name = _("The most visited states"), _("mean return")
        if self.cut_off_episodes:
            title = _(
                "The most visited states. Episodes cut off: {count:,}, "
                "so later rewards are missing",
                count=self.cut_off_episodes,
            )
            name = _("mean cut-off return")
        return Table([_("state"), name, _("± (95%)"), _("returns")], rows, title)
