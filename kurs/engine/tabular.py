"""TD and Q-learning on a trace: check the arguments, make the table, and run the sweeps."""

from collections.abc import Callable

import numpy as np

from kurs.base import checks
from kurs.base.compiled import with_update
from kurs.base.results import ActionValues, StateValues
from kurs.engine.safeguards.endless import require_finite_values
from kurs.learners.q import double_q_sweeps, q_sweeps, q_update
from kurs.learners.td import td_curves, td_update
from kurs.worlds.trace import Trace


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
    curves = np.zeros(sweeps + 1), np.zeros(sweeps + 1)
    with_update(td_curves, td_update, update)(v, trace.steps, trace.start_states, step_size, curves)
    return StateValues(trace.layout, v, trace.counts.sum(axis=1), *curves)


def _prepare(
    trace: Trace, step_size: float, sweeps: int, initial: float
) -> tuple[np.ndarray, float, int]:
    checks.instance("trace", trace, Trace)
    sweeps = checks.sweeps(sweeps, (trace.layout.n_actions + 1) * len(trace))
    require_finite_values(trace, best=True)
    q = np.full(trace.counts.shape, checks.number("initial", initial))
    q[trace.end_states] = 0
    q[~trace.layout.allowed] = -np.inf  # so that no max, ours or a student's, can choose it
    return q, checks.step_size(step_size), sweeps


def q_learning(
    trace: Trace,
    step_size: float = 0.1,
    sweeps: int = 40,
    initial: float = 0.0,
    update: Callable[..., float] | None = None,
) -> ActionValues:
    """Estimate what each action is worth if the best actions follow it.

    `update` replaces `q_update` with your own function. The loop then runs as ordinary Python.
    """
    q, step_size, sweeps = _prepare(trace, step_size, sweeps, initial)
    with_update(q_sweeps, q_update, update)(q, trace.steps, step_size, sweeps)
    return ActionValues(trace.layout, q, trace.counts)


def double_q_learning(
    trace: Trace, step_size: float = 0.1, sweeps: int = 40, initial: float = 0.0
) -> ActionValues:
    """Learn two tables. One picks the next action and the other prices it. Returns their mean."""
    q, step_size, sweeps = _prepare(trace, step_size, sweeps, initial)
    tables = np.stack([q, q])
    # Episodes alternate between the tables for good. With a fresh coin in every sweep, both
    # tables would learn the same lucky samples.
    owners = np.searchsorted(trace.episode_starts, np.arange(len(trace)), side="right") % 2
    double_q_sweeps(tables, owners, trace.steps, step_size, sweeps)
    # A cell that only one table has tried takes that table's value.
    tried = np.stack([trace.per_cell(1.0 * (owners == own)) > 0 for own in (0, 1)])
    values = np.average(tables, axis=0, weights=tried | (trace.counts == 0))
    return ActionValues(trace.layout, values, trace.counts)
