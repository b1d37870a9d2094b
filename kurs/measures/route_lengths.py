"""How long the greedy route is, in a world that leaves nothing to chance."""

from typing import Any

import numpy as np

from kurs import checks
from kurs.worlds.mdp import MDP


def route_lengths(maze: MDP, tables: Any) -> np.ndarray:
    """The steps that each table's greedy policy takes to the end, or inf if it never gets there.

    `tables` is [state, action], or [run, state, action]. A tie goes to the first action.
    """
    checks.instance("maze", maze, MDP)
    shape, tables = maze.layout.allowed.shape, checks.numeric("tables", tables)
    if len(maze.model.reward) > maze.layout.allowed.size or maze.start.max() < 1:
        raise ValueError("maze must have one start, and one outcome for each action")
    if tables.shape[-2:] != shape:
        raise ValueError(f"tables must end in the shape {shape}, not {tables.shape}")
    choices = tables.reshape(-1, *shape).argmax(axis=2)
    runs, lengths = np.arange(len(choices)), np.full(len(choices), np.inf)
    states = np.full(len(choices), maze.start.argmax())
    for step in range(1, shape[0] + 1):  # a longer route would have met a state twice
        cells = states * shape[1] + choices[runs, states]
        lengths[maze.model.terminated[cells] & (lengths > step)] = step
        states = maze.model.next_state[cells]
    return lengths.reshape(tables.shape[:-2])
