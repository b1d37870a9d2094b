"""Sheet 5's pass of double Q-learning over given steps."""

from collections.abc import Callable
from functools import partial
from random import Random
from typing import Any

import numpy as np

from kurs.exercises.trials import Case
from kurs.homework.tasks import Part, Task
from kurs.words import N_
from kurs_content.shared.worlds import Array, Step


def double_q_pass(
    q: Array, steps: list[Step], coins: list[int], step_size: float, discount: float
) -> Array:
    """Both tables, indexed [table, state, action] like `q`, after one pass over the steps.

    A step is (state, action, reward, next_state, terminated). Its coin, 0 or 1, names the table
    that it updates. Of tied next actions, that table picks the lowest.
    """
    q = np.array(q, dtype=float)
    for (state, action, reward, next_state, terminated), coin in zip(steps, coins, strict=True):
        target = reward
        if not terminated:
            picked = q[coin, next_state].argmax()
            target += discount * q[1 - coin, next_state, picked]
        q[coin, state, action] += step_size * (target - q[coin, state, action])
    return q


def _pass(
    q: Array,
    steps: list[Step],
    coins: list[int],
    step_size: float,
    discount: float,
    ahead: Callable[..., float] = lambda own, other: other[own.index(max(own))],
    ends: bool = True,
) -> Array:
    """`ahead` takes the next state's row in the table that is updated, and in the other."""
    q = np.array(q, dtype=float).tolist()
    for (state, action, reward, onward, terminated), coin in zip(steps, coins, strict=True):
        later = 0 if terminated and ends else ahead(q[coin][onward], q[1 - coin][onward])
        row = q[coin][state]
        row[action] += step_size * (reward + discount * later - row[action])
    return q


def _is_clear(case: Case, ties: bool) -> bool:
    """Rounding decides no pick. If `ties`, an exact tie decides one."""
    gaps = []

    def note(own: list[float], other: list[float]) -> float:
        gaps.append(max(own) - sorted(own)[-2])
        return other[own.index(max(own))]

    _pass(*case, ahead=note)  # type: ignore[misc]
    return 0 in gaps if ties else min(gaps, default=1) > 1e-3


def _case(rng: Random, size: int, ending: float, both: bool = True, ties: bool = False) -> Case:
    """With `ties`, halves and quarters keep every sum exact."""
    states, actions = 2 + size // 5, 2 + size // 4
    top, unit = 2 if ties else 9, 1 if size < 4 else 0.25
    while True:
        cells = [float(rng.randint(-top, top)) for _ in range(2 * states * actions)]
        steps = [
            (
                rng.randrange(states),
                rng.randrange(actions),
                unit * rng.randint(-9, 9),
                rng.randrange(states),
                rng.random() < ending,
            )
            for _ in range(size if size < 4 or ties else 2 * size)
        ]
        coins = [rng.randrange(2) * both for _ in steps]
        rates = [0.5, 0.5] if size < 4 or ties else [rng.randint(1, 20) / 20 for _ in range(2)]
        case = np.reshape(cells, (2, states, actions)).tolist(), steps, coins, *rates
        if _is_clear(case, ties):
            return case


def _with(change: Callable[..., Any]) -> Callable[..., Any]:
    return lambda *case: _pass(*change(*case))


ALONE = N_("The table that is updated both picks and judges, as in Q-learning. The other judges.")
SWAPPED = N_("The parts are swapped. The table that is updated picks, and the other judges.")
DOUBLE = Task(
    double_q_pass,
    [
        Part(N_("terminal steps alone"), partial(_case, ending=1)),
        Part(
            N_("no terminal step, and coins that are all 0"),
            partial(_case, ending=0, both=False),
            2,
        ),
        Part(N_("no terminal step, and both coins"), partial(_case, ending=0), 2),
        Part(N_("steps of both kinds"), partial(_case, ending=0.4)),
        Part(N_("ties"), partial(_case, ending=0, ties=True)),
    ],
    {
        ALONE: partial(_pass, ahead=lambda own, other: max(own)),
        N_("The other table both picks and judges. The table that is updated picks."): (
            partial(_pass, ahead=lambda own, other: max(other))
        ),
        SWAPPED: partial(_pass, ahead=lambda own, other: own[other.index(max(other))]),
        N_("You bootstrap past a terminal step. There, the target is the reward alone."): (
            partial(_pass, ends=False)
        ),
        N_("Every step updates table 0. Its coin says which table to update."): (
            _with(lambda q, steps, coins, *rates: (q, steps, [0] * len(coins), *rates))
        ),
        N_("The coins are read the wrong way round. Coin 0 updates `q[0]`."): (
            _with(lambda q, steps, coins, *rates: (q, steps, [1 - c for c in coins], *rates))
        ),
        N_("Your target does not use `discount`."): _with(lambda *case: (*case[:4], 1)),
        N_("That gives a tie to the highest action. It goes to the lowest."): (
            partial(_pass, ahead=lambda own, other: other[::-1][own[::-1].index(max(own))])
        ),
    },
)
