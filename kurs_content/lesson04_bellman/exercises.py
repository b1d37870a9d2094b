"""Bellman equations."""

from bisect import bisect
from random import Random

import numpy as np

import kurs
from kurs.exercises.kinds import Code, Exercise, Number, Prediction
from kurs.exercises.trials import Case, amount, any_discount
from kurs.words import N_, ngettext
from kurs.worlds.examples import RIGHT_THEN_DOWN, SMALL_MAP


def costly_wandering() -> tuple[int, str]:
    grid = kurs.Grid(SMALL_MAP, step_cost=0.1)
    value = kurs.evaluate_policy(grid, grid.random_policy)[0, 0]
    measured = ngettext(
        "V(0,0) is {value:.2f}: the walk takes {n} move on average.",
        "V(0,0) is {value:.2f}: the walk takes {n} moves on average.",
        round((1 - value) / 0.1),
        value=value,
    )
    return bisect([-1, 0], value), measured


def backup(reward: float, next_value: float, terminal: bool, discount: float) -> float:
    if terminal:
        return reward
    return reward + discount * next_value


def _above_goal(last_step: str = "added", discount: float = 0.9) -> float:
    grid = kurs.Grid(SMALL_MAP, discount=discount, last_step=last_step)
    return kurs.evaluate_policy(grid, RIGHT_THEN_DOWN)[0, 2]


CHANCES, ROW = np.array([0.5, 0.25, 0.25, 0]), np.array([2, 8, 4, 10])


def _tossing(discount: float) -> float:
    grid = kurs.Grid(SMALL_MAP, discount=discount)
    right_or_down = np.tile([0, 0.5, 0.5, 0], (9, 1))
    return kurs.evaluate_policy(grid, right_or_down)[1, 2]


def inputs(rng: Random, size: int) -> Case:
    return amount(rng, size), amount(rng, size), rng.random() < 0.4, any_discount(rng, size)


EXERCISES: dict[str, Exercise] = {
    "discounted": Number(
        N_(
            "Keep the step cost of 0.04, added to the goal's reward, and the policy right, "
            "then down. "
            "With discount 0.9, what is V(0,2)? Give three decimals."
        ),
        _above_goal(),
        "V(1,2) = 0.96 ⇒ V(0,2) = −0.04 + 0.9 × 0.96",
        {
            N_("That is the value at discount 1. The next value needs its 0.9."): _above_goal(
                discount=1
            ),
            N_("The last move's cost was dropped. Entering the goal pays 0.96."): _above_goal(
                "replaced"
            ),
            N_("The goal was given a value of 1. A terminal state is worth 0."): _above_goal()
            + 0.9**2,
            N_("The first move's cost was discounted. Only what follows it is."): 0.9
            * (-0.04 + 0.96),
        },
        [
            N_("Start at the goal, which is worth 0, and find V(1,2)."),
            N_("Then V(0,2) = −0.04 + 0.9 × V(1,2)."),
        ],
        digits=3,
        title=N_("A discounted value"),
    ),
    "code": Code(
        backup,
        [(1, 10, False, 0.5), (1, 10, True, 0.5), (-2, 4, False, 0.9), (0.96, 1, True, 1)],
        {
            N_("It bootstraps past a terminal state. After the end there is nothing to add."): (
                lambda r, v, end, d: r + d * v
            ),
            N_("The next value needs the discount."): lambda r, v, end, d: backup(r, v, end, 1),
            N_("The last move still pays its reward."): lambda r, v, end, d: (
                0 if end else r + d * v
            ),
            N_("The reward is paid now, so it is not discounted."): lambda r, v, end, d: (
                r if end else d * (r + v)
            ),
        },
        [N_("Deal with the terminal case first."), N_("Otherwise add the discounted next value.")],
        generate=inputs,
        title=N_("Coding a backup"),
    ),
    "predict": Prediction(
        N_(
            "The policy moves at random, every move costs 0.1, and the discount is 1. "
            "What is V(0,0)?"
        ),
        {
            N_("Below −1"): "",
            N_("Between −1 and 0"): N_(
                "A random walk bumps into edges and doubles back many times."
            ),
            N_("Above 0"): N_(
                "The shortest path has four moves, but a random walk seldom takes it."
            ),
        },
        costly_wandering,
        [
            N_("V(0,0) is 1 minus 0.1 for each move."),
            N_("Guess how many random moves reach the goal."),
        ],
        title=N_("Moving at random"),
    ),
    "mixture": Number(
        N_(
            "In one state the four actions have Q = 2, 8, 4 and 10. "
            "The policy takes them with chances "
            "0.5, 0.25, 0.25 and 0. What is V there?"
        ),
        float(CHANCES @ ROW),
        "0.5 × 2 + 0.25 × 8 + 0.25 × 4 + 0 × 10",
        {
            N_("That is the largest Q. This policy never takes that action."): ROW.max(),
            N_("That weighs the actions equally. Use the policy's chances."): ROW.mean(),
            N_("That is the Q of the likeliest action. V mixes them all."): ROW[0],
        },
        [N_("V is the policy's average of Q."), N_("Multiply each Q by its chance, then add.")],
        title=N_("From Q to V"),
    ),
    "coin": Number(
        N_(
            "At (1,2) a policy tosses a fair coin. On heads it goes down into the goal, which pays "
            "0.96. On tails it goes right, bumps the edge, gets −0.04 and must toss again. "
            "With discount 0.9, what is V(1,2)? Give three decimals."
        ),
        _tossing(0.9),
        "V = 0.5 × 0.96 + 0.5 × (−0.04 + 0.9 × V) ⇒ V = 0.46 / 0.55",
        {
            N_("That counts one move. After a bump, the square's own value is still to come."): (
                0.5 * 0.96 - 0.5 * 0.04
            ),
            N_("That goes straight down after a bump. This policy tosses again."): (
                0.5 * 0.96 + 0.5 * _above_goal()
            ),
            N_("That is the value at discount 1. The next value needs its 0.9."): _tossing(1),
        },
        [
            N_("Write the Bellman expectation equation for this square."),
            N_("V(1,2) is on both sides. Solve for it."),
        ],
        digits=3,
        title=N_("A coin beside the goal"),
    ),
}
