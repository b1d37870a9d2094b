"""A policy that remembers the names of its states and actions."""

from typing import Any

import numpy as np

from kurs.base.plottable import Plottable
from kurs.base.tables import Table, Tabular
from kurs.words import _, ngettext

SHOWN = 12


class Policy(Tabular, Plottable, np.ndarray):
    """The chance of each action, [state, action]: an array, which names may also index.

    In a world or a log that numbers the same names in another order, it goes by the names.
    """

    layout: Any = None
    samples: Any = None
    note = ""
    reward_range: Any = None  # what its maker took a step to be able to pay

    @staticmethod
    def of(
        layout: Any,
        chances: np.ndarray,
        samples: np.ndarray,
        note: str = "",
        reward_range: Any = None,
    ) -> "Policy":
        """`samples` is how many steps each state's row rests on."""
        policy = chances.view(Policy)
        policy.layout, policy.samples, policy.note = layout, samples, note
        policy.reward_range = reward_range
        return policy

    def __reduce__(self) -> Any:
        return Policy.of, (
            self.layout,
            np.asarray(self),
            self.samples,
            self.note,
            self.reward_range,
        )

    def __array_wrap__(self, array: Any, context: Any = None, return_scalar: bool = False) -> Any:
        """Chances that are mixed, rounded or copied keep their names."""
        if array.shape == self.shape and array.dtype.kind == "f":
            return Policy.of(
                self.layout, np.asarray(array), self.samples, self.note, self.reward_range
            )
        return array[()] if return_scalar else np.asarray(array)

    def round(self, decimals: Any = 0, out: Any = None) -> Any:
        return self.__array_wrap__(np.asarray(self).round(decimals, out))

    def astype(self, *kind: Any, **options: Any) -> Any:
        return self.__array_wrap__(np.asarray(self).astype(*kind, **options))

    def copy(self, order: Any = "C") -> Any:
        return self.__array_wrap__(np.array(self, order=order))

    def __deepcopy__(self, memo: Any) -> Any:
        return self.copy()

    __copy__ = copy

    def __getitem__(self, key: Any) -> Any:
        return np.asarray(self)[self._numbered(key)]

    def __setitem__(self, key: Any, value: Any) -> None:
        np.asarray(self)[self._numbered(key)] = value

    def _numbered(self, key: Any) -> Any:
        if self.layout is None:
            return key
        parts = list(key) if isinstance(key, tuple) else [key]
        for axis, number in enumerate([self.layout.index, self.layout.action_index][: len(parts)]):
            if isinstance(parts[axis], str):
                parts[axis] = number(parts[axis])
        return tuple(parts)

    def table(self) -> Table:
        layout, met = self.layout, np.flatnonzero(self.samples)
        busiest = np.sort(met[np.argsort(-self.samples[met], kind="stable")[:SHOWN]])
        rows = [[layout.name(s), *(p or "–" for p in self[s]), self.samples[s]] for s in busiest]
        title = _("The chance of each action")
        if len(met) > SHOWN:
            title = ngettext(
                "The chance of each action, in the busiest {shown} of {n:,} state",
                "The chance of each action, in the busiest {shown} of {n:,} states",
                len(met),
                shown=SHOWN,
            )
        header = [_("state"), *layout.action_names, _("samples")]
        return Table(header, rows, title, digits=2, notes=filter(None, [self.note]))

    def __repr__(self) -> str:
        # A reshaped or turned policy is no longer one, and has lost its layout.
        return repr(np.asarray(self) if self.layout is None else self.table())

    __str__ = __repr__

    def _repr_html_(self) -> Any:
        return None if self.layout is None else super()._repr_html_()
