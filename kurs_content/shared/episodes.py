"""Episodes and amounts to try a function on."""

from collections.abc import Callable
from functools import partial
from random import Random

from kurs.exercises.trials import Case
from kurs.homework.tasks import Part
from kurs.words import N_
from kurs_content.shared.worlds import Episode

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


def some_amount(rng: Random, size: int) -> float:
    """A reward or a value. Small sizes give even numbers, which halve well by hand."""
    return rng.choice([-4, 2, 4, 8]) if size <= 4 else rng.randint(-200, 200) / 8


def some_fraction(rng: Random, size: int) -> float:
    return 0.5 if size <= 4 else rng.randint(200, 999) / 1000


def episode_along(rng: Random, size: int, path: list[int], actions: int, ends: bool) -> Episode:
    """The steps from each state of `path` to the next."""
    last = len(path) - 2
    return [
        (path[t], rng.randrange(actions), some_amount(rng, size), path[t + 1], ends and t == last)
        for t in range(last + 1)
    ]


def log_and_settings(
    rng: Random,
    size: int,
    ending: str = "plain",
    discounted: bool = False,
    swept: bool = False,
    guessed: bool = False,
    actions: int = 1,
) -> Case:
    """Episodes, their number of states, a discount, a step size, sweeps and an initial value."""
    discount = share(rng, size) if discounted else 1
    sweeps = rng.randint(2, 2 + size // 2) if swept else 1
    initial = pay(rng, size) if guessed else 0
    return *any_episodes(rng, size, ending, actions), discount, share(rng, size), sweeps, initial


def replay_parts(generate: Callable[..., Case], *more: Part, **also: bool) -> list[Part]:
    """The kinds of input for any learner that sweeps a log."""
    everything = partial(generate, ending="any", discounted=True, swept=True, **also)
    return [
        Part(N_("one sweep with no discount"), generate),
        Part(N_("a discount"), partial(generate, discounted=True)),
        Part(N_("several sweeps"), partial(generate, swept=True)),
        Part(N_("terminal steps into any state"), partial(generate, ending="terminal")),
        Part(N_("episodes that are cut off"), partial(generate, ending="cut off")),
        *more,
        Part(N_("all of these together"), everything, weight=2),
    ]
