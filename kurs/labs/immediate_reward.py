"""Lesson 03: a table of mean rewards, and the policy that it gives."""

from functools import lru_cache
from typing import Any

import numpy as np

import kurs
from kurs.labs import controls, course
from kurs.labs.course import WORLD
from kurs.labs.lab import Lab
from kurs.measures.endless_data import exact_mean_rewards
from kurs.plots import evidence, state_maps
from kurs.plots.colours import REWARD_SCALE
from kurs.plots.picture import Picture

EPISODES = (10, 20, 30, 50, 100, 200, 300, 500, 1000, 2000, 3000)


@lru_cache(maxsize=128)
def _exact(exploration: float) -> np.ndarray:
    return exact_mean_rewards(WORLD, WORLD.hand_rule, exploration)


def draw(
    exploration: float, episodes: int, data_set: int, view: str, state: int, fallback: bool
) -> Picture:
    trace = course.trace(exploration, data_set, episodes)
    table, cells = kurs.mean_rewards(trace), kurs.coverage(trace)
    policy = table.greedy(WORLD.hand_rule if fallback else None)

    picture = Picture("Mean rewards for each state and action, and the greedy policy's score", 470)
    exact = "exact", _exact(exploration)[state]
    evidence.state_detail(picture, (0, 0, 345, 260), table, trace, state, policy[state], exact)
    evidence.coverage_bar(picture, 0, 280, 324, cells)
    if view == "Rewards":
        title = "Mean reward: one map per action"
        state_maps.heatmaps(picture, 360, title, table, REWARD_SCALE, state)
    else:
        state_maps.decision_map(picture, 360, table, policy, state, 34)
    evidence.ladder_strip(picture, 403, {"greedy policy": kurs.exact_return(WORLD, policy)}, cells)
    return picture


def immediate_reward(**settings: Any) -> Lab:
    parts = {
        "exploration": controls.exploration(1),
        "episodes": controls.steps("Episodes", 300, EPISODES),
        "data_set": controls.data_set(),
        "view": controls.tabs("View", ["Rewards", "Decisions"]),
        "state": controls.state(),
        "fallback": controls.switch("Fallback"),
    }
    rows = [["exploration", "episodes", "data_set"], ["view", "state", "fallback"]]
    return Lab("Immediate reward", draw, parts, rows, settings)
