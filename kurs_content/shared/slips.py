"""The slips that several sheets name, and ways to make a function with a slip in it."""

from collections.abc import Callable, Mapping
from functools import partial
from inspect import signature
from typing import Any

from kurs.homework.sheets import Key
from kurs.homework.tasks import Task
from kurs.words import N_
from kurs_content.shared.worlds import Episode

Mistakes = dict[str, Callable[..., Any]]

NO_DISCOUNT = N_("You forgot γ. The next value is discounted.")
PAST_THE_END = N_("That bootstraps past a terminal step. Its target is the reward alone.")
CUT_OFF_ENDS = N_(
    "That treats a cut-off as an ending. Only `terminated` says that nothing follows."
)
ONE_SWEEP = N_("That is one sweep. Each sweep starts from what the last one left.")
SWEEPS_INSIDE = N_("That repeats each episode before the next. A sweep goes through them all.")
FROM_ZERO = N_("That starts at 0. Every entry starts at `initial`.")
INTEGERS = N_("The array holds integers, so each update loses its decimals. Use `dtype=float`.")
BY_COUNT = N_("That standard deviation divides by N. Divide by N − 1, as `ddof=1` does.")
SPREAD = N_("That margin is for one data set. The margin of a mean is smaller, by √N.")


def bugs(slipping: Callable[..., Any], diagnoses: Mapping[str, str]) -> Mistakes:
    """A task's mistakes, from a function whose first argument names the slip to make."""
    return {diagnosis: partial(slipping, slip) for slip, diagnosis in diagnoses.items()}


def never_ending(episodes: list[Episode]) -> list[Episode]:
    return [[(*step[:4], False) for step in episode] for episode in episodes]


def always_ending(episodes: list[Episode]) -> list[Episode]:
    return [[*episode[:-1], (*episode[-1][:4], True)] for episode in episodes]


def altered(reference: Callable[..., Any], **changes: Any) -> Callable[..., Any]:
    """A slip, as the right function on wrong arguments.

    A change is a value, or a function of all the right arguments.
    """
    names = list(signature(reference).parameters)

    def slip(*case: Any) -> Any:
        given = dict(zip(names, case, strict=True))
        wrong = {name: new(given) if callable(new) else new for name, new in changes.items()}
        return reference(**given | wrong)

    return slip


def target_slips(learner: Callable[..., Any]) -> Mistakes:
    return {
        PAST_THE_END: altered(learner, episodes=lambda given: never_ending(given["episodes"])),
        CUT_OFF_ENDS: altered(learner, episodes=lambda given: always_ending(given["episodes"])),
    }


def replay_slips(learner: Callable[..., Any]) -> Mistakes:
    return target_slips(learner) | {
        NO_DISCOUNT: altered(learner, discount=1),
        ONE_SWEEP: altered(learner, sweeps=1),
        SWEEPS_INSIDE: altered(
            learner,
            episodes=lambda given: [episode * given["sweeps"] for episode in given["episodes"]],
            sweeps=1,
        ),
    }


def key_of(task: Task, work_out: Callable[..., float], others: Mapping[str, float] = {}) -> Key:
    """What `work_out` makes of the right function, and of each mistake that changes the number."""
    answer = float(work_out(task.reference))
    wrong = {why: float(work_out(slip)) for why, slip in task.mistakes.items()} | dict(others)
    return Key(answer, mistakes={why: x for why, x in wrong.items() if abs(x - answer) > 1e-9})
