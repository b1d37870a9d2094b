"""Q-learning's agent, and the slips that an agent's table can show."""

# The solution is shown with the stub's own first line.
# mypy: allow-untyped-defs

from collections.abc import Callable
from typing import Any

import numpy as np

from kurs.exercises.agent_updates import Episodes, Slips
from kurs.words import N_


def my_agent(env, episodes, exploration, step_size, discount, rng):
    q = np.zeros((env.observation_space.n, env.action_space.n))
    for _episode in range(episodes):
        state, info = env.reset()
        over = False
        while not over:
            if rng.random() < exploration:
                action = rng.integers(env.action_space.n)
            else:
                best = np.flatnonzero(q[state] == q[state].max())
                action = rng.choice(best)
            next_state, reward, terminated, truncated, info = env.step(action)
            target = reward if terminated else reward + discount * q[next_state].max()
            q[state, action] += step_size * (target - q[state, action])
            state, over = next_state, terminated or truncated
    return q


TIED = (0, 0, -1, 0), (-1, 0, 0, 0), (0, -1, 0, -1)  # rewards, [state, action]


def _filed_under(row: Callable[..., int]) -> dict[str, Any]:
    def steps(episodes: Episodes) -> Episodes:
        return [[step._replace(state=row(each, step)) for step in each] for each in episodes]

    return {"steps": steps}


def looking_at(value: Callable[..., float]) -> dict[str, Any]:
    """`value` takes the next state's row, and names what else it needs."""
    return {"ahead": lambda q, step, **more: value(q[step.next_state], step=step, q=q, **more)}


def expected_value(row: list[float], exploration: float, **_more: Any) -> float:
    """What an ε-greedy choice from the row is worth."""
    return (1 - exploration) * max(row) + exploration * sum(row) / len(row)


def _fixed_share(size: float) -> dict[str, Any]:
    return {"moved": lambda old, target, _share: old + size * (target - old)}


SLIPS: Slips = {
    N_("Your agent never moves on. After each update, set `state = next_state`."): [
        _filed_under(lambda episode, step: episode[0].state)
    ],
    N_("The update lands in the next state's row. Set `state = next_state` after it."): [
        _filed_under(lambda episode, step: step.next_state)
    ],
    N_("The table holds only the last episode. Make it once, before the loop over episodes."): [
        {"steps": lambda episodes: episodes[-1:]}
    ],
    N_("Only an episode's last step is learned from. Put the update in the loop over steps."): [
        {"steps": lambda episodes: [each[-1:] for each in episodes]}
    ],
    N_("An episode's last step is never learned from. Update first, and then leave the loop."): [
        {"steps": lambda episodes: [each[:-1] for each in episodes if each[1:]]}
    ],
    N_(
        "That is SARSA: your target uses the action taken next. Q-learning's uses the largest "
        "value of the next row."
    ): [looking_at(lambda row, taken, **_more: row[taken])],
    N_(
        "That is Expected SARSA: your target averages over the next row. Q-learning's uses its "
        "largest value."
    ): [
        looking_at(expected_value),
        looking_at(lambda row, **_more: expected_value(row, 1)),
    ],
    N_("Your target uses the same action in the next state. Use that row's largest value."): [
        looking_at(lambda row, step, **_more: row[step.action])
    ],
    N_("Your target uses the best action's number. It needs its value: `max`, not `argmax`."): [
        looking_at(lambda row, **_more: row.index(max(row)))
    ],
    N_("Your target looks at this state's row. It needs the next state's."): [
        looking_at(lambda row, q, step, **_more: max(q[step.state]))
    ],
    N_("The best so far started at 0, but a whole row can be below 0."): [
        looking_at(lambda row, **_more: max(0, *row))
    ],
    N_("Your target is the reward alone. Add `discount` times the next row's largest value."): [
        {"discount": 0}
    ],
    N_("Your target does not use `discount`. Multiply the next row's largest value by it."): [
        {"discount": fixed} for fixed in (1, 0.9, 0.95, 0.99)
    ],
    N_("Your update does not use `step_size`. Move that share of the way to the target."): [
        _fixed_share(size) for size in (1, 0.1, 0.5)
    ],
    N_("You forgot to subtract the old value. The step is α times (target − Q)."): [
        {"moved": lambda old, target, share: old + share * target}
    ],
    N_("The change replaces the old value. Add it to the old value, with `+=`."): [
        {"moved": lambda old, target, share: share * (target - old)}
    ],
    N_("The two shares are swapped. The target gets α, and the old value keeps 1 − α."): [
        {"moved": lambda old, target, share: target + share * (old - target)}
    ],
    N_(
        "Your agent treats a cut-off as a terminal step. When only `truncated` is true, the "
        "future still counts: keep the next row in the target."
    ): [
        {"ends": lambda step: step.terminated or step.truncated},
        {"ends": lambda step: step.truncated},
    ],
    N_(
        "Your agent bootstraps past a terminal step. When `terminated` is true, the target is the "
        "reward alone: the next state's row need not be 0."
    ): [{"ends": lambda step: False}],
}
