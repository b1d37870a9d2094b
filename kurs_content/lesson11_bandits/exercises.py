"""Bandits."""

from random import Random

import numpy as np

import kurs
from kurs.exercises.kinds import Code, Exercise, Number, Prediction
from kurs.exercises.trials import Case, amount, any_discount
from kurs.measures.regret import shortfalls
from kurs.words import N_, _

RUNS, PULLS = 2000, 1000  # as in the lab, so that it shows the same numbers
MEANS = np.array([2, 1.5, 0.5, -1])
GAPS = MEANS.max() - MEANS


def short_memory(seed: int = kurs.SEED) -> tuple[int, str]:
    testbed = kurs.book.testbed(RUNS)

    def regret(step_size: float | str) -> kurs.Estimate:
        runs = kurs.learn_online(
            testbed, "bandit", exploration=0, step_size=step_size, episodes=PULLS, runs=RUNS,
            seed=seed,
        )  # fmt: skip
        return kurs.Estimate(shortfalls(runs).sum(axis=1))

    before, after = regret("average"), regret(1)
    measured = _(
        "Over {runs:,} runs, the mean regret goes from {before} to {after}. One bad reward now "
        "sends the learner to another arm, so the noise does its exploring.",
        runs=RUNS,
        before=before,
        after=after,
    )
    return int(np.digitize(after.mean / before.mean, [0.75, 1.25])), measured


def chances(values: list[float], exploration: float) -> list[float]:
    best = [value == max(values) for value in values]
    at_random = exploration / len(values)
    return [at_random + (1 - exploration) * is_best / sum(best) for is_best in best]


def _mixed(greedy: np.ndarray, strays: np.ndarray, exploration: float) -> np.ndarray:
    """The chances when the greedy pulls go to one set of arms, and the random ones to another."""
    strays = strays if strays.any() else greedy
    return (1 - exploration) * greedy / max(1, greedy.sum()) + exploration * strays / strays.sum()


def _best(values: list[float]) -> np.ndarray:
    return np.equal(values, max(values))


def inputs(rng: Random, size: int) -> Case:
    values = [amount(rng, size) for _arm in range(rng.randint(2, 2 + size))]
    for arm in rng.sample(range(len(values)), rng.randint(0, 2)):
        values[arm] = max(values)
    return values, any_discount(rng, size)


EXERCISES: dict[str, Exercise] = {
    "predict": Prediction(
        N_(
            "Take the greedy learner, with exploration 0. Replace its sample average by a step "
            "size of 1, so that each estimate is just the arm's last reward. What happens to its "
            "mean regret over 1,000 pulls?"
        ),
        {
            N_("It falls by more than a quarter"): "",
            N_("It stays about the same"): N_("The estimates decide which arm is pulled next."),
            N_("It rises by more than a quarter"): N_(
                "The estimates are rougher, but being stuck costs more than that."
            ),
        },
        short_memory,
        [
            N_("Where does the greedy learner's regret come from?"),
            N_("It is on a middling arm, and one reward is bad. What does it do next?"),
        ],
        title=N_("Only the last reward"),
    ),
    "regret": Number(
        N_(
            "Four arms have true means 2, 1.5, 0.5 and −1. An ε-greedy learner with ε = 0.2 has "
            "learned them exactly, and keeps them. On average, how much regret does it add up in "
            "the next 100 pulls?"
        ),
        100 * 0.2 * GAPS.mean(),
        "100 × 0.2 × (0 + 0.5 + 1.5 + 3) / 4",
        {
            N_("It knows the best arm, but it still explores."): 0,
            N_("A random pull picks among all four arms, the best one included."): (
                100 * 0.2 * GAPS[1:].mean()
            ),
            N_("That is the regret if every pull were random."): 100 * GAPS.mean(),
            N_("That is one pull's regret. Regret adds up over the pulls."): 0.2 * GAPS.mean(),
            N_("That is what it earns. Regret is what it loses against the best arm."): (
                100 * np.dot(chances(MEANS.tolist(), 0.2), MEANS)
            ),
            N_("That counts the random pulls. Each costs its arm's shortfall."): 100 * 0.2,
        },
        [
            N_("How many of the pulls are random, on average?"),
            N_("Work out each arm's shortfall. A random pull costs their mean."),
        ],
        title=N_("Adding up regret"),
    ),
    "optimism": Number(
        N_(
            "An arm always pays 1. Its estimate starts at 5, and the step size is 0.1. After how "
            "many pulls of this arm is its estimate first below 2?"
        ),
        next(n for n in range(100) if 1 + (5 - 1) * 0.9**n < 2),
        N_("The estimate is 1 + 4 × 0.9ⁿ. That is 2.02 at n = 13, and 1.92 at n"),
        {
            N_("That holds for a sample average. A constant step moves a tenth of the way."): 1,
            N_("The moves are not all 0.4. They shrink as the estimate nears 1."): 8,
            N_("That shrinks the estimate towards 0. It moves towards the reward, 1."): 9,
            N_("It is still just above 2 then."): 13,
        },
        [
            N_("Follow the gap between the estimate and 1. It starts at 4."),
            N_("Each pull multiplies the gap by 0.9. When is it first below 1?"),
        ],
        digits=0,
        title=N_("How long optimism lasts"),
    ),
    "code": Code(
        chances,
        [([1, 3], 0.5), ([0, 0, 0], 0.3), ([2, -1, 2, 0], 0.2), ([-3, -1], 0), ([1, 1.001], 0.1)],
        {
            N_("A random pull picks among all the arms, the greedy ones included."): (
                lambda values, rate: _mixed(_best(values), ~_best(values), rate)
            ),
            N_("That gives a tie to the first arm. Tied arms share the greedy pulls equally."): (
                lambda values, rate: (
                    rate / len(values) + (1 - rate) * np.eye(len(values))[np.argmax(values)]
                )
            ),
            N_("With a tie, those chances add up to more than 1. Tied arms share 1 − ε."): (
                lambda values, rate: rate / len(values) + (1 - rate) * _best(values)
            ),
            N_("A greedy arm can be picked at random too. Add its share of ε."): (
                lambda values, rate: np.where(
                    _best(values), (1 - rate) / _best(values).sum(), rate / len(values)
                )
            ),
            N_("The two shares are swapped. ε is the chance of a random pull."): (
                lambda values, rate: chances(values, 1 - rate)
            ),
        },
        [
            N_("Every arm gets an equal share of `exploration`."),
            N_("The arms whose value equals `max(values)` share the rest."),
        ],
        generate=inputs,
        title=N_("Each arm's chance"),
    ),
}
