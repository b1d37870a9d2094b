"""What every kind of world has."""

from typing import Any

import numpy as np

from kurs.base.layout import Layout
from kurs.base.tables import Tabular


class World(Tabular):
    """All that `collect`, the online learners and `Episode` know of a world."""

    _layout: Layout
    _discount: float
    _horizon: int

    # Read-only, because compiled code trusts what was checked when the world was made.
    layout = property(lambda self: self._layout)
    discount = property(lambda self: self._discount)
    horizon = property(lambda self: self._horizon, doc="The steps after which it cuts off.")

    def simulator(self) -> Any:
        """A NamedTuple with `reset` and `step`, as in `dynamics`. What it changes is its own."""
        raise NotImplementedError

    @property
    def reward_range(self) -> tuple[float, float]:
        raise NotImplementedError

    @property
    def shortest_episode(self) -> int:
        """No episode has fewer steps. It lets too much work be refused before it begins."""
        return 1

    @property
    def deterministic(self) -> bool:
        """Whether each action of each state is known to have just one outcome."""
        return False

    @property
    def random_policy(self) -> np.ndarray:
        return self.layout.random_policy
