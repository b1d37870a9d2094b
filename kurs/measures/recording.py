"""A student's agent, played in an environment that notes every step and refuses a misuse."""

import inspect
import operator
import random
import sys
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from types import FrameType
from typing import Any, NamedTuple

import gymnasium
import numpy as np

from kurs.base.tracebacks import briefly
from kurs.gym import WorldEnv
from kurs.words import N_, _, ngettext, said
from kurs.worlds.world import World

NO_RESET = N_("Call `env.reset()` before the first step. It gives the first state.")
AFTER_THE_END = N_(
    "Your agent took a step after `terminated` was true. Leave the loop over steps there, and "
    "call `env.reset()` for each episode."
)
AFTER_THE_CUT = N_(
    "Your agent took a step after `truncated` was true. An episode is over when either "
    "`terminated` or `truncated` is true."
)
LEFT_EARLY = N_(
    "Your agent left an episode before it was over. Keep stepping until `terminated` or "
    "`truncated` is true."
)
TOO_MANY = N_("Your agent began more episodes than it was asked for. Stop after `episodes`.")
TOO_FEW = N_(
    "Your agent played too few episodes. Loop `episodes` times, and return after that loop."
)
EMPTY_EPISODES = N_(
    "Your agent called `env.reset()` and then took no step. If a flag ends your loop over steps, "
    "set it back at the start of each episode."
)
NOT_AN_ACTION = N_("An action must be a whole number from 0 to `env.action_space.n - 1`.")
ENDLESS = N_("A loop in your agent goes round without calling `env.step`, so it cannot end.")
NO_TABLE = N_("Your agent played, but it returns nothing. End it with `return q`.")
NOT_A_TABLE = N_(
    "Return the table alone: numbers, with a row for each state and a column for each action."
)
IDLE_LINES = 30_000  # between two steps, beyond what it takes to make a table


class Step(NamedTuple):
    state: int
    action: int
    reward: float
    next_state: int
    terminated: bool
    truncated: bool


class Misuse(ValueError):
    """`why` is the id of the mistake, and `evidence` says what was seen."""

    def __init__(self, why: str, *evidence: str) -> None:
        super().__init__(" ".join([said(why).replace("`", ""), *evidence]))
        self.why, self.evidence = why, evidence
        briefly(self)


class Recorder(gymnasium.Wrapper):
    """Allows so many `episodes`, and hands each one's steps to `note` when it is over."""

    def __init__(
        self, world: World, episodes: int, seed: int, note: Callable[[list[Step]], None]
    ) -> None:
        super().__init__(WorldEnv(world))
        spaces: Any = self.observation_space, self.action_space
        self.shape = int(spaces[0].n), int(spaces[1].n)
        self.asked, self.finished, self.resets, self.idle = episodes, 0, 0, 0
        self._seed, self._note, self._state = seed, note, 0
        self._steps: list[Step] = []
        self._refusal: str | None = NO_RESET

    def reset(self, *, seed: int | None = None, options: Any = None) -> tuple[int, dict[str, Any]]:
        """The agent's own `seed` is ignored: it could make all runs, or all episodes, alike."""
        if self._steps:
            raise Misuse(LEFT_EARLY)
        if self.resets > 2 * self.asked + 1:  # a spare reset here and there does no harm
            raise Misuse(TOO_MANY if self.finished == self.asked else EMPTY_EPISODES)
        self._state, info = self.env.reset(seed=None if self.resets else self._seed)
        self.resets += 1
        self._refusal = TOO_MANY if self.finished == self.asked else None
        return self._state, info

    def step(self, action: Any) -> tuple[int, float, bool, bool, dict[str, Any]]:
        if self._refusal:
            raise Misuse(self._refusal)
        number = self._number_of(action)
        result: Any = self.env.step(number)
        next_state, reward, terminated, truncated, _info = result
        self._steps.append(Step(self._state, number, reward, next_state, terminated, truncated))
        self._state, self.idle = next_state, 0
        if terminated or truncated:
            self._note(self._steps)
            self._steps, self.finished = [], self.finished + 1
            self._refusal = AFTER_THE_END if terminated else AFTER_THE_CUT
        return result

    def _number_of(self, action: Any) -> int:
        try:
            if 0 <= (number := operator.index(action)) < self.shape[1]:
                return number
        except TypeError:
            pass
        raise Misuse(NOT_AN_ACTION, _("Yours was {action}.", action=str(action)[:60]))

    def require_finished(self) -> None:
        if self._steps:
            raise Misuse(LEFT_EARLY)
        if self.finished < self.asked:
            count = ngettext(
                "It played {n:,} episode of {asked:,}.",
                "It played {n:,} episodes of {asked:,}.",
                self.finished,
                asked=self.asked,
            )
            raise Misuse(EMPTY_EPISODES if self.resets >= self.asked else TOO_FEW, count)


def play(
    agent: Callable[..., Any],
    world: World,
    episodes: int,
    exploration: float,
    step_size: float,
    seed: tuple[int, ...],
    note: Callable[[list[Step]], None],
    *,
    watched: bool = True,
) -> np.ndarray | None:
    """The agent's table, or None if it is a stub, which takes no step and returns nothing.

    A `watched` agent runs more slowly, and is stopped if it loops without stepping.
    """
    seeds = np.random.SeedSequence(seed).generate_state(4).tolist()
    env = Recorder(world, episodes, seeds[0], note)
    env.action_space.seed(seeds[1])
    rng = np.random.default_rng(seeds[2])
    with _shared_generators_seeded(seeds[3]), _watching(agent if watched else None, env):
        result = agent(env, episodes, exploration, step_size, world.discount, rng)
    if result is None and not env.resets:
        return None
    env.require_finished()
    return _as_table(result, env.shape)


@contextmanager
def _shared_generators_seeded(seed: int) -> Iterator[None]:
    """An agent that draws from `random` or `np.random` repeats too, and leaves them as it found."""
    shared: Any = np.random
    before = random.getstate(), shared.get_state()
    random.seed(seed)
    shared.seed(seed)
    try:
        yield
    finally:
        random.setstate(before[0])
        shared.set_state(before[1])


@contextmanager
def _watching(agent: Any, env: Recorder) -> Iterator[None]:
    """Lines are counted, not seconds, so that a slow machine gives the same verdict."""
    home = getattr(inspect.unwrap(agent), "__globals__", None)
    most = IDLE_LINES + 20 * np.prod(env.shape).item()
    if home is None or sys.gettrace():  # a debugger keeps its place
        yield
        return

    def count(_frame: FrameType, _event: str, _value: Any) -> Any:
        env.idle += 1
        if env.idle > most:
            raise Misuse(ENDLESS)
        return count

    sys.settrace(lambda frame, _event, _value: count if frame.f_globals is home else None)
    try:
        yield
    finally:
        sys.settrace(None)


def _as_table(result: Any, shape: tuple[int, int]) -> np.ndarray:
    if result is None:
        raise Misuse(NO_TABLE)
    try:
        table = np.array(_from_mapping(result, shape) if isinstance(result, Mapping) else result)
    except (TypeError, ValueError, LookupError):
        raise Misuse(NOT_A_TABLE) from None
    if table.dtype.kind not in "iuf":
        raise Misuse(NOT_A_TABLE)
    if table.shape != shape:
        sizes = _("Its shape should be {right}, and is {yours}.", right=shape, yours=table.shape)
        raise Misuse(NOT_A_TABLE, sizes)
    return table


def _from_mapping(table: Mapping[Any, Any], shape: tuple[int, int]) -> np.ndarray:
    """Keys are states, or pairs of a state and an action. What is missing is 0."""
    found = np.zeros(shape)
    for key, entry in table.items():
        if isinstance(entry, Mapping):
            for action, value in entry.items():
                found[key, action] = value
        else:
            found[key] = entry
    return found
