"""The shape and the names of a world's table of states and actions."""

from collections.abc import Mapping
from dataclasses import KW_ONLY, dataclass, field
from functools import cached_property, partial
from math import prod
from typing import Any

import numpy as np

from kurs.base import checks, naming
from kurs.base.board import Board
from kurs.base.policy import Policy
from kurs.words import N_, _, ngettext


@dataclass(frozen=True, eq=False)
class Layout:
    """A state is a number, a name, or its coordinates within `state_shape`.

    Parameters
    ----------
    allowed : True for each action that a state offers, [state, action]. By default all are.
    terminal : states known to end an episode. They refuse no action, since none is ever taken.
    state_names, coordinate_names : one name for each state, and for each size in `state_shape`
    board : the map, if the states are squares
    """

    state_shape: tuple[int, ...]
    action_names: tuple[str, ...]
    _: KW_ONLY
    allowed: Any = field(default=None, repr=False)
    terminal: Any = field(default=None, repr=False)
    state_names: tuple[str, ...] | None = None
    coordinate_names: tuple[str, ...] | None = None
    board: Board | None = field(default=None, repr=False)

    def __post_init__(self) -> None:
        keep = partial(object.__setattr__, self)
        if not np.iterable(self.state_shape):
            checks.instance("state_shape", self.state_shape, tuple)
        # Translators: this fills {name} in “{name} must be …”.
        size = partial(checks.whole, N_("each size in state_shape"), low=1, high=checks.MAX_CELLS)
        keep("state_shape", tuple(map(size, self.state_shape)))
        keep("action_names", checks.names("action_names", self.action_names))
        # Translators: this fills {name} in “{name} must be …”.
        checks.whole(N_("states × actions"), self.n_states * self.n_actions, 1, checks.MAX_CELLS)
        counts = {"state_names": self.n_states, "coordinate_names": len(self.state_shape)}
        for name, count in counts.items():
            if getattr(self, name) is not None:
                keep(name, checks.names(name, getattr(self, name), count))
        table = self.n_states, self.n_actions
        if self.board is not None:
            checks.instance("board", self.board, Board)
            if (self.board.symbols.size, len(self.board.moves)) != table:
                raise ValueError(
                    _(
                        "board must have {squares} squares and {moves} moves",
                        squares=table[0],
                        moves=table[1],
                    )
                )
        keep("terminal", self.subset("terminal", self.terminal))
        allowed = checks.mask("allowed", self.allowed, table) | self.terminal[:, None]
        keep("allowed", checks.read_only(allowed))
        if self.restricted and not (has_action := allowed.any(axis=1)).all():
            raise ValueError(
                _(
                    "State {state} has no allowed action. Allow one, or list the state in "
                    "terminal.",
                    state=self.name(has_action.argmin()),
                )
            )

    def _key(self) -> tuple:
        names = self.action_names, self.state_names, self.coordinate_names
        return self.state_shape, names, self.allowed.tobytes(), self.terminal.tobytes(), self.board

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Layout) and self._key() == other._key()

    def __hash__(self) -> int:
        return hash(self._key())

    @property
    def n_states(self) -> int:
        return prod(self.state_shape)

    @property
    def n_actions(self) -> int:
        return len(self.action_names)

    @cached_property
    def restricted(self) -> bool:
        """Whether any action is not allowed somewhere."""
        return not self.allowed.all()

    @cached_property
    def acting(self) -> np.ndarray:
        """True for each state where an action can be taken: not an end, a wall or a cliff."""
        free = True if self.board is None else np.isin(self.board.symbols, [".", "S"]).ravel()
        return checks.read_only(~self.terminal & free)

    @cached_property
    def state_numbers(self) -> dict[str, int]:
        return {name: number for number, name in enumerate(self.state_names or ())}

    @cached_property
    def action_numbers(self) -> dict[str, int]:
        return {name: number for number, name in enumerate(self.action_names)}

    def index(self, state: Any) -> int:
        if isinstance(state, tuple) and str(state) in self.state_numbers:  # a log's label
            state = str(state)
        if isinstance(state, str) and self.state_names:
            return checks.named("state", state, self.state_numbers)
        if np.ndim(state) == 0:
            return checks.whole("state", state, 0, self.n_states - 1)
        if len(state) != len(self.state_shape):
            raise ValueError(
                ngettext(
                    "state must have {n} coordinate, not {state}",
                    "state must have {n} coordinates, not {state}",
                    len(self.state_shape),
                    state=state,
                )
            )
        # Translators: this fills {name} in “{name} must be …”.
        index, name = 0, N_("each coordinate of state")
        for coordinate, size in zip(state, self.state_shape, strict=True):
            index = index * size + checks.whole(name, coordinate, 0, size - 1)
        return index

    def action_index(self, action: Any) -> int:
        number = checks.named("action", action, self.action_numbers)
        return checks.whole("action", number, 0, self.n_actions - 1)

    def name(self, state: Any) -> str:
        if self.state_names:
            return self.state_names[self.index(state)]
        place = [str(int(c)) for c in np.unravel_index(self.index(state), self.state_shape)]
        return place[0] if len(place) == 1 else f"({','.join(place)})"

    def subset(self, name: str, states: Any) -> np.ndarray:
        """A mask of states, from a mask or from their numbers or names."""
        if self.state_names and checks.has_names(states):
            listed = [states] if isinstance(states, str) else states
            states = {checks.named(name, state, self.state_numbers) for state in listed}
        return checks.subset(name, states, self.n_states)

    @property
    def random_policy(self) -> np.ndarray:
        """The same chance for each action that is allowed."""
        return self.allowed / self._choices

    def filled_in(self, weights: np.ndarray) -> np.ndarray:
        """Scale each row to sum to 1. An empty row becomes the random policy's."""
        totals = weights.sum(axis=1, keepdims=True)
        return np.divide(weights, totals, out=self.random_policy, where=totals > 0)

    def require_allowed(self, name: str, states: np.ndarray, actions: np.ndarray) -> None:
        if self.restricted and not (fine := self.allowed[states, actions]).all():
            state, action = states[fine.argmin()], actions[fine.argmin()]
            raise ValueError(
                _(
                    "{name} takes action {action} in state {state}, where it is not allowed",
                    name=name,
                    action=self.action_names[action],
                    state=self.name(state),
                )
            )

    def actions(self, policy: Any, name: str = "policy") -> np.ndarray:
        """Check a policy of one action a state, and give the actions' numbers."""
        if isinstance(policy := naming.as_mapping(policy), Mapping):
            chances = naming.chances_of(self, policy, name, self.acting)
            if (chances.max(axis=1) < 1).any():
                raise ValueError(
                    _("{name} must give one action for each state, and not chances", name=name)
                )
            policy = chances.argmax(axis=1)
        if checks.has_names(policy) and not isinstance(policy, str):
            policy = [checks.named(name, action, self.action_numbers) for action in policy]
        actions = checks.shape(name, checks.indices(name, policy, self.n_actions), (self.n_states,))
        self.require_allowed(name, np.arange(self.n_states), actions)
        return actions

    def probabilities(self, policy: Any, exploration: float = 0.0) -> np.ndarray:
        """Check a policy and spell it out as the chance of each action in each state."""
        exploration = checks.rate("exploration", exploration)
        table = (self.n_states, self.n_actions)
        if isinstance(policy, Policy):
            policy = naming.renumbered(policy, self)
        elif isinstance(policy := naming.as_mapping(policy), Mapping):
            policy = naming.chances_of(self, policy, "policy", self.acting)
        elif checks.has_names(policy):
            policy = self.actions(policy)
        given = checks.shape("policy", checks.numeric("policy", policy), table[:1], table)
        if given.ndim == 1:
            chances = np.zeros(table)
            chances[np.arange(self.n_states), self.actions(policy)] = 1
        else:
            given = checks.array("policy", given, 0, 1)
            totals = given.sum(axis=1)
            if (state := checks.first_not_one(totals)) is not None:
                raise ValueError(
                    _(
                        "policy's probabilities must sum to 1, but in state {state} they sum to "
                        "{total:.7g}",
                        state=self.name(state),
                        total=totals[state],
                    )
                )
            if self.restricted:
                self.require_allowed("policy", *np.nonzero(given * ~self.allowed))
            chances = given / totals[:, None]
        return self.exploring(chances, exploration)

    def exploring(self, chances: np.ndarray, exploration: float) -> np.ndarray:
        """The chances when a random allowed action sometimes replaces the chosen one."""
        if not exploration:
            return chances
        return (1 - exploration) * chances + exploration / self._choices * self.allowed

    @cached_property
    def _choices(self) -> np.ndarray:
        return self.allowed.sum(axis=1, keepdims=True)
