"""State."""

from random import Random

import numpy as np

import kurs
from kurs.exercises.experiments import on_average
from kurs.exercises.kinds import Code, Exercise, Number, Prediction
from kurs.exercises.trials import Case
from kurs.labs.course import WORLD


def pay_of_one_class() -> tuple[int, str]:
    def mean_pay(exploration: float, seed: int) -> float:
        trace = kurs.collect(WORLD, WORLD.hand_rule, exploration, seed=seed)
        return trace.rewards[(trace.actions == 3) & (WORLD.classes[trace.states, 3] == 2)].mean()

    rise, measured = on_average(lambda seed: mean_pay(1, seed) - mean_pay(0, seed), "the rise")
    return int(np.digitize(rise, [-0.5, 0.5])), measured


def state_number(waits: list[int]) -> int:
    state = 0
    for wait in waits:
        state = 3 * state + min(2, wait // 3)
    return state


def _digits(digits: list[int], base: int = 3) -> int:
    return sum(digit * base**place for place, digit in enumerate(reversed(digits)))


def inputs(rng: Random, size: int) -> Case:
    longest = rng.choice([8, 3 * size])
    return ([rng.randint(0, longest) for _ in range(rng.randint(1, size))],)


EXERCISES: dict[str, Exercise] = {
    "predict": Prediction(
        "Take all visits to A4 in delay class 2. How does their mean pay change when exploration "
        "goes from 0 to 1?",
        {
            "It falls by more than 0.5": "Random moves leave A4 to wear for longer.",
            "It stays about the same": "Class 2 holds every wait from 6 up, and the mix of those "
            "waits depends on who is choosing.",
            "It rises by more than 0.5": "",
        },
        pay_of_one_class,
        ["Which waits belong to class 2?", "How long does the hand rule leave anyone in class 2?"],
    ),
    "pay": Number(
        "A5 wears with chance 0.45 and has waited 2 periods. What does a visit pay on average? "
        "Give two decimals.",
        WORLD.expected_pay[4, 2],
        "0.3025 × (−2) + 0.495 × 1 + 0.2025 × 7",
        {
            "That is the gain. The visit also costs 2.": WORLD.expected_pay[4, 2] + 2,
            "That is the pay after one period of wear. There were two.": WORLD.expected_pay[4, 1],
            "The three conditions are not equally likely. Weigh each by its chance.": (
                WORLD.pay.mean()
            ),
            "Condition 1 can come about in two ways: wear in the first period, or in the second.": (
                WORLD.expected_pay[4, 2] - 0.45 * 0.55
            ),
        },
        ["Condition 0 has chance 0.55 × 0.55. Condition 2 has 0.45 × 0.45.", "The rest is 1."],
    ),
    "cells": Number(
        "With six subscribers and delay classes only, how many cells does the table have?",
        3**6 * 7,
        "729 states × 7 actions",
        {
            "That is the number of states. Each has a cell for every action.": 3**6,
            "Staying home is an action too, so there are seven.": 3**6 * 6,
            "That is the table for five subscribers.": 3**5 * 6,
        },
        ["A cell is a state together with an action.", "There are 3⁶ states."],
        digits=0,
    ),
    "code": Code(
        state_number,
        [([4, 0],), ([2, 9],), ([0, 1, 3, 5, 2],), ([6, 14, 0, 3, 7],)],
        {
            "A delay class stops at 2, however long the wait.": lambda waits: _digits(
                [wait // 3 for wait in waits]
            ),
            "The digits are in reverse. A1 comes first.": lambda waits: state_number(waits[::-1]),
            "The classes are digits in base 3, not base 10.": lambda waits: _digits(
                [min(2, wait // 3) for wait in waits], 10
            ),
            "Divide the wait by 3 before you cap it at 2.": lambda waits: _digits(
                [min(2, wait) for wait in waits]
            ),
        },
        ["A delay class is min(2, wait // 3).", "For each class: state = 3 * state + delay_class."],
        generate=inputs,
    ),
}
