"""Real logs blur their cut-offs: they mark them as endings, or do not say where they led."""

from typing import Any

import numpy as np

LATE = 0.8  # of the longest episode
NEARLY_ALL = 0.9
CHANCE = 0.01  # that so many real endings would all come late


def by_the_clock(trace: Any) -> np.ndarray:
    """The terminated steps that look like a month's last day.

    The sign is that cells which are tried all month end only late in it, and that all months do.
    """
    ends, cells = trace.terminated, trace.cells
    late = trace.time >= LATE * (trace.lengths.max() - 1)
    telling = ends & (np.bincount(cells, ~late & ~ends) > 0)[cells]
    last = trace.episode_starts + trace.lengths - 1
    is_the_clock = (
        late.mean() ** np.count_nonzero(telling & late) < CHANCE
        and late[telling].mean() >= NEARLY_ALL
        and ends[last[late[last]]].mean() >= NEARLY_ALL
    )
    return ends & late & is_the_clock


def stand_ins(trace: Any) -> np.ndarray:
    """Next states, in which each unrecorded one is that of another step in its cell that went on.

    Dropping such steps would leave too many endings, and a made-up end would be worth 0.
    A step stays in its own state if its cell has no other to go by.
    """
    cells, lenders = trace.cells, np.flatnonzero(~trace.terminated & ~trace.unrecorded)
    lenders = lenders[np.argsort(cells[lenders], kind="stable")]
    first, end = (
        np.searchsorted(cells[lenders], cells[trace.unrecorded], side) for side in ("left", "right")
    )
    # RandomState draws the same numbers in every version of NumPy.
    picks = first + ((end - first) * np.random.RandomState(0).random_sample(len(first))).astype(int)
    lent = np.append(trace.next_states[lenders], 0)[picks]
    next_states = trace.next_states.copy()
    next_states[trace.unrecorded] = np.where(end > first, lent, trace.states[trace.unrecorded])
    return next_states
