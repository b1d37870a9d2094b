"""Policy iteration's loop, in a form that also serves the other safeguards."""

from contextlib import suppress

import numpy as np

from kurs.engine.safeguards import shortcuts
from kurs.engine.safeguards.problem import NOISE, Problem

Evaluated = tuple[np.ndarray, np.ndarray, np.ndarray]  # a policy's rows, values and sizes


def improve(
    problem: Problem, actions: np.ndarray, faint_gains: bool = False
) -> tuple[np.ndarray, np.ndarray, int]:
    """Improve a policy with finite values. Returns the best values, their rows and the rounds.

    A gain no larger than rounding can add up over very long episodes. With `faint_gains`, those
    are tried last, and kept if the values show that they were real.
    """
    rows, leaping = problem.rows(actions), shortcuts.worthwhile(problem)
    (values, sizes), tried = problem.evaluate(rows), {hash(rows.tobytes())}
    while True:
        gains = problem.gains(values)
        sure = np.where(gains > problem.noise(sizes), gains, 0)
        # Episodes last at most 1 / stopping steps, which limits what the gains can add up to.
        may_add_up = faint_gains and gains.max() > NOISE * sizes.max() * problem.stopping.min()
        better = problem.switched(rows, gains if may_add_up and not sure.any() else sure)
        if hash(better.tobytes()) in tried:
            return values, rows, len(tried)
        if leaping and sure.any() and (leap := _leap(problem, rows, values, sizes)):
            better, new_values, new_sizes = leap
        else:
            leaping = False
            new_values, new_sizes = problem.evaluate(better)
        if not sure.any() and not NOISE * sizes.max() < (new_values - values).sum() < np.inf:
            return values, rows, len(tried)
        new_values[np.isnan(new_values)] = np.inf  # a loop closed by a sure gain gains on balance
        rows, values, sizes = better, new_values, new_sizes
        tried.add(hash(rows.tobytes()))


def _leap(
    problem: Problem, rows: np.ndarray, values: np.ndarray, sizes: np.ndarray
) -> Evaluated | None:
    """The policy that sweeps suggest, if its exact values are better and nowhere worse."""
    if np.isfinite(values).all():
        rows = shortcuts.suggested_rows(problem, rows, values)
        with suppress(ValueError):  # its episodes are too long to evaluate
            new_values, new_sizes = problem.evaluate(rows)
            rise = new_values - values
            if (rise >= -NOISE * sizes).all() and rise.sum() > 0:
                return rows, new_values, new_sizes
    return None
