"""Q-learning that distrusts cells with few samples."""

import numpy as np

from kurs.base import checks
from kurs.base.results import ActionValues
from kurs.learners.q import q_sweeps
from kurs.worlds.trace import Trace


def pessimistic_q(trace: Trace, strength: float, step_size: float = 0.1) -> ActionValues:
    """Q-learning over tried cells only. Each reward pays a charge for its cell's few samples."""
    checks.instance("trace", trace, Trace)
    states, actions, rewards, *rest = trace.steps
    scale = checks.number("strength", strength, 0, 100) * rewards.std()
    charged = checks.read_only(rewards - scale / np.sqrt(trace.counts[states, actions]))
    tried = trace.counts > 0
    q = np.where(tried, 0, -np.inf)  # so that no max can choose an untried cell
    q[~tried.any(axis=1)] = 0  # a row with no samples adds nothing to a target
    q_sweeps(q, (states, actions, charged, *rest), checks.step_size(step_size), 40)
    return ActionValues(trace.layout, q, trace.counts)
