"""A finite Markov decision process, stored as the list of what can happen."""

from functools import cached_property
from typing import Any

import numpy as np
from scipy.sparse import csr_array

from kurs import checks
from kurs.tables import Table, Tabular
from kurs.worlds.dynamics import Model
from kurs.worlds.gymnasium_table import read_table
from kurs.worlds.layout import Layout

HORIZON = 1000
MAX_OUTCOMES = 5_000_000
COLUMNS = ("state", "action", "probability", "next_state", "reward", "terminated")


class MDP(Tabular):
    """A world whose model is known.

    Parameters
    ----------
    transitions : the chance of each next state, P[s, a, s']
    rewards : R[s, a] or R[s, a, s']
    discount : from 0 to 1
    terminal : states that end an episode, as numbers or as a mask of True and False.
        They are worth 0, whatever their own rows say.
    start : a state, or a chance per state. By default any state that is not terminal.
    horizon : the steps after which `collect` cuts an episode off

    Examples
    --------
    >>> coin = MDP([[[0.5, 0.5]], [[0, 1]]], [[1], [0]], discount=1, terminal=[1])
    >>> coin.expected_rewards.tolist()
    [[1.0], [0.0]]
    """

    def __init__(
        self,
        transitions: Any,
        rewards: Any,
        discount: float = 0.9,
        terminal: Any = None,
        start: Any = None,
        horizon: int = HORIZON,
    ) -> None:
        chances = checks.array("transitions", transitions, 0, 1 + 1e-6)
        if chances.ndim != 3 or chances.shape[0] != chances.shape[2] or not chances.size:
            raise ValueError(
                f"transitions must have shape (states, actions, states), not {chances.shape}"
            )
        paid = checks.array("rewards", rewards)
        checks.shape("rewards", paid, chances.shape[:2], chances.shape)
        where = state, action, next_state = np.nonzero(chances)
        outcomes = state, action, chances[where], next_state, paid[where[: paid.ndim]], 0 * state
        layout = _numbered(*chances.shape[:2])
        self._store(layout, np.column_stack(outcomes), discount, terminal, start, horizon)

    @staticmethod
    def from_outcomes(
        n_states: int,
        n_actions: int,
        outcomes: Any,
        discount: float = 0.9,
        terminal: Any = None,
        start: Any = None,
        horizon: int = HORIZON,
    ) -> "MDP":
        """Build from rows of (state, action, probability, next state, reward, terminated)."""
        mdp = MDP.__new__(MDP)
        mdp._store(_numbered(n_states, n_actions), outcomes, discount, terminal, start, horizon)
        return mdp

    @staticmethod
    def from_gymnasium(env: Any, discount: float = 0.99) -> "MDP":
        """Read an environment's transition table, keeping its state numbers and step limit.

        A wrapper that may change the steps is refused, unless it has a table of its own.
        """
        return MDP.from_outcomes(**read_table(env), discount=discount)

    def _store(
        self, layout: Layout, outcomes: Any, discount: Any, terminal: Any, start: Any, horizon: Any
    ) -> None:
        self._layout = layout
        self._discount = checks.rate("discount", discount)
        self._horizon = checks.whole("horizon", horizon, 1, checks.MAX_STEPS)
        self._terminal = checks.subset("terminal", terminal, layout.n_states)
        self._model = _model(layout, outcomes, self._terminal)
        self._start = checks.read_only(_start_chances(layout, start, self._terminal))

    # Read-only, because compiled code trusts what was checked above.
    layout = property(lambda self: self._layout)
    discount = property(lambda self: self._discount)
    horizon = property(lambda self: self._horizon)
    model = property(lambda self: self._model)
    terminal = property(lambda self: self._terminal, doc="True for each terminal state.")
    start = property(lambda self: self._start, doc="The chance of starting in each state.")

    @property
    def random_policy(self) -> np.ndarray:
        return np.full((self.layout.n_states, self.layout.n_actions), 1 / self.layout.n_actions)

    def per_pair(self, amounts: np.ndarray) -> np.ndarray:
        """The expectation of an amount given per outcome, [state, action]."""
        totals = np.add.reduceat(self.model.probability * amounts, self.model.first[:-1])
        return totals.reshape(self.layout.n_states, self.layout.n_actions)

    @cached_property
    def expected_rewards(self) -> np.ndarray:
        rewards = self.model.reward
        return checks.read_only(net(self.per_pair(rewards), self.per_pair(np.abs(rewards))))

    @cached_property
    def reward_range(self) -> tuple[float, float]:
        return float(self.model.reward.min()), float(self.model.reward.max())

    @cached_property
    def ending_chances(self) -> np.ndarray:
        return checks.read_only(self.per_pair(self.model.terminated))

    @cached_property
    def continuing(self) -> csr_array:
        """The chance of going on to each state, [state * actions + action, next state]."""
        first, probability, next_state, _, terminated = self.model
        shape = len(first) - 1, self.layout.n_states
        matrix = csr_array((probability * ~terminated, next_state, first), shape, copy=True)
        matrix.sum_duplicates()
        matrix.eliminate_zeros()
        return matrix

    def table(self) -> Table:
        sizes = self.layout.n_states, self.layout.n_actions, len(self.model.reward)
        return Table(
            ["states", "actions", "outcomes", "discount"], [[*sizes, f"{self.discount:g}"]]
        )


def net(totals: np.ndarray, unsigned: np.ndarray) -> np.ndarray:
    """A fair gamble must come to exactly 0: at discount 1, rounding would add up for ever."""
    return np.where(np.abs(totals) < 1e-14 * unsigned, 0, totals)


def _numbered(n_states: int, n_actions: int) -> Layout:
    n_states = checks.whole("n_states", n_states, 1, checks.MAX_CELLS)
    n_actions = checks.whole("n_actions", n_actions, 1, checks.MAX_CELLS // n_states)
    return Layout((n_states,), tuple(map(str, range(n_actions))))


def _model(layout: Layout, outcomes: Any, is_terminal: np.ndarray) -> Model:
    rows = checks.array("outcomes", outcomes)
    if rows.ndim != 2 or rows.shape[1] != len(COLUMNS) or len(rows) > MAX_OUTCOMES:
        raise ValueError(f"outcomes must be at most {MAX_OUTCOMES:,} rows of {COLUMNS}")
    sizes = {0: layout.n_states, 1: layout.n_actions, 3: layout.n_states, 5: 2}
    for column, size in sizes.items():
        checks.indices(COLUMNS[column], rows[:, column], size)
    checks.array("probability", rows[:, 2], 0, 1 + 1e-6)

    # Every action of a terminal state ends at once and pays nothing.
    state, action = np.nonzero(np.tile(is_terminal[:, None], layout.n_actions))
    stops = np.column_stack(np.broadcast_arrays(state, action, 1, state, 0, 1))
    rows = np.vstack([rows[(rows[:, 2] > 0) & ~is_terminal[rows[:, 0].astype(int)]], stops])

    pairs = (rows[:, 0] * layout.n_actions + rows[:, 1]).astype(np.int64)
    totals = np.bincount(pairs, rows[:, 2], layout.n_states * layout.n_actions)
    if (pair := checks.first_not_one(totals)) is not None:
        raise ValueError(
            f"transitions must have probabilities that sum to 1, but for state "
            f"{layout.name(pair // layout.n_actions)}, action {pair % layout.n_actions} "
            f"they sum to {totals[pair]:.7g}"
        )
    order = np.argsort(pairs, kind="stable")
    next_state = rows[order, 3].astype(np.int64)
    columns = (
        np.searchsorted(pairs[order], np.arange(len(totals) + 1)),
        (rows[:, 2] / totals[pairs])[order],
        next_state,
        rows[order, 4],
        (rows[order, 5] == 1) | is_terminal[next_state],
    )
    return Model(*map(checks.read_only, columns))


def _start_chances(layout: Layout, start: Any, is_terminal: np.ndarray) -> np.ndarray:
    if start is None:
        chances = np.ones(layout.n_states) if is_terminal.all() else 1.0 * ~is_terminal
    elif np.isscalar(start):
        chances = 1.0 * (
            np.arange(layout.n_states) == checks.whole("start", start, 0, layout.n_states - 1)
        )
    else:
        chances = checks.shape("start", checks.array("start", start, 0, 1), (layout.n_states,))
        if checks.first_not_one(chances.sum(keepdims=True)) is not None:
            raise ValueError(f"start must sum to 1, not {chances.sum():.7g}")
    return chances / chances.sum()
