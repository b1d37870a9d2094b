"""A whole agent as homework. It plays in her kernel, and the marker plays its actions again.

The seed, the resets and the actions fix every step, so only those and the table come back. No step
that the world would not have given can be claimed.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from kurs.base.tracebacks import describe
from kurs.exercises import agent as lesson
from kurs.exercises import agent_choices
from kurs.exercises.agent import Case, Failed
from kurs.exercises.agent_choices import Choices, Fault
from kurs.exercises.agent_updates import Played, Slips, slip_in
from kurs.exercises.kinds import Feedback, Verbatim, what_it_printed
from kurs.exercises.trials import Trial
from kurs.homework.tasks import Task, Tried
from kurs.measures import recording
from kurs.measures.recording import Misuse, Recorder, Step
from kurs.words import N_, _, ngettext

# A diagnosis comes back as plain text, and is believed only if it is one of ours.
DIAGNOSES = {
    str(why): why for each in (lesson, recording) for why in vars(each).values() if type(why) is N_
}
WRONG_WHEN_EXPLORING = N_(
    "Your table is right when the agent never explores. Check how your target uses `exploration`, "
    "and update the action that was really taken."
)
WATCHES: dict[str, list[Callable[[Choices], Iterator[Fault]]]] = {
    "greedy": [agent_choices.in_greed],
    "mixed": [agent_choices.in_mixed_play],
    "wild": [agent_choices.in_random_play],
    "tied": [agent_choices.in_greed, agent_choices.in_ties],
}


class Outing(NamedTuple):
    """One input. Its table is always judged, and its choices too if `watch` is in `WATCHES`."""

    case: Case
    seed: int
    watch: str = ""


def _play(agent: Any, case: Case, seed: int, note: Callable[[list[Step]], None]) -> Any:
    settings = case.episodes, case.exploration, case.step_size
    return recording.play(agent, lesson.world_of(*case[:4]), *settings, (seed,), note)


class _Noted:
    """Her agent, with each episode's actions and the number of resets before it."""

    def __init__(self, agent: partial[Any]) -> None:
        self._agent = agent
        self.episodes: list[tuple[int, list[int]]] = []
        # Where `play` watches for a loop that takes no step. Her function is the first argument.
        self.__globals__ = getattr(agent.args[0], "__globals__", None)

    def __call__(self, env: Recorder, *settings: Any) -> Any:
        self._env = env
        return self._agent(env, *settings)

    def note(self, steps: list[Step]) -> None:
        self.episodes.append((self._env.resets, [step.action for step in steps]))


def recorded(agent: partial[Any], case: Case, seed: int, _watch: str) -> dict[str, Any] | None:
    """Runs in her kernel."""
    try:
        table = _play(noted := _Noted(agent), case, seed, noted.note)
    except Misuse as misuse:
        seen = " ".join(misuse.evidence)
        return {"mistake": misuse.why, "place": lesson.place_of(misuse), "seen": seen}
    except Exception as error:
        if mistake := lesson.misread(error):
            return {"mistake": mistake, "place": describe(error), "seen": ""}
        raise
    return None if table is None else {"episodes": noted.episodes, "table": table}


def _repeating(episodes: list[Any], table: Any, env: Recorder, *_settings: Any) -> Any:
    """The recorder refuses a wrong action, an unfinished episode, and too many or too few."""
    for resets, actions in episodes:
        while env.resets < resets:
            env.reset()
        for action in actions:
            env.step(action)
    return table


@dataclass(frozen=True, kw_only=True)
class AgentTask(Task):
    """Each input is an `Outing`, and each of `WATCHES` must be on one of them.

    `ahead` is the `method`'s value of the next state, and `slips` explain a wrong table.
    """

    method: str
    ahead: Callable[..., float]
    slips: Slips = field(repr=False)
    through = staticmethod(recorded)

    def is_right(self, tried: Tried) -> bool:
        try:
            plays = self._plays(self.reference.__name__, tried)
        except Failed:
            return False
        return not any(
            played.wrong_cells().size
            or any(any(find(Choices(played))) for find in WATCHES.get(outing.watch, []))
            for played, (outing, _trial) in plays.items()
        )

    def verdict(self, name: str, tried: Tried) -> Feedback:
        try:
            plays = self._plays(name, tried)
        except Failed as failure:
            return failure.verdict
        watched = {outing.watch: played for played, (outing, _trial) in plays.items()}
        # First without cut-offs, so that a mistake about endings hides no other.
        for judged in [each for each in plays if not plays[each][0].case.horizon], list(plays):
            if wrong := sorted((each for each in judged if each.wrong_cells().size), key=_length):
                with np.errstate(all="ignore"):  # a slip can send a table to infinity
                    mistake = slip_in(wrong[-1], self.slips, [*wrong, *judged])
                if not mistake and watched["mixed"] in wrong and watched["greedy"] not in wrong:
                    mistake = WRONG_WHEN_EXPLORING
                cell = lesson.wrong_cell(wrong[0], self.method)
                return _failed(name, *plays[wrong[0]], mistake, cell, _("Not yet.")).verdict
        for mistake, where, seen in agent_choices.faults(*(watched[each] for each in WATCHES)):
            return _failed(name, *plays[where], mistake, [seen]).verdict
        right = ngettext(
            "Right. Over {n:,} step, your agent chose ε-greedily and learned by {method}.",
            "Right. Over {n:,} steps, your agent chose ε-greedily and learned by {method}.",
            sum(map(_length, plays)),
            method=self.method,
        )
        return Feedback(True, right, what_it_printed(tried[0][1].printed))

    def _plays(self, name: str, tried: Tried) -> dict[Played, tuple[Outing, Trial]]:
        pairs = ((Outing(*case), trial) for case, trial in tried)
        return {self._replayed(name, *pair): pair for pair in pairs}

    def _replayed(self, name: str, outing: Outing, trial: Trial) -> Played:
        """Her kernel may have sent anything at all."""
        case, failed = outing.case, partial(_failed, name, outing, trial)
        if trial.error:
            raise failed(None, [Verbatim(describe(trial.error))], _("This call raised an error."))
        match trial.result:
            case None:
                stub = _("Not solved yet: the function returns nothing.")
                raise Failed(None, what_it_printed(trial.printed), stub)
            case {"mistake": str(why), "place": str(place), "seen": str(seen)} if why in DIAGNOSES:
                raise failed(DIAGNOSES[why], list(filter(None, [Verbatim(place), seen])))
            case {"episodes": list(sent), "table": list(table)}:
                episodes: list[list[Step]] = []
                again = partial(_repeating, sent, table)
                try:
                    found = _play(again, case, outing.seed, episodes.append)
                except (ValueError, TypeError, RecursionError):
                    pass
                else:
                    settings = case.exploration, case.step_size, case.discount
                    return Played(*settings, episodes, found, self.ahead)
        raise failed(None, [], _("The result cannot be read."))


def _failed(
    name: str,
    outing: Outing,
    trial: Trial,
    mistake: str | None,
    seen: list[str],
    headline: str = "",
) -> Failed:
    printed = [] if trial.error else what_it_printed(trial.printed)  # an error tells its own
    return Failed(mistake, [outing.case.call(name), *seen, *printed], headline)


def _length(played: Played) -> int:
    return sum(map(len, played.episodes))
