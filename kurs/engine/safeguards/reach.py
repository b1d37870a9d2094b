"""Where actions can lead. Only whether a step is possible matters here, so nothing is rounded.

`going` has a row for each state and action, and a column for each next state. Sets of actions are
masks, [state, action]. A Markov chain is the case of one action. `going` stores no zeros.
"""

from typing import Any

import numpy as np
from scipy.sparse import csc_array, csr_array
from scipy.sparse.csgraph import connected_components

from kurs.base.compiled import Index, compiled


def entry_rows(going: csr_array) -> np.ndarray:
    """The row of each entry that `going` stores."""
    return np.repeat(np.arange(going.shape[0]), np.diff(going.indptr))


def _steps(going: csr_array, allowed: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """For each step that is possible: its row of `going`, its state and its next state."""
    row = entry_rows(going)
    used = allowed.ravel()[row]
    return row[used], row[used] // allowed.shape[1], going.indices[used]


def _queue(first_in_line: Any) -> tuple[np.ndarray, int]:
    """Room for every state, with those of the mask at its head, and how many they are."""
    return np.argsort(~first_in_line, kind="stable"), int(first_in_line.sum())


@compiled
def _search_back(
    distance: np.ndarray, allowed: np.ndarray, into: tuple, queue: np.ndarray, queued: int
) -> None:
    (first, rows), width, done = into, Index(allowed.shape[1]), 0
    while done < queued:
        reached, done = queue[done], done + 1
        for k in range(first[reached], first[reached + 1]):
            state, action = rows[k] // width, rows[k] % width
            if distance[state] == np.inf and allowed[state, action]:
                distance[state] = distance[reached] + 1
                queue[queued], queued = state, queued + 1


def distances(going: csr_array, allowed: np.ndarray, targets: np.ndarray) -> np.ndarray:
    """The fewest allowed steps, with luck, from each state to one that has a target action."""
    there = targets.any(axis=1)
    distance = np.where(there, 0, np.inf)
    _search_back(distance, np.array(allowed, order="C"), links(going.tocsc()), *_queue(there))
    return distance


def can_reach(going: csr_array, allowed: np.ndarray, targets: np.ndarray) -> np.ndarray:
    """The states from which allowed actions have some chance of coming to a target action."""
    return np.isfinite(distances(going, allowed, targets))


def heading_for(going: csr_array, allowed: np.ndarray, targets: np.ndarray) -> np.ndarray:
    """For each state, an allowed action that leads towards a target, or else -1.

    `targets` may be chances, and then the largest is preferred.
    """
    distance, row, after = distances(going, allowed, targets), entry_rows(going), going.indices
    # Prefer the likeliest progress. An action that gets there only by slipping may take aeons.
    closer = going.data * (distance[after] < distance[row // allowed.shape[1]])
    progress = allowed * np.bincount(row, closer, allowed.size).reshape(allowed.shape) + targets
    return np.where(np.isfinite(distance), progress.argmax(axis=1), -1)


@compiled
def _strike_out(
    actions: np.ndarray, left: np.ndarray, into: tuple, dead_ends: np.ndarray, queued: int
) -> None:
    (first, rows), width, done = into, Index(actions.shape[1]), 0
    while done < queued:
        dead_end, done = dead_ends[done], done + 1
        for k in range(first[dead_end], first[dead_end + 1]):
            state, action = rows[k] // width, rows[k] % width
            if actions[state, action]:
                actions[state, action] = False
                left[state] -= 1
                if left[state] == 0:
                    dead_ends[queued], queued = state, queued + 1


def _without_dead_ends(going: csr_array, allowed: np.ndarray) -> np.ndarray:
    """Strike out every action that may lead to a state with no action left."""
    kept = np.array(allowed, order="C")
    left = kept.sum(axis=1)
    if left.any() and not left.all():
        _strike_out(kept, left, links(going.tocsc()), *_queue(left == 0))
    return kept


def sure_to_reach(going: csr_array, allowed: np.ndarray, targets: np.ndarray) -> np.ndarray:
    """The allowed actions that keep a target action within certain reach."""
    while True:
        hopeful = can_reach(going, allowed, targets & allowed)
        kept = _without_dead_ends(going, allowed & hopeful[:, None])
        if (kept == allowed).all():
            return kept
        allowed = kept


def circuits(going: csr_array, allowed: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Number the groups of states that can all reach one another, and mark the ways out."""
    row, state, after = _steps(going, allowed)
    graph = csr_array((np.ones(len(row)), (state, after)), (len(allowed), len(allowed)))
    _, groups = connected_components(graph, connection="strong")
    leaving = np.bincount(row[groups[state] != groups[after]], minlength=allowed.size) > 0
    return groups, leaving.reshape(allowed.shape)


def loops(going: csr_array, allowed: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The allowed actions that can be taken again and again for ever, and a group for each state.

    With those actions, any state of a group can get to any other for certain.
    """
    if not allowed.any():
        return np.zeros_like(allowed), np.arange(len(allowed))
    row, state, after = _steps(going, allowed)
    moving = np.bincount(row[state != after], minlength=allowed.size).reshape(allowed.shape) > 0
    # Standing still is a loop, but it links no states. Leaving it out saves many rounds.
    staying, leaving = allowed & moving, np.zeros_like(allowed)
    while True:
        staying = _without_dead_ends(going, staying & ~leaving)
        groups, leaving = circuits(going, staying)
        if not leaving.any():
            return staying | (allowed & ~moving), groups


def links(matrix: csr_array | csc_array) -> tuple[np.ndarray, np.ndarray]:
    """Where each row's entries begin, and their columns. Unsigned indices are quicker in Numba."""
    return matrix.indptr.astype(np.uint32), matrix.indices.astype(np.uint32)
