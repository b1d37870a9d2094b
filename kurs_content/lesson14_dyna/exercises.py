"""Dyna: planning with a learned model."""

from collections.abc import Callable
from random import Random
from statistics import fmean
from typing import Any

import numpy as np

import kurs
from kurs.exercises.kinds import Code, Exercise, Number, Prediction
from kurs.exercises.trials import Case, amount, any_discount
from kurs.measures.routes import route_lengths
from kurs.words import N_, _
from kurs_content.shared.experiments import DATA_SETS

Step = tuple[int, int, float, int, bool]


def planner_or_wanderer() -> tuple[int, str]:
    maze = kurs.book.dyna_maze()
    shortest = route_lengths(maze, kurs.value_iteration(maze).q)

    def run(seed: int, exploration: float, planning_steps: int) -> tuple[bool, int]:
        settings: Any = {"exploration": exploration, "planning_steps": planning_steps}
        runs = kurs.learn_online(maze, "dyna_q", episodes=30, runs=1, seed=seed, **settings)
        return route_lengths(maze, runs.values[0]) == shortest, runs.lengths.sum()

    found = kurs.over_data_sets(lambda seed: [run(seed, 0, 50), run(seed, 1, 0)], DATA_SETS, "all")
    (planner, few), (wanderer, many) = found.mean(axis=0)
    measured = _(
        "Over {runs} runs each, the planner finds it in {planner:.0%} and the wanderer in "
        "{wanderer:.0%}. On average they take {few:,.0f} and {many:,.0f} real steps.",
        runs=DATA_SETS, planner=planner, wanderer=wanderer, few=few, many=many,
    )  # fmt: skip
    return int(np.digitize(wanderer - planner, [-0.1, 0.1])), measured


def mean_target(
    steps: list[tuple], q: np.ndarray, state: int, action: int, discount: float
) -> float:
    targets = [
        reward if ended else reward + discount * max(q[after])
        for s, a, reward, after, ended in steps
        if s == state and a == action
    ]
    return sum(targets) / len(targets) if targets else q[state, action]


def _of(steps: list[Step], state: int, action: int) -> list[Step]:
    return [step for step in steps if step[:2] == (state, action)]


def _slip(
    kept: Callable[[list[Step], int, int], Any] = _of,
    later: Callable[..., float] = lambda row, a, ended, d: d * max(row) * (not ended),
    pooled: Callable[[list[float]], float] = fmean,
) -> Callable[..., float]:
    """`mean_target` with other steps kept, another value after each, or another summary."""

    def slipped(steps: list[Step], q: np.ndarray, s: int, a: int, d: float) -> float:
        targets = [r + later(q[to], a, end, d) for _s, _a, r, to, end in kept(steps, s, a)]
        return pooled(targets) if targets else q[s, a]

    return slipped


def inputs(rng: Random, size: int) -> Case:
    states, actions = (rng.randint(2, 2 + size // 2) for _ in range(2))
    q = np.array([[amount(rng, size) for _ in range(actions)] for _ in range(states)], float)
    cell = rng.randrange(states), rng.randrange(actions)

    def step() -> Step:
        state, action = rng.choice([cell, (rng.randrange(states), rng.randrange(actions))])
        return state, action, amount(rng, size), rng.randrange(states), rng.random() < 0.25

    kinds = [step() for _ in range(1 + size)]
    steps = rng.choices(kinds, k=rng.randint(0, 2 * size))  # so that outcomes repeat
    return steps, q, *cell, any_discount(rng, size)


TABLE = np.array([[1.0, 2.0], [4.0, 8.0]])

EXERCISES: dict[str, Exercise] = {
    "predict": Prediction(
        N_(
            "A planner has 50 planning steps and exploration 0. A wanderer has no planning steps "
            "and exploration 1. After 30 episodes, whose greedy route is the shortest one in more "
            "runs?"
        ),
        {
            N_("The planner's, by over 10 runs in 100"): N_(
                "The planner stops trying new moves, and it cannot plan with a move it never made."
            ),
            N_("They are about level"): N_(
                "Both reach the goal. But only the wanderer goes on trying every move."
            ),
            N_("The wanderer's, by over 10 runs in 100"): "",
        },
        planner_or_wanderer,
        [
            N_("Which moves does each agent still try after its second episode?"),
            N_("Does Q-learning need to follow a route in order to learn its value?"),
        ],
        title=N_("Planner and wanderer"),
    ),
    "reach": Number(
        N_(
            "A model holds 100 cells. Only one cell of the table is above 0, and 2 of the model's "
            "cells lead to its square. What is the chance that 50 planning steps update at least "
            "one of those 2?"
        ),
        1 - 0.98**50,
        "1 − (98 / 100)⁵⁰",
        {
            N_("That is the chance for one planning step. There are 50."): 0.02,
            N_("That is the mean number of hits. The 50 steps may hit twice, or never."): 1,
            N_("That is the chance that all 50 miss."): 0.98**50,
            N_("That counts one useful cell. There are 2."): 1 - 0.99**50,
            N_("A cell can be drawn again: each draw is from all 100."): 1 - 50 * 49 / (100 * 99),
        },
        [
            N_("Each planning step draws one of the 100 cells, whatever was drawn before."),
            N_("Find the chance that all 50 draws miss."),
        ],
        title=N_("What planning picks"),
    ),
    "bonus": Number(
        N_(
            "A move is remembered as paying 0 and leading to a square whose best cell is 0.6. The "
            "best move from the square where it starts is worth 0.62. Hold those two values "
            "fixed, with γ = 0.95 and κ = 0.001. After how many steps untried does its planning "
            "target reach 0.62?"
        ),
        round(((0.62 - 0.95 * 0.6) / 0.001) ** 2),
        "((0.62 − 0.95 × 0.6) / 0.001)²",
        {
            N_("That is √τ. The bonus grows with the square root of the steps."): 50,
            N_("You forgot γ. The next square's value is discounted."): 400,
            N_("The bonus need only fill the gap. The target has the next square's value too."): (
                384_400
            ),
        },
        [N_("The target is 0 + κ√τ + 0.95 × 0.6."), N_("Set it equal to 0.62, and solve for τ.")],
        digits=0,
        title=N_("Waiting for the bonus"),
    ),
    "last": Number(
        N_(
            "A visit to A3 pays 7, 1 or −2, with chances 0.6, 0.3 and 0.1. For A2 the chances are "
            "0.2, 0.3 and 0.5. Each has been tried 1,000 times. What is the chance that the "
            "last-outcome model says that A2 pays more than A3?"
        ),
        0.2 * (0.3 + 0.1) + 0.3 * 0.1,
        "0.2 × (0.3 + 0.1) + 0.3 × 0.1",
        {
            N_("A mean of 1,000 samples would be that safe. This model keeps only one."): 0,
            N_("That counts the ties too, where both last paid the same."): 0.37,
            N_("A2 is also ahead when it last paid 1 and A3 last paid −2."): 0.08,
            N_("That is the chance that A3 is ahead."): 0.63,
        },
        [
            N_("How many of the 1,000 samples does the model keep?"),
            N_("List the pairs of last rewards that put A2 ahead, and add their chances."),
        ],
        title=N_("The last-outcome model"),
    ),
    "code": Code(
        mean_target,
        [
            ([(0, 0, 7, 1, False), (0, 0, -2, 0, False)], TABLE, 0, 0, 0.5),
            ([(0, 0, 7, 1, True)], TABLE, 0, 0, 0.5),
            ([(0, 0, 7, 1, False)], TABLE, 0, 1, 0.5),
        ],
        {
            N_("That is the last-outcome model. Use every step of this cell."): _slip(
                kept=lambda steps, s, a: _of(steps, s, a)[-1:]
            ),
            N_("That uses only the cell's first step. Use them all."): _slip(
                kept=lambda steps, s, a: _of(steps, s, a)[:1]
            ),
            N_("An outcome that happened twice must count twice."): _slip(
                kept=lambda steps, s, a: set(_of(steps, s, a))
            ),
            N_("That mixes in the state's other actions. Match the action too."): _slip(
                kept=lambda steps, s, a: [step for step in steps if step[0] == s]
            ),
            N_("Nothing follows a step that ended the episode. Its target is the reward."): _slip(
                later=lambda row, a, ended, d: d * max(row)
            ),
            N_("You forgot γ. The next value needs the discount."): _slip(
                later=lambda row, a, ended, d: max(row) * (not ended)
            ),
            N_("That takes the same action again. Use the next row's largest cell."): _slip(
                later=lambda row, a, ended, d: d * row[a] * (not ended)
            ),
            N_("That is the sum of the targets. Divide by their number."): _slip(pooled=sum),
            N_("An untried cell has no target. Return the value that it holds."): (
                lambda steps, q, s, a, d: mean_target(steps, q, s, a, d) if _of(steps, s, a) else 0
            ),
        },
        [
            N_("Keep the steps whose state and action match. Work out a target for each."),
            "`reward if ended else reward + discount * max(q[next_state])`",
        ],
        generate=inputs,
        title=N_("Coding a mean target"),
    ),
}
