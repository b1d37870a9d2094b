"""Beyond the table."""

from bisect import bisect
from random import Random

import numpy as np

import kurs
from kurs.exercises.kinds import Code, Exercise, Number, Prediction
from kurs.exercises.trials import Case, amount


def three_subscribers() -> tuple[int, str]:
    world = kurs.FieldVisits(kurs.WEAR[:3])
    trace = kurs.collect(world, world.hand_rule, 0.2)
    learned = kurs.q_learning(trace), kurs.linear_q_learning(trace)
    table, linear = (kurs.exact_return(world, q.greedy()) for q in learned)
    measured = f"The table scores {table:.2f} and the linear function {linear:.2f}."
    return bisect([-2, 2], linear - table), measured


def linear_value(weights: np.ndarray, classes: list[int], action: int) -> float:
    return sum(weights[3 * i + delay_class, action] for i, delay_class in enumerate(classes))


WEIGHTS = np.array([[1, 0], [2, 5], [4, 1], [10, 3], [20, 8], [40, 6]])


def inputs(rng: Random, size: int) -> Case:
    subscribers = rng.randint(1, 2 + size // 2)
    weights = [[amount(rng, size) for _ in range(subscribers + 1)] for _ in range(3 * subscribers)]
    classes = [rng.randrange(3) for _ in range(subscribers)]
    return np.array(weights, float), classes, rng.randint(0, subscribers)


EXERCISES: dict[str, Exercise] = {
    "predict": Prediction(
        "Shrink the company to three subscribers, and keep the 9,000 steps. Which scores higher?",
        {
            "The table, by more than 2": "A sum over subscribers fits this world well at any size.",
            "Neither: they are within 2": "",
            "The linear function, by more than 2": "Sharing helps when cells lack data. This table "
            "has only 108 cells.",
        },
        three_subscribers,
        ["How many cells does the table have now?", "How many samples is that for each?"],
    ),
    "weights": Number(
        "A company has twelve subscribers. With one weight for each action, subscriber and delay "
        "class, how many weights are there?",
        13 * 12 * 3,
        "13 actions × 12 subscribers × 3 classes",
        {
            "That is the number of features. Each action has its own weights for them.": 12 * 3,
            "Staying home is an action too, so there are thirteen.": 12 * 12 * 3,
            "That is the size of the table. The weights add up per subscriber.": 13 * 3**12,
        },
        ["There are 12 × 3 features.", "Each action has a weight for each feature."],
        digits=0,
    ),
    "step": Number(
        "Eight features are on in a state. The TD error is 10 and α = 0.02. By how much does one "
        "update move the value of that state and action?",
        8 * 0.02 * 10,
        "8 × 0.02 × 10",
        {
            "That is the move of one weight. The value is a sum of eight.": 0.02 * 10,
            "Only the features that are on move: 8 of the 24.": 24 * 0.02 * 10,
        },
        ["Each weight whose feature is on moves by α × error.", "The value is their sum."],
    ),
    "code": Code(
        linear_value,
        [(WEIGHTS, [1, 2], 0), (WEIGHTS, [0, 1], 1), (WEIGHTS[:3], [2], 1)],
        {
            "Every subscriber read A1's weights. Subscriber i's begin at row 3 * i.": (
                lambda w, classes, a: sum(w[c, a] for c in classes)
            ),
            "classes.index finds the first subscriber in a class. Use enumerate.": (
                lambda w, classes, a: sum(w[3 * classes.index(c) + c, a] for c in classes)
            ),
            "Add the weights. Do not average them.": lambda w, classes, a: (
                linear_value(w, classes, a) / len(classes)
            ),
            "The class picks a weight. It does not multiply it.": lambda w, classes, a: sum(
                c * w[3 * i + c, a] for i, c in enumerate(classes)
            ),
        },
        [
            "One feature is on for each subscriber.",
            "For subscriber i it is row 3 * i + classes[i].",
        ],
        generate=inputs,
    ),
}
