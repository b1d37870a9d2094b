"""Monte Carlo."""

from bisect import bisect
from random import Random

import kurs
from kurs.exercises.kinds import Code, Exercise, Number, Prediction
from kurs.exercises.trials import Case, amount, any_discount
from kurs.words import N_, _
from kurs.worlds.examples import SMALL_MAP


def short_runs() -> tuple[int, str]:
    grid = kurs.Grid(SMALL_MAP)
    exact = kurs.evaluate_policy(grid, grid.random_policy)[0, 0]

    def holds(seed: int) -> bool:
        returns = kurs.episode_returns(kurs.collect(grid, grid.random_policy, 0, 5, seed))
        return abs(returns.mean - exact) <= 2 * returns.standard_error

    share = kurs.over_data_sets(holds, 500, "all").mean()
    return bisect([0.75, 0.93], share), _("In {share:.0%} of them it does.", share=share)


def first_visit_returns(states: list[str], rewards: list[float], discount: float) -> dict:
    returns, later = {}, 0.0
    for t in reversed(range(len(states))):
        later = rewards[t] + discount * later
        returns[states[t]] = later  # an earlier visit overwrites a later one
    return returns


def _from_each_step(rewards: list[float], discount: float) -> list[float]:
    steps = [str(t) for t in range(len(rewards))]
    return [first_visit_returns(steps, rewards, discount)[step] for step in steps]


FIRST, SECOND = _from_each_step([1, 2, 4], 1)[::2]


def inputs(rng: Random, size: int) -> Case:
    steps = rng.randint(1, size if size < 10 else 3 * size)
    states = rng.choices("ABCDEFGH"[: 2 + size // 2], k=steps)
    return states, [amount(rng, size) for _ in states], any_discount(rng, size)


EXERCISES: dict[str, Exercise] = {
    "every": Number(
        N_(
            "An episode is in states A, B, A and then ends. Its rewards are 1, 2 and 4. "
            "With discount 1, what is the every-visit estimate of V(A)?"
        ),
        (FIRST + SECOND) / 2,
        "((1 + 2 + 4) + 4) / 2",
        {
            N_("That is the first-visit estimate. The second visit has a return too."): FIRST,
            N_("That is the return after the second visit alone."): SECOND,
            N_("That averages A's rewards. Average its returns, which run to the end."): (1 + 4)
            / 2,
            N_("That is the sum of the two returns. Take their mean."): FIRST + SECOND,
        },
        [N_("Find the return from each of A's two visits to the end."), N_("Average the two.")],
        title=N_("The every-visit estimate"),
    ),
    "code": Code(
        first_visit_returns,
        [(["A", "B"], [1, 4], 0.5), (["A", "B", "A"], [1, 2, 4], 1), (["B", "B"], [7, -2], 0.9)],
        {
            N_("That keeps each state's last visit. Keep the first."): lambda s, r, d: dict(
                zip(s, _from_each_step(r, d), strict=True)
            ),
            N_("Later rewards need the discount."): lambda s, r, d: first_visit_returns(s, r, 1),
            N_(
                "Every later reward got the same weight. It shrinks again each step."
            ): lambda s, r, d: {
                state: r[t] + d * sum(r[t + 1 :]) for t, state in reversed(list(enumerate(s)))
            },
            N_(
                "That is the reward alone. A return runs to the end of the episode."
            ): lambda s, r, d: first_visit_returns(s, r, 0),
            N_("Rewards from before the visit were counted. Start at the visit."): lambda s, r, d: (
                dict.fromkeys(s, _from_each_step(r, d)[0])
            ),
        },
        [
            N_("Walk backwards: `later = reward + discount * later`."),
            N_("Store it under the state each time."),
        ],
        generate=inputs,
        title=N_("First-visit returns"),
    ),
    "error": Number(
        N_("144 returns have a spread of 6. What is the standard error of their mean?"),
        6 / 144**0.5,
        "6 / √144",
        {
            N_("Divide by the square root of the number of returns."): 6 / 144,
            N_("That is the spread of single returns. Their mean varies less."): 6,
            N_("That is two standard errors: the reach of the 95% interval."): 2 * 6 / 144**0.5,
        },
        [N_("The standard error is the spread divided by something."), N_("That something is √n.")],
        title=N_("A standard error"),
    ),
    "predict": Prediction(
        N_(
            "Each of 500 data sets has only five episodes of the grid. In how many does the mean "
            "return lie within two standard errors of the start square's exact value?"
        ),
        {
            N_("Under 75%"): N_("Five episodes give a poor mean, but also a large standard error."),
            N_("From 75% to 93%"): "",
            N_("Over 93%"): N_(
                "The promise of 95% assumes many samples. Here a few very long walks "
                "matter, and five episodes often hold none."
            ),
        },
        short_runs,
        [
            N_("A return here is at most 0.84, with no lower limit."),
            N_("What if all five walks are short?"),
        ],
        title=N_("Only five episodes"),
    ),
    "more": Number(
        N_(
            "With 300 episodes, a mean return has an interval of ± 0.75. You want ± 0.25. "
            "If the spread stays the same, how many more episodes must you collect?"
        ),
        300 * (0.75 / 0.25) ** 2 - 300,
        "300 × 3 × 3 − 300",
        {
            N_("That is the number in all. You have 300 of them already."): 300 * 3**2,
            N_("Three times the episodes would divide the interval by only √3."): 300 * 3 - 300,
            N_("The interval shrinks with the square root of the episodes."): 300 * 3,
        },
        [
            N_("By what factor must the standard error shrink?"),
            N_("So √n must grow by that factor."),
        ],
        digits=0,
        title=N_("A narrower interval"),
    ),
}
