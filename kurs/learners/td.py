"""Temporal-difference learning of state values."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from kurs import checks
from kurs.compiled import compiled, with_update
from kurs.learners.results import Values
from kurs.learners.safeguards.endless import require_finite_values
from kurs.tables import Table
from kurs.worlds.trace import Trace


@compiled
def td_update(
    value: float, reward: float, next_value: float, discount: float, step_size: float
) -> float:
    target = reward + discount * next_value
    return value + step_size * (target - value)


@compiled
def td_sweeps(
    v: np.ndarray, steps: tuple, start_states: np.ndarray, step_size: float, sweeps: int
) -> tuple[np.ndarray, np.ndarray]:
    states, _, rewards, next_states, discounts = steps
    start_values, largest_updates = np.zeros(sweeps + 1), np.zeros(sweeps + 1)
    start_values[0] = v[start_states].mean()
    for sweep in range(1, sweeps + 1):
        largest = 0.0
        for t in range(len(states)):
            old = v[states[t]]
            new = td_update(old, rewards[t], v[next_states[t]], discounts[t], step_size)
            v[states[t]] = new
            largest = max(largest, abs(new - old))
        if not np.isfinite(v.sum()):  # max passes over a NaN
            largest = np.inf
        start_values[sweep], largest_updates[sweep] = v[start_states].mean(), largest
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
            ["mean start value", *self.mean_start_values[sweeps]],
            ["largest update", *(f"{size:.4f}" for size in self.largest_updates[sweeps])],
        ]
        title = f"TD values, from samples of {np.count_nonzero(self.counts):,} states"
        return Table(["sweep", *sweeps], rows, title)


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
    loop = with_update(td_sweeps, td_update, update)
    curves = loop(v, trace.steps, trace.start_states, step_size, sweeps)
    return StateValues(trace.layout, v, trace.counts.sum(axis=1), *curves)
