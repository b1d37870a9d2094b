"""A trace is the record of some episodes. It is all that a learner sees of a world."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np

from kurs import checks
from kurs.tables import Table, Tabular
from kurs.worlds import dynamics
from kurs.worlds.field_visits import FieldVisits
from kurs.worlds.layout import Layout
from kurs.worlds.mdp import MDP

World = FieldVisits | MDP


@dataclass(frozen=True, repr=False, eq=False)
class Trace(Tabular):
    """One entry a step in each array, and in `episode_starts` the first step of each episode.

    A terminal step has discount 0, so nothing after it counts. A cut-off step keeps its discount.
    `reward_range` is the least and the most that a step could have paid, where that is known.
    """

    layout: Layout
    states: np.ndarray
    actions: np.ndarray
    rewards: np.ndarray
    next_states: np.ndarray
    discounts: np.ndarray
    episode_starts: np.ndarray
    reward_range: tuple[float, float] | None = field(default=None, kw_only=True)

    def __post_init__(self) -> None:
        checks.instance("layout", self.layout, Layout)
        states = checks.indices("states", self.states, self.layout.n_states)
        checks.whole("the length of states", len(states), 1, checks.MAX_STEPS)
        per_step = {
            "states": states,
            "actions": checks.indices("actions", self.actions, self.layout.n_actions),
            "rewards": checks.array("rewards", self.rewards),
            "next_states": checks.indices("next_states", self.next_states, self.layout.n_states),
            "discounts": checks.array("discounts", self.discounts, 0, 1),
        }
        for name, values in per_step.items():
            object.__setattr__(self, name, checks.shape(name, values, states.shape))
        starts = checks.indices("episode_starts", self.episode_starts, len(states))
        if not len(starts) or starts[0] != 0 or (starts[1:] <= starts[:-1]).any():
            raise ValueError("episode_starts must begin at 0 and rise")
        object.__setattr__(self, "episode_starts", starts)
        if self.reward_range is not None:
            checks.shape(
                "reward_range", checks.array("reward_range", self.reward_range, -1e13, 1e13), (2,)
            )

    def __len__(self) -> int:
        return len(self.states)

    @property
    def steps(self) -> tuple[np.ndarray, ...]:
        """States, actions, rewards, next states and discounts, as the compiled loops take them."""
        # As unsigned numbers, indices spare Numba its test for counting from the end.
        states, actions, next_states = (
            column.view(np.uint64) for column in (self.states, self.actions, self.next_states)
        )
        return states, actions, self.rewards, next_states, self.discounts

    @property
    def start_states(self) -> np.ndarray:
        return self.states[self.episode_starts]

    @property
    def cut_off(self) -> np.ndarray:
        """True for each episode that was stopped while later rewards still counted."""
        return self.discounts[np.append(self.episode_starts[1:], len(self)) - 1] > 0

    @cached_property
    def stake(self) -> float:
        """How much one step could change a return by. Unknown rewards are taken to be no larger."""
        if self.reward_range is None:
            return 2 * float(np.abs(self.rewards).max())
        return float(np.ptp([*self.reward_range, self.rewards.min(), self.rewards.max()]))

    @cached_property
    def counts(self) -> np.ndarray:
        """How many samples each cell has, [state, action]."""
        return checks.read_only(self.per_cell(None))

    def per_cell(self, amounts: np.ndarray | None) -> np.ndarray:
        """Add up an amount given per step, [state, action]."""
        n_states, n_actions = self.layout.n_states, self.layout.n_actions
        cells = self.states * n_actions + self.actions
        return np.bincount(cells, amounts, n_states * n_actions).reshape(n_states, n_actions)

    def table(self, steps: int = 6) -> Table:
        name, actions = self.layout.name, self.layout.action_names
        rows = [
            [t, name(s), actions[a], f"{r:g}", name(after)]
            for t, s, a, r, after, _ in zip(range(steps), *self.steps, strict=False)
        ]
        title = f"{len(self):,} steps in {len(self.episode_starts):,} episodes. The first steps:"
        return Table(["step", "state", "action", "reward", "next state"], rows, title)


def collect(
    world: World,
    policy: Any,
    exploration: float = 0.0,
    episodes: int = 300,
    seed: int = dynamics.SEED,
) -> Trace:
    """Record episodes. With chance `exploration`, a random action replaces the policy's.

    `policy` is an action per state, or the chance of each action, [state, action].
    """
    checks.instance("world", world, FieldVisits, MDP)
    chances = world.layout.probabilities(policy)
    exploration = checks.rate("exploration", exploration)
    shortest = world.horizon if isinstance(world, FieldVisits) else 1
    episodes = checks.whole("episodes", episodes, 1, checks.MAX_STEPS // shortest)
    seed = checks.whole("seed", seed, 0, dynamics.LOW_32_BITS)

    room = min(episodes * world.horizon, checks.MAX_STEPS + 1)
    settings = chances, exploration, episodes, world.horizon, seed, room
    if isinstance(world, FieldVisits):
        played = dynamics.play(world.subscribers, None, None, *settings)
    else:
        totals = world.start.cumsum()
        played = dynamics.play(None, world.model, totals / totals[-1], *settings)
    states, actions, rewards, next_states, ended, starts = played
    if len(states) > checks.MAX_STEPS:
        raise ValueError(
            f"episodes={episodes:,} would pass the limit of {checks.MAX_STEPS:,} steps in a trace"
        )
    discounts = np.where(ended, 0.0, world.discount)
    columns = states, actions, rewards, next_states, discounts
    return Trace(world.layout, *columns, starts, reward_range=world.reward_range)
