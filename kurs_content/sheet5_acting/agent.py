"""Sheet 5's whole agent, which learns by Expected SARSA."""

from collections.abc import Callable
from dataclasses import dataclass
from random import Random
from statistics import fmean
from typing import Any

import gymnasium
import numpy as np

from kurs.exercises.agent import AgentJudge, Case, Outing
from kurs.exercises.agent_updates import Rows, Slips
from kurs.homework.tasks import Part, Task
from kurs.measures.recording import Step
from kurs.words import N_
from kurs_content.shared.agents import SLIPS, TIED, expected_value, looking_at, my_agent

FULL = 12  # the size of an input that is long enough to judge an agent's choices by


def expected_sarsa_agent(
    env: Any, episodes: int, exploration: float, step_size: float, discount: float, rng: Any
) -> np.ndarray:
    """Play `episodes` episodes ε-greedily, and learn by Expected SARSA after every step.

    Start from zeros, and break ties at random. Return the table, indexed [state, action].
    """
    q = np.zeros((env.observation_space.n, env.action_space.n))
    for _ in range(episodes):
        state, info = env.reset()
        over = False
        while not over:
            if rng.random() < exploration:
                action = rng.integers(env.action_space.n)
            else:
                best = np.flatnonzero(q[state] == max(q[state]))
                action = best[rng.integers(len(best))]
            next_state, reward, terminated, truncated, info = env.step(action)
            row = q[next_state]
            expected = (1 - exploration) * max(row) + exploration * sum(row) / len(row)
            target = reward if terminated else reward + discount * expected
            q[state, action] += step_size * (target - q[state, action])
            state, over = next_state, terminated or truncated
    return q


def _rewards(rng: Random, actions: int, unit: float) -> tuple[tuple[float, ...], ...]:
    """The last action is best in one row, the first in another, and the third is all below 0."""
    spans = [*range(-9, 0), *range(1, 10)], range(-19, -9), range(1, 10)
    rising, poor, falling = ([unit * r for r in rng.sample(span, actions)] for span in spans)
    return tuple(sorted(rising)), tuple(poor), tuple(sorted(falling, reverse=True))


def _outings(
    exploration: float,
    episodes: int,
    watch: str = "",
    horizon: int | None = None,
    discounted: bool = True,
) -> Callable[[Random, int], Outing]:
    """The small sizes are that many episodes, short enough to check by hand."""

    def generate(rng: Random, size: int) -> Outing:
        if size < FULL:
            discount = 0.5 if discounted else 1
            case = Case(_rewards(rng, 3, 1), 0.25, horizon, discount, size, exploration, 0.5)
            return Outing(case, rng.getrandbits(32))
        discount = rng.randint(55, 85) / 100 if discounted else 1
        step_size = rng.randint(15, 45) / 100
        case = Case(
            _rewards(rng, 4, 0.75), 0.1, horizon, discount, episodes, exploration, step_size
        )
        return Outing(case, rng.getrandbits(32), watch)

    return generate


def _tied(rng: Random, size: int) -> Outing:
    """At step size 1, a cell that has just ended an episode holds exactly its reward."""
    if size == FULL:
        return Outing(Case(TIED, 0.1, None, 1, 50, 0, 1), rng.getrandbits(32), "tied")
    rewards = tuple((best, best, best, best - 9) for best in rng.sample(range(1, 9), 3))
    return Outing(Case(rewards, 0.5, None, 1, 30 * size, 0.3, 1), rng.getrandbits(32))


def _only_others(row: list[float], exploration: float, **_more: Any) -> float:
    return (1 - exploration) * max(row) + exploration * (sum(row) - max(row)) / (len(row) - 1)


def _greedy_gets_no_share(row: list[float], exploration: float, **_more: Any) -> float:
    return expected_value(row, exploration) - exploration * max(row) / len(row)


def _unshared(row: list[float], exploration: float, **_more: Any) -> float:
    more = row.count(max(row)) - 1
    return expected_value(row, exploration) + more * (1 - exploration) * max(row)


def _old_chances(row: list[float], exploration: float, q: Rows, step: Step, **_more: Any) -> float:
    here = q[step.state]
    greedy = [value for value, old in zip(row, here, strict=True) if old == max(here)]
    return (1 - exploration) * fmean(greedy) + exploration * fmean(row)


Q_LEARNING = N_(
    "That is Q-learning: your target uses the next row's largest value. Expected SARSA weighs "
    "every action by its chance."
)
NO_DISCOUNT = N_("Your target does not use `discount`. Multiply the expected value by it.")
TARGET_SLIPS: Slips = {
    Q_LEARNING: [looking_at(lambda row, **_more: max(row))],
    N_(
        "That is SARSA: your target uses the action taken next. Weigh every action by its chance."
    ): [looking_at(lambda row, taken, **_more: row[taken])],
    N_("Your target gives every action the same chance. Only a share ε of choices is random."): [
        looking_at(lambda row, **_more: expected_value(row, 1))
    ],
    N_("In your target the two shares are swapped. ε is the chance of a random action."): [
        looking_at(lambda row, exploration, **_more: expected_value(row, 1 - exploration))
    ],
    N_("Your target leaves the greedy action out of the random choices. It gets its share of ε."): [
        looking_at(_only_others),
        looking_at(_greedy_gets_no_share),
    ],
    N_("Your target gives each action the whole of ε. The actions share it."): [
        looking_at(
            lambda row, exploration, **_: (1 - exploration) * max(row) + exploration * sum(row)
        )
    ],
    N_("With a tie, the chances in your target add up to more than 1. Tied actions share 1 − ε."): [
        looking_at(_unshared)
    ],
    N_("Your target looks at this state's row. It needs the next state's."): [
        looking_at(lambda row, q, step, **more: expected_value(q[step.state], **more))
    ],
    N_(
        "Your target takes its chances from this state's row. Work them out from the next state's."
    ): [looking_at(_old_chances)],
    N_("Your target is the reward alone. Add `discount` times the next row's expected value."): [
        {"discount": 0}
    ],
    NO_DISCOUNT: [{"discount": fixed} for fixed in (1, 0.9, 0.95, 0.99)],
}
# Q-learning's other slips are the same for any target.
LOOP_SLIPS = {why: ways for why, ways in SLIPS.items() if not {"ahead", "discount"} & set(ways[0])}
(CUT_OFF,) = (why for why in SLIPS if "a cut-off" in why)


class _CutOffEnds(gymnasium.Wrapper):
    def step(self, action: Any) -> Any:
        state, reward, terminated, truncated, info = self.env.step(action)
        return state, reward, terminated or truncated, truncated, info


@dataclass(frozen=True)
class AgentTask(AgentJudge, Task):
    """Each part makes `Outing`s."""


# Lesson 12's solution is on show, so every part but the first needs the expected target.
# Half of the points need no discount.
AGENT = AgentTask(
    expected_sarsa_agent,
    [
        Part(N_("greedy play with a discount, at exploration 0"), _outings(0, 15, "greedy"), 2),
        Part(
            N_("random play with no discount, at exploration 1"),
            _outings(1, 60, "wild", discounted=False),
            2,
        ),
        Part(N_("ε-greedy play with no discount"), _outings(0.25, 20, discounted=False), 2),
        Part(
            N_("ε-greedy play with a discount, and how often it explores"),
            _outings(0.4, 130, "mixed"),
            2,
        ),
        Part(N_("cut-offs and terminal steps"), _outings(0.3, 60, horizon=3), 2),
        Part(N_("ties, in the choices and in the target"), _tied, 2),
    ],
    {
        Q_LEARNING: my_agent,
        CUT_OFF: lambda env, *settings: expected_sarsa_agent(_CutOffEnds(env), *settings),
        NO_DISCOUNT: lambda env, episodes, rate, size, _discount, rng: expected_sarsa_agent(
            env, episodes, rate, size, 1, rng
        ),
    },
    sizes=(1, 2, FULL),
    method=N_("Expected SARSA"),
    ahead=looking_at(expected_value)["ahead"],
    slips=TARGET_SLIPS | LOOP_SLIPS,
    when_exploring=N_(
        "Your table is right when the agent never explores. Check how your target uses "
        "`exploration`, and update the action that was really taken."
    ),
)
