"""Putting a log's rows into episodes, in which each step starts where the last one led."""

import re
from typing import NamedTuple

import numpy as np

from kurs.words import _
from kurs.worlds.logs.headings import left_out
from kurs.worlds.logs.labels import Numbered, natural, require_one_spelling
from kurs.worlds.logs.sheet import Sheet, tidy
from kurs.worlds.logs.values import flags, numbers

_WHOLE = re.compile(r"(\d{1,18})(?:[.,]00?)?")


class Order(NamedTuple):
    rows: np.ndarray  # the sheet's rows, episode by episode
    last: np.ndarray  # True where one of these is the last of its episode


class Steps(NamedTuple):
    rows: np.ndarray  # the row of each step
    states: np.ndarray
    actions: np.ndarray
    next_states: np.ndarray  # -1 where the log does not say
    terminated: np.ndarray
    episode_starts: np.ndarray


def _episodes(sheet: Sheet) -> np.ndarray:
    """A number for each row, which rises with its episode's label."""
    cells = sheet.cells("episode")
    labels = [
        str(int(whole[1])) if (whole := _WHOLE.fullmatch(text)) else text
        for text in map(tidy, cells.texts)
    ]
    require_one_spelling(sheet, {"episode": labels})
    ranks = {label: i for i, label in enumerate(sorted(dict.fromkeys(labels), key=natural))}
    return cells.spread([ranks[label] for label in labels], -1)


def order(sheet: Sheet, terminated: np.ndarray, closing: np.ndarray) -> Order:
    episodes = _episodes(sheet) if "episode" in sheet else np.zeros(len(sheet), int)
    if "step" in sheet:
        steps = numbers(sheet, "step", -np.inf, np.inf)
        unused = " " + _(
            "To take the rows as they come, pass {argument}.", argument=left_out("step")
        )
        sheet.refuse(np.isnan(steps), _("the step is empty.") + unused)
        rows = np.lexsort((steps, episodes))
        if (twice := (np.diff(steps[rows]) == 0) & (np.diff(episodes[rows]) == 0)).any():
            one, other = rows[twice.argmax() :][:2]
            raise sheet.error(
                other, _("row {row} has the same episode and step.", row=sheet.row(one)) + unused
            )
    else:
        rows = np.argsort(episodes, kind="stable")
    if "episode" in sheet:
        episodes = episodes[rows]
        return Order(rows, np.append(episodes[:-1] != episodes[1:], True))
    ends = (terminated | closing | flags(sheet, "truncated", closing))[rows]
    return Order(rows, np.append(ends[:-1] & ~closing[rows[1:]], True))


def chain(
    sheet: Sheet, ordered: Order, labels: Numbered, terminated: np.ndarray, closing: np.ndarray
) -> Steps:
    """A closing row has no action and no reward. It says only where its episode stopped."""
    rows, last = ordered
    states, stated, ended, closes = (
        column.take(rows) for column in (labels.states, labels.next_states, terminated, closing)
    )
    first, following = np.roll(last, 1), np.roll(states, -1)
    if (wrong := closes & (first | ~last | (stated >= 0))).any():
        raise sheet.error(rows[wrong].min(), _("the action and the reward are empty."))
    if (wrong := ~last & (stated >= 0) & (stated != following)).any():
        raise _broken(sheet, *rows[wrong.argmax() :][:2])
    next_states = np.where(last, stated, following)
    ended |= np.roll(ended & closes, -1)
    ended |= labels.layout.terminal.take(next_states) & (next_states >= 0)
    if (wrong := ended & ~last & ~np.roll(closes, -1)).any():
        end, after = rows[wrong.argmax() :][:2]
        if terminated[end]:
            cause = _(
                "this episode has already ended, since row {row} is terminated.", row=sheet.row(end)
            )
        else:
            cause = _(
                "this episode has already ended, since row {row} leads to a terminal state of the "
                "layout.",
                row=sheet.row(end),
            )
        raise sheet.error(
            after, cause + " " + _("If a new one starts here, give it a label of its own.")
        )
    columns = rows, states, labels.actions.take(rows), next_states, ended
    rows, states, actions, next_states, ended = (column[~closes] for column in columns)
    return Steps(rows, states, actions, next_states, ended, np.flatnonzero(first[~closes]))


def _broken(sheet: Sheet, before: int, after: int) -> ValueError:
    return sheet.error(
        after,
        _(
            "the state is {state}, but the step before it, in row {row}, led to {reached}. Is a "
            "row missing or out of order? If a new episode starts here, give it a label of its "
            "own.",
            state=sheet.typed("state", after),
            row=sheet.row(before),
            reached=sheet.typed("next_state", before),
        ),
    )
