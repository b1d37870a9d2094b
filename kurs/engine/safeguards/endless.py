"""At discount 1, replaying a loop that pays makes values grow with every sweep."""

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import connected_components

from kurs.engine.safeguards import reach
from kurs.words import _
from kurs.worlds.trace import Trace

CONVINCING = 30  # times round a loop with no way out seen. Fewer may be only a cut-off episode.


def require_finite_values(trace: Trace, best: bool) -> None:
    """Refuse a trace whose values are not finite: the behaviour policy's, or else the `best`."""
    goes_on = trace.discounts == 1
    if not goes_on.any():
        return
    width = trace.layout.n_actions if best else 1
    rows, size = trace.states * width + trace.actions % width, trace.layout.n_states * width
    going = csr_array((np.ones(len(rows)), (rows, trace.next_states)), (size, size // width))
    samples, stops, pay = (
        np.bincount(rows, amounts, size).reshape(-1, width)
        for amounts in (None, ~goes_on, trace.rewards)
    )
    if goes_on.all():
        groups, _ways_out = reach.circuits(going, samples > 0)
        endless = (groups[trace.states] == groups[trace.next_states]) & (trace.rewards != 0)
    else:
        # The best policy can leave a loop that costs, by an action that may be untried.
        looping, _groups = reach.loops(
            going, (samples > 0) & (stops == 0) & ((pay >= 0) | (not best))
        )
        endless = (looping & (pay != 0) & (samples >= CONVINCING)).flat[rows]
        if best:
            costly = (samples >= CONVINCING) & (stops == 0) & (pay < 0)
            endless |= _trapped(trace, (costly | ~trace.layout.allowed).all(axis=1))
    if endless.any():
        raise ValueError(
            _(
                "At discount 1, trace gives state {state} no finite value: its steps loop there "
                "with no end, while rewards keep coming. Use a discount below 1, or episodes that "
                "end in a terminal step.",
                state=trace.layout.name(trace.states[endless][0]),
            )
        )


def _trapped(trace: Trace, costly: np.ndarray) -> np.ndarray:
    """True for each step within a set of `costly` states that no step leaves."""
    if not costly.any():
        return costly[trace.states]
    steps = csr_array((np.ones(len(trace)), (trace.states, trace.next_states)), (len(costly),) * 2)
    _, groups = connected_components(steps, connection="strong")
    here = groups[trace.states]
    return ~np.isin(here, [*groups[~costly], *np.unique(here[here != groups[trace.next_states]])])
