"""Forward sums, running means and arrays. Some use up their inputs."""

import numpy as np


def forwards(episode, t, discount):
    rewards = np.array([step[2] for step in episode[t:]])
    return rewards @ discount ** np.arange(len(rewards))


def returns_after(episodes, state, discount):
    for episode in episodes:
        while episode and episode[0][0] != state:
            del episode[0]
    return np.array([forwards(episode, 0, discount) for episode in episodes if episode])


def mean_and_margin(returns):
    spread = np.std(returns, ddof=1)
    return {
        "margin": spread / np.sqrt(len(returns) / 4),
        "spread": spread,
        "mean": np.mean(returns),
    }


def first_visit_values(episodes, n_states, discount):
    values, counts = [0] * n_states, [0.0] * n_states
    for episode in episodes:
        firsts = np.unique([step[0] for step in episode], return_index=True)
        for state, t in zip(*firsts, strict=True):
            counts[state] += 1
            values[state] += (forwards(episode, t, discount) - values[state]) / counts[state]
    return {"values": values, "counts": counts}


def every_visit_q(episodes, n_states, n_actions, discount):
    cells = [[[] for _ in range(n_actions)] for _ in range(n_states)]
    while episodes:
        for t, step in enumerate(episode := episodes.pop()):
            cells[step[0]][step[1]].append(forwards(episode, t, discount))
    return {
        "q": [[np.mean(cell or [0]) for cell in row] for row in cells],
        "counts": [[len(cell) for cell in row] for row in cells],
    }


def judge_estimates(estimate, data_sets, n, horizon, exact, discount):
    for episodes in data_sets:
        del episodes[n:]
        for episode in episodes:
            del episode[horizon:]
    found = [estimate(episodes, discount=discount) for episodes in data_sets]
    means, margins = (np.array([each[key] for each in found]) for key in ("mean", "margin"))
    bias = means.mean() - exact
    held = (means - margins < exact) & (exact < means + margins)
    return {"bias": bias, "typical_error": np.hypot(bias, means.std()), "held": held.mean()}
