"""A student's agent in a lab: what it earns, the table that it learns, and what it prints."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import numpy as np

from kurs import SEED
from kurs.base import checks
from kurs.base.draws import check_seed
from kurs.base.own_code import Printed, contained
from kurs.engine.playing import check_world
from kurs.labs.own_update import panel_of
from kurs.measures.recording import NO_TABLE, Misuse, Step, play
from kurs.plots.panels import Panel
from kurs.words import _
from kurs.worlds.world import World

MOST_EPISODES, MOST_RUNS = 100_000, 1000


@dataclass(frozen=True, eq=False)
class AgentRuns:
    """Only `values` is the agent's word. The environment noted the returns and the counts."""

    returns: np.ndarray  # [run, episode], at the world's discount
    values: np.ndarray  # [run, state, action]
    counts: np.ndarray  # [run, state, action]
    printed: list[Panel]


class _Spent(BaseException):
    """Not an Exception, so that her own `except` lets it pass."""


class _Tally:
    """One run's books. It stops the run between two episodes, once it has passed `most_steps`."""

    def __init__(self, world: World, episodes: int, most_steps: float) -> None:
        self.discount, self.returns = world.discount, list[float]()
        self.counts = np.zeros((world.layout.n_states, world.layout.n_actions), int)
        self.episodes, self.most_steps, self.steps = episodes, most_steps, 0

    def add(self, steps: list[Step]) -> None:
        states, actions, rewards, *_rest = zip(*steps, strict=True)
        np.add.at(self.counts, (states, actions), 1)
        self.returns.append(self.discount ** np.arange(len(rewards)) @ rewards)
        self.steps += len(steps)
        if self.steps > self.most_steps and len(self.returns) < self.episodes:
            raise _Spent


def run_agent(
    agent: Callable[..., Any],
    world: World,
    exploration: float,
    step_size: float,
    episodes: int,
    runs: int,
    seed: int = SEED,
    *,
    most_steps: float = np.inf,
) -> AgentRuns | None:
    """None while the agent is still a stub. Its errors pass on, for the lab to show.

    It gives as many of the runs as fit in about `most_steps`. If not even one does, that one is
    played again with fewer episodes, since an agent that is stopped returns no table.
    """
    if not callable(agent):
        raise TypeError(_("agent must be the function itself: its name, with no brackets after it"))
    check_world(world)
    settings = (
        checks.whole("episodes", episodes, 1, MOST_EPISODES),
        checks.rate("exploration", exploration),
        checks.step_size(step_size),
    )
    seed = check_seed(seed)
    tallies, tables = list[_Tally](), []
    with contained(printed := Printed()), suppress(_Spent):
        for run in range(checks.whole("runs", runs, 1, MOST_RUNS)):
            tally = _Tally(world, episodes, most_steps)
            # Watching costs time, and an endless loop will show in the first run.
            table = play(agent, world, *settings, (seed, run), tally.add, watched=not run)
            if table is None and run:
                raise Misuse(NO_TABLE)
            if table is None:
                return None
            tallies.append(tally)
            tables.append(table)
            if (most_steps := most_steps - tally.steps) < tally.steps:
                break
    if not tables:
        return run_agent(agent, world, exploration, step_size, len(tally.returns), 1, seed)
    return AgentRuns(
        np.array([tally.returns for tally in tallies]),
        np.array(tables, float),
        np.array([tally.counts for tally in tallies]),
        panel_of(printed, _("Your agent printed")),
    )
