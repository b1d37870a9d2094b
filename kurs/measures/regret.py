"""What a bandit learner loses by not pulling the best arm."""

import numpy as np

from kurs.base import checks
from kurs.engine.runs import OnlineRuns
from kurs.words import _
from kurs.worlds.bandit import Bandit


def true_means(runs: OnlineRuns) -> np.ndarray:
    """The means that each run faced, [run, arm]."""
    checks.instance("runs", runs, OnlineRuns)
    if not isinstance(runs.world, Bandit):
        raise ValueError(_("runs must have been played on a Bandit, whose arms have fixed means"))
    return runs.world.means[np.arange(len(runs)) % len(runs.world.means)]


def shortfalls(runs: OnlineRuns) -> np.ndarray:
    """How far each pulled arm's true mean lies below the best, [run, pull]. Regret is their sum."""
    means = true_means(runs)
    gaps = means.max(axis=1, keepdims=True) - means
    return np.take_along_axis(gaps, runs.first_actions, axis=1)
