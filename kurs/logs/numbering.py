"""From the labels of states and actions to their numbers in a layout."""

import re
from collections.abc import Iterable, Sequence
from functools import partial
from itertools import chain
from typing import NamedTuple

import numpy as np

from kurs.base import checks
from kurs.base.layout import Layout
from kurs.base.naming import in_any_case
from kurs.logs.cells import RawLog, tidy
from kurs.logs.saving import state_names, unescaped
from kurs.logs.values import number
from kurs.words import _

END, ALL = "(end)", "(all)"
LONG_ID = 1e11  # from here up, a spreadsheet shows six digits of a number
ROOM = {"state": 1000, "action": 20}  # whole numbers below these always keep their numbers
_NUMERAL = re.compile(r"[+\-−]?(0|(?!0)\d+)((?P<mark>[.,٫])\d+)?([eE][+-]\d\d)?")  # not 007
_AS_A_FLOAT = re.compile(r"\d+([.,]\d+)?[eE]\+\d+|\d{12,}\.0")
_DIGITS = re.compile(r"0*(\d+)")


class Numbered(NamedTuple):
    """A number for each row, or -1 for an empty cell."""

    layout: Layout
    states: np.ndarray
    actions: np.ndarray
    next_states: np.ndarray


def natural(text: str) -> str:
    """Sorts "week 2" before "week 10", by putting each number's length before it."""
    parts = _DIGITS.split(text.casefold())
    parts[1::2] = [f"\1{chr(1 + len(digits))}{digits}" for digits in parts[1::2]]
    return f"{''.join(parts)}\0{text}"


def require_unrounded(raw: RawLog, name: str) -> None:
    """A spreadsheet saves a long id as 1.23457E+15, and a float drops its last digits."""
    cells = raw.cells(name)
    floats = (each for each in enumerate(map(tidy, cells.texts)) if _AS_A_FLOAT.fullmatch(each[1]))
    ids = {code: x for code, text in floats if (x := float(text.replace(",", "."))) >= LONG_ID}
    if ids and (max(ids.values()) >= 2**53 or all(x == float(f"{x:.5e}") for x in ids.values())):
        row = cells.first(max(ids, key=ids.__getitem__))
        cause = _(
            "the {name} {text} looks like a long id that was rounded, so different ones may have "
            "become one. Export the column again, as text.",
            name=name,
            text=raw.typed(name, row),
        )
        raise raw.error(row, cause)


def require_one_spelling(raw: RawLog, labels: dict[str, list[str]], advice: str = "") -> None:
    """Low and low may be one label or two, so neither is assumed."""
    # A log need not be in the edition's language, and in Turkish, I is the capital of ı.
    for small in {}, str.maketrans("İI", "iı"):
        met: dict[str, tuple[str, str, int]] = {}
        for name, texts in labels.items():
            for code, text in enumerate(texts):
                key = " ".join(text.translate(small).casefold().split())
                other, column, place = met.setdefault(key, (text, name, code))
                if other != text:
                    row = raw.row(raw.cells(column).first(place))
                    # Translators: {name} is the English heading of a column, such as reward.
                    cause = _(
                        "the {name} {text!r:.60} differs only in capitals or spaces from "
                        "{other!r:.60} in row {row}. Spell them alike.",
                        name=name,
                        text=text,
                        other=other,
                        row=row,
                    )
                    raise raw.error(raw.cells(name).first(code), cause, advice)


def _label(raw: RawLog, text: str) -> str:
    return unescaped(text) if raw.saved else text


def _is_numeral(raw: RawLog, text: str) -> bool:
    """Where decimals have a point, 1,2 is a pair of coordinates."""
    found = _NUMERAL.fullmatch(text)
    return found is not None and not (found["mark"] == "," and raw.decimal == ".")


def _as_number(raw: RawLog, name: str, text: str) -> str:
    """One spelling for 3, 3.0 and 3,0. Other text is only tidied."""
    if not _is_numeral(raw, text := tidy(_label(raw, text))):
        return text
    if text.lstrip("+-").isdecimal():  # a long one would lose digits as a float
        return str(int(text))
    return repr(number(raw, name, text) + 0.0).removesuffix(".0")


def _in_order(raw: RawLog, *columns: str) -> tuple[list[str], list[np.ndarray]]:
    """The names that these columns hold, and each column as places among those names."""
    labels = {name: [tidy(_label(raw, text)) for text in raw.cells(name).texts] for name in columns}
    numerals = set()
    if all(_is_numeral(raw, text) for text in labels[columns[0]]):
        labels = {name: raw.read(name, partial(_as_number, raw, name)) for name in columns}
        numerals = {text for text in chain(*labels.values()) if _is_numeral(raw, text)}
    require_one_spelling(raw, labels, _("If they do differ, pass a layout that names both."))
    names = sorted(numerals, key=lambda text: (float(text), text))
    room = max(ROOM[columns[0]], 2 * len(names))
    if names and all(map(str.isdecimal, names)) and int(names[-1]) < room:
        names = _counting(int(names[-1]) + 1)
    names += sorted(set(chain(*labels.values())) - numerals, key=natural)
    places = _places(names)
    return names, [
        raw.cells(name).spread([places[x] for x in labels[name]], -1) for name in columns
    ]


def _require_room(raw: RawLog, states: int, actions: int) -> None:
    if states * actions > checks.MAX_CELLS:
        raise ValueError(
            _(
                "{source} has {states:,} states and {actions:,} actions, and a table holds at "
                "most {limit:,} cells. If one is a measurement, group it into a few ranges.",
                source=raw.source,
                states=states,
                actions=actions,
                limit=checks.MAX_CELLS,
            )
        )


def by_labels(raw: RawLog) -> Numbered:
    """Make a layout of the labels that the log holds."""
    _require_room(raw, len(raw.cells("state").texts), len(raw.cells("action").texts))
    for name in "state", "action", "next_state":
        require_unrounded(raw, name)
    names, (states, next_states) = _in_order(raw, "state", "next_state")
    action_names, (actions,) = _in_order(raw, "action")
    _require_room(raw, len(names), len(action_names))
    layout = Layout(
        (len(names),),
        tuple(action_names),
        allowed=np.tile(np.isin(range(len(action_names)), actions), (len(names), 1)),
        terminal=~np.isin(range(len(names)), [states, next_states]),
        state_names=None if names == _counting(len(names)) else tuple(names),
    )
    return Numbered(layout, states, actions, next_states)


def with_an_end(layout: Layout) -> Layout:
    """One more state, for terminated steps that name no next one."""
    names, end = state_names(layout), END
    while end in names:
        end = f"({end})"
    return Layout(
        (len(names) + 1,),
        layout.action_names,
        allowed=np.vstack([layout.allowed, layout.allowed[:1]]),
        terminal=np.append(layout.terminal, True),
        state_names=(*names, end),
    )


def _counting(size: int) -> list[str]:
    return list(map(str, range(size)))


def _places(names: Iterable[str]) -> dict[str, int]:
    return {name: i for i, name in enumerate(names)}


def _loosely(text: str) -> str:
    return "".join(tidy(text).split())


def _look_up(raw: RawLog, name: str, names: Sequence[str]) -> np.ndarray:
    """By the exact name, or else by the only one like it, or else by number."""
    exact, find = _places(names), in_any_case(names, _loosely)
    # Where names are numbers, such as 1 to 5, a 0 is a mistake and not the first of them.
    numbered = exact if any(map(str.isdecimal, names)) else _places(_counting(len(names))) | exact

    def place(cell: str) -> int:
        text = _label(raw, cell)
        found = exact.get(text, exact.get(tidy(text), find(text)))
        if found >= 0 or (found := numbered.get(_as_number(raw, name, cell), -1)) >= 0:
            return found
        # Translators: {name} is the English heading of a column, such as reward.
        cause = _(
            "the {name} {text!r:.60} is not in the layout, which has {names}.",
            name=name,
            text=text,
            names=checks.first_few(names),
        )
        raise ValueError(cause)

    return raw.cells(name).spread(raw.read(name, place), -1)


def by_layout(raw: RawLog, layout: Layout) -> Numbered:
    """Number the labels as a layout does."""
    names = state_names(layout)
    states, next_states = _look_up(raw, "state", names), _look_up(raw, "next_state", names)
    actions = _look_up(raw, "action", layout.action_names)
    if (wrong := ~layout.allowed[states, actions] & (actions >= 0)).any():
        action, state = (raw.typed(name, int(wrong.argmax())) for name in ("action", "state"))
        raw.refuse(
            wrong,
            _(
                "the layout does not allow the action {action} in the state {state}.",
                action=action,
                state=state,
            ),
        )
    return Numbered(layout, states, actions, next_states)
