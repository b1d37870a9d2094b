"""The four worlds on which learning from a log is measured, and small logs written out."""

from functools import cache

import gymnasium
import numpy as np

import kurs
from kurs.worlds.examples import SHOP_RULE, inventory

NAMES = ["field visits", "cliff", "lake", "inventory"]


@cache
def setting(name):
    """A world, its behaviour policy, the exploration and the episodes in a log."""
    if name == "field visits":
        return kurs.FieldVisits(), kurs.FieldVisits().hand_rule, 0.2, 300
    if name == "inventory":
        return inventory(), SHOP_RULE, 0.2, 100
    if name == "cliff":
        world = kurs.book.cliff(discount=0.99)
    else:
        world = kurs.MDP.from_gymnasium(gymnasium.make("FrozenLake-v1"))
    return world, kurs.policy_iteration(world).policy, 0.1 if name == "cliff" else 0.2, 300


def log_of(episodes, discount=0.9, actions="ab", states=None, **more):
    """Each episode is a list of (state, action, reward, next state, terminated)."""
    s, a, r, after, ends = zip(*(step for episode in episodes for step in episode), strict=True)
    layout = kurs.Layout((states or max(s + after) + 1,), tuple(actions))
    starts = np.cumsum([0, *map(len, episodes[:-1])])
    return kurs.Trace(layout, s, a, r, after, discount, starts, terminated=ends, **more)


def pulls(*rewards, **more):
    """One-step episodes, with a list of rewards for each action."""
    episodes = [[(0, a, r, 1, True)] for a, paid in enumerate(rewards) for r in paid]
    return log_of(episodes, actions="abcd"[: len(rewards)], **more)
