"""From a log's rows, in order, to steps that each start where the last one led."""

from typing import NamedTuple

import numpy as np

from kurs.logs.cells import RawLog
from kurs.logs.headings import given_as
from kurs.logs.numbering import Numbered
from kurs.logs.order import Order, own_label
from kurs.words import _


class Chained(NamedTuple):
    rows: np.ndarray  # the row of each step
    states: np.ndarray
    actions: np.ndarray
    next_states: np.ndarray  # -1 where the log does not say
    terminated: np.ndarray
    episode_starts: np.ndarray


def chain(
    raw: RawLog, ordered: Order, labels: Numbered, terminated: np.ndarray, truncated: np.ndarray
) -> Chained:
    """A closing row has no action and no reward. It says only where its episode stopped."""
    rows, last = ordered
    closing = labels.actions < 0
    states, stated, ended, closes = (
        column.take(rows) for column in (labels.states, labels.next_states, terminated, closing)
    )
    anew = own_label()
    if "step" not in raw and "sort_by" not in raw:
        sorting = given_as("sort_by", _("your heading"))
        anew += " " + _("If a column gives the rows' order, pass {argument}.", argument=sorting)
    first, following = np.roll(last, 1), np.roll(states, -1)
    if (wrong := closes & (first | ~last | (stated >= 0))).any():
        raise raw.error(rows[wrong].min(), _("the action and the reward are empty."))
    next_states = np.where(last, stated, following)
    ended |= np.roll(ended & closes, -1)
    ended |= labels.layout.terminal.take(next_states) & (next_states >= 0)
    if (wrong := (ended | truncated.take(rows)) & ~last & ~np.roll(closes, -1)).any():
        end, after = rows[wrong.argmax() :][:2]
        if terminated[end] or truncated[end]:
            cause = _(
                "this episode has already ended, since row {row} is {name}.",
                row=raw.row(end),
                name="terminated" if terminated[end] else "truncated",
            )
        else:
            cause = _(
                "this episode has already ended, since row {row} leads to a terminal state of the "
                "layout.",
                row=raw.row(end),
            )
        raise raw.error(after, cause, anew)
    if (wrong := ~last & (stated >= 0) & (stated != following)).any():
        before, after = rows[wrong.argmax() :][:2]
        cause = _(
            "the state is {state}, but the step before it, in row {row}, led to {reached}. Is a "
            "row missing or out of order?",
            state=raw.typed("state", after),
            row=raw.row(before),
            reached=raw.typed("next_state", before),
        )
        raise raw.error(after, cause, anew)
    columns = rows, states, labels.actions.take(rows), next_states, ended
    rows, states, actions, next_states, ended = (column[~closes] for column in columns)
    return Chained(rows, states, actions, next_states, ended, np.flatnonzero(first[~closes]))
