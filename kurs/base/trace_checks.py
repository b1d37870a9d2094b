"""What must hold of a trace before a compiled loop may read it."""

from typing import Any

import numpy as np

from kurs.base import checks
from kurs.base.cut_offs import stand_ins
from kurs.base.layout import Layout
from kurs.words import N_, _


def check(trace: Any) -> None:
    """Its arrays are replaced by checked, read-only copies."""
    checks.instance("layout", trace.layout, Layout)
    n_states = trace.layout.n_states
    _keep(trace, "states", checks.indices("states", trace.states, n_states))
    # Translators: this fills {name} in “{name} must be …”.
    checks.whole(N_("the length of states"), len(trace), 1, checks.MAX_STEPS)
    per_step = {
        "actions": checks.indices("actions", trace.actions, trace.layout.n_actions),
        "rewards": checks.array("rewards", trace.rewards),
        "next_states": checks.indices("next_states", trace.next_states, n_states),
    }
    for name, values in per_step.items():
        _keep(trace, name, checks.shape(name, values, (len(trace),)))
    trace.layout.require_allowed("trace", trace.states, trace.actions)
    starts = checks.indices("episode_starts", trace.episode_starts, len(trace))
    if not len(starts) or starts[0] != 0 or (starts[1:] <= starts[:-1]).any():
        raise ValueError(_("episode_starts must begin at 0 and rise"))
    _keep(trace, "episode_starts", starts)
    if trace.reward_range is not None:
        _keep(trace, "reward_range", checks.span("reward_range", trace.reward_range))
    if trace.probabilities is not None:
        chances = checks.array("probabilities", trace.probabilities, 0, 1)
        _keep(trace, "probabilities", checks.shape("probabilities", chances, (len(trace),)))
        if not chances.all():
            raise ValueError(
                _("probabilities[{step}] is 0, yet that step was taken", step=chances.argmin())
            )
    if trace.horizon is not None:
        steps = checks.whole("horizon", trace.horizon, trace.lengths.max(), checks.MAX_STEPS)
        object.__setattr__(trace, "horizon", steps)
    _find_the_ends(trace)
    if trace.unrecorded.any():
        _keep(trace, "next_states", stand_ins(trace))
    _check_the_episodes(trace)


def _keep(trace: Any, name: str, values: np.ndarray) -> None:
    object.__setattr__(trace, name, checks.read_only(values))


def _find_the_ends(trace: Any) -> None:
    discounts = checks.array("discounts", trace.discounts, 0, 1)
    checks.shape("discounts", discounts, (len(trace),), ())
    terminal = trace.layout.terminal if trace.terminal is None else trace.terminal
    _keep(trace, "terminal", trace.layout.subset("terminal", terminal))
    ends = (discounts == 0) & (discounts.ndim == 1)
    if trace.terminated is not None:
        flags = checks.array("terminated", trace.terminated, 0, 1)
        ends = (ends & discounts.any()) | (checks.shape("terminated", flags, (len(trace),)) > 0)
    unrecorded = np.zeros(len(trace), bool) if trace.unrecorded is None else trace.unrecorded
    unrecorded = checks.mask("unrecorded", unrecorded, (len(trace),))
    _keep(trace, "terminated", ends | trace.terminal[trace.next_states] & ~unrecorded)
    _keep(trace, "unrecorded", unrecorded & ~trace.terminated)
    _keep(trace, "discounts", np.where(trace.terminated, 0.0, discounts))


def _check_the_episodes(trace: Any) -> None:
    inside = np.ones(len(trace) - 1, bool)  # whether step t + 1 is in step t's episode
    inside[trace.episode_starts[1:] - 1] = False
    if (after_the_end := inside & trace.terminated[:-1]).any():
        t = int(after_the_end.argmax())
        raise ValueError(
            _(
                "Step {t} is terminal, so episode_starts must hold {following}. A 0 in a list "
                "of discounts marks a terminal step: for a discount of 0, pass discounts=0.",
                t=t,
                following=t + 1,
            )
        )
    if (jump := inside & (trace.next_states[:-1] != trace.states[1:])).any():
        t = int(jump.argmax())
        raise ValueError(
            _(
                "next_states[{t}] is {reached}, but states[{following}] is {state}. If an "
                "episode begins there, add {following} to episode_starts.",
                t=t,
                reached=trace.next_states[t],
                following=t + 1,
                state=trace.states[t + 1],
            )
        )


def require_two_parts(share: float, first: int, episodes: int) -> None:
    if not 0 < first < episodes:
        raise ValueError(
            _(
                "Each part needs an episode, but share={share:g} puts {first:,} of "
                "{episodes:,} in the first. If the log is one long run, number its weeks or "
                "months as episodes.",
                share=share,
                first=first,
                episodes=episodes,
            )
        )
