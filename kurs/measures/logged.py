"""Judging a policy from a log alone, or saying that the log cannot tell."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from kurs import checks
from kurs.learners.counted import Counted
from kurs.measures.judgement import METHODS, LoggedReturn
from kurs.measures.modelled import Modelled
from kurs.measures.reweighted import Reweighted
from kurs.words import N_
from kurs.worlds import naming
from kurs.worlds.trace import Trace

WIDENED = N_("The interval is wider because the log lacks some of what the policy would do.")
SAME_LOG = N_("The lower end allows for a policy that was chosen on this same log.")


def logged_return(
    trace: Trace,
    policy: Any,
    method: str = "auto",
    *,
    held_out: bool = False,
    horizon: int | None = None,
) -> LoggedReturn:
    """Estimate what `exact_return` would give, with no world.

    Parameters
    ----------
    method : "auto" takes "model" if the log supports it, or else "weighted", and widens the
        interval for what the log lacks. If it supports neither, the interval has no ends.
        A named method gives its usual interval, whatever the log.
    held_out : True if the policy was chosen without a look at this trace, as after `split`
    horizon : by default the trace's, or else where its longest episode was cut off
    """
    model = Counted.of(trace)
    if isinstance(policy := naming.as_mapping(policy), Mapping):  # it needs no action for an end
        needed = trace.layout.acting & ~trace.end_states
        policy = naming.chances_of(trace.layout, policy, "policy", needed)
    chances = trace.layout.probabilities(policy)
    checks.option("method", method, ["auto", *METHODS])
    checks.instance("held_out", held_out, bool)
    steps = trace.reach if horizon is None else horizon
    steps = steps if steps is None else checks.whole("horizon", steps, 1, checks.MAX_STEPS)
    counted = Modelled(model, chances, steps)

    def result(by: Modelled | Reweighted, low: float, high: float, notes: list) -> LoggedReturn:
        ends = (float(low), float(high)) if np.isfinite(high - low) else (-np.inf, np.inf)
        return LoggedReturn(
            by.mean, ends, by.effective_episodes, counted.untried, by.method,
            len(trace.episode_starts), steps, trace.probabilities is None, tuple(notes),
        )  # fmt: skip

    if method != "auto":
        by = counted if method == "model" else Reweighted(counted, method)
        return result(by, by.mean - by.margin, by.mean + by.margin, by.doubts)
    by = Reweighted(counted, "weighted") if counted.doubts else counted
    if by.doubts:
        return result(by, -np.inf, np.inf, counted.doubts[:1] + by.doubts[:1])
    luck = 0 if held_out else counted.luck
    below, above = by.unknown * _rest_of_an_episode(trace, steps)
    low, high = by.mean - by.margin - luck + below, by.mean + by.margin + above
    return result(
        by, low, high, [WIDENED] * bool(above - below > by.margin / 2) + [SAME_LOG] * (luck > 0)
    )


def _rest_of_an_episode(trace: Trace, horizon: int | None) -> np.ndarray:
    """The least and the most that could follow, where the log has nothing.

    A reward that the log shows only at an episode's end, or not at all, is paid once.
    """
    steps, discount = horizon or trace.lengths.max(), trace.discounts.max()
    weight = steps - 1 if discount == 1 else (discount - discount**steps) / (1 - discount)
    going_on = np.append(trace.rewards[~trace.terminated], 0)
    once = [0, trace.rewards.min(), trace.rewards.max()]
    once += [] if trace.reward_range is None else list(trace.reward_range)
    return np.array([min(once) + weight * going_on.min(), max(once) + weight * going_on.max()])
