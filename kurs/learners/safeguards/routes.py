"""Where actions can lead. Only whether a step is possible matters here, so nothing is rounded.

`going` has a row for each state and action, and a column for each next state. Sets of actions are
masks, [state, action]. A Markov chain is the case of one action.
"""

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import connected_components, dijkstra

from kurs.compiled import compiled


def _steps(going: csr_array, allowed: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """For each step that is possible: its row of `going`, its state and its next state."""
    row, after = going.nonzero()
    used = allowed.ravel()[row]
    return row[used], row[used] // allowed.shape[1], after[used]


def _graph(origin: np.ndarray, destination: np.ndarray, n_states: int) -> csr_array:
    return csr_array((np.ones(len(origin)), (origin, destination)), (n_states, n_states))


def _distances(going: csr_array, allowed: np.ndarray, targets: np.ndarray) -> np.ndarray:
    _, state, after = _steps(going, allowed)
    sources = np.flatnonzero(targets.any(axis=1))
    backwards = _graph(after, state, len(allowed))
    return dijkstra(backwards, indices=sources, unweighted=True, min_only=True)


def can_reach(going: csr_array, allowed: np.ndarray, targets: np.ndarray) -> np.ndarray:
    """The states from which allowed actions have some chance of coming to a target action."""
    return np.isfinite(_distances(going, allowed, targets))


def heading_for(going: csr_array, allowed: np.ndarray, targets: np.ndarray) -> np.ndarray:
    """For each state, an allowed action that leads towards a target, or else -1.

    `targets` may be chances, and then the largest is preferred.
    """
    distance, (row, after) = _distances(going, allowed, targets), going.nonzero()
    # Prefer the likeliest progress. An action that gets there only by slipping may take aeons.
    closer = going.data * (distance[after] < distance[row // allowed.shape[1]])
    progress = allowed * np.bincount(row, closer, allowed.size).reshape(allowed.shape) + targets
    return np.where(np.isfinite(distance), progress.argmax(axis=1), -1)


@compiled
def _strike_out(actions: np.ndarray, first: np.ndarray, rows: np.ndarray) -> None:
    dead_ends = [state for state in range(len(actions)) if not actions[state].any()]
    while dead_ends:
        dead_end = dead_ends.pop()
        for row in rows[first[dead_end] : first[dead_end + 1]]:
            state, action = divmod(row, actions.shape[1])
            if actions[state, action]:
                actions[state, action] = False
                if not actions[state].any():
                    dead_ends.append(state)


def _without_dead_ends(going: csr_array, allowed: np.ndarray) -> np.ndarray:
    """Strike out every action that may lead to a state with no action left."""
    kept, arrivals = np.array(allowed, order="C"), going.tocsc()
    _strike_out(kept, arrivals.indptr.astype(np.int64), arrivals.indices.astype(np.int64))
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
    _, groups = connected_components(_graph(state, after, len(allowed)), connection="strong")
    leaving = np.bincount(row[groups[state] != groups[after]], minlength=allowed.size) > 0
    return groups, leaving.reshape(allowed.shape)


def loops(going: csr_array, allowed: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The allowed actions that can be taken again and again for ever, and a group for each state.

    With those actions, any state of a group can get to any other for certain.
    """
    row, state, after = _steps(going, allowed)
    moving = np.bincount(row[state != after], minlength=allowed.size).reshape(allowed.shape) > 0
    # Standing still is a loop, but it links no states. Leaving it out saves many rounds.
    staying, leaving = allowed & moving, np.zeros_like(allowed)
    while True:
        staying = _without_dead_ends(going, staying & ~leaving)
        groups, leaving = circuits(going, staying)
        if not leaving.any():
            return staying | (allowed & ~moving), groups
