"""Episodes and amounts to try a function on."""

from random import Random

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
