"""A sheet's episodes as a trace."""

import numpy as np

import kurs


def trace_of(episodes, n_states, n_actions, discount):
    states, actions, rewards, after, ended = zip(*sum(episodes, []), strict=True)
    starts = np.cumsum([0, *map(len, episodes[:-1])])
    layout = kurs.MDP(
        np.full((n_states, n_actions, n_states), 1 / n_states), np.zeros((n_states, n_actions)), 0.5
    ).layout
    return kurs.Trace(layout, states, actions, rewards, after, discount, starts, terminated=ended)
