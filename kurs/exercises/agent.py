"""A whole Q-learning agent, judged by what it does.

No two right agents need take the same steps. So the agent's own steps are replayed: they fix the
table that it must return, and the row that it had before it at each choice.
"""

# The solution is shown with the stub's own first line.
# mypy: allow-untyped-defs

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache
from traceback import walk_tb
from typing import Any, NamedTuple

import numpy as np

from kurs.base.own_code import Printed, contained
from kurs.base.tracebacks import describe, told_briefly
from kurs.base.waiting import saying_how_to_stop
from kurs.exercises import agent_choices
from kurs.exercises.agent_updates import Played, slip_in
from kurs.exercises.kinds import Code, Feedback, Verbatim, what_it_printed
from kurs.exercises.trials import brief, name_of
from kurs.measures.recording import Misuse, Step, play
from kurs.words import N_, _, ngettext, said
from kurs.worlds.mdp import MDP


def my_agent(env, episodes, exploration, step_size, discount, rng):
    q = np.zeros((env.observation_space.n, env.action_space.n))
    for _episode in range(episodes):
        state, info = env.reset()
        over = False
        while not over:
            if rng.random() < exploration:
                action = rng.integers(env.action_space.n)
            else:
                best = np.flatnonzero(q[state] == q[state].max())
                action = rng.choice(best)
            next_state, reward, terminated, truncated, info = env.step(action)
            target = reward if terminated else reward + discount * q[next_state].max()
            q[state, action] += step_size * (target - q[state, action])
            state, over = next_state, terminated or truncated
    return q


RESET_GIVES_TWO = N_("`env.reset()` gives two things. Write `state, info = env.reset()`.")
STEP_GIVES_FIVE = N_(
    "`env.step(action)` gives five things: `next_state, reward, terminated, truncated, info`."
)
WRONG_WHEN_EXPLORING = N_(
    "Your table is right only while the agent never explores. Update the action that was taken, "
    "at every step. Use the next row's largest value, not that of a next action, as SARSA does."
)
MIXED = (1, -2, 3), (-8, -6, -9), (2, 5, -3)  # rewards, [state, action]
WIDE = (2, -1, 4, 7.5, 1), (-9, -12, -7.5, -10, -14), (6, 1.5, -2, 3, -4)
TIED = (0, 0, -1, 0), (-1, 0, 0, 0), (0, -1, 0, -1)
MOST_STEPS_SHOWN = 8


class Case(NamedTuple):
    """A world of three states, and the settings to play it with.

    Each step ends the episode with chance `ending`. With no `horizon` it then enters a terminal
    state. With one, it enters an ordinary state, whose row tempts a wrong target.
    """

    rewards: tuple[tuple[float, ...], ...]
    ending: float
    horizon: int | None
    discount: float
    episodes: int
    exploration: float
    step_size: float

    def call(self, agent: str) -> Verbatim:
        names = "episodes", "exploration", "step_size", "discount"
        settings = ", ".join(f"{name}={getattr(self, name)}" for name in names)
        return Verbatim(f"{agent}(env, {settings}, rng=rng)")


@cache
def world_of(rewards: tuple, ending: float, horizon: int | None, discount: float) -> MDP:
    """No step stays put, so an agent may choose its next action before the update or after it."""
    outcomes, terminal = [], 3
    for (state, action), reward in np.ndenumerate(np.array(rewards)):
        onward = (state + 1 + action % 2) % 3
        outcomes.append((state, action, 1 - ending, onward, reward, False))
        outcomes.append((state, action, ending, onward if horizon else terminal, reward, True))
    # The last state is never met, so its row shows what the table started from.
    unused = [terminal, terminal + 1, terminal + 2]
    return MDP.from_outcomes(6, len(rewards[0]), outcomes, discount, unused, None, horizon or 1000)


# The first cases have no cut-off, so that a mistake about endings hides no other.
CASES = {
    "greedy": Case(MIXED, 0.25, None, 0.8, 40, 0.0, 0.25),
    "exploring": Case(MIXED, 0.25, None, 0.8, 40, 0.5, 0.25),
    "endings": Case(WIDE, 0.2, 4, 0.6, 50, 0.5, 0.7),
    "mixed": Case(WIDE, 0.02, 20, 0.7, 200, 0.4, 0.2),
    "wild": Case(WIDE, 0.02, 20, 0.5, 100, 1.0, 0.4),
    "tied": Case(TIED, 0.02, 20, 1.0, 100, 0.0, 1.0),
}


class Failed(Exception):
    """Carries the verdict out from the first thing that goes wrong."""

    def __init__(self, mistake: str | None, details: Sequence[str], headline: str = "") -> None:
        self.verdict = Feedback(False, said(mistake) or headline, details, mistake)


def _call(agent: Callable[..., Any], case: Case) -> Verbatim:
    return case.call(name_of(agent, my_agent.__name__))


def _played(agent: Callable[..., Any], case: Case, seed: int, printed: Printed) -> Played:
    episodes: list[list[Step]] = []
    settings = case.episodes, case.exploration, case.step_size
    try:
        with contained(printed):
            table = play(agent, world_of(*case[:4]), *settings, (seed,), episodes.append)
    except Misuse as misuse:
        place = place_of(misuse)
        details = [_call(agent, case), *[Verbatim(place)] * bool(place), *misuse.evidence]
        raise Failed(misuse.why, [*details, *what_it_printed(printed)]) from None
    except Exception as error:
        details = [_call(agent, case), Verbatim(describe(error))]
        raise Failed(misread(error), details, _("This call raised an error.")) from None
    if table is None:
        raise Failed(
            None, what_it_printed(printed), _("Not solved yet: the function returns nothing.")
        )
    return Played(case.exploration, case.step_size, case.discount, episodes, table)


def place_of(misuse: Misuse) -> str:
    return describe(misuse).partition(str(misuse))[0].rstrip()


def misread(error: Exception) -> str | None:
    """Older tutorials take one thing from `reset`, and four from `step`."""
    if "too many values to unpack (expected 4" in str(error):
        return STEP_GIVES_FIVE
    for frame, _line in walk_tb(error.__traceback__):
        for name in "state", "s", "obs", "observation":
            match frame.f_locals.get(name):
                case (int(), dict()):
                    return RESET_GIVES_TWO
    return None


def _example(agent: Callable[..., Any], case: Case, seed: int, played: Played) -> list[str]:
    """A wrong cell, after as few episodes as show one."""
    printed = Printed()
    for episodes in 1, 2, 3, 5:
        short = case._replace(episodes=episodes)
        if (attempt := _played(agent, short, seed, said_now := Printed())).wrong_cells().size:
            case, played, printed = short, attempt, said_now
            break
    return [_call(agent, case), *wrong_cell(played, _("Q-learning")), *what_it_printed(printed)]


def wrong_cell(played: Played, method: str) -> list[str]:
    """The first one, after the steps if they are few enough to check by hand."""
    steps = [step for episode in played.episodes for step in episode]
    cell = tuple(played.wrong_cells()[0].tolist())
    details: list[str] = []
    if len(steps) <= MOST_STEPS_SHOWN:
        lines = (", ".join(f"{k}={brief(v)}" for k, v in step._asdict().items()) for step in steps)
        details += [_("Your agent took these steps:"), Verbatim("\n".join(lines))]
    difference = _(
        "From its steps, {method} gives {expected} for state {state} and action {action}. "
        "Your table has {result}.",
        method=method,
        state=cell[0],
        action=cell[1],
        expected=brief(played.expected()[cell].round(4)),
        result=brief(round(float(played.table[cell]), 4)),
    )
    return [*details, difference]


@dataclass(frozen=True)
class Agent(Code):
    """The mistakes are told from the agent's steps, so none is listed as a function."""

    seed: int = 0

    def judge(self, function: Callable[..., Any]) -> Feedback:
        with told_briefly(KeyboardInterrupt), saying_how_to_stop():
            try:
                return self._passed(function)
            except Failed as failure:
                return failure.verdict

    def _passed(self, agent: Callable[..., Any]) -> Feedback:
        plays, printed = {}, {name: Printed() for name in CASES}
        for name, case in CASES.items():
            plays[name] = played = _played(agent, case, self.seed, printed[name])
            if played.wrong_cells().size:
                mistake = slip_in(played) or (WRONG_WHEN_EXPLORING if name == "exploring" else None)
                raise Failed(mistake, _example(agent, case, self.seed, played), _("Not yet."))
        judged = (plays[name] for name in ("greedy", "mixed", "wild", "tied"))
        for mistake, where, seen in agent_choices.faults(*judged):
            (name,) = (name for name in plays if plays[name] is where)
            call = _call(agent, CASES[name])
            raise Failed(mistake, [call, seen, *what_it_printed(printed[name])])
        right = ngettext(
            "Right. Over {n:,} step, your agent chose ε-greedily and learned by Q-learning.",
            "Right. Over {n:,} steps, your agent chose ε-greedily and learned by Q-learning.",
            sum(len(episode) for played in plays.values() for episode in played.episodes),
        )
        return Feedback(True, right, what_it_printed(printed["greedy"]))


AGENT = Agent(
    my_agent,
    [],
    {},
    [
        N_(
            "Make a table of zeros, with `env.observation_space.n` rows and `env.action_space.n` "
            "columns. Then write a loop over episodes, and inside it a loop over steps."
        ),
        N_(
            "Each step has four parts: choose an action, call `env.step(action)`, update one "
            "cell, and move on to the next state."
        ),
        N_(
            "`np.flatnonzero(q[state] == q[state].max())` lists the best actions, and "
            "`rng.choice` picks one of them."
        ),
        N_(
            "Either `terminated` or `truncated` ends the loop over steps. Only `terminated` makes "
            "the target the reward alone."
        ),
    ],
)
