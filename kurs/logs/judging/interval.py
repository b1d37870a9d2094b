"""A 95% interval for a mean that may rest on a few rare samples, such as clicks."""

import numpy as np
from scipy.special import stdtrit

Z = 1.96


def for_few(episodes: int) -> float:
    """Student's widening of a variance that was measured on so many episodes."""
    others = max(episodes - 1, 1)
    return float((stdtrit(others, 0.975) / Z) ** 2 * episodes / others)


def ends(mean: float, variance: float, pulls: np.ndarray, unseen: np.ndarray) -> np.ndarray:
    """`pulls` is how far each sample moved the mean. `unseen` is how far one more could move it,
    down and up.

    Each end takes that sample in, and is read from the gamma curve with the same mean, variance
    and skew. For a count of clicks, this is the exact Poisson interval.
    """
    spread = np.sqrt(variance + unseen**2)
    scale = np.where(spread > 0, spread, 1)
    skew = 2 * (((pulls / scale[:, None]) ** 3).sum(axis=1) + (unseen / scale) ** 3)
    skew = np.clip(skew, -2, 2)  # as if one sample were all the spread
    h = np.array([-Z, Z]) / 6 - skew / 36  # Wilson and Hilferty's approximation
    return mean + unseen + spread * 6 * h * (1 + skew * h + (skew * h) ** 2 / 3)
