"""Dynamic programming."""

from bisect import bisect
from itertools import pairwise
from random import Random

import numpy as np

import kurs
from kurs.exercises.kinds import Code, Exercise, Number, Prediction
from kurs.exercises.trials import Case, amount, any_discount
from kurs.words import N_, ngettext
from kurs.worlds.examples import SLIPPERY_MAP


def in_place_gain() -> tuple[int, str]:
    grid = kurs.Grid(SLIPPERY_MAP, discount=0.95)
    two, one = (kurs.value_iteration(grid, in_place=flag).iterations - 1 for flag in (False, True))
    measured = (
        ngettext("Two arrays need {n} sweep.", "Two arrays need {n} sweeps.", two),
        ngettext("Working in place needs {n} sweep.", "Working in place needs {n} sweeps.", one),
    )
    return bisect([0.55, 1.001], one / two), " ".join(measured)


def best_value(actions: list[list[tuple]], values: list[float], discount: float) -> float:
    totals = []
    for outcomes in actions:
        total = 0.0
        for chance, reward, next_state, terminal in outcomes:
            later = 0 if terminal else values[next_state]
            total += chance * (reward + discount * later)
        totals.append(total)
    return max(totals)


LANDINGS = np.dot([0.8, 0.1, 0.1], [0.8, 0.4, 0.2])


def inputs(rng: Random, size: int) -> Case:
    values = [amount(rng, size) for _ in range(1 + size * 2 // 3)]

    def outcomes() -> list[tuple]:
        parts = 10 if size < 10 else 1000
        cuts = [0, *sorted(rng.sample(range(1, parts), rng.randint(0, size // 2))), parts]
        chances = [(high - low) / parts for low, high in pairwise(cuts)]
        return [
            (chance, amount(rng, size), rng.randrange(len(values)), rng.random() < 0.3)
            for chance in chances
        ]

    return (
        [outcomes() for _ in range(rng.randint(1, 2 + size // 2))],
        values,
        any_discount(rng, size),
    )


EXERCISES: dict[str, Exercise] = {
    "code": Code(
        best_value,
        [
            ([[(1, 1, 0, False)], [(1, 3, 0, False)]], [10], 0.5),
            ([[(1, 1, 0, True)]], [10], 0.5),
            ([[(1, -2, 0, False)]], [0], 0.9),
            ([[(0.8, 0, 0, False), (0.2, 1, 1, False)], [(1, 1, 1, False)]], [10, 2], 0.9),
        ],
        {
            N_("That is the mean over actions. The optimality backup takes the largest."): (
                lambda actions, v, d: np.mean([best_value([a], v, d) for a in actions])
            ),
            N_("It bootstraps past a terminal state. After the end there is nothing to add."): (
                lambda actions, v, d: best_value([[(*o[:3], 0) for o in a] for a in actions], v, d)
            ),
            N_("Each outcome must be weighed by its chance."): lambda actions, v, d: best_value(
                [[(1, *o[1:]) for o in a] for a in actions], v, d
            ),
            N_("The best so far started at 0, but every action may be worth less."): (
                lambda actions, v, d: max(0, best_value(actions, v, d))
            ),
            N_("The next value needs the discount."): lambda actions, v, d: best_value(
                actions, v, 1
            ),
        },
        [
            N_("Find each action's Q as a sum over its outcomes."),
            N_("Return the largest of those sums."),
        ],
        generate=inputs,
        title=N_("A state's best value"),
    ),
    "bound": Number(
        N_(
            "At discount 0.8, the largest change in the last sweep was 0.05. "
            "At most how far is any "
            "value from V*?"
        ),
        0.05 * 0.8 / (1 - 0.8),
        "0.05 × 0.8 / (1 − 0.8)",
        {
            N_("That is the last change. All the later changes add to the error."): 0.05,
            N_("That is only the next sweep's change. Add all those after it."): 0.05 * 0.8,
            N_("That counts the last change too. It is already made."): 0.05 / (1 - 0.8),
        },
        [
            N_("Each change is at most 0.8 times the one before."),
            "`0.8 + 0.8² + … = 0.8 / (1 − 0.8)`",
        ],
        title=N_("How far from the best"),
    ),
    "predict": Prediction(
        N_(
            "Take the slippery map with Slip at 0. "
            "Sweeps run from the top left to the bottom right. "
            "How many sweeps does working in place need, against two arrays?"
        ),
        {
            N_("About half as many, or fewer"): N_(
                "News travels from the goal, against the order of the "
                "sweep, so it mostly moves one square a sweep either way."
            ),
            N_("The same, or a few fewer"): "",
            N_("More"): N_("Working in place reads values that are at least as fresh."),
        },
        in_place_gain,
        [
            N_("Where is the goal?"),
            N_("A new value helps only the squares that come later in the sweep."),
        ],
        title=N_("Working in place"),
    ),
    "slip": Number(
        N_(
            "A move costs 0.04 and the discount is 0.9. "
            "With chance 0.8 it reaches a square worth 0.8. "
            "With chance 0.1 each, it slips to squares worth 0.4 and 0.2. What is the move's Q?"
        ),
        -0.04 + 0.9 * LANDINGS,
        "−0.04 + 0.9 × (0.8 × 0.8 + 0.1 × 0.4 + 0.1 × 0.2)",
        {
            N_("That leaves out the slips. Average over all three squares."): -0.04 + 0.9 * 0.8,
            N_("The next values need the discount."): -0.04 + LANDINGS,
            N_("The move's cost is missing."): 0.9 * LANDINGS,
        },
        [
            N_("First find the mean value of the square where you land."),
            N_("Discount it and add the reward."),
        ],
        title=N_("A slippery move"),
    ),
    "far": Number(
        N_(
            "Moves are free and never slip. A goal that pays 1 is two moves from the start. "
            "A goal that pays 3 is five moves away, in the other direction. "
            "At what discount above 0 are the two equally good? Give two decimals."
        ),
        (1 / 3) ** (1 / 3),
        "γ × 1 = γ⁴ × 3 ⇒ γ = ∛(1/3)",
        {
            N_("The far goal is three moves further, so it is discounted three more times."): 1 / 3,
            N_("The near goal is discounted too. It pays on the second move."): (1 / 3) ** (1 / 4),
            N_("Both goals are discounted. Only the gap between their distances counts."): (1 / 3)
            ** (1 / 5),
        },
        [
            N_("The first move's reward has weight 1. Write each path's return with γ in it."),
            N_("Set the two returns equal, and divide both by γ."),
        ],
        title=N_("A near goal and a far one"),
    ),
}
