"""Policies that give their states and actions by name."""

from collections.abc import Callable, Mapping, Sequence
from numbers import Integral
from typing import Any

import numpy as np

from kurs.base import checks
from kurs.words import N_, _, lower, said


def as_mapping(policy: Any) -> Any:
    """A pandas series or data frame goes by its labels. Anything else is passed on."""
    if not hasattr(policy, "to_dict"):
        return policy
    return policy.to_dict("index") if policy.ndim == 2 else policy.to_dict()


def _plain(key: Any, names: dict[str, int], kind: str) -> Any:
    """A log's labels may be numbers or tuples, which became names."""
    if isinstance(key, str) or (name := str(key)) not in names:
        return key
    if isinstance(key, Integral) and 0 <= int(key) < len(names) and names[name] != key:
        if kind == "state":
            doubt = _(
                "{key} could be state number {key}, or the state named {name!r}.",
                key=key,
                name=name,
            )
        else:
            doubt = _(
                "{key} could be action number {key}, or the action named {name!r}.",
                key=key,
                name=name,
            )
        raise ValueError(doubt + " " + _("Give its name as text, such as {name!r}.", name=name))
    return name


def chances_of(layout: Any, policy: Mapping, name: str, needed: np.ndarray) -> np.ndarray:
    """From {state: action} or {state: {action: chance}}. A state not `needed` may be left out."""
    chances, given = np.zeros(layout.allowed.shape), np.zeros(layout.n_states, bool)
    # Translators: this fills {name} in “{name} must be …”.
    its_action = _("{name}'s action", name=name)
    # Translators: this fills {name} in “{name} must be …”.
    its_chance = _("{name}'s chance", name=name)
    for key, choice in policy.items():
        state = layout.index(_plain(key, layout.state_numbers, "state"))
        chances[state], given[state] = 0, True
        for action, chance in (choice if isinstance(choice, Mapping) else {choice: 1}).items():
            action = checks.named(
                name, _plain(action, layout.action_numbers, "action"), layout.action_numbers
            )
            number = checks.whole(its_action, action, 0, layout.n_actions - 1)
            chances[state, number] = checks.rate(its_chance, chance)
    if (missing := needed & ~given).any():
        raise ValueError(
            _(
                "{name} has no action for state {state}",
                name=name,
                state=layout.name(missing.argmax()),
            )
        )
    chances[~given, layout.allowed.argmax(axis=1)[~given]] = 1
    return chances


def renumbered(policy: Any, layout: Any) -> np.ndarray:
    """A `Policy`'s chances for another layout. In a state that is new to it, it acts at random."""
    own, chances = policy.layout, np.asarray(policy)
    if own is None or own is layout or own == layout:
        return chances
    states = np.flatnonzero(own.acting)
    names = list(map(layout.name, range(layout.n_states)))
    places = _places(list(map(own.name, states)), names, layout)
    used = np.flatnonzero(chances[states].any(axis=0))
    columns = _places([own.action_names[action] for action in used], layout.action_names, layout)
    if (places < 0).all() or (columns < 0).any():
        lacking = (
            own.name(states[0]) if (places < 0).all() else own.action_names[used[columns.argmin()]]
        )
        raise ValueError(
            _(
                "policy has the label {lacking!r}, which is unknown here. Read the log with "
                "layout=world.layout, or read one file and split it.",
                lacking=lacking,
            )
        )
    states, places = states[places >= 0], places[places >= 0]
    moved = np.zeros(layout.allowed.shape)
    moved[np.ix_(places, columns)] = chances[np.ix_(states, used)]
    guessed = places[policy.samples[states] == 0]  # a log cannot say what is allowed there
    moved[guessed] = layout.filled_in(moved * layout.allowed)[guessed]
    new = np.setdiff1d(np.arange(layout.n_states), places)
    moved[new] = layout.random_policy[new]
    return moved


def _places(names: list[str], among: Any, layout: Any) -> np.ndarray:
    """Each name's place among others, in any letter case, or -1."""
    exact = {name: place for place, name in enumerate(among)}
    if layout.board is not None:  # Gymnasium logs its squares and moves by their numbers
        exact = {str(place): place for place in exact.values()} | exact
    if any(name not in exact for name in names):
        find = in_any_case(among)
        exact |= {name: find(name) for name in names if name not in exact}
    return np.array([exact[name] for name in names], int)


def in_any_case(names: Sequence[str], tidy: Callable[[str], str] = str) -> Callable[[str], int]:
    """A function that gives the place of the only name like a text, or else -1.

    Capitals pair as in the present language. The course's own names count as they are shown, and
    also in English, with English capitals.
    """
    shown, english = dict[str, int](), dict[str, int]()
    for place, name in enumerate(names):
        for places, key in (
            (shown, lower(tidy(said(name))).casefold()),
            (english, tidy(name).casefold()),
        ):
            places[key] = -1 if key in places else place

    def find(text: str) -> int:
        place = english.get(tidy(text).casefold(), -1)
        is_ours = place >= 0 and (isinstance(text, N_) or isinstance(names[place], N_))
        return place if is_ours else shown.get(lower(tidy(text)).casefold(), -1)

    return find
