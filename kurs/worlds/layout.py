"""The shape and the names of a world's table of states and actions."""

from dataclasses import dataclass
from math import prod
from typing import Any

import numpy as np

from kurs import checks


@dataclass(frozen=True)
class Layout:
    """A state is a number, or its coordinates within `state_shape`."""

    state_shape: tuple[int, ...]
    action_names: tuple[str, ...]

    def __post_init__(self) -> None:
        for size in self.state_shape:
            checks.whole("each size in state_shape", size, 1, checks.MAX_CELLS)
        checks.whole("states × actions", self.n_states * self.n_actions, 1, checks.MAX_CELLS)

    @property
    def n_states(self) -> int:
        return prod(self.state_shape)

    @property
    def n_actions(self) -> int:
        return len(self.action_names)

    def index(self, state: Any) -> int:
        if np.ndim(state) == 0:
            return checks.whole("state", state, 0, self.n_states - 1)
        if len(state) != len(self.state_shape):
            raise ValueError(f"state must have {len(self.state_shape)} coordinates, not {state}")
        index = 0
        for coordinate, size in zip(state, self.state_shape, strict=True):
            index = index * size + checks.whole("each coordinate of state", coordinate, 0, size - 1)
        return index

    def name(self, state: Any) -> str:
        place = [str(int(c)) for c in np.unravel_index(self.index(state), self.state_shape)]
        return place[0] if len(place) == 1 else f"({','.join(place)})"

    def probabilities(self, policy: Any, exploration: float = 0.0) -> np.ndarray:
        """Check a policy and spell it out as the chance of each action in each state."""
        exploration = checks.rate("exploration", exploration)
        table = (self.n_states, self.n_actions)
        given = checks.shape("policy", checks.array("policy", policy), table[:1], table)
        if given.ndim == 1:
            chances = np.zeros(table)
            chances[np.arange(self.n_states), checks.indices("policy", policy, self.n_actions)] = 1
        else:
            totals = checks.array("policy", given, 0, 1).sum(axis=1)
            if (state := checks.first_not_one(totals)) is not None:
                raise ValueError(
                    f"policy's probabilities must sum to 1, but in state {self.name(state)} "
                    f"they sum to {totals[state]:.7g}"
                )
            chances = given / totals[:, None]
        return (1 - exploration) * chances + exploration / self.n_actions
