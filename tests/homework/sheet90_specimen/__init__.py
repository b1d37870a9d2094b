"""The smallest whole sheet. Tests copy this folder into a course, as an instructor would."""

from random import Random

from kurs.homework import Part, Task
from kurs.homework.sheets import Drawn, Key


def specimen_return(rewards: list[int], discount: float) -> float:
    """The sum of the rewards, each discounted by its place."""
    return sum(reward * discount**t for t, reward in enumerate(rewards))


def _rewards(rng: Random, size: int) -> list[int]:
    return [rng.randint(1, 99) for _ in range(size)]


PARTS = [
    Part("with no discount", lambda rng, size: (_rewards(rng, size), 1)),
    Part("with a discount", lambda rng, size: (_rewards(rng, size), rng.random()), weight=3),
]
MISTAKES = {"You forgot the discount.": lambda rewards, discount: sum(rewards)}
TASKS = [Task(specimen_return, PARTS, MISTAKES)]


def propose(rng: Random) -> Drawn:
    rewards = _rewards(rng, 6)
    key = Key(specimen_return(rewards, 0.9), mistakes={"That is their plain sum.": sum(rewards)})
    return Drawn({"rewards": rewards}, {"week_value": key})
