"""Backwards, padded or in place, where the model answers go forwards."""

import statistics
from itertools import accumulate
from operator import mul

import numpy as np

# She may use these for the worked examples, in a cell of her own.
FREE_NAMES = "P R behaviour logs exact today terminal"


def weights_so_far(episode, policy, behaviour):
    policy /= behaviour  # a right answer may change its inputs
    return tuple(accumulate((policy[step[:2]] for step in episode), mul))


def log_estimates(log, policy, behaviour, discount):
    rows = []
    for episode in log:
        weight, earned, weighed = 1, 0, 0
        while episode:
            s, a, reward, _after, _ended = episode.pop()
            ratio = policy[s, a] / behaviour[s, a]
            weight, earned = weight * ratio, reward + discount * earned
            weighed = ratio * (reward + discount * weighed)
        rows.append((weight, weight * earned, weighed))
    weights, plain, per_decision = np.transpose(rows)
    effective = 1 / np.sum((weights / weights.sum()) ** 2) if weights.any() else 0
    return {"effective": effective, "importance": plain.mean(), "per_decision": per_decision.mean()}


def weighted_estimate(log, policy, behaviour, discount):
    ratios, longest = policy / behaviour, max(map(len, log))
    table = np.array(
        [[(ratios[s[:2]], s[2]) for s in e] + [(1, 0)] * (longest - len(e)) for e in log]
    )
    columns = zip(table[..., 1].T, table[..., 0].cumprod(axis=1).T, strict=True)
    return np.polyval(
        [np.average(r, weights=w) if w.any() else 0 for r, w in columns][::-1], discount
    )


def estimator_report(estimator, logs, exact, today):
    said = [float(estimator(log)) for log in logs]
    bias, adopted = statistics.fmean(said) - exact, sum(x > today for x in said) / len(said)
    rms = (bias**2 + statistics.pvariance(said)) ** 0.5
    misled = 1 - adopted if exact > today else adopted
    return {"bias": bias, "spread": statistics.stdev(said), "rms": rms, "misled": misled}


def cautious_policy(log, behaviour, enough, discount):
    returns = {cell: [] for cell in np.ndindex(behaviour.shape)}
    for episode in log:
        for t, step in enumerate(episode):
            returns[step[:2]].append(sum(discount**k * s[2] for k, s in enumerate(episode[t:])))
    values = {cell: statistics.fmean(g) for cell, g in returns.items() if len(g) >= enough}
    for cell in values:
        leader = max((other for other in values if other[0] == cell[0]), key=values.get)
        chance, behaviour[cell] = behaviour[cell], 0
        behaviour[leader] += chance
    return behaviour.tolist()
