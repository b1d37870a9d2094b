"""Counters, recursion and the statistics module, where the model answers have none."""

from collections import Counter
from functools import cache
from statistics import mean, stdev

import numpy as np


def q_from_log(episodes, n_states, n_actions, discount, step_size, sweeps, initial):
    q = np.full((n_states, n_actions), initial, float)
    for s, a, r, after, ended in sum(episodes, []) * sweeps:
        target = r + (0 if ended else discount) * q[after].max()
        q[s, a] = (1 - step_size) * q[s, a] + step_size * target
    return q


def careful_policy(q, episodes, fallback, min_samples):
    counts = Counter(step[:2] for episode in episodes for step in episode)
    for state, row in enumerate(q):
        trusted = [a for a in range(len(row)) if counts[state, a] >= min_samples]
        fallback[state] = max(trusted, key=row.__getitem__, default=fallback[state])
    return fallback


def expected_decisions(P, terminal, policy, counts, start, horizon):
    """Backwards: the decisions still to come from each state."""

    @cache
    def to_come(state, periods, kind):
        if terminal[state] or not periods:
            return 0
        action = policy[state]
        later = sum(p * to_come(to, periods - 1, kind) for to, p in enumerate(P[state, action]))
        return later + (np.digitize(counts[state, action], [1, 5]) == kind)

    kinds = enumerate(["empty", "thin", "well sampled"])
    return {name: to_come(start, horizon, kind) for kind, name in kinds}


def linear_q_weights(episodes, features, n_actions, discount, step_size, sweeps):
    w = [np.zeros(len(features[0])) for _ in range(n_actions)]
    for s, a, r, after, ended in sum(episodes, []) * sweeps:
        best = max(own.dot(features[after]) for own in w)
        w[a] = (
            w[a]
            + features[s] * (r + discount * best * (not ended) - w[a].dot(features[s])) * step_size
        )
    return np.transpose(w)


def audit_promises(learn, score, data_sets, start):
    rows = []
    for table in (learn(data).tolist() for data in data_sets):
        said, got = max(table[start]), score([row.index(max(row)) for row in table])
        rows.append((said, got, said - got))
    named = zip(["promised", "delivered", "gap"], zip(*rows, strict=True), strict=True)
    return {name: (mean(x), 2 * stdev(x) / len(x) ** 0.5) for name, x in named}
