"""Judging a policy from a log."""

from collections.abc import Callable
from math import prod
from random import Random

import numpy as np

import kurs
from kurs import book
from kurs.exercises.kinds import Code, Exercise, Number, Prediction
from kurs.exercises.trials import Case, amount, any_discount
from kurs.words import N_, _

Episodes = list[list[float]]


def with_no_exploration(seed: int = kurs.SEED) -> tuple[int, str]:
    robot, policy = book.recycling_robot(horizon=3), ["search", "recharge"]
    logs = (kurs.collect(robot, ["search", "search"], rate, seed=seed) for rate in (1, 0))
    before, after = (kurs.logged_return(log, policy, "importance") for log in logs)
    measured = _(
        "They go from {before:.0f} to {after:.0f}. Importance sampling then says {estimate:.2f}, "
        "and the exact return is {exact:.2f}.",
        before=before.effective_samples, after=after.effective_samples, estimate=after.mean,
        exact=kurs.exact_return(robot, policy),
    )  # fmt: skip
    return int(np.digitize(after.effective_samples, [1, before.effective_samples])), measured


def weighted_return(
    rewards: list[list[float]], ratios: list[list[float]], discount: float
) -> float:
    total, weights = 0.0, np.ones(len(rewards))
    for t in range(len(rewards[0])):
        weights = weights * [episode[t] for episode in ratios]
        if weights.sum() > 0:
            paid = [episode[t] for episode in rewards]
            total += discount**t * float(weights @ paid) / weights.sum()
    return total


def _weighing(
    weight: Callable[[list[float], int], float] = lambda ratios, t: prod(ratios[: t + 1]),
    divisor: Callable[[list[float]], float] = sum,
) -> Callable[[Episodes, Episodes, float], float]:
    """An estimator that gives step t of an episode weight(its ratios, t)."""

    def estimate(rewards: Episodes, ratios: Episodes, discount: float) -> float:
        total = 0.0
        for t, paid in enumerate(zip(*rewards, strict=True)):
            weights = [weight(episode, t) for episode in ratios]
            total += discount**t * np.dot(weights, paid) / (divisor(weights) or 1)
        return total

    return estimate


def inputs(rng: Random, size: int) -> Case:
    episodes, steps = (range(rng.randint(1, 2 + size // 2)) for _ in range(2))
    options = [0, 0.5, 1, 2, 2, 3] if size <= 6 else [0, 0.001, 0.02, 0.3, 0.75, 1, 1.25, 6, 30]
    rewards = [[amount(rng, size) for _ in steps] for _ in episodes]
    ratios = [[rng.choice(options) for _ in steps] for _ in episodes]
    return rewards, ratios, any_discount(rng, size)


EXERCISES: dict[str, Exercise] = {
    "predict": Prediction(
        N_(
            "The robot makes another log of 300 episodes, with horizon 3. This time exploration is "
            "0, so it always searches. What happens to the effective episodes of importance "
            "sampling, for the same new policy?"
        ),
        {
            N_("They fall to 0"): N_(
                "While the battery stays high, the rule and the new policy agree. Those episodes "
                "keep their weight."
            ),
            N_("They fall, but not to 0"): N_(
                "No random action spoils an episode now. All those that stay high follow the "
                "policy, with equal weights."
            ),
            N_("They rise"): "",
        },
        with_no_exploration,
        [
            N_("In which state do the rule and the new policy agree?"),
            N_("Half the episodes start high, and a search keeps it so with chance 0.8."),
        ],
        title=N_("A log with no exploration"),
    ),
    "decision": Number(
        N_(
            "An episode has two steps, which pay 5 and then 12. The behaviour policy gave its two "
            "actions the chances 0.5 and 0.8. The new policy gives them 0.75 and 0.2. With "
            "γ = 0.9, what does per-decision importance sampling make of this one episode?"
        ),
        1.5 * 5 + 0.9 * 1.5 * 0.25 * 12,
        "1.5 × 5 + 0.9 × 1.5 × 0.25 × 12",
        {
            N_("That is plain importance sampling. The first reward needs only the first ratio."): (
                1.5 * 0.25 * (5 + 0.9 * 12)
            ),
            N_("The second reward needs both ratios: the first action led to it too."): (
                1.5 * 5 + 0.9 * 0.25 * 12
            ),
            N_("The ratios are upside down. The new policy's chance goes on top."): (
                5 / 1.5 + 0.9 * 12 / (1.5 * 0.25)
            ),
            N_("The second reward needs its discount."): 1.5 * 5 + 1.5 * 0.25 * 12,
            N_("Divide each of the new policy's chances by the behaviour policy's."): (
                0.75 * 5 + 0.9 * 0.75 * 0.2 * 12
            ),
        },
        [
            N_("The two ratios are 0.75 / 0.5 and 0.2 / 0.8."),
            N_("Each reward is weighted by the product of the ratios up to its own step."),
        ],
        title=N_("Weights per decision"),
    ),
    "effective": Number(
        N_(
            "A log has 100 episodes. Sixty have weight 0, and 39 have weight 1. The last has "
            "weight 61. How many effective episodes is the log worth?"
        ),
        (39 + 61) ** 2 / (39 + 61**2),
        "(39 + 61) × (39 + 61) / (39 + 61 × 61)",
        {
            N_("That many follow the policy. Their weights are far from equal."): 40,
            N_("That is the sum of the weights. Square it, and divide by the sum of squares."): 100,
            N_("The sum on top is squared too."): 100 / (39 + 61**2),
            N_("Below the line, each of the 39 weights is squared on its own."): (
                100**2 / (39**2 + 61**2)
            ),
        },
        [
            N_("Work out the sum of the weights, and the sum of their squares."),
            N_("One episode holds most of the weight, so expect a small number."),
        ],
        title=N_("Counting effective episodes"),
    ),
    "robust": Number(
        N_(
            "An episode is cut off after one step. A model says that the new policy earns 4.2 from "
            "its state, and that the logged action pays 5.5 there. It really paid 7. That action "
            "had chance 0.2 in the log, and has 0.5 under the new policy. What does the doubly "
            "robust estimator make of this episode?"
        ),
        4.2 + 2.5 * (7 - 5.5),
        "4.2 + 0.5 / 0.2 × (7 − 5.5)",
        {
            N_("The error is measured from the logged action's value, not the state's."): (
                4.2 + 2.5 * (7 - 4.2)
            ),
            N_("Start from the state's value. The new policy may take another action."): (
                5.5 + 2.5 * (7 - 5.5)
            ),
            N_("The error needs its weight."): 4.2 + (7 - 5.5),
            N_("The ratio is upside down."): 4.2 + 0.4 * (7 - 5.5),
            N_("The error is what happened minus what the model said."): 4.2 - 2.5 * (7 - 5.5),
            N_("That is importance sampling alone. Weigh only the model's error."): 2.5 * 7,
        },
        [
            N_("Start from the model's value of the state, and add a weighted error."),
            N_("Nothing follows the step, so its target is just the reward."),
        ],
        title=N_("A doubly robust estimate"),
    ),
    "code": Code(
        weighted_return,
        [([[1], [4]], [[2], [1]], 0.5), ([[1, 2], [4, 8]], [[2, 1], [1, 2]], 0.5)],
        {
            N_("Divide by the sum of that step's weights, not by the number of episodes."): (
                _weighing(divisor=len)
            ),
            N_("Divide each step's weighted rewards by the sum of its weights."): (
                _weighing(divisor=lambda weights: 1)
            ),
            N_("A weight is the product of the ratios so far, not this step's ratio alone."): (
                _weighing(lambda ratios, t: ratios[t])
            ),
            N_("That uses the whole episode's weight. Later ratios must not touch a reward."): (
                _weighing(lambda ratios, t: prod(ratios))
            ),
            N_("A reward's weight includes the ratio of its own step."): (
                _weighing(lambda ratios, t: prod(ratios[:t]))
            ),
            N_("Ratios are multiplied along an episode, not added."): (
                _weighing(lambda ratios, t: sum(ratios[: t + 1]))
            ),
            N_("Each step's mean needs its discount."): (
                lambda rewards, ratios, discount: weighted_return(rewards, ratios, 1)
            ),
            N_("The first step is not discounted."): (
                lambda rewards, ratios, d: d * weighted_return(rewards, ratios, d)
            ),
        },
        [
            N_("Loop over the steps. Keep one weight for each episode, and multiply it as you go."),
            "`total += discount**t * np.dot(weights, paid) / sum(weights)`",
        ],
        generate=inputs,
        title=N_("The weighted estimator"),
    ),
}
