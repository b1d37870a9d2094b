"""Temporal difference."""

from bisect import bisect
from collections.abc import Callable
from random import Random

import kurs
from kurs.exercises.kinds import Code, Exercise, Number, Prediction
from kurs.exercises.trials import Case, amount, any_discount, fraction
from kurs.words import N_, _
from kurs_content.shared.experiments import on_average


def under_random_moves() -> tuple[int, str]:
    world = kurs.FieldVisits()

    def experiment(seed: int) -> float:
        trace = kurs.collect(world, world.hand_rule, 1, seed=seed)
        return kurs.td_values(trace).mean_start_values[-1]

    value = on_average(experiment)
    measured = value.report(_("On average, the mean start value is {mean}.", mean=value))
    return bisect([17, 25], value.mean), measured


def td_update(
    value: float, reward: float, next_value: float, discount: float, step_size: float
) -> float:
    target = reward + discount * next_value
    return value + step_size * (target - value)


MISTAKES: dict[str, Callable[..., float]] = {
    N_("That is the bare target. Move only a fraction α of the way to it."): (
        lambda v, r, after, d, a: r + d * after
    ),
    N_("You forgot to subtract V. The step is α times (target − V)."): (
        lambda v, r, after, d, a: v + a * (r + d * after)
    ),
    N_(
        "You forgot γ. The next value needs the step's discount, which is 0 after a terminal step."
    ): (lambda v, r, after, d, a: td_update(v, r, after, 1, a)),
    N_("That is the change. Add it to the old value."): (
        lambda v, r, after, d, a: a * (r + d * after - v)
    ),
    N_("The two shares are swapped. The target gets α, and the old value keeps 1 − α."): (
        lambda v, r, after, d, a: td_update(v, r, after, d, 1 - a)
    ),
    N_("The value has not moved: there is no update yet."): lambda v, r, after, d, a: v,
}
PAST_THE_END = N_("That bootstraps past a terminal state. A terminal step has discount 0.")
STEP = 10, 7, 20, 0.9, 0.1


def _swept(rewards: list[float], sweeps: int) -> float:
    """At step size 0.5, a state whose every step ends the episode."""
    value = 0.0
    for reward in rewards * sweeps:
        value = td_update(value, reward, 0, 0, 0.5)
    return value


def inputs(rng: Random, size: int) -> Case:
    return *(amount(rng, size) for _ in range(3)), any_discount(rng, size), fraction(rng, size)


EXERCISES: dict[str, Exercise] = {
    "update": Number(
        N_(
            "V(s) = 10, the reward is 7 and V(s′) = 20. With α = 0.1 and γ = 0.9, what is V(s) "
            "after one TD update?"
        ),
        td_update(*STEP),
        "10 + 0.1 × (7 + 0.9 × 20 − 10)",
        {text: bug(*STEP) for text, bug in MISTAKES.items()},
        [
            N_("The target is the reward plus γ times V(s′)."),
            N_("Move a tenth of the way from 10 to it."),
        ],
        title=N_("One TD update"),
    ),
    "code": Code(
        td_update,
        [(2, 1, 10, 0.9, 0.5), (2, 1, 10, 0, 0.5), (4, -2, 6, 0.9, 1)],
        MISTAKES | {PAST_THE_END: lambda v, r, after, d, a: td_update(v, r, after, 0.9, a)},
        [
            N_("First work out `target = reward + discount * next_value`."),
            N_("Then move towards it."),
        ],
        generate=inputs,
        title=N_("Coding TD"),
    ),
    "predict": Prediction(
        N_(
            "Exploration goes to 1, so the trace covers many more states. Where is the mean start "
            "value after 40 sweeps?"
        ),
        {
            N_("Below 17"): "",
            N_("From 17 to 25, as before"): N_(
                "TD values the policy that made the trace, and that policy is now the random one."
            ),
            N_("Above 25"): N_(
                "More states seen does not mean better moves made. TD only values them."
            ),
        },
        under_random_moves,
        [N_("Whose rewards are in the trace now?"), N_("Find that policy on the ladder.")],
        title=N_("Full exploration"),
    ),
    "terminal": Number(
        N_(
            "A square has V = 0.5. A move into the goal pays 0.96 and ends the episode. "
            "By accident "
            "the table holds 0.8 for the goal. With α = 0.5 and γ = 1, what should V become?"
        ),
        td_update(0.5, 0.96, 0.8, 0, 0.5),
        "0.5 + 0.5 × (0.96 − 0.5)",
        {
            PAST_THE_END: td_update(0.5, 0.96, 0.8, 1, 0.5),
            N_("That is the bare target. Move half of the way to it."): 0.96,
        },
        [N_("What can follow the end of an episode?"), N_("The target is the reward alone.")],
        title=N_("A move into the goal"),
    ),
    "settle": Number(
        N_(
            "A state has two samples in a trace, and each ends its episode. The first pays −2 and "
            "the second pays 7. V starts at 0, and α = 0.5. After very many sweeps, what is V at "
            "the end of a sweep?"
        ),
        _swept([-2, 7], 100),
        "V = 0.5 × (0.5 × V + 0.5 × (−2)) + 0.5 × 7 ⇒ V = 3 / 0.75",
        {
            N_("That is their mean. A constant step size gives the later sample more weight."): (
                (-2 + 7) / 2
            ),
            N_("That is V after one sweep. The next sweep starts from there."): _swept([-2, 7], 1),
            N_("That is V in the middle of a sweep. The 7 comes last."): _swept([7, -2], 100),
        },
        [
            N_("Work out two or three sweeps by hand. Where is V heading?"),
            N_("Once it has settled, the two updates of a sweep bring V back to where it began."),
        ],
        title=N_("After many sweeps"),
    ),
}
