"""How a method's scores over many logs stand to the behaviour's."""

from math import ceil
from typing import Any, NamedTuple

import numpy as np


class Risk(NamedTuple):
    """One exact return for each log, and what they come to."""

    scores: np.ndarray
    mean: float
    worst: float  # the mean of the lowest 5%
    below: float  # the share that earn less than the behaviour


def risk(scores: Any, behaviour: float) -> Risk:
    scores = np.asarray(scores)
    worst = np.sort(scores)[: ceil(len(scores) / 20)]
    below = (scores < behaviour) & ~np.isclose(scores, behaviour)  # rounding is no loss
    return Risk(scores, scores.mean(), worst.mean(), below.mean())
