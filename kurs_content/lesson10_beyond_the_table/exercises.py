"""Beyond the table."""

from bisect import bisect
from random import Random

import numpy as np

import kurs
from kurs.exercises.kinds import Code, Exercise, Number, Prediction
from kurs.exercises.trials import Case, amount
from kurs.words import N_, _
from kurs_content.shared.experiments import on_average


def three_subscribers() -> tuple[int, str]:
    world = kurs.FieldVisits(kurs.WEAR[:3])

    def experiment(seed: int) -> float:
        trace = kurs.collect(world, world.hand_rule, 0.2, seed=seed)
        learned = kurs.q_learning(trace), kurs.linear_q_learning(trace)
        table, linear = (kurs.exact_return(world, q.greedy()) for q in learned)
        return linear - table

    lead = on_average(experiment)
    measured = lead.report(_("On average, the linear function leads by {mean}.", mean=lead))
    remark = _("A smaller step size would narrow the lead.")
    return bisect([-1, 1], lead.mean), f"{measured} {remark}"


def linear_value(weights: np.ndarray, classes: list[int], action: int) -> float:
    return sum(weights[3 * i + delay_class, action] for i, delay_class in enumerate(classes))


WEIGHTS = np.array([[1, 0], [2, 5], [4, 1], [10, 3], [20, 8], [40, 6]])
IN_COMMON = (kurs.FieldVisits().classes == (0, 0, 1, 1, 0)).sum(axis=1)  # features, by state


def inputs(rng: Random, size: int) -> Case:
    subscribers = rng.randint(1, 2 + size // 2)
    weights = [[amount(rng, size) for _ in range(subscribers + 1)] for _ in range(3 * subscribers)]
    classes = [rng.randrange(3) for _ in range(subscribers)]
    return np.array(weights, float), classes, rng.randint(0, subscribers)


EXERCISES: dict[str, Exercise] = {
    "step": Number(
        N_(
            "Eight features are on in a state. The TD error is 10 and α = 0.02. "
            "By how much does one "
            "update move the value of that state and action?"
        ),
        8 * 0.02 * 10,
        "8 × 0.02 × 10",
        {
            N_("That is the move of one weight. The value is a sum of eight."): 0.02 * 10,
            N_("Only the features that are on move: 8 of the 24."): 24 * 0.02 * 10,
        },
        [N_("Each weight whose feature is on moves by α × error."), N_("The value is their sum.")],
        title=N_("One update with features"),
    ),
    "predict": Prediction(
        N_(
            "Shrink the company to three subscribers, and keep the 9,000 steps. "
            "The table now has only "
            "108 cells. With step size 0.1 for the table and 0.005 for the linear function, which "
            "scores higher on average over data sets?"
        ),
        {
            N_("The table, by more than 1"): N_(
                "A sum over subscribers fits this small world well too."
            ),
            N_("Neither: they are within 1"): N_(
                "On many data sets they are close. On some the table "
                "falls far behind, and that pulls its mean down."
            ),
            N_("The linear function, by more than 1"): "",
        },
        three_subscribers,
        [
            N_("Are the 9,000 samples spread evenly over the cells?"),
            N_("What did one lucky thin cell do in lesson 09?"),
        ],
        title=N_("A smaller company"),
    ),
    "weights": Number(
        N_(
            "A company has twelve subscribers. "
            "With one weight for each action, subscriber and delay "
            "class, how many weights are there?"
        ),
        13 * 12 * 3,
        N_("13 actions × 12 subscribers × 3 classes"),
        {
            N_("That is the number of features. Each action has its own weights for them."): 12 * 3,
            N_("Staying home is an action too, so there are thirteen."): 12 * 12 * 3,
            N_("That is the size of the table. The weights add up per subscriber."): 13 * 3**12,
        },
        [N_("There are 12 × 3 features."), N_("Each action has a weight for each feature.")],
        digits=0,
        title=N_("Counting weights"),
    ),
    "shared": Number(
        N_(
            "With five subscribers, one update moves the weights of visiting A3 that are on in "
            "state (0,0,1,1,0). In how many of the 243 states does the value of visiting A3 change?"
        ),
        int(np.count_nonzero(IN_COMMON)),
        "243 − 2 × 2 × 2 × 2 × 2",
        {
            N_("That is so in a table. Here other states use the same weights."): 1,
            N_("Some states have no feature in common with this one."): len(IN_COMMON),
            N_("Those are the states that do not change."): int(np.sum(IN_COMMON == 0)),
            N_("Those share one given feature. Any of the five is enough."): 3**4,
        },
        [
            N_("Count the states whose value does not change."),
            N_("In those, each subscriber is in one of its two other classes."),
        ],
        digits=0,
        title=N_("How far an update reaches"),
    ),
    "code": Code(
        linear_value,
        [(WEIGHTS, [1, 2], 0), (WEIGHTS, [0, 1], 1), (WEIGHTS[:3], [2], 1)],
        {
            N_("Every subscriber read A1's weights. Subscriber i's begin at row `3 * i`."): (
                lambda w, classes, a: sum(w[c, a] for c in classes)
            ),
            N_("`classes.index` finds the first subscriber in a class. Use `enumerate`."): (
                lambda w, classes, a: sum(w[3 * classes.index(c) + c, a] for c in classes)
            ),
            N_("Add the weights. Do not average them."): lambda w, classes, a: (
                linear_value(w, classes, a) / len(classes)
            ),
            N_("The class picks a weight. It does not multiply it."): lambda w, classes, a: sum(
                c * w[3 * i + c, a] for i, c in enumerate(classes)
            ),
        },
        [
            N_("One feature is on for each subscriber."),
            N_("For subscriber i it is row `3 * i + classes[i]`."),
        ],
        generate=inputs,
        title=N_("Coding a linear value"),
    ),
}
