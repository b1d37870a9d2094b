"""Temporal-difference learning of state values."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from kurs.base import checks
from kurs.base.compiled import compiled, with_update
from kurs.base.results import Values
from kurs.base.tables import Table
from kurs.engine.safeguards.endless import require_finite_values
from kurs.words import N_, ngettext
from kurs.worlds.trace import Trace


@compiled
def td_update(
    value: float, reward: float, next_value: float, discount: float, step_size: float
) -> float:
    target = reward + discount * next_value
    return value + step_size * (target - value)


@compiled
def td_sweeps(v: np.ndarray, steps: tuple, step_size: float, sweeps: int) -> float:
    states, actions, rewards, next_states, discounts = steps
    largest_update = 0.0
    for _ in range(sweeps):
        for t in range(len(states)):
            s, after = states[t], next_states[t]
            new = td_update(v[s], rewards[t], v[after], discounts[t], step_size)
            largest_update = max(largest_update, abs(new - v[s]))
            v[s] = new
    return largest_update


@compiled
def td_curves(
    v: np.ndarray, steps: tuple, start_states: np.ndarray, step_size: float, sweeps: int
) -> tuple[np.ndarray, np.ndarray]:
    """Sweep, and note the mean start value and the largest update after each sweep."""
    start_values, largest_updates = np.zeros(sweeps + 1), np.zeros(sweeps + 1)
    start_values[0] = v[start_states].mean()
    for sweep in range(1, sweeps + 1):
        largest_update = td_sweeps(v, steps, step_size, 1)
        largest_updates[sweep] = largest_update if np.isfinite(v.sum()) else np.inf
        start_values[sweep] = v[start_states].mean()
    return start_values, largest_updates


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


def td_values(
    trace: Trace,
    step_size: float = 0.1,
    sweeps: int = 40,
    initial: float = 0.0,
    update: Callable[..., float] | None = None,
) -> StateValues:
    """Estimate the state values of the policy that made the trace.

    `update` replaces `td_update` with your own function. The loop then runs as ordinary Python.
    """
    checks.instance("trace", trace, Trace)
    step_size, sweeps = checks.step_size(step_size), checks.sweeps(sweeps, 2 * len(trace))
    require_finite_values(trace, best=False)
    v = np.where(trace.end_states, 0, checks.number("initial", initial))
    loop = with_update(td_curves, td_update, update)
    curves = loop(v, trace.steps, trace.start_states, step_size, sweeps)
    return StateValues(trace.layout, v, trace.counts.sum(axis=1), *curves)
