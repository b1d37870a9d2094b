"""Arrays and sums, where the model answers have running updates."""

import numpy as np


def columns(episodes):
    states, _actions, rewards, after, ended = map(np.array, zip(*sum(episodes, []), strict=True))
    return states, rewards, after, ~ended


def td_errors(episode, values, discount):
    states, rewards, after, going = columns([episode])
    return rewards - values[states] + going * discount * values[after]


def td_zero(episodes, n_states, discount, step_size, sweeps, initial):
    v = np.full(n_states, initial, float)
    for s, _, r, after, ended in sum(episodes, []) * sweeps:
        v[s] = (1 - step_size) * v[s] + step_size * (r + discount * v[after] * (not ended))
    return v


def td_falling(episodes, n_states, discount, sweeps):
    targets = [[] for _ in range(n_states)]

    def value(state):
        return sum(targets[state]) / max(len(targets[state]), 1)

    for s, _, r, after, ended in sum(episodes, []) * sweeps:
        targets[s].append(r + discount * value(after) * (not ended))
    return tuple(map(value, range(n_states)))


def settled_values(episodes, n_states, discount):
    states, rewards, after, going = columns(episodes)
    v, samples = np.zeros(n_states), np.bincount(states, minlength=n_states).clip(1)
    while True:
        old, v = v, np.bincount(states, rewards + going * discount * v[after], n_states) / samples
        if abs(v - old).max() < 1e-5:
            return v


def error_by_step_size(learn, data_sets, step_sizes, exact):
    misses = np.array([[learn(data, size) - exact for size in step_sizes] for data in data_sets])
    errors = np.linalg.norm(misses, axis=2) / len(exact) ** 0.5
    return {"margin": 2 * (errors.var(0) / (len(errors) - 1)) ** 0.5, "mean": errors.mean(0)}
