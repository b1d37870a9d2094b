"""State."""

from random import Random

import numpy as np

import kurs
from kurs.exercises.kinds import Code, Exercise, Number, Prediction
from kurs.exercises.trials import Case
from kurs.words import N_, _
from kurs_content.shared.experiments import on_average


def pay_of_one_class() -> tuple[int, str]:
    world = kurs.FieldVisits()

    def mean_pay(exploration: float, seed: int) -> float:
        trace = kurs.collect(world, world.hand_rule, exploration, seed=seed)
        return trace.rewards[(trace.actions == 3) & (world.classes[trace.states, 3] == 2)].mean()

    rise = on_average(lambda seed: mean_pay(1, seed) - mean_pay(0, seed))
    measured = rise.report(_("On average, the pay rises by {mean}.", mean=rise))
    return int(np.digitize(rise.mean, [-0.5, 0.5])), measured


def state_number(waits: list[int]) -> int:
    state = 0
    for wait in waits:
        state = 3 * state + min(2, wait // 3)
    return state


def _digits(digits: list[int], base: int = 3) -> int:
    return sum(digit * base**place for place, digit in enumerate(reversed(digits)))


A5_PAY = kurs.FieldVisits().expected_pay[4]  # by wait
A3_CLASS_0 = kurs.FieldVisits().expected_pay[2, :3]
COIN_WAITS = 0.5 ** np.arange(1, 4)  # the shares of a coin's visits that come at waits 0, 1 and 2


def inputs(rng: Random, size: int) -> Case:
    longest = rng.choice([8, 3 * size])
    return ([rng.randint(0, longest) for _ in range(rng.randint(1, size))],)


EXERCISES: dict[str, Exercise] = {
    "code": Code(
        state_number,
        [([4, 0],), ([2, 9],), ([0, 1, 3, 5, 2],), ([6, 14, 0, 3, 7],)],
        {
            N_("A delay class stops at 2, however long the wait."): lambda waits: _digits(
                [wait // 3 for wait in waits]
            ),
            N_("The digits are in reverse. A1 comes first."): lambda waits: state_number(
                waits[::-1]
            ),
            N_("The classes are digits in base 3, not base 10."): lambda waits: _digits(
                [min(2, wait // 3) for wait in waits], 10
            ),
            N_("Divide the wait by 3 before you cap it at 2."): lambda waits: _digits(
                [min(2, wait) for wait in waits]
            ),
        },
        [
            N_("A delay class is `min(2, wait // 3)`."),
            N_("For each class: `state = 3 * state + delay_class`."),
        ],
        generate=inputs,
        title=N_("Numbering the states"),
    ),
    "cells": Number(
        N_("With six subscribers and delay classes only, how many cells does the table have?"),
        3**6 * 7,
        N_("729 states × 7 actions"),
        {
            N_("That is the number of states. Each has a cell for every action."): 3**6,
            N_("Staying home is an action too, so there are seven."): 3**6 * 6,
            N_("That is the table for five subscribers."): 3**5 * 6,
        },
        [N_("A cell is a state together with an action."), N_("There are 3⁶ states.")],
        digits=0,
        title=N_("Counting cells"),
    ),
    "predict": Prediction(
        N_(
            "Take all visits to A4 in delay class 2. "
            "How does their mean pay change when exploration "
            "goes from 0 to 1?"
        ),
        {
            N_("It falls by more than 0.5"): N_("Random moves leave A4 to wear for longer."),
            N_("It stays about the same"): N_(
                "Class 2 holds every wait from 6 up, and the mix of those "
                "waits depends on who is choosing."
            ),
            N_("It rises by more than 0.5"): "",
        },
        pay_of_one_class,
        [
            N_("Which waits belong to class 2?"),
            N_("How long does the hand rule leave anyone in class 2?"),
        ],
        title=N_("Exploration and pay"),
    ),
    "pay": Number(
        N_(
            "A5 wears with chance 0.45 and has waited 2 periods. What does a visit pay on average? "
            "Give two decimals."
        ),
        A5_PAY[2],
        "0.3025 × (−2) + 0.495 × 1 + 0.2025 × 7",
        {
            N_("That is the gain. The visit also costs 2."): A5_PAY[2] + 2,
            N_("That is the pay after one period of wear. There were two."): A5_PAY[1],
            N_("The three conditions are not equally likely. Weigh each by its chance."): (
                kurs.FieldVisits().pay.mean()
            ),
            N_(
                "Condition 1 can come about in two ways: wear in the first period, "
                "or in the second."
            ): (A5_PAY[2] - 0.45 * 0.55),
        },
        [
            N_("Condition 0 has chance 0.55 × 0.55. Condition 2 has 0.45 × 0.45."),
            N_("The rest is 1."),
        ],
        title=N_("A visit's mean pay"),
    ),
    "mix": Number(
        N_(
            "In every period, a crew tosses a fair coin and visits A3 on heads. A visit pays −2, "
            "−0.2 or 2.68 on average, at waits 0, 1 and 2. In the long run, what is the mean pay "
            "of the visits that find A3 in class 0? Give two decimals."
        ),
        float(np.average(A3_CLASS_0, weights=COIN_WAITS)),
        "(4 × (−2) + 2 × (−0.2) + 1 × 2.68) / 7",
        {
            N_("The three waits are not equally common. A longer one needs more tails."): (
                A3_CLASS_0.mean()
            ),
            N_("Those shares are of all visits. Divide by the share that is in class 0."): (
                COIN_WAITS @ A3_CLASS_0
            ),
        },
        [
            N_("After a visit, the next comes at wait 0 with chance 1/2. And at wait 1?"),
            N_("Waits 0, 1 and 2 come in the ratio 4 to 2 to 1."),
        ],
        title=N_("Visits by a coin"),
    ),
}
