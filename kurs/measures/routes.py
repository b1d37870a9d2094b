"""Where policies can lead from the start."""

from typing import Any, NamedTuple

import numpy as np

from kurs.base import checks
from kurs.words import _
from kurs.worlds.mdp import MDP


class Routes(NamedTuple):
    taken: np.ndarray  # [policy, state, action]: True for a cell that the policy can come to use
    stuck: np.ndarray  # [policy]: True if no episode of it can ever end


def routes(mdp: MDP, chances: np.ndarray) -> Routes:
    """Follow every action that has a chance, for many policies [policy, state, action] at once."""
    chosen, leads_to = chances > 0, mdp.continuing.T
    reached = np.tile(mdp.start > 0, (len(chosen), 1))
    while True:
        taken = chosen & reached[:, :, None]
        further = reached | (leads_to @ taken.reshape(len(taken), -1).T > 0).T
        if np.array_equal(further, reached):
            return Routes(taken, ~(taken & (mdp.ending_chances > 0)).any(axis=(1, 2)))
        reached = further


def route_lengths(maze: MDP, tables: Any) -> np.ndarray:
    """The steps that each table's greedy policy takes to the end, or inf if it never gets there.

    `tables` is [state, action], or [run, state, action]. A tie goes to the first action.
    """
    checks.instance("maze", maze, MDP)
    shape, tables = maze.layout.allowed.shape, checks.numeric("tables", tables)
    if len(maze.model.reward) > maze.layout.allowed.size or maze.start.max() < 1:
        raise ValueError(_("maze must have one start, and one outcome for each action"))
    if tables.shape[-2:] != shape:
        raise ValueError(
            _(
                "tables must end in the shape {wanted}, not {shape}",
                wanted=shape,
                shape=tables.shape,
            )
        )
    choices = tables.reshape(-1, *shape).argmax(axis=2)
    runs, lengths = np.arange(len(choices)), np.full(len(choices), np.inf)
    states = np.full(len(choices), maze.start.argmax())
    for step in range(1, shape[0] + 1):  # a longer route would have met a state twice
        cells = states * shape[1] + choices[runs, states]
        lengths[maze.model.terminated[cells] & (lengths > step)] = step
        states = maze.model.next_state[cells]
    return lengths.reshape(tables.shape[:-2])
