"""Importance sampling: a logged episode counts as much as the policy is likelier to play it."""

from typing import NamedTuple

import numpy as np

from kurs.base.compiled import compiled
from kurs.worlds.trace import Trace

LARGEST_WEIGHT = 1e40  # so that no sum overflows


class Steps(NamedTuple):
    """One entry for each step of a trace, except in `last`."""

    episode: np.ndarray
    time: np.ndarray  # from 0 in each episode
    discount: np.ndarray  # γ^t
    discounted: np.ndarray  # γ^t × reward
    weight: np.ndarray  # the product of policy's chance ÷ logged chance, up to and with this step
    last: np.ndarray  # each episode's last step

    def by_episode(self, amounts: np.ndarray) -> np.ndarray:
        return np.bincount(self.episode, amounts)

    @property
    def effective_episodes(self) -> float:
        """How many episodes of equal weight would be worth as much."""
        weights = self.weight[self.last]
        return float(weights.sum() ** 2 / (weights**2).sum()) if weights.max() > 1e-150 else 0.0


def importance(steps: Steps) -> np.ndarray:
    """Each episode's return, times the weight of the whole episode."""
    return steps.weight[steps.last] * steps.by_episode(steps.discounted)


def per_decision(steps: Steps) -> np.ndarray:
    """Each reward is weighted only by the decisions up to its own."""
    return steps.by_episode(steps.weight * steps.discounted)


def weighted(steps: Steps) -> np.ndarray:
    """As per decision, but the weights of each time step are scaled to sum to 1.

    Each episode gets the estimate plus its own pull on it. Their spread gives the interval.
    """
    final, lengths = steps.weight[steps.last], steps.time[steps.last] + 1
    # An episode that has ended keeps its weight, and earns nothing more.
    totals = np.bincount(steps.time, steps.weight) + np.bincount(lengths, final).cumsum()[:-1]
    totals[totals < 1e-150] = np.inf  # where no episode is left, nothing is added
    means = np.bincount(steps.time, steps.weight * steps.discounted) / totals
    pulls = steps.weight * (steps.discounted - means[steps.time]) / totals[steps.time]
    missed = np.append((means / totals)[::-1].cumsum()[::-1], 0)[lengths]
    return means.sum() + len(final) * (steps.by_episode(pulls) - final * missed)


def doubly_robust(steps: Steps, q: np.ndarray, v: np.ndarray) -> np.ndarray:
    """A model's guess, plus its weighted errors. `q` and `v` are per step, and discounted."""
    before = np.where(steps.time == 0, 1, np.roll(steps.weight, 1))
    return steps.by_episode(before * v + steps.weight * (steps.discounted - q))


def steps_of(trace: Trace, chances: np.ndarray, horizon: int | None) -> Steps:
    """A trace's steps, weighed for a policy. Those past the horizon count for nothing."""
    time, cells, logged = trace.time, trace.cells, trace.probabilities
    if logged is None:
        logged = np.asarray(trace.behaviour).ravel()[cells]
    counted = time < (horizon or len(trace))
    weight = _products(np.where(counted, chances.ravel()[cells] / logged, 1), time)
    discount = counted * _products(np.where(time == 0, 1, np.roll(trace.discounts, 1)), time)
    last = trace.episode_starts + trace.lengths - 1
    episode = np.arange(len(last)).repeat(trace.lengths)
    return Steps(episode, time, discount, discount * trace.rewards, weight, last)


@compiled
def _products(factors: np.ndarray, time: np.ndarray) -> np.ndarray:
    """The running product within each episode."""
    products, product = np.empty(len(factors)), 1.0
    for t in range(len(factors)):
        product = min(factors[t] * (product if time[t] else 1.0), LARGEST_WEIGHT)
        products[t] = product
    return products
