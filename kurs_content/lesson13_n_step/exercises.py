"""Targets that look n steps ahead."""

from collections.abc import Callable
from math import ceil
from random import Random

import numpy as np

import kurs
from kurs import book
from kurs.exercises.kinds import Code, Exercise, Number, Prediction
from kurs.exercises.trials import Case, amount, any_discount
from kurs.words import N_, _


def later_on(seed: int = kurs.SEED) -> tuple[int, str]:
    walk, runs = book.random_walk(19, left=-1), 100
    exact = kurs.evaluate_policy(walk, walk.layout.random_policy).values

    def error(n: int) -> kurs.Estimate:
        learned = kurs.evaluate_online(walk, n=n, step_size=0.1, episodes=100, runs=runs, seed=seed)
        return kurs.Estimate(np.sqrt(np.mean((learned.values - exact)[:, 1:-1] ** 2, axis=1)))

    one, eight = error(1), error(8)
    measured = _(
        "Over {runs} runs, the RMS error is {one} with n = 1, and {eight} with n = 8.",
        runs=runs, one=one, eight=eight,
    )  # fmt: skip
    return int(np.digitize(eight.mean - one.mean, [-0.03, 0.03])), measured


def blend(
    rewards: list[float], values: list[float], weights: list[float], discount: float
) -> float:
    total = seen = 0.0
    for k, reward in enumerate(rewards):
        seen += discount**k * reward
        total += weights[k] * (seen + discount ** (k + 1) * values[k])
    return total


def _blending(target: Callable[..., float]) -> Callable[..., float]:
    """A blend whose n-step target is target(the first n rewards, the value after them, γ, n)."""
    return lambda rewards, values, weights, d: sum(
        weight * target(rewards[:n], values[n - 1], d, n) for n, weight in enumerate(weights, 1)
    )


def _seen(rewards: list[float], discount: float) -> float:
    return sum(discount**k * reward for k, reward in enumerate(rewards))


def inputs(rng: Random, size: int) -> Case:
    steps = rng.randint(1, 1 + size)
    rewards, values = ([amount(rng, size) for _ in range(steps)] for _ in range(2))
    parts = 4 if size <= 6 else 1000
    cuts = sorted(rng.randint(0, parts) for _ in range(steps - 1))
    weights = (np.diff([0, *cuts, parts]) / parts).tolist()
    return rewards, values, weights, any_discount(rng, size)


def _moved(target: float) -> float:
    return 20 + 0.5 * (target - 20)


EXERCISES: dict[str, Exercise] = {
    "predict": Prediction(
        N_(
            "At step size 0.1, n = 8 has about half the error of n = 1 after 10 episodes. Both go "
            "on at that step size. Which has the smaller error after episode 100?"
        ),
        {
            N_("n = 8, by more than 0.03"): N_(
                "The longer target forgets the initial values sooner. Once both have forgotten "
                "them, it is pulled about more by the last few walks."
            ),
            N_("Neither: they are within 0.03"): N_(
                "A constant step size never stops chasing its targets, so noisier targets leave "
                "a larger error."
            ),
            N_("n = 1, by more than 0.03"): "",
        },
        later_on,
        [
            N_("Early on, most of the error comes from the initial values. And later?"),
            N_("Which of the two targets varies more from one visit to the next?"),
        ],
        title=N_("Short and long targets"),
    ),
    "cut": Number(
        N_(
            "Four-step SARSA updates a cell that holds 20. Its action pays 7 and the next pays −2. "
            "Then the episode is cut off, in a state whose row is (10, 30). There the learner "
            "explores, and picks the first action. With α = 0.5 and γ = 0.9, what does the cell "
            "become?"
        ),
        _moved(7 - 0.9 * 2 + 0.9**2 * 10),
        "20 + 0.5 × (7 − 0.9 × 2 + 0.81 × 10 − 20)",
        {
            N_("That takes the row's largest cell. SARSA takes the action that was picked."): (
                _moved(7 - 0.9 * 2 + 0.9**2 * 30)
            ),
            N_("The episode was cut off, and did not end. The target still needs its guess."): (
                _moved(7 - 0.9 * 2)
            ),
            N_("Only two steps were taken, so the guess is discounted twice, not four times."): (
                _moved(7 - 0.9 * 2 + 0.9**4 * 10)
            ),
            N_("The guess lies two steps ahead, so it is discounted twice."): (
                _moved(7 - 0.9 * 2 + 0.9 * 10)
            ),
            N_("The second reward needs a discount too."): _moved(7 - 2 + 0.9**2 * 10),
            N_("That is the bare target. Move only a fraction α of the way to it."): (
                7 - 0.9 * 2 + 0.9**2 * 10
            ),
        },
        [
            N_("There are only two rewards to use. What stands in for the rest?"),
            N_("The target is 7 + γ × (−2) + γ² × the cell of the action picked."),
        ],
        title=N_("An episode cut off"),
    ),
    "reach": Number(
        N_(
            "Every episode goes straight down a corridor in 20 moves, and only the last move pays. "
            "All values start at 0. With three-step TD, in which episode does the first state's "
            "value first change? The first episode is number 1."
        ),
        ceil(20 / 3),
        N_("The news goes back 3 states an episode. After 18 of the 20, one more: 18 / 3 + 1"),
        {
            N_("By then the news has gone back 18 states, and it has 20 to go."): 6,
            N_("That is one-step TD. Each episode now takes the news further."): 20,
            N_("That is Monte Carlo. Three steps from the start, every value is still 0."): 1,
            N_("The news goes back three states in every episode, not only in the first."): 18,
        },
        [
            N_("Which states have a target other than 0 in the first episode?"),
            N_("In the second, which targets end on one of those states?"),
        ],
        digits=0,
        title=N_("Down a corridor"),
    ),
    "code": Code(
        blend,
        [([1], [10], [1], 0.5), ([1, 2], [10, 20], [0.5, 0.5], 0.5)],
        {
            N_("The guess of an n-step target is discounted n times, not once."): _blending(
                lambda r, v, d, n: _seen(r, d) + d * v
            ),
            N_("The guess needs one more discount than the last reward before it."): _blending(
                lambda r, v, d, n: _seen(r, d) + d ** (n - 1) * v
            ),
            N_("The rewards need their discounts too."): _blending(
                lambda r, v, d, n: sum(r) + d**n * v
            ),
            N_("The first reward is not discounted."): _blending(
                lambda r, v, d, n: d * _seen(r, d) + d**n * v
            ),
            N_("An n-step target holds all of the first n rewards, not only the last."): _blending(
                lambda r, v, d, n: d ** (n - 1) * r[-1] + d**n * v
            ),
            N_("Each target needs its guess: the value of the state where it stops."): _blending(
                lambda r, v, d, n: _seen(r, d)
            ),
            N_("That gives every target the same weight. Use `weights`."): (
                lambda r, v, w, d: blend(r, v, [1 / len(w)] * len(w), d)
            ),
        },
        [
            N_("Keep a running sum of the discounted rewards. Each target adds one guess to it."),
            "`target = seen + discount ** (k + 1) * values[k]`",
        ],
        generate=inputs,
        title=N_("Blending targets"),
    ),
}
