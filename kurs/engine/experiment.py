"""Many runs of one method: the loop around its episodes, and the books that it keeps."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from kurs.base import checks
from kurs.base.compiled import ByAddress, Index, compilable, on_the_stack, overwrite, specialised
from kurs.base.draws import FIRST_RUN, wide_stream_start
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
def _has_four_actions(agent: Agent, books: Books) -> None:
    """As on a map. Told this, the compiler unrolls each loop over a row."""
    assert books.values.shape[2] == books.counts.shape[2] == 4
    assert agent.allowed.shape[1] == agent.pair.shape[2] == 4


@compilable
def _begin_run(agent: Agent, tally: Any, schedule: Schedule) -> None:
    tally.steps = tally.remembered = 0
    tally.streams[0, 0] = wide_stream_start(schedule.seed, FIRST_RUN + 2 * tally.run)
    tally.streams[1, 0] = wide_stream_start(schedule.seed, FIRST_RUN + 2 * tally.run + 1)
    overwrite(agent.pair[0], schedule.initial)
    overwrite(agent.pair[1], schedule.initial)
    overwrite(agent.updates, 0)
    overwrite(agent.notes, 0)


@compilable
def _take_up_run(env: Any, agent: Any, tally: Any, schedule: Schedule, books: Books) -> bool:
    """Point both at the next run to play, if there is one. Its streams have 64 bits."""
    if tally.episode == len(schedule.explorations):
        tally.run, tally.episode = tally.run + 1, 0
    tally.row = tally.run - tally.first_run
    if tally.row == len(books.returns) or tally.to_take <= 0:
        return False
    env.tally, env.stream, env.counts = tally, tally.streams[0], books.counts[tally.row]
    agent.stream, agent.q = tally.streams[1], books.values[tally.row]
    env.stream[1] = agent.stream[1] = 64
    if tally.episode == 0:
        _begin_run(agent, tally, schedule)
    return True


@compilable
def _take_up_episode(agent: Any, tally: Any, schedule: Schedule) -> bool:
    if tally.episode == len(schedule.explorations) or tally.to_take <= 0:
        return False
    agent.exploration = schedule.explorations[Index(tally.episode)]
    agent.step_size = schedule.step_sizes[Index(tally.episode)]
    tally.steps_before = tally.steps
    return True


@compilable
def _write_up(tally: Any, schedule: Schedule, books: Books) -> None:
    row, episode, length = tally.row, Index(tally.episode), tally.steps - tally.steps_before
    books.returns[row, episode], books.lengths[row, episode] = tally.earned, length
    books.first_actions[row, episode] = tally.first_action
    tally.episode, tally.to_take = tally.episode + 1, tally.to_take - length
    snapshot = schedule.snapshots[Index(tally.episode)]
    if snapshot >= 0:
        overwrite(books.snapshots[row, snapshot], books.values[row])


@compilable
def _keep(tally: Any, kept: Any) -> None:
    """All that lasts from one episode to the next."""
    kept.run, kept.episode, kept.steps = tally.run, tally.episode, tally.steps
    kept.remembered, kept.to_take = tally.remembered, tally.to_take
    kept.streams[0, 0], kept.streams[1, 0] = tally.streams[0, 0], tally.streams[1, 0]


def _go_on(env: Env, agent: Agent, schedule: Schedule, books: Books) -> None:
    """Play whole episodes from where the tally stands, until it has no more steps `to_take`.

    This is compiled for each method, and its helpers only once.
    """
    kept, env, agent = env.tally, on_the_stack(env), on_the_stack(agent)
    tally, schedule, books = on_the_stack(kept), on_the_stack(schedule), on_the_stack(books)
    if four_actions:
        _has_four_actions(agent, books)
    while _take_up_run(env, agent, tally, schedule, books):
        while _take_up_episode(agent, tally, schedule):
            one_episode(env, agent)
            _write_up(tally, schedule, books)
    _keep(tally, kept)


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
            values=np.tile(initial, (rows, 1, 1)),
            counts=np.zeros((rows, *world.layout.allowed.shape), np.int64),
            snapshots=np.tile(initial, (rows, self.snapshots, 1, 1)),
        )
        tally = np.zeros(1, TALLY).view(np.recarray)[0]
        tally.run = tally.first_run = runs.start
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
        given = [ByAddress(each) for each in (env, agent, self.schedule, books)]
        while tally.run < runs.stop:
            tally.to_take = steps
            go_on(*given)
            taken += steps - int(tally.to_take)
            watch(float(tally.run - runs.start + tally.episode / self.episodes) / rows, taken)
        return Books(*map(checks.read_only, books))
