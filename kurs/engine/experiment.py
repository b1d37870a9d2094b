"""Many runs of one method: the loop around its episodes, and the books that it keeps."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from kurs.base import checks
from kurs.base.compiled import Index, blank_like, compilable, specialised
from kurs.base.draws import FIRST_RUN, stream_start
from kurs.learners.acting import TALLY, Agent, Env, Memory, Method
from kurs.worlds.collect import Log
from kurs.worlds.world import World

READS_AT_A_TIME = 3_000_000  # compiled code cannot be stopped, so it hands back every 10 ms or so
NO_LIMIT = 2**62


class Books(NamedTuple):
    returns: np.ndarray  # [run, episode], like the next two
    lengths: np.ndarray
    first_actions: np.ndarray
    values: np.ndarray  # [run, state, action], like the next
    counts: np.ndarray
    snapshots: np.ndarray  # [run, snapshot, state, action]


class Schedule(NamedTuple):
    explorations: np.ndarray  # one for each episode, like the next
    step_sizes: np.ndarray
    snapshots: np.ndarray  # for each number of episodes done: which one to take, or -1
    initial: np.ndarray  # the table that every run starts from
    seed: int


# `specialised` puts its own in the place of these two.
four_actions = False


def one_episode(env: Env, agent: Agent) -> None:
    """The method."""


@compilable
def _copy(table: np.ndarray, to: np.ndarray) -> None:
    for state in range(table.shape[0]):
        for action in range(table.shape[1]):
            to[state, action] = table[state, action]


@compilable
def _begin_run(env: Env, agent: Agent, schedule: Schedule) -> None:
    use = FIRST_RUN + 2 * env.tally.run
    env.stream[0] = stream_start(schedule.seed, use)[0]
    agent.stream[0] = stream_start(schedule.seed, use + 1)[0]
    env.tally.steps = env.tally.remembered = 0
    for table in agent.q, agent.pair[0], agent.pair[1]:
        _copy(schedule.initial, table)
    agent.updates[:] = agent.notes[:] = 0


@compilable
def _copy_tally(tally: Any, to: Any) -> None:
    """All that lasts from one episode to the next. A run's streams have 64 bits."""
    to.run, to.episode, to.steps = tally.run, tally.episode, tally.steps
    to.remembered = tally.remembered
    for stream in range(2):
        to.streams[stream, 0], to.streams[stream, 1] = tally.streams[stream, 0], 64


def _go_on(env: Env, agent: Agent, schedule: Schedule, books: Books, first: int, steps: int) -> int:
    """Play whole episodes from where the tally stands, for about that many steps. Says how many.

    The books begin at run number `first`.
    """
    if four_actions:  # as on a map. Told this, the compiler unrolls each loop over a row.
        assert books.values.shape[2] == books.counts.shape[2] == 4
        assert agent.allowed.shape[1] == agent.pair.shape[2] == 4
    tally, taken = blank_like(env.tally), 0
    _copy_tally(env.tally, tally)
    while tally.run - first < len(books.returns) and taken < steps:
        row = Index(tally.run - first)
        here = Env(
            env.simulator, tally.streams[0], env.discount, env.horizon, env.most_steps, tally,
            books.counts[row], env.log,
        )  # fmt: skip
        while tally.episode < len(schedule.explorations) and taken < steps:
            episode = Index(tally.episode)
            learner = Agent(
                books.values[row], agent.allowed, schedule.explorations[episode],
                schedule.step_sizes[episode], tally.streams[1], agent.method, agent.memory,
                agent.pair, agent.updates, agent.notes, agent.last_best,
            )  # fmt: skip
            if episode == 0:
                _begin_run(here, learner, schedule)
            before = tally.steps
            one_episode(here, learner)
            books.returns[row, episode] = tally.earned
            books.lengths[row, episode] = tally.steps - before
            books.first_actions[row, episode] = tally.first_action
            taken += tally.steps - before
            tally.episode += 1
            snapshot = schedule.snapshots[Index(tally.episode)]
            if snapshot >= 0:
                _copy(learner.q, books.snapshots[row, snapshot])
        if tally.episode == len(schedule.explorations):
            tally.run, tally.episode = tally.run + 1, 0
    _copy_tally(tally, env.tally)
    return taken


@dataclass(frozen=True, eq=False)
class Experiment:
    """All that decides what a run does. Run k can be played again, alone, to the same end."""

    world: World
    learn: Callable[[Env, Agent], None]
    method: Method
    schedule: Schedule

    @property
    def episodes(self) -> int:
        return len(self.schedule.explorations)

    @property
    def snapshots(self) -> int:
        return int(self.schedule.snapshots.max()) + 1

    @property
    def room(self) -> int:
        """For an episode's steps, or for all that Dyna can remember. Unused room costs nothing."""
        steps = min(self.episodes * self.world.horizon, checks.MAX_STEPS)
        kept = steps if self.method.remembers_all else self.world.horizon
        return kept + self.schedule.initial.size + 1

    @property
    def reads_per_step(self) -> int:
        row = self.world.layout.n_actions + 1
        return row * (1 + self.method.planning_steps) + min(self.method.n, self.world.horizon)

    def play(
        self,
        runs: range,
        watch: Callable[[float, int], Any] = lambda *_: None,
        most_steps: int = NO_LIMIT,
        log: Log | None = None,
    ) -> Books:
        """Now and then, `watch` is told the share of the episodes that is done, and their steps."""
        world, initial, rows = self.world, self.schedule.initial, len(runs)
        books = Books(
            returns=np.zeros((rows, self.episodes)),
            lengths=np.zeros((rows, self.episodes), np.int32),
            first_actions=np.zeros((rows, self.episodes), np.int32),
            values=np.zeros((rows, *initial.shape)),
            counts=np.zeros((rows, *world.layout.allowed.shape), np.int64),
            snapshots=np.tile(initial, (rows, self.snapshots, 1, 1)),
        )
        tally = np.zeros(1, TALLY).view(np.recarray)[0]
        tally.run = runs.start
        env = Env(
            world.simulator(), tally.streams[0], world.discount, world.horizon, most_steps, tally,
            books.counts[0], log or Log.of_size(0),
        )  # fmt: skip
        kinds, two = (Index, Index, float, Index, float), (2, *initial.shape)
        agent = Agent(
            books.values[0], world.layout.allowed.copy(), 0.0, 0.0, tally.streams[1], self.method,
            Memory(*(np.empty(self.room, kind) for kind in kinds)),
            pair=np.empty(two), updates=np.empty(two, np.int64), notes=np.empty(two, np.int64),
            last_best=np.zeros(len(initial), Index),
        )  # fmt: skip
        kind, four = env.simulator.__class__, initial.shape[1] == 4
        go_on = specialised(_go_on, kind, one_episode=self.learn, four_actions=four)
        taken, steps = 0, max(1, READS_AT_A_TIME // self.reads_per_step)
        while tally.run < runs.stop:
            taken += go_on(env, agent, self.schedule, books, runs.start, steps)
            watch(float(tally.run - runs.start + tally.episode / self.episodes) / rows, taken)
        return Books(*map(checks.read_only, books))
