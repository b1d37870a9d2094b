"""Sheet 1's model answers. Each stands alone, since it is shown in a cell of its own."""

from collections.abc import Callable
from typing import Any

import numpy as np

from kurs_content.shared.worlds import Array


def look_ahead(P: Array, R: Array, terminal: Array, values: Array, discount: float) -> Array:
    """Q[state, action]: the mean of the reward plus the discounted value of the next state.

    A terminal state is worth 0, whatever `values` says. Its own row of Q is all 0.
    """
    later = np.where(terminal, 0, values)
    q = (P * (R + discount * later)).sum(axis=2)
    q[terminal] = 0
    return q


def policy_values(P: Array, R: Array, terminal: Array, policy: Array, discount: float) -> Array:
    """The value of each state under policy[state, action], to within 0.0001.

    A terminal state is worth 0. The discount is below 1.
    """
    chances = policy[:, :, None] * P
    chances[terminal] = 0
    rewards = (chances * R).sum(axis=(1, 2))
    moves = chances.sum(axis=1)
    return np.linalg.solve(np.eye(len(P)) - discount * moves, rewards)


def iterate_values(
    P: Array, R: Array, terminal: Array, discount: float, tolerance: float
) -> dict[str, Any]:
    """Value iteration from zeros, with two arrays. A terminal state stays at 0.

    Stop after the first sweep whose bound on the error is at most `tolerance`.
    Return {"values": the values after that sweep, "sweeps": how many sweeps were made}.
    """
    values, sweeps = np.zeros(len(P)), 0
    while True:
        q = (P * (R + discount * values)).sum(axis=2)
        new = np.where(terminal, 0, q.max(axis=1))
        change = np.abs(new - values).max()
        values, sweeps = new, sweeps + 1
        if discount / (1 - discount) * change <= tolerance:
            return {"values": values, "sweeps": sweeps}


def iterate_policies(
    exact_q: Callable[..., Array],
    P: Array,
    R: Array,
    terminal: Array,
    actions: list[int],
    discount: float,
) -> dict[str, Any]:
    """Policy iteration, starting from the policy that takes actions[state].

    exact_q(P, R, terminal, actions, discount) gives a policy's Q[state, action].
    A state keeps its action if none is better. Otherwise it takes the first of the best.
    Return {"actions": the last policy, "rounds": how many policies were evaluated}.
    """
    rounds = 0
    while True:
        q = exact_q(P, R, terminal, actions, discount)
        rounds += 1
        improved = [
            action if row[action] == row.max() else int(row.argmax())
            for action, row in zip(actions, q, strict=True)
        ]
        if improved == list(actions):
            return {"actions": improved, "rounds": rounds}
        actions = improved


def promised_and_earned(
    plan: Callable[..., Array],
    evaluate: Callable[..., Array],
    models: list[Array],
    P: Array,
    R: Array,
    terminal: Array,
    start: int,
    discount: float,
) -> dict[str, Any]:
    """Plan on each model, and score its greedy policy in the true world, P.

    plan(model, R, terminal, discount) gives the model's Q*[state, action].
    evaluate(P, R, terminal, policy, discount) gives the values of policy[state, action].
    Return {"promised": [...], "earned": [...]}: values of `start`, one for each model, in order.
    """
    promised, earned = [], []
    for model in models:
        q = plan(model, R, terminal, discount)
        greedy = np.eye(q.shape[1])[q.argmax(axis=1)]
        promised.append(q[start].max())
        earned.append(evaluate(P, R, terminal, greedy, discount)[start])
    return {"promised": promised, "earned": earned}


# The rest is printed in the sheet, where it calls the student's own functions.


def exact_q(P: Array, R: Array, terminal: Array, actions: list[int], discount: float) -> Array:
    """Q[state, action] of the policy that takes actions[state]."""
    policy = np.eye(P.shape[1])[list(actions)]
    values = np.array(policy_values(P, R, terminal, policy, discount))
    return np.round(look_ahead(P, R, terminal, values, discount), 8)


def plan(model: Array, R: Array, terminal: Array, discount: float) -> Array:
    """Q*[state, action], if the model's chances are the true ones."""
    values = np.array(iterate_values(model, R, terminal, discount, 0.001)["values"])
    return np.array(look_ahead(model, R, terminal, values, discount))
