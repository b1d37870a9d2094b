"""Judging a whole agent by what it does, wherever it ran.

No two right agents need take the same steps. But the seed, the resets and the actions fix every
step, so only those and the table come back, and the judge plays them again. They give the table
that it must return, and the row that it had at each choice. No impossible step can be claimed.
"""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import cache, partial, wraps
from traceback import walk_tb
from typing import Any, NamedTuple

import numpy as np

from kurs.base.tracebacks import describe
from kurs.exercises.agent_choices import first_fault
from kurs.exercises.agent_updates import Played, Slips, slip_in
from kurs.exercises.functions import FunctionJudge
from kurs.exercises.trials import Trial, Tried, brief
from kurs.exercises.verdicts import Feedback, Verbatim, what_it_printed
from kurs.measures import recording
from kurs.measures.recording import Misuse, Recorder, Step
from kurs.words import N_, _, ngettext, said
from kurs.worlds.mdp import MDP

RESET_GIVES_TWO = N_("`env.reset()` gives two things. Write `state, info = env.reset()`.")
STEP_GIVES_FIVE = N_(
    "`env.step(action)` gives five things: `next_state, reward, terminated, truncated, info`."
)
# A diagnosis may come back as plain text, and is believed only if it is one of these.
MISUSES = [
    RESET_GIVES_TWO,
    STEP_GIVES_FIVE,
    *(x for x in vars(recording).values() if type(x) is N_),
]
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


class Outing(NamedTuple):
    """One input. Its table is always judged. With a `watch`, `first_fault` judges its choices."""

    case: Case
    seed: int
    watch: str = ""


def _play(agent: Any, case: Case, seed: int, note: Callable[[list[Step]], None]) -> Any:
    settings = case.episodes, case.exploration, case.step_size
    return recording.play(agent, world_of(*case[:4]), *settings, (seed,), note)


def recorded(agent: Callable[..., Any], case: Case, seed: int, _watch: str) -> Any:
    """Runs beside her code. Each episode is its actions, and the number of resets before it."""
    envs: list[Recorder] = []
    episodes = []

    @wraps(agent, assigned=(), updated=())
    def playing(env: Recorder, *settings: Any) -> Any:
        envs.append(env)
        return agent(env, *settings)

    def note(steps: list[Step]) -> None:
        episodes.append((envs[0].resets, [step.action for step in steps]))

    try:
        table = _play(playing, case, seed, note)
    except Misuse as misuse:
        place = describe(misuse).partition(str(misuse))[0].rstrip()
        return {"mistake": misuse.why, "place": place, "seen": " ".join(misuse.evidence)}
    except Exception as error:
        if mistake := _misread(error):
            return {"mistake": mistake, "place": describe(error), "seen": ""}
        raise
    return None if table is None else {"episodes": episodes, "table": table.tolist()}


def _misread(error: Exception) -> str | None:
    """Older tutorials take one thing from `reset`, and four from `step`."""
    if "too many values to unpack (expected 4" in str(error):
        return STEP_GIVES_FIVE
    for frame, _line in walk_tb(error.__traceback__):
        for name in "state", "s", "obs", "observation":
            match frame.f_locals.get(name):
                case (int(), dict()):
                    return RESET_GIVES_TWO
    return None


def _repeating(episodes: list[Any], table: Any, env: Recorder, *_settings: Any) -> Any:
    """The recorder refuses a wrong action, an unfinished episode, and too many or too few."""
    for resets, actions in episodes:
        while env.resets < resets:
            env.reset()
        for action in actions:
            env.step(action)
    return table


def _verdict(
    name: str, outing: Outing, trial: Trial, why: str, *seen: str, known: bool = True
) -> Feedback:
    printed = [] if trial.error else what_it_printed(trial.printed)  # an error tells its own
    details = [outing.case.call(name), *filter(None, seen), *printed]
    return Feedback(False, said(why), details, why if known else None)


@dataclass(frozen=True, kw_only=True, repr=False)
class AgentJudge(FunctionJudge):
    """Each input is an `Outing`, and the shortest that goes wrong is the example.

    `ahead` is the `method`'s value of the next state, and `slips` explain a wrong table.
    `when_exploring` is said of any other table that is right only at exploration 0.
    """

    method: str
    ahead: Callable[..., float]
    slips: Slips
    when_exploring: str
    through = staticmethod(recorded)

    def verdict(self, name: str, tried: Tried) -> Feedback:
        plays: dict[Played, tuple[Outing, Trial]] = {}
        for given, trial in tried:
            played = self._replayed(name, outing := Outing(*given), trial)
            if isinstance(played, Feedback):
                return played
            plays[played] = outing, trial
        # First without cut-offs, so that a mistake about endings hides no other.
        uncut = [played for played, (outing, _trial) in plays.items() if not outing.case.horizon]
        for judged in uncut, list(plays):
            if wrong := sorted(filter(Played.is_wrong, judged), key=_length):
                with np.errstate(all="ignore"):  # a slip can send a table to infinity
                    mistake = slip_in(wrong[-1], self.slips, [*wrong, *judged])
                if not mistake and judged is uncut and all(each.exploration for each in wrong):
                    mistake = self.when_exploring
                why, cell = mistake or _("Not yet."), _wrong_cell(wrong[0], self.method)
                return _verdict(name, *plays[wrong[0]], why, *cell, known=bool(mistake))
        if found := first_fault({each: outing.watch for each, (outing, _trial) in plays.items()}):
            played, fault = found
            return _verdict(name, *plays[played], *fault)
        right = ngettext(
            "Right. Over {n:,} step, your agent chose ε-greedily and learned by {method}.",
            "Right. Over {n:,} steps, your agent chose ε-greedily and learned by {method}.",
            sum(map(_length, plays)),
            method=self.method,
        )
        return Feedback(True, right, what_it_printed(tried[0][1].printed))

    def _replayed(self, name: str, outing: Outing, trial: Trial) -> Played | Feedback:
        """Or the verdict, if there is nothing to play. Her kernel may have sent anything at all."""
        case, verdict = outing.case, partial(_verdict, name, outing, trial)
        if trial.error:
            return verdict(_("This call raised an error."), Verbatim(trial.error), known=False)
        match trial.result:
            case None:
                stub = _("Not solved yet: the function returns nothing.")
                return Feedback(False, stub, what_it_printed(trial.printed))
            case {"mistake": str(why), "place": str(place), "seen": str(seen)} if why in MISUSES:
                misuse = next(ours for ours in MISUSES if ours == why)  # ours is translated
                return verdict(misuse, Verbatim(place), seen)
            case {"episodes": list(sent), "table": list(table)}:
                episodes: list[list[Step]] = []
                again = partial(_repeating, sent, table)
                with suppress(ValueError, TypeError, RecursionError):
                    found = _play(again, case, outing.seed, episodes.append)
                    settings = case.exploration, case.step_size, case.discount
                    return Played(*settings, episodes, found, self.ahead)
        return verdict(_("The result cannot be read."), known=False)


def _length(played: Played) -> int:
    return sum(map(len, played.episodes))


def _wrong_cell(played: Played, method: str) -> list[str]:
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
