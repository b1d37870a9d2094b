"""A finite Markov decision process, stored as the list of what can happen."""

from dataclasses import replace
from functools import cached_property
from typing import Any

import numpy as np
from scipy.sparse import csr_array

from kurs.base import checks, world_tables
from kurs.base.outcomes import Listing, layout_of, listing_of, model_of, start_chances
from kurs.base.packing import Packed, pack
from kurs.worlds.dynamics import Outcomes
from kurs.worlds.world import World

HORIZON = 1000
NOISE_REACH = 3  # in spreads: noise has no bound, but it seldom goes further


class MDP(World):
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
    allowed : True for each action that a state offers, [s, a]. A reward of -inf also forbids one.
    state_names, action_names : these may then stand for numbers, here and in a policy
    noise : the spread of a normal draw that is added to each reward: a number, or one for [s, a]

    Examples
    --------
    >>> coin = MDP([[[0.5, 0.5]], [[0, 1]]], [[1], [0]], discount=1, terminal=[1])
    >>> coin.expected_rewards.tolist()
    [[1.0], [0.0]]
    """

    def __init__(
        self,
        transitions: Any,
        rewards: Any = None,
        discount: float = 0.9,
        terminal: Any = None,
        start: Any = None,
        horizon: int = HORIZON,
        *,
        allowed: Any = None,
        state_names: Any = None,
        action_names: Any = None,
        noise: Any = 0.0,
    ) -> None:
        given = transitions
        if not isinstance(given, Listing):  # as the other ways to make one give it
            given = listing_of(transitions, rewards, allowed, state_names, action_names)
        self._discount = checks.rate("discount", discount)
        self._horizon = checks.whole("horizon", horizon, 1, checks.MAX_STEPS)
        self._layout, self._model = model_of(*given, given.layout.subset("terminal", terminal))
        self._start = checks.read_only(start_chances(self.layout, start))
        spreads = checks.array("noise", noise, 0)
        checks.shape("noise", spreads, self.layout.allowed.shape, ())
        self._noise = checks.read_only(spreads * (self.layout.allowed & ~self.terminal[:, None]))

    @staticmethod
    def from_outcomes(
        n_states: int,
        n_actions: int,
        outcomes: Any,
        discount: float = 0.9,
        terminal: Any = None,
        start: Any = None,
        horizon: int = HORIZON,
        *,
        allowed: Any = None,
        state_names: Any = None,
        action_names: Any = None,
        noise: Any = 0.0,
    ) -> "MDP":
        """Build from rows of (state, action, probability, next state, reward, terminated).

        An action with no rows in a state is not allowed there.
        """
        layout = layout_of(n_states, n_actions, state_names, action_names)
        listing = Listing(replace(layout, allowed=allowed, terminal=terminal), outcomes)
        return MDP(listing, None, discount, terminal, start, horizon, noise=noise)

    @staticmethod
    def from_gymnasium(env: Any, discount: float = 0.99) -> "MDP":
        """Read an environment's transition table, keeping its state numbers and step limit.

        A wrapper that may change the steps is refused, unless it has a table of its own.
        """
        from kurs.base.gymnasium_table import read_table  # only now, as it loads Gymnasium

        listing, terminal, start, limit = read_table(env)
        return MDP(listing, None, discount, terminal, start, limit or HORIZON)

    # Read-only, because compiled code trusts what was checked above.
    noise = property(lambda self: self._noise)
    model = property(lambda self: self._model)
    terminal = property(lambda self: self._layout.terminal, doc="True for each terminal state.")
    start = property(lambda self: self._start, doc="The chance of starting in each state.")

    def simulator(self) -> Any:
        return self._outcomes

    @cached_property
    def _outcomes(self) -> Outcomes:
        starts = np.flatnonzero(self.start)
        totals = self.start[starts].cumsum()
        certain = len(self.model.reward) == self.noise.size and not self.noise.any()
        return Outcomes(self.model, self.noise, starts, totals / totals[-1], certain)

    @property
    def shortest_episode(self) -> int:
        return 1 if self.ending_chances[self.layout.allowed].any() else self.horizon

    @cached_property
    def deterministic(self) -> bool:
        first, _chances, *outcomes = self.model
        firsts = first[:-1].repeat(np.diff(first))  # an outcome may be listed more than once
        return not self.noise.any() and all((each == each[firsts]).all() for each in outcomes)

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
        rewards, reach = self.real_rewards, NOISE_REACH * self.noise.max()
        return float(rewards.min() - reach), float(rewards.max() + reach)

    @property
    def real_rewards(self) -> np.ndarray:
        """Each outcome's reward, without the stand-ins for actions that are not allowed."""
        return self.model.reward[self.layout.allowed.ravel().repeat(np.diff(self.model.first))]

    @cached_property
    def ending_chances(self) -> np.ndarray:
        return checks.read_only(self.per_pair(self.model.terminated))

    @cached_property
    def continuing(self) -> csr_array:
        """The chance of going on to each state, [state * actions + action, next state]."""
        first, probability, next_state, _rewards, terminated = self.model
        shape = len(first) - 1, self.layout.n_states
        matrix = csr_array((probability * ~terminated, next_state, first), shape, copy=True)
        matrix.sum_duplicates()
        matrix.eliminate_zeros()
        return matrix

    @cached_property
    def packed(self) -> Packed:
        return pack(np.where(self.layout.allowed, self.expected_rewards, -np.inf), self.continuing)

    table = world_tables.of_mdp


def net(totals: np.ndarray, unsigned: np.ndarray) -> np.ndarray:
    """A fair gamble must come to exactly 0: at discount 1, rounding would add up for ever."""
    return np.where(np.abs(totals) < 1e-14 * unsigned, 0, totals)
