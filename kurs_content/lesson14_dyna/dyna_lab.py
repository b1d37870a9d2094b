"""Lesson 14: values spreading through a maze, with planning and without."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

import kurs
from kurs.engine.runs import OnlineRuns
from kurs.labs import controls
from kurs.measures.routes import route_lengths
from kurs.plots import Axis, Bars, Column, Rows, Series, evidence, maps, tilings
from kurs.plots.colours import INK
from kurs.plots.digits import brief
from kurs.plots.mazes import SPREADING, values_tile_map
from kurs.plots.panels import figure, of_state
from kurs.words import N_, _, ngettext, number
from kurs_content.lesson14_dyna import mazes
from kurs_content.shared.filling import FillingLab

EPISODES, FIRST_RUNS, RUNS = 30, 10, 100


class Maze:
    """`pair` holds the runs without planning, and then those with it."""

    def __init__(self) -> None:
        self.world = kurs.book.dyna_maze()
        self.exact = kurs.value_iteration(self.world).q
        self.shortest = int(route_lengths(self.world, self.exact))

    def learn(
        self, planning_steps: int, exploration: float, runs: int, progress: Callable[..., Any]
    ) -> list[OnlineRuns]:
        return [
            kurs.learn_online(
                self.world, "dyna_q", planning_steps=steps, exploration=exploration, runs=runs,
                episodes=EPISODES, snapshots=range(EPISODES + 1), progress=progress,
            )
            for steps in (0, planning_steps)
        ]  # fmt: skip

    def row(self, q: np.ndarray, trace: kurs.Trace, state: int) -> Rows:
        names, counts = tilings.action_labels(trace.layout), trace.counts[state]
        rows: Any = [
            [name, figure(brief(value, 2)) if n else _("untried"), brief(exact, 2), number(n, ",")]
            for name, value, exact, n in zip(
                names, q[state], self.exact[state], counts, strict=True
            )
        ]
        header = [_("move"), _("learned"), _("exact"), _("samples")]
        return Rows(evidence.state_title(trace.layout, state), header, rows)

    def coverage(self, q: np.ndarray, trace: kurs.Trace) -> Bars:
        note = _("The greedy route does not arrive.")
        if np.isfinite(length := route_lengths(self.world, q)):
            note = ngettext(
                "The greedy route takes {n} step.", "The greedy route takes {n} steps.", int(length)
            )
        return evidence.coverage(kurs.coverage(trace), [note])

    def costs(self, pair: list[OnlineRuns], planning_steps: int, episodes: int) -> Rows:
        real = [runs.lengths[:, :episodes].sum(axis=1) for runs in pair]
        routes = [route_lengths(self.world, runs.snapshots[:, episodes]) for runs in pair]
        rows = [
            mazes.means(_("steps in this episode"), [r.lengths[:, episodes - 1] for r in pair], 1),
            mazes.means(_("real steps so far"), real),
            mazes.means(_("updates so far"), [real[0], real[1] * (1 + planning_steps)]),
            mazes.shares(_("route arrives"), [lengths < np.inf for lengths in routes]),
            mazes.shares(_("route is shortest"), [lengths == self.shortest for lengths in routes]),
        ]
        return mazes.runs_table(episodes, [_("planning steps"), "0", str(planning_steps)], rows)

    def draw(
        self, pair: list[OnlineRuns], planning_steps: int, episodes: int, run: int, state: int,
        **_others: Any,
    ) -> list:  # fmt: skip
        q, trace = pair[1].snapshots[run, episodes], mazes.part_of(pair[1], run, slice(episodes))
        tile_maps = [
            values_tile_map(_("Run {run}", run=run), self.world, q, trace, state),
            values_tile_map(_("Exact"), self.world, self.exact, picked=state),
        ]
        values = maps.panel(_("Each square's best cell"), tile_maps, SPREADING, across=2, height=16)

        level = Series(None, self.shortest, _("shortest: {n}", n=self.shortest), INK, "level")
        named = {_("no planning"): pair[0], _("Dyna-Q"): pair[1]}
        across = Axis((1, 5, 10, 20, EPISODES), _("episode"))
        chart = mazes.steps_chart(across, mazes.STEPS, named, level, episodes)
        beside = of_state(state, partial(self.row, q, trace)), self.coverage(q, trace)
        return [
            Column(values, chart, share=2.2),
            Column(*beside, self.costs(pair, planning_steps, episodes)),
        ]


def dyna(**settings: Any) -> FillingLab:
    maze = Maze()
    start, free = int(maze.world.start.argmax()), np.flatnonzero(~maze.world.terminal).tolist()
    parts = {
        "planning_steps": mazes.planning_steps(5, 50),
        "exploration": controls.exploration(0.1),
        "episodes": controls.slider(_("Episodes"), 3, 1, EPISODES, stops=[(0.5, 8)]),
        "run": controls.counter(_("Run"), FIRST_RUNS - 1),
        "state": controls.StatePicker(maze.world.layout, start, free),
    }
    rows = [["planning_steps", "exploration", "episodes"], ["run", "state"]]
    return FillingLab(
        N_("Dyna-Q"), maze.learn, maze.draw, parts, rows, settings, runs=(FIRST_RUNS, RUNS)
    )
