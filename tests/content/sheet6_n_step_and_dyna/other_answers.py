"""Matrices, queues and running means, where the model answers have plain loops."""

import numpy as np

# She may use these for the worked examples, in a cell of her own.
FREE_NAMES = "P R exact tuning testing step_sizes terminal"


def n_step_targets(episode, values, n, discount):
    states, _actions, rewards, after, ended = map(np.array, zip(*episode, strict=True))
    errors = rewards + discount * np.where(ended, 0, values[after]) - values[states]
    lag = np.arange(len(episode)) - np.arange(len(episode))[:, None]
    return values[states] + ((lag >= 0) & (lag < n)) * float(discount) ** np.abs(lag) @ errors


def n_step_values(episodes, states, n, step_size, discount):
    """As an agent would run it, and using up its input."""
    values = np.zeros(states)
    for episode in episodes:
        waiting = []
        while episode:
            state, _action, reward, after, ended = episode.pop(0)
            waiting.append((state, reward))
            while len(waiting) == n or (waiting and not episode):
                guess = 0 if ended else values[after]
                target = np.polyval([guess, *(r for _s, r in reversed(waiting))], discount)
                first, _reward = waiting.pop(0)
                values[first] = (1 - step_size) * values[first] + step_size * target
    return values


def tuned_errors(learner, tuning, testing, exact, lengths, step_sizes):
    def error(data, n, size):
        return np.linalg.norm(learner(data, n, size) - exact) / len(exact) ** 0.5

    best = {n: min(step_sizes, key=lambda a: sum(error(d, n, a) for d in tuning)) for n in lengths}
    rows = np.array([[error(data, n, size) for data in testing] for n, size in best.items()])
    return {"errors": rows, "step_sizes": tuple(best.values())}


def model_from_counts(steps, states, actions):
    rows, seen = np.zeros((states, actions, states + 1)), {}
    for s, a, reward, after, ended in steps:
        seen[s, a] = seen.get((s, a), 0) + 1
        sample = np.append(np.eye(states)[after] * (not ended), reward)
        rows[s, a] += (sample - rows[s, a]) / seen[s, a]
    return {"P": rows[..., :-1].tolist(), "R": rows[..., -1].tolist()}


def dyna_table(steps, draws, states, actions, step_size, discount):
    q, cells, outcomes = np.zeros((states, actions)), [], {}
    for (s, a, *outcome), numbers in zip(steps, draws, strict=True):
        cells += [(s, a)] * ((s, a) not in cells)
        outcomes[s, a] = outcome
        picks = np.searchsorted(np.linspace(0, 1, len(cells) + 1), numbers) - 1
        for cell in [(s, a), *(cells[k] for k in picks)]:
            reward, after, ended = outcomes[cell]
            target = reward + (1 - ended) * discount * q[after].max()
            q[cell] = (1 - step_size) * q[cell] + step_size * target
    return q
