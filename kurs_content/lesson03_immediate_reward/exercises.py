"""Immediate reward."""

from bisect import bisect
from collections.abc import Callable
from itertools import product
from random import Random

import numpy as np

import kurs
from kurs.exercises.kinds import Code, Exercise, Number, Prediction
from kurs.exercises.trials import Case, amount
from kurs.words import N_, _
from kurs_content.shared.experiments import on_average


def without_exploration() -> tuple[int, str]:
    world = kurs.FieldVisits()

    def experiment(seed: int) -> float:
        table = kurs.mean_rewards(kurs.collect(world, world.hand_rule, seed=seed))
        return kurs.exact_return(world, table.greedy())

    score, rungs = on_average(experiment), kurs.ladder()
    measured = score.report(_("On average, the policy's exact return is {mean}.", mean=score))
    why = _("Where the rule's move lost money, an untried cell's 0 looks better and wins.")
    return bisect([rungs.random, rungs.hand_rule - 1], score.mean), f"{measured} {why}"


def best_tried(means: list[float], counts: list[int], fallback: int) -> int:
    tried = [action for action, count in enumerate(counts) if count > 0]
    if not tried:
        return fallback
    return max(tried, key=lambda action: means[action])


PAID = [-2] * 2 + [1] * 3 + [7] * 5
NOW, LATER = kurs.FieldVisits().expected_pay[2, 2:4]
CHANCES = {-2: 0.7, 1: 0.2, 7: 0.1}


def _chance_of(happens: Callable[[int, int], bool]) -> float:
    """Over a cell's two samples."""
    return sum(CHANCES[a] * CHANCES[b] for a, b in product(CHANCES, repeat=2) if happens(a, b))


def inputs(rng: Random, size: int) -> Case:
    counts = [rng.choice([0, 1, rng.randint(1, size**2)]) for _ in range(2 + size // 2)]
    means = [amount(rng, size) if count else 0 for count in counts]
    if rng.random() < 0.1:  # a close race
        means = [round(means[0] + rng.randint(0, 2) / 1000, 3) if count else 0 for count in counts]
    elif rng.random() < 0.1:  # nothing tried
        means, counts = [0] * len(means), [0] * len(means)
    return means, counts, rng.randrange(len(counts))


EXERCISES: dict[str, Exercise] = {
    "mean": Number(
        N_(
            "A cell has ten samples. It paid −2 twice, 1 three times and 7 five times. "
            "What is its mean reward?"
        ),
        sum(PAID) / len(PAID),
        "(2 × (−2) + 3 × 1 + 5 × 7) / 10",
        {
            N_("That is the total. Divide by the number of samples."): sum(PAID),
            N_("That weighs the three rewards equally. They came 2, 3 and 5 times."): sum(set(PAID))
            / 3,
            N_("That is the best reward. The cell holds the mean."): max(PAID),
        },
        [N_("Add up all ten rewards."), N_("Divide by ten.")],
        title=N_("A cell's mean reward"),
    ),
    "predict": Prediction(
        N_(
            "At exploration 0, the table sees only the rule's moves. What does its "
            "greedy policy score?"
        ),
        {
            N_("Less than the random policy"): "",
            N_("Between the random policy and the hand rule"): N_(
                "The crew can repeat it for ever."
            ),
            N_("About the same as the hand rule, or more"): N_("It soon leaves the rule's states."),
        },
        without_exploration,
        [N_("Each state then has one tried action."), N_("Some of the rule's visits lose money.")],
        title=N_("Only the rule's moves"),
    ),
    "waiting": Number(
        N_(
            "A visit to A3 pays 2.68 now, or 4.696 next period. The discount is 0.9. "
            "Seen from now, "
            "how much more is the later visit worth? Give two decimals."
        ),
        0.9 * LATER - NOW,
        "0.9 × 4.696 − 2.68",
        {
            N_("The later reward needs its weight, 0.9."): LATER - NOW,
            N_("Only the later reward is discounted."): 0.9 * (LATER - NOW),
            N_("That is the later visit's worth. Subtract the visit now."): 0.9 * LATER,
        },
        [N_("A reward one period ahead has weight 0.9."), N_("Subtract what the visit pays now.")],
        title=N_("Now or later"),
    ),
    "luck": Number(
        N_(
            "A visit pays −2, 1 or 7 with chances 0.7, 0.2 and 0.1, so on average it loses money. "
            "Its cell has two independent samples. What is the chance that their mean is above "
            "the 0 of staying home? Give two decimals."
        ),
        _chance_of(lambda a, b: a + b > 0),
        "(1 − 0.9 × 0.9) + 0.2 × 0.2",
        {
            N_("That is the chance for one sample. The cell holds the mean of two."): _chance_of(
                lambda a, b: a > 0
            ),
            N_("They need not both be above 0. A 7 outweighs a −2."): _chance_of(
                lambda a, b: min(a, b) > 0
            ),
            N_("That counts the pairs with a 7. One other pair has a mean above 0."): _chance_of(
                lambda a, b: 7 in (a, b)
            ),
            N_("One sample above 0 is not always enough. A 1 does not outweigh a −2."): _chance_of(
                lambda a, b: max(a, b) > 0
            ),
        },
        [
            N_("List the nine pairs of rewards. Which have a sum above 0?"),
            N_("A pair's chance is the product of its two chances."),
        ],
        title=N_("Two samples"),
    ),
    "code": Code(
        best_tried,
        [([-2, 0], [4, 0], 1), ([1, 7, 4], [9, 1, 3], 0), ([0, 0], [0, 0], 1), ([5, 5], [1, 2], 1)],
        {
            N_("An untried cell took part. Its 0 is not a measurement."): lambda v, n, fallback: (
                np.argmax(v) if any(n) else fallback
            ),
            N_("That is the largest cell of all. Look at counts, too."): lambda v, n, _: np.argmax(
                v
            ),
            N_("Return the action's number, not its mean."): lambda v, n, fallback: (
                v[best_tried(v, n, 0)] if any(n) else fallback
            ),
            N_("With no tried action, return the fallback."): lambda v, n, _: best_tried(v, n, 0),
            N_("The best so far started at 0, but every tried mean may be 0 or less."): (
                lambda v, n, fallback: best_tried(v, n, 0) if max(v) > 0 else fallback
            ),
            N_(
                "The best so far started at 0, with action 0. Every tried mean may be below that."
            ): (lambda v, n, fallback: best_tried(v, n, 0) * (max(v) > 0) if any(n) else fallback),
            N_("That is a place in your list of tried actions. Return the action's own number."): (
                lambda v, n, fallback: (
                    np.count_nonzero(n[: best_tried(v, n, 0)]) if any(n) else fallback
                )
            ),
            N_("A tie goes to the first action."): lambda v, n, fallback: (
                len(v) - 1 - best_tried(v[::-1], n[::-1], 0) if any(n) else fallback
            ),
        },
        [
            N_("First list the actions with `counts[action] > 0`."),
            N_("`max` takes a `key=` function."),
        ],
        generate=inputs,
        title=N_("The best action tried"),
    ),
}
