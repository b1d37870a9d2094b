"""Returns."""

from bisect import bisect
from collections.abc import Callable
from random import Random

import kurs
from kurs.exercises.kinds import Code, Exercise, Number, Prediction
from kurs.exercises.trials import Case, amount, any_discount
from kurs.words import N_, _


def short_sighted() -> tuple[int, str]:
    world = kurs.FieldVisits(discount=0.5)
    score = kurs.exact_return(world, world.hand_rule)
    measured = _("At discount 0.5 the rule's exact return is {score:.2f}.", score=score)
    return bisect([6, 15], score), measured


def discounted_return(rewards: list[float], discount: float) -> float:
    total = 0.0
    for period, reward in enumerate(rewards):
        total += discount**period * reward
    return total


SUM_MISTAKES: dict[str, Callable[..., float]] = {
    N_("That is the plain sum. Later rewards need their weights."): lambda r, d: sum(r),
    N_("The first reward was discounted too. Period 0 has weight 1."): lambda r, d: (
        d * discounted_return(r, d)
    ),
    N_("The weights run backwards. The last reward gets the smallest."): lambda r, d: (
        discounted_return(r[::-1], d)
    ),
    N_("Every later reward got the same weight. It shrinks again each period."): lambda r, d: (
        sum(r[:1]) + d * sum(r[1:])
    ),
}
PAIR = discounted_return([-2, 7], 0.9)


def inputs(rng: Random, size: int) -> Case:
    periods = rng.randint(1, size if size < 10 else 5 * size)
    return [amount(rng, size) for _ in range(periods)], any_discount(rng, size)


EXERCISES: dict[str, Exercise] = {
    "states": Number(
        N_("A smaller company has four subscribers. How many states does it have?"),
        kurs.FieldVisits(kurs.WEAR[:4]).layout.n_states,
        "3 × 3 × 3 × 3",
        {
            N_("That adds the subscribers' classes. Every combination is a state, so multiply."): 3
            * 4,
            N_("That is 4 × 4 × 4. There are three classes, for each of four subscribers."): 4**3,
            N_("That counts states times actions. Count the states alone."): 3**4 * 5,
        },
        [
            N_("Each subscriber is in one of three delay classes."),
            N_("Two subscribers make 9 states."),
        ],
        digits=0,
        title=N_("Counting states"),
    ),
    "return": Number(
        N_("An episode pays −2, then 7, then 7. The discount is 0.9. What is its return?"),
        discounted_return([-2, 7, 7], 0.9),
        "−2 + 0.9 × 7 + 0.81 × 7",
        {text: bug([-2, 7, 7], 0.9) for text, bug in SUM_MISTAKES.items()},
        [
            N_("The weights are 1, 0.9 and 0.9 × 0.9."),
            N_("Multiply each reward by its weight, then add."),
        ],
        title=N_("A short episode's return"),
    ),
    "code": Code(
        discounted_return,
        [([1, 7], 0.5), ([7], 0.9), ([7, -2, 1, 7], 0.9), ([], 0.9)],
        SUM_MISTAKES,
        [
            N_("`enumerate(rewards)` gives each period with its reward."),
            N_("The weight is `discount**period`."),
        ],
        generate=inputs,
        title=N_("Coding the return"),
    ),
    "predict": Prediction(
        N_("The discount falls from 0.9 to 0.5. What does the hand rule's mean return become?"),
        {
            N_("Under 6"): "",
            N_("Between 6 and 15"): N_(
                "The return does not shrink in step with the discount: the "
                "weights add up to about 10 at 0.9, and to 2 at 0.5."
            ),
            N_("Over 15"): N_(
                "The rule acts the same, but nearly all its rewards now weigh very little."
            ),
        },
        short_sighted,
        [N_("Write down the first four weights for each discount."), N_("Compare their sums.")],
        title=N_("A lower discount"),
    ),
    "endless": Number(
        N_(
            "Suppose that the record is never cut off, and the rewards go −2, 7, −2, 7 and so on "
            "for ever. The discount is 0.9. What is the return? Give two decimals."
        ),
        PAIR / (1 - 0.9**2),
        "G = −2 + 0.9 × 7 + 0.81 × G ⇒ G = 4.3 / 0.19",
        {
            N_("That is the first two periods alone. The later ones count too."): PAIR,
            N_("The pattern repeats after two periods, so the discount applies twice."): PAIR
            / (1 - 0.9),
            N_("That pays the mean, 2.5, in every period. But the loss comes first."): 2.5
            / (1 - 0.9),
            N_("That stops after 30 periods. This run goes on."): discounted_return(
                [-2, 7] * 15, 0.9
            ),
        },
        [
            N_("Call the return G. What is the return from period 2, seen from period 2?"),
            N_("Write G as the first two rewards and a discounted G. Then solve for G."),
        ],
        title=N_("Rewards for ever"),
    ),
}
