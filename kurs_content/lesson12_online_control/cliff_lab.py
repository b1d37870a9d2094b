"""Lesson 12: SARSA, Expected SARSA and Q-learning learn the cliff, beside the student's agent."""

from collections.abc import Callable
from functools import lru_cache, partial
from typing import Any

import numpy as np

import kurs
from kurs import book
from kurs.base import checks
from kurs.engine.runs import OnlineRuns
from kurs.labs import controls
from kurs.labs.lab import Lab
from kurs.labs.own_agent import run_agent
from kurs.labs.study import require_drawable
from kurs.plots import Axis, Column, Scale, Text
from kurs.plots.colours import BLUE, INK, ORANGE
from kurs.plots.digits import shown, suited_to
from kurs.plots.panels import Part, Style, of_state
from kurs.words import N_, _, ngettext, said
from kurs_content.lesson12_online_control import panels
from kurs_content.lesson12_online_control.exploring import best_while_exploring
from kurs_content.lesson12_online_control.finished_runs import FinishedRuns
from kurs_content.lesson12_online_control.panels import Entrant
from kurs_content.shared.filling import FillingLab

METHODS: dict[str, tuple[str, str, Style]] = {
    "sarsa": (N_("SARSA"), BLUE, "line"),
    "expected_sarsa": (N_("Expected SARSA"), "#1a9467", "specks"),
    "q_learning": (N_("Q-learning"), ORANGE, "dashed"),
}
EPISODES, FEW, ALL, YOURS = 500, 6, 100, 5
# Much exploration makes episodes long. Fewer runs are then played, to keep within these steps.
MOST_STEPS, YOUR_STEPS = {FEW: 400_000, ALL: 45_000_000}, 60_000


def _returns_axis(best: float, random: float) -> Axis:
    """It holds the best return and the random policy's, so no slider needs to move it."""
    if best >= 0 or random > 20 * best:
        return Axis.over(0, best, random)
    ticks = -(10 ** np.floor(np.log10(-best))) * np.array([1000, 30, 10, 5, 2, 1, 0.5])
    ticks = ticks[: np.argmax(ticks > best) + 1]
    return Axis(ticks.tolist(), warp="costs", limits=(min(ticks[0], 10 * random), ticks[-1]))


def _about_three_figures(value: float) -> str:
    return shown(value, 1 if abs(value) < 100 else 0)


class BoardStudy:
    """A board, and all that is known exactly about it."""

    def __init__(self, world: kurs.MDP) -> None:
        self.world, self.plan = world, kurs.policy_iteration(world)
        self.best = kurs.exact_return(world, self.plan.policy)
        self.axis = _returns_axis(self.best, kurs.exact_return(world, world.random_policy))
        self.best_exploring = lru_cache(128)(self._best_exploring)
        self.number = _about_three_figures if 5 <= abs(self.best) < 100 else suited_to(self.best)
        acting = world.layout.acting
        self.scale = Scale.of(self.plan.q[acting], self.best_exploring(0.1)[1][acting])

    def _best_exploring(self, exploration: float) -> tuple[float, np.ndarray]:
        """The best ε-greedy policy's return, and its Q."""
        policy, values = best_while_exploring(self.world, exploration)
        return kurs.exact_return(self.world, policy, exploration), values.q

    def learn(
        self, exploration: float, step_size: float, episodes: int, runs: int, progress: Any = None
    ) -> list[Entrant]:
        def play(count: int) -> list[Any]:
            settings: Any = {"exploration": exploration, "step_size": step_size, "runs": count}
            return [
                kurs.learn_online(self.world, m, episodes=episodes, progress=progress, **settings)
                for m in METHODS
            ]

        def alone(runs: OnlineRuns, run: int) -> FinishedRuns:
            return FinishedRuns(self.world, runs.alone(run), exploration)

        played, ours = play(1), []
        if (count := min(runs, MOST_STEPS[runs] // sum(p.lengths.sum() for p in played))) > 1:
            played = play(count)
        for (name, colour, style), each in zip(METHODS.values(), played, strict=True):
            if progress:
                progress()
            finished = FinishedRuns(self.world, each, exploration)
            other = lru_cache(1)(partial(alone, each))
            ours.append(Entrant(said(name), colour, style, finished, other))
        return ours

    def draw(
        self,
        entrants: list[Entrant],
        exploration: float,
        view: str,
        run: int,
        state: int,
        **_rest: Any,
    ) -> list[Part]:
        layout, number = self.world.layout, self.number
        score, q = self.best_exploring(exploration)
        if view == "Q tables":
            on_policy: list[Any] = [*entrants[:2], (_("best ε-greedy"), q)]
            off_policy = [*entrants[2:], (_("best"), self.plan.q)]
            row = partial(panels.state_rows, layout, on_policy + off_policy, run, number)
            return [
                Column(panels.tables(layout, entrants, run, state, self.scale), share=1.9),
                Column(of_state(state, row), panels.coverage(entrants, run), share=1.3),
            ]
        episodes = Axis(range(0, EPISODES + 1, 100), _("episode"))
        bests, wide = (self.best, score, number), 1.2 + 0.2 * len(entrants)
        return [
            panels.routes(layout, entrants, run, state),
            Column(panels.returns(entrants, episodes, self.axis, *bests), share=3.5 - wide),
            Column(of_state(state, panels.scores(layout, entrants, *bests)), share=wide),
        ]


def _beside(study: BoardStudy, agent: Callable[..., Any]) -> Callable[..., list[Part]]:
    @lru_cache(4)
    def play(
        exploration: float, step_size: float, episodes: int
    ) -> tuple[list[Entrant], list[Any]]:
        ours = study.learn(exploration, step_size, episodes, ALL)
        yours = run_agent(
            agent, study.world, exploration, step_size, episodes, YOURS, most_steps=YOUR_STEPS
        )
        if yours is None:
            return ours, [Text("", [_("Your agent returns no table yet, so only ours are drawn.")])]
        remarks: list[Any] = [*yours.printed]
        if (played := yours.returns.shape[1]) < episodes:
            cut = ngettext(
                "These episodes are long, so your agent played only the first {n}.",
                "These episodes are long, so your agent played only the first {n}.",
                played,
            )
            remarks.append(Text("", [cut]))
        finished = FinishedRuns(study.world, yours, exploration)
        return [*ours, Entrant(_("yours"), INK, "dots", finished)], remarks

    def draw(exploration: float, step_size: float, episodes: int, **rest: Any) -> list[Part]:
        entrants, remarks = play(exploration, step_size, episodes)
        return [*remarks, *study.draw(entrants, exploration, **rest)]

    return draw


def _on_the_way(study: BoardStudy) -> int:
    """Where a best route spends its middle step."""
    trace = kurs.collect(study.world, study.plan.policy, episodes=1)
    return int(trace.states[len(trace) // 2])


def cliff(
    agent: Callable[..., Any] | None = None, *, world: kurs.MDP | None = None, **settings: Any
) -> Lab:
    """`agent` is a function like lesson 12's `my_agent`. `world` is any MDP with a board."""
    world = book.cliff() if world is None else world
    checks.instance("world", world, kurs.MDP)
    if not world.layout.board:
        raise ValueError(_("world must have a board, as a Grid or book.windy_grid() has"))
    if agent is not None and not callable(agent):
        raise TypeError(_("agent must be the function itself: its name, with no brackets after it"))
    require_drawable(world.layout)
    study, squares = BoardStudy(world), np.flatnonzero(world.layout.acting).tolist()
    parts = {
        "exploration": controls.exploration(0.1),
        "step_size": controls.step_size(0.5),
        "episodes": controls.slider(_("Episodes"), EPISODES, 1, EPISODES, stops=[(0.5, 100)]),
        "view": controls.tabs(_("View"), {"Routes": _("Routes"), "Q tables": _("Q tables")}),
        "run": controls.counter(_("Run"), ALL - 1),
        "state": controls.StatePicker(world.layout, _on_the_way(study), squares),
    }
    parts["run"].value = 1  # SARSA's run 0 never leaves the start, which the lesson comes back to
    name, rows = N_("Online control"), [list(parts)[:3], list(parts)[3:]]
    if agent is None:
        return FillingLab(name, study.learn, study.draw, parts, rows, settings, runs=(FEW, ALL))
    controls.on_release(*(parts[slider] for slider in rows[0]))
    return Lab(name, _beside(study, agent), parts, rows, settings, prompt=False)
