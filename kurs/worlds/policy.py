"""A policy that remembers the names of its states and actions."""

from typing import Any

import numpy as np

from kurs.plottable import Plottable
from kurs.tables import Table, Tabular
from kurs.words import N_, _, ngettext

SHOWN = 12
ESTIMATED = N_("The log gives no chances for its actions, so they are estimated from counts.")


class Policy(Tabular, Plottable, np.ndarray):
    """The chance of each action, [state, action]: an array, which names may also index.

    In a world or a log that numbers the same names in another order, it goes by the names.
    """

    layout: Any = None
    samples: Any = None
    note = ""

    @staticmethod
    def of(layout: Any, chances: np.ndarray, samples: np.ndarray, note: str = "") -> "Policy":
        """`samples` is how many steps each state's row rests on."""
        policy = chances.view(Policy)
        policy.layout, policy.samples, policy.note = layout, samples, note
        return policy

    def copy(self, order: Any = "C") -> "Policy":
        return Policy.of(self.layout, np.array(self, order=order), self.samples, self.note)

    def __deepcopy__(self, memo: Any) -> "Policy":
        return self.copy()

    __copy__ = copy

    def __reduce__(self) -> Any:
        return Policy.of, (self.layout, np.asarray(self), self.samples, self.note)

    def __array_wrap__(self, array: Any, context: Any = None, return_scalar: bool = False) -> Any:
        """What is worked out from a policy is a plain array."""
        return array[()] if return_scalar else np.asarray(array)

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

    def renumbered(self, layout: Any) -> np.ndarray:
        """The chances for another layout. In a state that is new to it, it acts at random."""
        own, chances = self.layout, np.asarray(self)
        if own is None or own is layout or own == layout:
            return chances
        rows = {layout.name(state): state for state in range(layout.n_states)}
        known = [s for s in np.flatnonzero(own.acting).tolist() if own.name(s) in rows]
        if not known:
            raise ValueError(
                f"policy has states such as {own.name(0)!r}, and none of them is among "
                f"{layout.name(0)!r} and the rest. Read the log with layout=world.layout."
            )
        places, chances = np.array([rows[own.name(state)] for state in known]), chances[known]
        moved = np.zeros(layout.allowed.shape)
        for action in np.flatnonzero(chances.any(axis=0)):
            moved[places, layout.action_index(own.action_names[action])] = chances[:, action]
        guessed = places[self.samples[known] == 0]  # a log cannot say what is allowed there
        moved[guessed] *= layout.allowed[guessed]
        return layout.filled_in(moved)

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
        return Table(header, rows, title, digits=2, notes=[self.note] * bool(self.note))

    def __repr__(self) -> str:
        # A reshaped or turned policy is no longer one, and has lost its layout.
        return repr(np.asarray(self) if self.layout is None else self.table())

    __str__ = __repr__

    def _repr_html_(self) -> Any:
        return None if self.layout is None else super()._repr_html_()
