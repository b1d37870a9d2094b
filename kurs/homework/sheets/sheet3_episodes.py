"""What sheets 3 and 4 share: episodes to try a learner on, and the slips made in replaying them."""

from collections.abc import Callable, Iterable, Mapping
from inspect import signature
from random import Random
from typing import Any

from kurs.homework.sheets import Key
from kurs.homework.tasks import Task
from kurs.homework.worlds import Episode
from kurs.words import N_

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
SIZES = 1, 1, 2, 2, 3, 4, 5, 6, 7, 8, 9, 10, 12  # fewer than usual, for the learners that sweep


def any_episodes(
    rng: Random, size: int, ending: str, actions: int = 1
) -> tuple[list[Episode], int]:
    """Episodes, and their number of states. Each has the `ending`, or with "any", one of the three.

    "plain" is a terminal step into a state that is never left, so no slip about endings shows.
    "terminal" is a terminal step into a state that has steps of its own. The third is "cut off".
    """
    states, episodes = 2 + size**2 // 30, []
    for _ in range(1 + size // 2):
        end = rng.choice(["plain", "terminal", "cut off"]) if ending == "any" else ending
        path = [rng.randrange(states) for _ in range(rng.randint(1, 1 + 2 * size // 3))]
        after = [*path[1:], states if end == "plain" else rng.choice(path)]
        ends = [False] * (len(path) - 1) + [end != "cut off"]
        steps = zip(path, after, ends, strict=True)
        episodes.append([(s, rng.randrange(actions), pay(rng, size), to, e) for s, to, e in steps])
    return episodes, states + 1


def pay(rng: Random, size: int) -> float:
    return rng.choice([-4, -2, 2, 4, 8]) if size <= 4 else rng.randint(-9999, 9999) / 1000


def share(rng: Random, size: int) -> float:
    """A discount or a step size."""
    return 0.5 if size <= 1 else rng.choice([0.1, 0.125, 0.25, 0.6, 0.8, 0.9])


def never_ending(episodes: list[Episode]) -> list[Episode]:
    return [[(*step[:4], False) for step in episode] for episode in episodes]


def always_ending(episodes: list[Episode]) -> list[Episode]:
    return [[*episode[:-1], (*episode[-1][:4], True)] for episode in episodes]


def altered(reference: Callable[..., Any], **changes: Callable[..., Any]) -> Callable[..., Any]:
    """A slip, as the right function on wrong arguments. Each change is given all the right ones."""
    names = list(signature(reference).parameters)

    def slip(*case: Any) -> Any:
        given = dict(zip(names, case, strict=True))
        return reference(**given | {name: change(given) for name, change in changes.items()})

    return slip


def target_slips(learner: Callable[..., Any]) -> dict[str, Callable[..., Any]]:
    return {
        PAST_THE_END: altered(learner, episodes=lambda given: never_ending(given["episodes"])),
        CUT_OFF_ENDS: altered(learner, episodes=lambda given: always_ending(given["episodes"])),
    }


def replay_slips(learner: Callable[..., Any]) -> dict[str, Callable[..., Any]]:
    return target_slips(learner) | {
        NO_DISCOUNT: altered(learner, discount=lambda _: 1),
        ONE_SWEEP: altered(learner, sweeps=lambda _: 1),
        SWEEPS_INSIDE: altered(
            learner,
            episodes=lambda given: [episode * given["sweeps"] for episode in given["episodes"]],
            sweeps=lambda _: 1,
        ),
    }


def key_of(task: Task, work_out: Callable[..., float], others: Mapping[str, float] = {}) -> Key:
    """What `work_out` makes of the right function, and of each mistake that changes the number."""
    answer = float(work_out(task.reference))
    wrong = {why: float(work_out(slip)) for why, slip in task.mistakes.items()} | dict(others)
    return Key(answer, mistakes={why: x for why, x in wrong.items() if abs(x - answer) > 1e-9})


def unguessable(keys: Iterable[Key], printed: Iterable[float] = ()) -> bool:
    """Whether each key is clear of its mistakes, and of the small or round numbers of a sheet."""
    return all(
        abs(key.answer) > 3 and abs(key.answer - other) > 2 * key.within
        for key in keys
        for other in [round(2 * key.answer) / 2, *key.mistakes.values(), *printed]
    )
