"""Monte Carlo: a state's value is the mean of the returns that followed it."""

import numpy as np

from kurs.base.compiled import compiled


@compiled
def returns_from(rewards: np.ndarray, discounts: np.ndarray, starts: np.ndarray) -> np.ndarray:
    """The return from each step to the end of its episode."""
    returns = np.empty(len(rewards))
    end = len(rewards)
    for start in starts[::-1]:
        later = 0.0  # nothing follows an episode's last step
        for t in range(end - 1, start - 1, -1):
            returns[t] = rewards[t] + discounts[t] * later
            later = returns[t]
        end = start
    return returns
