"""Sheet 7's model answers. Each stands alone, as a student's must."""

from collections.abc import Callable
from typing import Any

import numpy as np

from kurs_content.shared.worlds import Array, Episode


def weights_so_far(episode: Episode, policy: Array, behaviour: Array) -> list[float]:
    """One weight for each step: the product of the ratios up to it, its own included."""
    weights, weight = [], 1.0
    for state, action, *_ in episode:
        weight *= policy[state][action] / behaviour[state][action]
        weights.append(weight)
    return weights


def log_estimates(
    log: list[Episode], policy: Array, behaviour: Array, discount: float
) -> dict[str, float]:
    """{"importance": an estimate, "per_decision": an estimate, "effective": effective episodes}.

    If no episode follows the policy to its last step, "effective" is 0.
    """
    importance = per_decision = total = squares = 0.0
    for episode in log:
        weight, earned = 1.0, 0.0
        for t, (state, action, reward, *_) in enumerate(episode):
            weight *= policy[state][action] / behaviour[state][action]
            earned += discount**t * reward
            per_decision += weight * discount**t * reward
        importance += weight * earned
        total += weight
        squares += weight**2
    return {
        "importance": importance / len(log),
        "per_decision": per_decision / len(log),
        "effective": total**2 / squares if squares > 0 else 0.0,
    }


def weighted_estimate(
    log: list[Episode], policy: Array, behaviour: Array, discount: float
) -> float:
    """The discounted sum of each step's mean reward, weighted by the weights so far.

    An episode that is over keeps its last weight, and pays 0. A step with no weight adds nothing.
    """
    estimate, weights = 0.0, [1.0] * len(log)
    for t in range(max(len(episode) for episode in log)):
        paid = 0.0
        for i, episode in enumerate(log):
            if t < len(episode):
                state, action, reward, *_ = episode[t]
                weights[i] *= policy[state][action] / behaviour[state][action]
                paid += weights[i] * reward
        if sum(weights) > 0:
            estimate += discount**t * paid / sum(weights)
    return estimate


def estimator_report(
    estimator: Callable[[Any], float], logs: list[Any], exact: float, today: float
) -> dict[str, float]:
    """{"bias", "spread", "rms", "misled"} for estimator(log), over two logs or more.

    A log misleads if its estimate is above `today` while `exact` is not, or the other way round.
    """
    estimates = np.array([estimator(log) for log in logs])
    errors = estimates - exact
    return {
        "bias": errors.mean(),
        "spread": estimates.std(ddof=1),
        "rms": np.sqrt(np.mean(errors**2)),
        "misled": np.mean((estimates > today) != (exact > today)),
    }


def cautious_policy(log: list[Episode], behaviour: Array, enough: int, discount: float) -> Array:
    """The new policy's chances, as [state][action].

    A cell with `enough` samples or more is trusted. In each state, the trusted cell with the
    highest mean return takes the chances of the other trusted cells. No other chance changes.
    """
    policy = np.array(behaviour, float)
    samples, totals = np.zeros(policy.shape), np.zeros(policy.shape)
    for episode in log:
        following = 0.0
        for state, action, reward, *_ in reversed(episode):
            following = reward + discount * following
            samples[state, action] += 1
            totals[state, action] += following
    for state, chances in enumerate(policy):
        trusted = np.flatnonzero(samples[state] >= enough)
        if len(trusted) > 0:
            best = trusted[np.argmax(totals[state, trusted] / samples[state, trusted])]
            pooled = chances[trusted].sum()
            chances[trusted] = 0
            chances[best] = pooled
    return policy
