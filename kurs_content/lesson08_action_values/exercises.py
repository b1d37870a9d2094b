"""Action values."""

from collections.abc import Callable
from itertools import product
from random import Random
from typing import Any

import numpy as np

import kurs
from kurs.exercises.kinds import Code, Exercise, Number, Prediction
from kurs.exercises.trials import Case, amount, any_discount, fraction
from kurs.words import N_, _
from kurs_content.shared.experiments import on_average


def gloomy_start() -> tuple[int, str]:
    world = kurs.FieldVisits()

    def experiment(seed: int) -> float:
        trace = kurs.collect(world, world.hand_rule, seed=seed)
        usual, gloomy = (kurs.q_learning(trace, initial=value).greedy() for value in (0, -20))
        return kurs.exact_return(world, gloomy) - kurs.exact_return(world, usual)

    change = on_average(experiment)
    measured = change.report(_("On average, the exact return changes by {mean}.", mean=change))
    return int(np.digitize(change.mean, [-0.5, 0.5])), measured


def q_update(
    q: np.ndarray,
    state: int,
    action: int,
    reward: float,
    next_state: int,
    discount: float,
    step_size: float,
) -> float:
    target = reward + discount * max(q[next_state])
    return q[state, action] + step_size * (target - q[state, action])


def _towards(later: Callable[..., float]) -> Callable[..., float]:
    """An update whose target is the reward plus later(row, next row, action, discount)."""
    return lambda q, s, a, r, after, d, step: (
        q[s, a] + step * (r + later(q[s], q[after], a, d) - q[s, a])
    )


MISTAKES: dict[str, Any] = {
    N_("That uses the taken action's value in the next state. The max belongs there."): _towards(
        lambda row, next_row, a, d: d * next_row[a]
    ),
    N_("That takes the max of this state's row. Use the next state's."): _towards(
        lambda row, next_row, a, d: d * max(row)
    ),
    N_("That averages the next row. Take its largest value."): _towards(
        lambda row, next_row, a, d: d * np.mean(next_row)
    ),
    N_("You forgot γ. The next value needs the step's discount."): _towards(
        lambda row, next_row, a, d: max(next_row)
    ),
    N_("That is the bare target. Move only a fraction α of the way to it."): (
        lambda q, s, a, r, after, d, step: r + d * max(q[after])
    ),
    N_("You forgot to subtract the old value. The step is α times (target − Q)."): (
        lambda q, s, a, r, after, d, step: q[s, a] + step * (r + d * max(q[after]))
    ),
    N_("The two shares are swapped. The target gets α, and the old value keeps 1 − α."): (
        lambda q, s, a, r, after, d, step: q_update(q, s, a, r, after, d, 1 - step)
    ),
    N_("The value has not moved: there is no update yet."): lambda q, s, a, *_: q[s, a],
}
TABLE = np.array([[20.0, 25.0], [10.0, 30.0]])
STEP = TABLE, 0, 0, 1, 1, 0.9, 0.1
ROWS = np.array(list(product([-1, 1], repeat=3)))  # all equally likely


def inputs(rng: Random, size: int) -> Case:
    states, actions = (rng.randint(2, 2 + size // 2) for _ in range(2))
    q = np.array([[amount(rng, size) for _ in range(actions)] for _ in range(states)], float)
    step = rng.randrange(states), rng.randrange(actions), amount(rng, size), rng.randrange(states)
    return q, *step, any_discount(rng, size), fraction(rng, size)


EXERCISES: dict[str, Exercise] = {
    "update": Number(
        N_(
            "A state's row is (20, 25). The first action is taken and pays 1. "
            "The next state's row is "
            "(10, 30). With α = 0.1 and γ = 0.9, what does the first cell become?"
        ),
        q_update(*STEP),
        "20 + 0.1 × (1 + 0.9 × 30 − 20)",
        {text: bug(*STEP) for text, bug in MISTAKES.items()},
        [
            N_("The target uses the largest value of the next row."),
            N_("Move a tenth of the way to it."),
        ],
        title=N_("One Q-learning update"),
    ),
    "code": Code(
        q_update,
        [
            (TABLE / 5, 0, 0, 7, 1, 0.9, 0.5),
            (TABLE, 0, 1, 7, 1, 0, 0.5),
            (-TABLE, 1, 1, -2, 0, 0.9, 0.5),
        ],
        MISTAKES
        | {
            N_("That bootstraps past a terminal state. Use the step's discount: there it is 0."): (
                _towards(lambda row, next_row, a, d: 0.9 * max(next_row))
            ),
            N_("The best so far started at 0, but a whole row can be below 0."): _towards(
                lambda row, next_row, a, d: d * max(0, *next_row)
            ),
        },
        [
            N_("`q[next_state]` is the next state's row."),
            "`target = reward + discount * max(q[next_state])`",
        ],
        generate=inputs,
        title=N_("Coding Q-learning"),
    ),
    "predict": Prediction(
        N_(
            "At exploration 0, lower the initial value from 0 to −20. What happens to the greedy "
            "policy's exact return?"
        ),
        {
            N_("It falls by more than 0.5"): N_(
                "Tried cells climb above either start, and still win."
            ),
            N_("It stays about the same"): "",
            N_("It rises by more than 0.5"): N_("In a state never seen, all six cells still tie."),
        },
        gloomy_start,
        [
            N_("Which cell wins in a state that the trace has seen?"),
            N_("And in a state that it has not?"),
        ],
        title=N_("A lower initial value"),
    ),
    "loop": Number(
        N_(
            "A cell has one sample. "
            "It paid 7 and led back to the same state, where this cell is the "
            "largest. With γ = 0.9, what value do endless sweeps give it?"
        ),
        7 / (1 - 0.9),
        "Q = 7 + 0.9 × Q ⇒ Q = 7 / (1 − 0.9)",
        {
            N_("That is the reward alone. The target adds γ times the cell itself."): 7,
            N_("That counts two steps. Each sweep feeds the result back in."): 7 + 0.9 * 7,
            N_("The first 7 is not discounted."): 0.9 * 7 / (1 - 0.9),
        },
        [N_("The cell stops moving when it equals its target."), N_("Solve Q = 7 + 0.9 × Q.")],
        title=N_("Back to the same state"),
    ),
    "luck": Number(
        N_(
            "A state has three actions. Each ends the episode, and pays 1 or −1 on its own toss of "
            "a fair coin. Each cell holds the reward of its only sample. On average over data "
            "sets, what is the row's largest cell? Give two decimals."
        ),
        ROWS.max(axis=1).mean(),
        "1 × 7/8 − 1 × 1/8",
        {
            N_("That is what each action is truly worth. The max picks the luckiest cell."): (
                ROWS.mean()
            ),
            N_("Not always. Sometimes all three samples are −1."): ROWS.max(),
            N_("That is the chance that the largest is 1. Otherwise it is −1, and not 0."): (
                np.mean(ROWS.max(axis=1) == 1)
            ),
        },
        [
            N_("There are eight rows, all equally likely."),
            N_("In how many of them is the largest cell −1?"),
        ],
        title=N_("A row's largest cell"),
    ),
}
