"""Four worlds to try safe improvement on, each with the rule that makes its logs."""

from functools import cache
from typing import Any

import numpy as np

import kurs
from kurs import book
from kurs.base import checks
from kurs.worlds.examples import SHOP_RULE, inventory


@cache
def world_and_rule(name: str) -> tuple[Any, np.ndarray]:
    """A world, and the policy that its logs follow when they do not explore."""
    checks.option("name", name, ["field_visits", "cliff", "frozen_lake", "inventory"])
    if name == "field_visits":
        return (crew := kurs.FieldVisits()), crew.hand_rule
    if name == "inventory":
        return inventory(), SHOP_RULE
    if name == "cliff":
        world = book.cliff(discount=0.99)
    else:
        import gymnasium  # slow to load, and no other lab needs it

        world = kurs.MDP.from_gymnasium(gymnasium.make("FrozenLake-v1"))
    return world, kurs.value_iteration(world).policy
