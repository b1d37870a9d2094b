"""Whether an agent chose its actions ε-greedily, by the table that it had at each step."""

from collections.abc import Callable, Mapping
from functools import partial
from itertools import product
from typing import Any, NamedTuple

import numpy as np

from kurs.exercises.agent_updates import CLOSE, Played
from kurs.exercises.trials import brief
from kurs.words import N_, _

REVERSED = N_(
    "Your agent explores when it should be greedy, and the other way round. Explore when "
    "`rng.random() < exploration`."
)
OWN_RATE = N_("Your agent explores at a rate of its own. Use `exploration`.")
NOT_GREEDY = N_(
    "Your agent does not act greedily. Unless it explores, it must take an action with the "
    "largest value in the present state's row."
)
NEVER_EXPLORES = N_("Your agent never explores. With chance `exploration`, take a random action.")
ONLY_OTHERS = N_("When your agent explores, it leaves out the greedy action. Draw from them all.")
UNEVEN = N_(
    "When your agent explores, it favours some actions. Give each of the `env.action_space.n` "
    "the same chance."
)
WRONG_RATE = N_(
    "Your agent explores at the wrong rate. At every step, the chance must be `exploration`."
)
IN_STREAKS = N_("Your agent explores in streaks. Decide afresh at every step whether to explore.")
FIRST_OF_TIES = N_(
    "Your agent takes the first of tied actions, as `argmax` does. Choose among them at random."
)
UNFAIR_TIES = N_("Your agent favours some of the tied actions. Give each the same chance.")
SURPRISE = 21  # a right agent fails one comparison with a chance under 2 × e⁻²¹, or 2 in a billion


class Tally(NamedTuple):
    """Whether something happened at each step, and the chance that a right agent gives it."""

    happened: np.ndarray
    chances: np.ndarray

    @property
    def is_off(self) -> bool:
        """By Freedman's inequality, which lets each chance depend on the steps before."""
        variance = (self.chances * (1 - self.chances)).sum()
        gap = abs(self.happened.sum() - self.chances.sum())
        return bool(gap > np.sqrt(2 * SURPRISE * variance) + 2 * SURPRISE / 3)

    def among(self, steps: np.ndarray) -> "Tally":
        return Tally(self.happened[steps], self.chances[steps])

    @property
    def gaps(self) -> dict[str, Any]:
        return {"share": self.happened.mean(), "right": self.chances.mean()}


class Choices:
    """The row that the agent had before it at each step, and the action that it took."""

    def __init__(self, played: Played) -> None:
        q, self.played = played.zeros(), played
        seen = [(q[step.state].copy(), step.state, step.action) for step in played.replay(q)]
        self.rows, self.states, self.actions = map(np.array, zip(*seen, strict=True))
        self.best = self.rows >= self.rows.max(axis=1, keepdims=True) - CLOSE
        greedy = self.best[np.arange(len(seen)), self.actions]
        self.strayed = Tally(~greedy, played.exploration * (~self.best).mean(axis=1))

    def took(self, actions: Any, chances: Any) -> Tally:
        return Tally(self.actions == actions, np.broadcast_to(chances, self.actions.shape))

    @property
    def rate(self) -> float:
        """The exploration that would explain how often it strayed."""
        return self.strayed.happened.sum() / max((~self.best).mean(axis=1).sum(), 1)

    def strays(self) -> str:
        return _(
            "It took a worse action than the greedy one at {share:.0%} of its steps. "
            "That should be about {right:.0%}.",
            **self.strayed.gaps,
        )


Fault = tuple[str, str]  # the mistake, and what was seen


def first_fault(watches: Mapping[Played, str]) -> tuple[Played, Fault] | None:
    """The plainest first. Exploration is 0 in a "greedy" or "tied" play, and 1 in a "wild" one."""
    watched = [(watch, Choices(played)) for played, watch in watches.items() if watch]
    in_greed = partial(_in_greed, always=dict(watched).get("wild"))
    searches: list[tuple[str, Callable[[Choices], Fault | None]]] = [
        ("greedy", in_greed),
        ("tied", in_greed),
        ("wild", _in_random_play),
        ("mixed", _in_mixed_play),
        ("tied", _in_ties),
    ]
    for (wanted, search), (watch, choices) in product(searches, watched):
        if watch == wanted and (fault := search(choices)):
            return choices.played, fault
    return None


def _in_greed(never: Choices, always: Choices | None) -> Fault | None:
    if not never.strayed.happened.any():
        return None
    if always and not always.rate:
        return REVERSED, never.strays()
    if always and always.rate < 0.6 and abs(always.rate - never.rate) < 0.15:
        return OWN_RATE, never.strays()
    step = never.strayed.happened.argmax()
    return NOT_GREEDY, _(
        "In state {state} its row was {row}, and it took action {action}.",
        state=never.states[step],
        row=brief(never.rows[step].round(3)),
        action=never.actions[step],
    )


def _in_random_play(always: Choices) -> Fault | None:
    if not always.rate:
        return NEVER_EXPLORES, always.strays()
    if always.strayed.happened[always.best.sum(axis=1) == 1].all():
        return ONLY_OTHERS, always.strays()
    count = always.rows.shape[1]
    tallies = [always.took(action, 1 / count) for action in range(count)]
    rarest = min(range(count), key=lambda action: tallies[action].happened.sum())
    takes_all = tallies[rarest].happened.any()
    if takes_all and always.strayed.is_off:
        return WRONG_RATE, always.strays()
    if takes_all and not any(tally.is_off for tally in tallies):
        return None
    return UNEVEN, _(
        "It took action {action} at {share:.0%} of its steps. That should be about {right:.0%}.",
        action=rarest,
        **tallies[rarest].gaps,
    )


def _in_mixed_play(sometimes: Choices) -> Fault | None:
    strayed = sometimes.strayed
    if strayed.is_off and not 0.7 < sometimes.rate / sometimes.played.exploration < 1.3:
        return WRONG_RATE, sometimes.strays()
    again = strayed.among(np.flatnonzero(strayed.happened[:-1]) + 1)
    if again.is_off and again.happened.mean() > 1.5 * strayed.happened.mean():
        return IN_STREAKS, _(
            "After a worse action than the greedy one, it took another {share:.0%} of the time. "
            "That should be about {right:.0%}.",
            **again.gaps,
        )
    return (WRONG_RATE, sometimes.strays()) if strayed.is_off else None


def _in_ties(choices: Choices) -> Fault | None:
    sizes, last = choices.best.sum(axis=1), choices.best.shape[1] - 1
    first = choices.took(choices.best.argmax(axis=1), 1 / sizes).among(sizes > 1)
    final = choices.took(last - choices.best[:, ::-1].argmax(axis=1), 1 / sizes).among(sizes > 1)
    if not (first.is_off or final.is_off):
        return None
    return FIRST_OF_TIES if first.happened.mean() > 0.9 else UNFAIR_TIES, _(
        "In a tie, it took the first of the best actions {share:.0%} of the time. "
        "That should be about {right:.0%}.",
        **first.gaps,
    )
