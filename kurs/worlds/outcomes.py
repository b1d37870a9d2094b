"""Checking an MDP's list of what can happen, and sorting it into a model."""

from dataclasses import replace
from typing import Any

import numpy as np

from kurs import checks
from kurs.worlds.dynamics import Model
from kurs.worlds.layout import Layout

MAX_OUTCOMES = 5_000_000
COLUMNS = ("state", "action", "probability", "next_state", "reward", "terminated")


def outcomes_of(transitions: np.ndarray, rewards: np.ndarray, allowed: np.ndarray) -> np.ndarray:
    """Rows of COLUMNS, from P[s, a, s'] and R[s, a] or R[s, a, s']."""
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
    return np.column_stack([state, action, chances[where], next_state, paid, 0 * state])


def model_of(layout: Layout, outcomes: Any, terminal: np.ndarray) -> tuple[Layout, Model]:
    """The layout with its terminal states and allowed actions filled in, and the model."""
    rows, banned = _checked(layout, outcomes)
    pairs = (rows[:, 0] * layout.n_actions + rows[:, 1]).astype(np.int64)

    def any_row(chosen: np.ndarray | slice) -> np.ndarray:
        counts = np.bincount(pairs[chosen], minlength=layout.allowed.size)
        return counts.reshape(layout.allowed.shape) > 0

    def refuse(pair: Any, rule: str, fault: str) -> ValueError:
        state, action = divmod(int(pair), layout.n_actions)
        place = f"state {layout.name(state)}, action {layout.action_names[action]}"
        return ValueError(f"{rule}, but for {place} {fault}")

    happens, offered = rows[:, 2] > 0, layout.allowed & ~terminal[:, None] & any_row(slice(None))
    real = any_row(happens & ~banned)
    if (mixed := offered & real & any_row(happens & banned)).any():
        rule = "A reward of -inf forbids an action, so all of its outcomes must have it"
        raise refuse(mixed.argmax(), rule, "only some do")
    offered &= real | ~any_row(banned)

    # Every action of a terminal state ends at once and pays nothing. The same stands in for an
    # action that is not allowed, so that arrays stay finite and rectangular.
    state, action = np.nonzero(~offered)
    stops = np.column_stack(np.broadcast_arrays(state, action, 1, state, 0, 1))
    rows = np.vstack([rows[happens & offered.ravel()[pairs]], stops])

    pairs = (rows[:, 0] * layout.n_actions + rows[:, 1]).astype(np.int64)
    totals = np.bincount(pairs, rows[:, 2], offered.size)
    if (pair := checks.first_not_one(totals)) is not None:
        hint = ". If it is not allowed there, say so with allowed=" * int(totals[pair] == 0)
        rule = "transitions must have probabilities that sum to 1"
        raise refuse(pair, rule, f"they sum to {totals[pair]:.7g}{hint}")
    order = np.argsort(pairs, kind="stable")
    next_state = rows[order, 3].astype(np.int64)
    columns = (
        np.searchsorted(pairs[order], np.arange(len(totals) + 1)),
        (rows[:, 2] / totals[pairs])[order],
        next_state,
        rows[order, 4],
        (rows[order, 5] == 1) | terminal[next_state],
    )
    model = Model(*map(checks.read_only, columns))
    return replace(layout, allowed=offered, terminal=terminal), model


def _checked(layout: Layout, outcomes: Any) -> tuple[np.ndarray, np.ndarray]:
    """The rows, and which of them had a reward of -inf."""
    rows = checks.numeric("outcomes", outcomes).astype(float)
    if rows.ndim != 2 or rows.shape[1] != len(COLUMNS) or len(rows) > MAX_OUTCOMES:
        raise ValueError(f"outcomes must be at most {MAX_OUTCOMES:,} rows of {COLUMNS}")
    banned = np.isneginf(rows[:, 4])
    rows[banned, 4] = 0
    checks.array("outcomes", rows)
    sizes = {0: layout.n_states, 1: layout.n_actions, 3: layout.n_states, 5: 2}
    for column, size in sizes.items():
        checks.indices(COLUMNS[column], rows[:, column], size)
    checks.array("probability", rows[:, 2], 0, 1 + 1e-6)
    return rows, banned
