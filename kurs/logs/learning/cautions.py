"""What a reader must be told of a trace, beside any result that rests on it."""

import numpy as np

from kurs.words import _
from kurs.worlds.trace import Trace

OFTEN = 5  # episodes


def assumed_rewards(trace: Trace) -> str:
    low, high = (float(f"{end:.4g}") for end in trace.reward_limits)
    assumed = _("It assumes that a step pays from {low:,.12g} to {high:,.12g}.", low=low, high=high)
    if trace.reward_range is not None:
        return assumed
    advice = _("If it can pay more or less, give read_log a reward_range.")
    return f"{assumed} {advice}"


def dead_end(trace: Trace) -> str:
    """Where episodes often stop early and none goes on, as tickets do in Closed. Or nothing."""
    last = (trace.episode_starts + trace.lengths - 1)[
        trace.cut_off & (trace.lengths != trace.reach)
    ]
    goes_on = trace.per_cell(~trace.unrecorded).ravel()[trace.cells[last]] > 0
    stops, layout = trace.next_states[last], trace.layout
    times = np.bincount(stops[~goes_on | ~np.isin(stops, trace.states)], minlength=1)
    if times.max() < OFTEN:
        return ""
    return _(
        "Episodes often stop in the state {state!r:.60}, and the log has nothing after that. If "
        "they are over for good, mark their last steps as terminated.",
        state=layout.name(times.argmax()),
    )
