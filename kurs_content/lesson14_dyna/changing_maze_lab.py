"""Lesson 14: a model that goes out of date, with and without a bonus for checking it."""

from collections.abc import Callable, Mapping
from typing import Any

import kurs
from kurs.engine.runs import OnlineRuns
from kurs.labs import controls
from kurs.measures.routes import route_lengths
from kurs.plots import Axis, Column, Curves, Rows, Scale, Series, maps
from kurs.plots.colours import INK
from kurs.plots.mazes import values_tile_map
from kurs.plots.tiles import Maps
from kurs.words import N_, _, ngettext
from kurs_content.lesson14_dyna import mazes
from kurs_content.shared.filling import FillingLab

CHANGE, EPISODES, FIRST_RUNS, RUNS = 20, 80, 3, 50
BONUSES = 0, 0.0001, 0.0002, 0.0005, 0.001, 0.0015, 0.002, 0.003
SCALE = Scale([0, 0.3, 0.4, 0.5, 0.6, 0.8, 1])
Agents = Mapping[str, OnlineRuns]


class Change:
    """A maze before and after. What is shown of an episode is about the maze that it was in."""

    def __init__(self, world: kurs.Changing, axis: Axis) -> None:
        self.world, self.axis = world, axis
        self.exact = {maze: kurs.value_iteration(maze).q for maze in (world.before, world.after)}
        self.shortest = {maze: int(route_lengths(maze, q)) for maze, q in self.exact.items()}

    def stay(self, episodes: int) -> tuple[kurs.MDP, slice]:
        """The maze of the last of these episodes, and those of them that were in it."""
        if episodes > CHANGE:
            return self.world.after, slice(CHANGE, episodes)
        return self.world.before, slice(episodes)

    def values(self, agents: Agents, episodes: int) -> Maps:
        maze, span = self.stay(episodes)
        tile_maps = []
        for name, runs in agents.items():
            q = runs.snapshots[0, episodes]
            tile_maps.append(values_tile_map(name, maze, q, mazes.part_of(runs, 0, span)))
        tile_maps.append(values_tile_map(_("Exact"), maze, self.exact[maze]))
        title = ngettext(
            "Each square's best cell: run 0 after {n} episode",
            "Each square's best cell: run 0 after {n} episodes",
            episodes,
        )
        note = _("The start is outlined. The maze has not changed yet.")
        if maze is self.world.after:
            note = _("The start is outlined. Only real steps since the change count as samples.")
        return maps.panel(title, tile_maps, SCALE, [note], across=3, height=15)

    def chart(self, agents: Agents, episodes: int) -> Curves:
        (old, new), turn = self.shortest.values(), CHANGE + 0.5
        label = _("shortest: {old}, then {new}", old=old, new=new)
        level = Series([1, turn, turn, EPISODES], [old, old, new, new], label, INK, "dashed")
        across = Axis((1, CHANGE, 40, 60, EPISODES), _("episode"))
        return mazes.steps_chart(across, self.axis, agents, level, episodes)

    def costs(self, agents: Agents, episodes: int) -> Rows:
        maze, span = self.stay(episodes)
        lengths = [runs.lengths[:, span] for runs in agents.values()]
        found = [each.min(axis=1) == self.shortest[maze] for each in lengths]
        routes = [route_lengths(maze, runs.snapshots[:, episodes]) for runs in agents.values()]
        total = _("steps since the change") if maze is self.world.after else _("steps so far")
        rows = [
            mazes.means(_("steps in this episode"), [each[:, -1] for each in lengths], 1),
            mazes.means(total, [each.sum(axis=1) for each in lengths]),
            mazes.shares(_("has walked the shortest"), found),
            mazes.shares(_("route is shortest"), [each == self.shortest[maze] for each in routes]),
        ]
        return mazes.runs_table(episodes, ["", *agents], rows)


def changing_maze(**settings: Any) -> FillingLab:
    close_up = Axis((10, 20, 50, 100), warp="log", limits=(8, 150))  # to tell 10 steps from 16
    changes = {
        "blocked": Change(kurs.book.blocking_maze(CHANGE), mazes.STEPS),
        "shortcut": Change(kurs.book.shortcut_maze(CHANGE), close_up),
    }

    def learn(
        change: str, bonus: float, planning_steps: int, exploration: float, runs: int,
        progress: Callable[..., Any],
    ) -> list[OnlineRuns]:  # fmt: skip
        return [
            kurs.learn_online(
                changes[change].world, "dyna_q", bonus=weight, planning_steps=planning_steps,
                exploration=exploration, step_size=1, episodes=EPISODES, runs=runs,
                snapshots=range(EPISODES + 1), progress=progress,
            )
            for weight in (0, bonus)
        ]  # fmt: skip

    def draw(pair: list[OnlineRuns], change: str, episodes: int, **_others: Any) -> list:
        shown, agents = changes[change], {_("Dyna-Q"): pair[0], _("Dyna-Q+"): pair[1]}
        return [
            shown.values(agents, episodes),
            Column(shown.chart(agents, episodes), share=2),
            Column(shown.costs(agents, episodes)),
        ]

    names = {"blocked": N_("Blocked"), "shortcut": N_("Shortcut")}
    parts = {
        "bonus": controls.steps(_("Bonus κ"), 0.001, BONUSES),
        "planning_steps": mazes.planning_steps(10, 20),
        "exploration": controls.exploration(0.1),
        "change": controls.tabs(_("Change"), names),
        "episodes": controls.slider(_("Episodes"), EPISODES, 1, EPISODES),
    }
    rows = [["bonus", "planning_steps", "exploration"], ["change", "episodes"]]
    return FillingLab(
        N_("A maze that changes"), learn, draw, parts, rows, settings, runs=(FIRST_RUNS, RUNS)
    )
