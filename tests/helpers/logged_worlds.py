"""The four worlds on which learning from a log is measured, and small logs written out."""

from functools import cache

import gymnasium
import numpy as np
import pandas as pd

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


def frame_of(trace):
    """The rows of a trace, as someone would have logged them."""
    columns = {
        "episode": np.arange(len(trace.lengths)).repeat(trace.lengths),
        "state": trace.states,
        "action": trace.actions,
        "reward": trace.rewards,
        "next_state": trace.next_states,
        "terminated": trace.terminated,
    }
    return pd.DataFrame(columns)


def subscription(horizon):
    """A happy customer pays 10 and a cool one 4. An offer costs 3, and keeps more of them."""
    happy = [[0.6, 0.25, 0.15], [0.85, 0.1, 0.05]]
    cool = [[0.1, 0.5, 0.4], [0.5, 0.35, 0.15]]
    chances, pay = [happy, cool, [[0, 0, 1]] * 2], [[10, 7], [4, 1], [0, 0]]
    return kurs.MDP(chances, pay, terminal=[2], start=[0.7, 0.3, 0], horizon=horizon, noise=1)


def holds(result, exact):
    return result.can_tell and result.interval[0] <= exact <= result.interval[1]


def width(result):
    return result.interval[1] - result.interval[0]
