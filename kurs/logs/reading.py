"""From a table of recorded steps to a trace."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np

from kurs.base import checks
from kurs.base.layout import Layout
from kurs.base.tracebacks import told_briefly
from kurs.logs import episodes, headings, numbering, saving, values
from kurs.logs.cells import RawLog
from kurs.logs.csv_file import read_file
from kurs.logs.order import Ordering
from kurs.words import _
from kurs.worlds.trace import Trace

DISCOUNT = 0.9


@told_briefly(ValueError, FileNotFoundError)
def read_log(
    source: Any,
    discount: float | None = None,
    *,
    columns: Mapping[Any, Any] | None = None,
    one_step: bool = False,
    reward_range: Any = None,
    layout: Layout | None = None,
    guess_cut_offs: bool = True,
    decimal: str | None = None,
    encoding: str = "utf-8",
) -> Trace:
    """Read a CSV file or a data frame that has one row for each step.

    Its columns are episode, state, action, reward and terminated, and optionally next_state,
    probability (of the action taken), truncated, and step (a count or a date) or sort_by.

    Parameters
    ----------
    discount : by default that of a file from `Trace.save`, or else 0.9
    columns : your headings, as in {"state": "Stock"}. None says that there is no such column.
    one_step : True if each row is a whole episode, such as one advert and its click
    reward_range : the least and the most that a step could pay, whether or not a row shows it
    layout : a world's layout, to number the states and actions as that world does
    guess_cut_offs : False to believe `terminated`, even where only the clock seems to end episodes
    decimal : "," or ".", if the numbers do not show which is the decimal mark
    encoding : the file's encoding
    """
    if discount is not None:
        checks.rate("discount", discount)
    if layout is not None:
        checks.instance("layout", layout, Layout)
    if reward_range is not None:
        reward_range = checks.span("reward_range", reward_range)
    checks.instance("one_step", one_step, bool)
    checks.instance("guess_cut_offs", guess_cut_offs, bool)
    if decimal is not None:
        checks.option("decimal", decimal, (",", "."))
    given = headings.wanted(columns, one_step)
    raw = _raw(source, given, encoding)
    if "state" not in raw:
        raw.fill("state", layout.name(0) if layout and layout.acting.sum() == 1 else numbering.ALL)
    saved = saving.description(raw)
    values.settle_decimal(raw, decimal)
    rewards, closing = _rewards(raw, reward_range)
    terminated = values.flags(raw, "terminated", closing) | one_step
    truncated = values.flags(raw, "truncated", closing)
    ordering = Ordering(raw, terminated | truncated, closing)
    ordered = "sort_by" in raw or "step" in raw
    order = ordering.by_column() if ordered else ordering.as_typed(dated="sort_by" not in given)

    known = numbering.by_layout(raw, layout) if layout else _as_saved(raw, saved.layout)
    numbered = known or numbering.by_labels(raw)
    layout, steps = numbered.layout, episodes.chain(raw, order, numbered, terminated, truncated)
    _require_one_reading(raw, steps)

    # Nothing after a terminated step counts, so any state can stand for its next one.
    unsaid = steps.next_states < 0
    next_states, ends = np.where(unsaid, steps.states, steps.next_states), unsaid & steps.terminated
    if ends.any() and not known:
        next_states[ends], layout = layout.n_states, numbering.with_an_end(layout)
    elif np.count_nonzero(layout.terminal) == 1:
        next_states[ends] = layout.terminal.argmax()
    longest = np.diff(steps.episode_starts, append=len(steps.rows)).max()
    trace = Trace(
        layout,
        steps.states,
        steps.actions,
        rewards.take(steps.rows),
        next_states,
        _discounts(raw, steps) if discount is None else discount,
        steps.episode_starts,
        terminated=steps.terminated,
        terminal=saved.terminal if layout == saved.layout else None,
        reward_range=saved.reward_range if reward_range is None else reward_range,
        probabilities=_probabilities(raw, steps),
        horizon=saved.horizon and max(saved.horizon, longest),  # rows may have been added
        unrecorded=unsaid,
    )
    return _with_cut_offs(raw, trace) if guess_cut_offs and not raw.saved else trace


def _with_cut_offs(raw: RawLog, trace: Trace) -> Trace:
    if (guessed := trace.with_cut_offs()) is not trace:
        raw.warn(
            _(
                "{source}: episodes end only near step {longest:,}, whatever the state and action. "
                "So these endings are read as cut-offs, where the recording stopped. If nothing "
                "could follow them, pass {argument}.",
                source=raw.source,
                longest=guessed.reach,
                argument="guess_cut_offs=False",
            )
        )
    return guessed


def _raw(source: Any, given: headings.Wanted, encoding: str) -> RawLog:
    import pandas as pd

    if isinstance(source, str | os.PathLike):
        return read_file(Path(source).expanduser(), given, encoding)
    if not isinstance(source, pd.DataFrame):
        raise TypeError(
            _("source must be a path or a pandas DataFrame, not {kind}", kind=type(source).__name__)
        )
    name = _("The data frame")
    theirs = list(source.columns)
    return RawLog(source, theirs, headings.places(theirs, given, name), name)


def _require_one_reading(raw: RawLog, steps: episodes.Chained) -> None:
    """Rows that nothing joins may be separate decisions, or one long run."""
    if raw.saved or steps.terminated.any():
        return
    if (steps.next_states < 0).all():
        cause = _("each episode has one row, which is not terminated and has no next state.")
        raise raw.error(steps.rows[0], cause, headings.each_alone())
    if "episode" not in raw and len(steps.episode_starts) == 1 and steps.next_states[-1] < 0:
        taken = _(
            "{source} is read as one long episode, in which each row leads to the next.",
            source=raw.source,
        )
        raw.warn(f"{taken} {headings.each_alone()}")


def _rewards(raw: RawLog, limits: Any) -> tuple[np.ndarray, np.ndarray]:
    """Each row's reward, and whether the row has neither that nor an action."""
    no_action = raw.empty("action")
    for name in "state", "episode":
        if name in raw:
            # Translators: {name} is the English heading of a column, such as reward.
            cause = _(
                "the {name} is empty. Fill it in, or delete the row if it is a total or a note.",
                name=name,
            )
            raw.refuse(raw.empty(name), cause)
    low, high = (-checks.LARGEST_NUMBER, checks.LARGEST_NUMBER) if limits is None else limits
    rewards = values.numbers(raw, "reward", low, high)
    no_reward = np.isnan(rewards)
    raw.refuse(no_reward & ~no_action, _("the reward is empty. If nothing was earned, type 0."))
    raw.refuse(no_action & ~no_reward, _("the action is empty."))
    return rewards, no_action


def _as_saved(raw: RawLog, layout: Layout | None) -> numbering.Numbered | None:
    """A file that was edited since it was saved may have outgrown its layout."""
    try:
        return numbering.by_layout(raw, layout) if layout else None
    except ValueError as error:
        raw.warn(
            f"{error} " + _("So the saved layout is not used, and all labels are numbered afresh.")
        )
        return None


def _discounts(raw: RawLog, steps: episodes.Chained) -> Any:
    if "discount" not in raw:
        return DISCOUNT
    discounts = values.numbers(raw, "discount", 0, 1, values.doing_without("discount"))
    going, empty = np.isin(np.arange(len(raw)), steps.rows[~steps.terminated]), np.isnan(discounts)
    known = discounts[going & ~empty]
    if not len(known) or known.min() == known.max():
        return known[0] if len(known) else DISCOUNT
    raw.refuse(going & empty, _("the discount is empty, and the other rows' differ."))
    raw.refuse(going & (discounts == 0), _("the discount is 0, but terminated is not set."))
    return np.where(going, discounts, 0)[steps.rows]


def _probabilities(raw: RawLog, steps: episodes.Chained) -> np.ndarray | None:
    advice, acted = values.doing_without("probability"), ~raw.empty("action")
    chances = values.numbers(raw, "probability", 0, 1, advice)
    if np.isnan(chances[acted]).all():
        return None
    raw.refuse(acted & np.isnan(chances), _("the probability is empty."), advice)
    raw.refuse(acted & (chances == 0), _("the probability is 0, yet the action was taken."), advice)
    return chances[steps.rows]
