"""Linear Q-learning on a trace: check the features, run the sweeps, and notice divergence."""

from typing import Any

import numpy as np
from scipy.sparse import csr_array, issparse

from kurs import words
from kurs.base import checks
from kurs.base.layout import Layout
from kurs.base.results import LinearValues
from kurs.engine.safeguards.endless import require_finite_values
from kurs.learners.linear import Features, indicator_features, linear_sweeps
from kurs.words import N_
from kurs.worlds.trace import Trace


class Diverged(ValueError):
    """The weights ran away, so there is no table to return."""


def linear_q_learning(
    trace: Trace, features: Any = None, step_size: float = 0.005, sweeps: int = 40
) -> LinearValues:
    """Learn a weight per feature and action. `features` is a matrix, [state, feature].

    The default is `indicator_features`. Raises `Diverged` if the values leave the range
    that the trace's rewards allow, ten times over.
    """
    checks.instance("trace", trace, Trace)
    matrix = _feature_matrix(trace.layout, features)
    busiest = max(1, int(np.diff(matrix.indptr).max()))
    step_size = checks.step_size(step_size)
    sweeps = checks.sweeps(sweeps, busiest * (trace.layout.n_actions + 2) * len(trace))
    require_finite_values(trace, best=True)

    weights = np.zeros((matrix.shape[1], trace.layout.n_actions))
    bounds = matrix.indptr.astype(np.uint32)
    amounts = None if (matrix.data == 1).all() else matrix.data
    x = Features(bounds[:-1], bounds[1:], matrix.indices.astype(np.uint32), amounts)
    linear_sweeps(weights, x, trace.layout.allowed, trace.steps, step_size, sweeps)
    values = matrix @ weights
    values[trace.end_states] = 0
    rewards_that_count = 1 / max(1 - trace.discounts.max(), 1 / len(trace))
    if not np.abs(values).max() <= 10 * np.abs(trace.rewards).max() * rewards_that_count:
        raise Diverged(
            words._(
                "The weights diverged at step_size={step_size:g}. Try a smaller one.",
                step_size=step_size,
            )
        )
    values[~trace.layout.allowed] = -np.inf
    return LinearValues(trace.layout, values, trace.counts, weights)


def _feature_matrix(layout: Layout, features: Any) -> csr_array:
    if features is None:
        return indicator_features(layout)
    given = features if issparse(features) else checks.array("features", features)
    if given.ndim != 2 or given.shape[0] != layout.n_states:
        raise ValueError(
            words._(
                "features must have shape ({states}, features), not {shape}",
                states=layout.n_states,
                shape=given.shape,
            )
        )
    # Translators: this fills {name} in “{name} must be …”.
    checks.whole(N_("features × actions"), given.shape[1] * layout.n_actions, 1, checks.MAX_CELLS)
    matrix = csr_array(given, dtype=float)
    matrix.check_format()
    checks.array("features", matrix.data)
    return matrix
