"""Checking an MDP's list of what can happen, and sorting it into a model."""

from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from kurs.base import checks
from kurs.base.layout import Layout
from kurs.words import _

MAX_OUTCOMES = 5_000_000
COLUMNS = ("state", "action", "probability", "next_state", "reward", "terminated")


class Model(NamedTuple):
    """Outcomes first[k] to first[k + 1] belong to the pair k = state * actions + action."""

    first: np.ndarray
    probability: np.ndarray
    next_state: np.ndarray
    reward: np.ndarray
    terminated: np.ndarray


class Listing(NamedTuple):
    """An MDP as a list of what can happen. It has not been checked yet."""

    layout: Layout
    outcomes: Any  # rows of COLUMNS


def listing_of(
    transitions: Any, rewards: Any, allowed: Any, state_names: Any, action_names: Any
) -> Listing:
    """From P[s, a, s'] and R[s, a] or R[s, a, s']."""
    transitions = checks.numeric("transitions", transitions)
    rewards = checks.numeric("rewards", rewards)
    shape = transitions.shape
    if len(shape) != 3 or shape[0] != shape[2] or not transitions.size:
        raise ValueError(
            _("transitions must have shape (states, actions, states), not {shape}", shape=shape)
        )
    checks.shape("rewards", rewards, shape[:2], shape)
    layout = layout_of(shape[0], shape[1], state_names, action_names)
    allowed = checks.mask("allowed", allowed, shape[:2])
    banned = np.isneginf(np.atleast_3d(rewards))
    forbidden = np.where(transitions.any(axis=2), banned.all(axis=2), banned.any(axis=2))
    allowed = (allowed & ~forbidden)[:, :, None]
    chances = checks.array("transitions", np.where(allowed, transitions, 0), 0, 1 + 1e-6)
    ignored = (banned | ~allowed).reshape(rewards.shape)
    checks.array("rewards", np.where(ignored, 0, rewards))
    listed = chances > 0
    # A row of zeros is listed too, so that it is refused, and not taken for "not allowed".
    listed[:, :, 0] |= allowed[:, :, 0] & ~listed.any(axis=2)
    where = state, action, next_state = np.nonzero(listed)
    paid = rewards[where[: rewards.ndim]]
    return Listing(layout, np.array([state, action, chances[where], next_state, paid, 0 * state]).T)


def model_of(layout: Layout, outcomes: Any, terminal: np.ndarray) -> tuple[Layout, Model]:
    """The layout with its terminal states and allowed actions filled in, and the model."""
    pairs, chance, next_state, reward, ends = _columns(layout, outcomes)
    banned = np.isneginf(reward)

    def any_row(chosen: np.ndarray | slice) -> np.ndarray:
        counts = np.bincount(pairs[chosen], minlength=layout.allowed.size)
        return counts.reshape(layout.allowed.shape) > 0

    def named(pair: Any) -> dict[str, str]:
        state, action = divmod(int(pair), layout.n_actions)
        return {"state": layout.name(state), "action": layout.action_names[action]}

    happens, offered = chance > 0, layout.allowed & ~terminal[:, None] & any_row(slice(None))
    real = any_row(happens & ~banned)
    if (mixed := offered & real & any_row(happens & banned)).any():
        raise ValueError(
            _(
                "A reward of -inf forbids an action, so all of its outcomes must have it, "
                "but for state {state}, action {action} only some do",
                **named(mixed.argmax()),
            )
        )
    offered &= real | ~any_row(banned)

    # Every action of a terminal state ends at once and pays nothing. The same stands in for an
    # action that is not allowed, so that arrays stay finite and rectangular.
    stops, kept = np.flatnonzero(~offered), happens & offered.ravel()[pairs]
    stand_ins = np.broadcast_arrays(stops, 1, stops // layout.n_actions, 0, True)
    pairs, chance, next_state, reward, ends = (
        np.concatenate([column[kept], more])
        for column, more in zip((pairs, chance, next_state, reward, ends), stand_ins, strict=True)
    )

    totals = np.bincount(pairs, chance, offered.size)
    if (pair := checks.first_not_one(totals)) is not None:
        refusal = _(
            "transitions must have probabilities that sum to 1, "
            "but for state {state}, action {action} they sum to {total:.7g}",
            total=totals[pair],
            **named(pair),
        )
        if totals[pair] == 0:
            refusal += ". " + _("If it is not allowed there, say so with allowed=")
        raise ValueError(refusal)
    order = np.argsort(pairs, kind="stable")
    first = np.searchsorted(pairs[order], np.arange(len(totals) + 1))
    columns = chance / totals[pairs], next_state, reward, ends | terminal[next_state]
    model = Model(*map(checks.read_only, [first, *(column[order] for column in columns)]))
    return replace(layout, allowed=offered, terminal=terminal), model


def _columns(layout: Layout, outcomes: Any) -> tuple[np.ndarray, ...]:
    """Each outcome's pair (state * actions + action), chance, next state, reward and ending."""
    rows = checks.numeric("outcomes", outcomes)
    if rows.ndim != 2 or rows.shape[1] != len(COLUMNS) or len(rows) > MAX_OUTCOMES:
        raise ValueError(
            _(
                "outcomes must be at most {limit:,} rows of {columns}",
                limit=MAX_OUTCOMES,
                columns=COLUMNS,
            )
        )
    columns = np.ascontiguousarray(rows.T, float)
    sizes = {0: layout.n_states, 1: layout.n_actions, 3: layout.n_states, 5: 2}
    state, action, next_state, ends = (
        checks.indices(f"outcomes.{COLUMNS[k]}", columns[k], size) for k, size in sizes.items()
    )
    chance, reward = checks.array("outcomes.probability", columns[2], 0, 1 + 1e-6), columns[4]
    checks.array("outcomes.reward", np.where(np.isneginf(reward), 0, reward))
    return state * layout.n_actions + action, chance, next_state, reward, ends == 1


def layout_of(n_states: int, n_actions: int, state_names: Any, action_names: Any) -> Layout:
    n_states = checks.whole("n_states", n_states, 1, checks.MAX_CELLS)
    n_actions = checks.whole("n_actions", n_actions, 1, checks.MAX_CELLS // n_states)
    actions = range(n_actions) if action_names is None else action_names
    names = checks.names("action_names", actions, n_actions)
    return Layout((n_states,), names, state_names=state_names)


def start_chances(layout: Layout, start: Any) -> np.ndarray:
    if start is None:
        chances = np.ones(layout.n_states) if layout.terminal.all() else 1.0 * ~layout.terminal
    elif np.isscalar(start):
        state = checks.named("start", start, layout.state_numbers) if layout.state_names else start
        chances = np.zeros(layout.n_states)
        chances[checks.whole("start", state, 0, layout.n_states - 1)] = 1
    else:
        chances = checks.shape("start", checks.array("start", start, 0, 1), (layout.n_states,))
        if checks.first_not_one(chances.sum(keepdims=True)) is not None:
            raise ValueError(_("start must sum to 1, not {total:.7g}", total=chances.sum()))
    return chances / chances.sum()
