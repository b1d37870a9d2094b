"""Judging a policy from a log alone, or saying that the log cannot tell."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from kurs.base import checks, naming
from kurs.logs.judging.judgement import METHODS, LoggedReturn
from kurs.logs.judging.modelled import Modelled
from kurs.logs.judging.reweighted import Reweighted
from kurs.logs.learning.cautions import assumed_rewards
from kurs.logs.learning.counted import Counted
from kurs.words import N_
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
    method : "auto" takes "model", or "weighted" if the log supports that better, and widens the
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
    modelled = Modelled(model, chances, steps)

    def result(by: Modelled | Reweighted, mean: float, ends: Any, doubts: list) -> LoggedReturn:
        low, high = map(float, ends if np.isfinite(ends).all() else (-np.inf, np.inf))
        return LoggedReturn(
            mean, (low, high), by.effective_episodes, modelled.untried, by.method,
            len(trace.episode_starts), steps, trace.probabilities is None, tuple(doubts),
            trace.reward_limits, assumed_rewards(trace),
        )  # fmt: skip

    if method == "model":
        return result(modelled, modelled.mean, modelled.interval, modelled.doubts)
    if method != "auto":
        named = Reweighted(modelled, method)
        return result(named, named.mean, named.estimate.interval, named.doubts)

    rest = _rest_of_an_episode(trace, steps)

    def is_widened(by: Modelled | Reweighted) -> bool:
        return by.unknown * np.ptp(rest) > np.ptp(by.interval) / 4

    tried: list[Modelled | Reweighted] = [modelled]
    if modelled.doubts or is_widened(modelled):
        tried.append(Reweighted(modelled, "weighted"))
    if not (supported := [by for by in tried if not by.doubts]):
        return result(tried[-1], tried[-1].mean, (-np.inf, np.inf), [by.doubts[0] for by in tried])
    by = min(supported, key=lambda by: np.ptp(by.interval + by.unknown * rest))
    luck, possible = 0 if held_out else modelled.luck, _possible_returns(trace, steps)
    ends = np.clip(by.interval + by.unknown * rest - [luck, 0], *possible)
    found = {WIDENED: is_widened(by), SAME_LOG: luck > 0}
    doubts = [doubt for doubt, holds in found.items() if holds]
    return result(by, float(np.clip(by.mean, *possible)), ends, doubts)


def _total_weight(trace: Trace, steps: float) -> float:
    """The return of an episode that pays 1 at each of so many steps."""
    discount = trace.discounts.max()
    return steps if discount == 1 else (1 - discount**steps) / (1 - discount)


def _possible_returns(trace: Trace, horizon: int | None) -> tuple[float, float]:
    """Of an episode that pays the least or the most, for one step or for as long as it can."""
    weight, (low, high) = _total_weight(trace, horizon or np.inf), trace.reward_limits
    return low * weight if low < 0 else low, high * weight if high > 0 else high


def _rest_of_an_episode(trace: Trace, horizon: int | None) -> np.ndarray:
    """The least and the most that could follow, where the log has nothing.

    A reward that the log shows only at an episode's end, or not at all, is paid once.
    """
    weight = _total_weight(trace, horizon or trace.lengths.max()) - 1
    going_on = np.append(trace.rewards[~trace.terminated], 0)
    once = [0, *trace.reward_limits]
    return np.array([min(once) + weight * going_on.min(), max(once) + weight * going_on.max()])
