"""The safe policy's rule: an action gives up its chance only to one that clearly beats it."""

from typing import Any

import numpy as np

ENOUGH_TO_LEAD = 10  # samples. With 5, a lucky cell does harm in a few logs out of a hundred.
CLEAR = 2  # standard errors


def hand_over(
    chances: np.ndarray, q: np.ndarray, errors: np.ndarray, counts: np.ndarray, unseen: Any
) -> np.ndarray:
    """In each state, the actions that the leader beats give it their chance."""
    may_lead = counts >= ENOUGH_TO_LEAD
    cautious = np.where(may_lead, q - CLEAR * errors, -np.inf)
    leader = np.arange(len(q))[:, None], cautious.argmax(axis=1, keepdims=True)
    rare = 2 * counts <= counts[leader]  # dropping a rare action risks little
    needed = np.where(rare, 0, CLEAR * np.hypot(errors, errors[leader]))
    down, up = unseen
    needed += down[leader] + up
    beaten = may_lead[leader] & (q[leader] - q > needed + 1e-9 * np.abs(q))  # rounding is no lead
    new = np.where(beaten, 0.0, chances)
    new[leader] += (chances - new).sum(axis=1, keepdims=True)
    return new
