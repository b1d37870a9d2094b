"""Lists and recounting, where the model answers keep totals. The agent's are in its tests."""

import math

import numpy as np


def ucb_pulls(rewards, c):
    paid, pulled = [[] for _ in rewards[0]], []
    while rewards:
        t = len(pulled) + 1
        sums = [
            np.mean(p) + math.sqrt(c * c * math.log(t) / len(p)) if p else math.inf for p in paid
        ]
        pulled.append(sums.index(max(sums)))
        paid[pulled[-1]].append(rewards.pop(0)[pulled[-1]])
    return np.array(pulled)


def regret_by_run(learner, setting, tables, means):
    runs = [learner(table, setting) for table in np.array(tables)]
    return [
        [t * max(means) - sum(means[a] for a in run[:t]) for t in range(1, len(run) + 1)]
        for run in runs
    ]


def double_q_pass(q, steps, coins, step_size, discount):
    for k, (s, a, r, after, ended) in enumerate(steps):
        mine, other = q[::-1] if coins[k] else q
        pick = max(range(len(mine[after])), key=lambda b: mine[after][b])
        mine[s][a] = (1 - step_size) * mine[s][a] + step_size * (
            r + discount * other[after][pick] * (not ended)
        )
    return q[0], q[1]
