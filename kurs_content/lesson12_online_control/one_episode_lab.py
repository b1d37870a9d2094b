"""Lesson 12: one episode on the cliff, a step and an update at a time."""

from functools import lru_cache, partial
from typing import Any

from kurs import book
from kurs.base import checks
from kurs.labs import controls
from kurs.labs.ahead import drawing_ahead
from kurs.labs.lab import Lab
from kurs.plots import Column, Scale
from kurs.plots.panels import Part
from kurs.words import N_, _
from kurs.worlds.mdp import HORIZON
from kurs_content.lesson12_online_control import step_panels
from kurs_content.lesson12_online_control.exploring import best_while_exploring
from kurs_content.lesson12_online_control.one_step import Watched

METHODS: dict[str, str] = {
    "sarsa": N_("SARSA"), "expected_sarsa": N_("Expected SARSA"), "q_learning": N_("Q-learning"),
}  # fmt: skip
EPISODES = 200
SCALE = Scale([-10_000, -1000, -100, -20, -15, -10, -5, 0])  # exploration can cost thousands
# Here SARSA is about to explore towards the cliff, so the three targets lie far apart.
FIRST = {"episode": 56, "step": 16}


class _SteppingLab(Lab):
    """The slider of steps ends where the episode does. A step beyond that means the last one."""

    def set(self, **settings: Any) -> None:
        slider = self.controls["step"]
        usual = slider.max
        if checks.whole("step", settings.get("step", 1), 1, HORIZON) > usual:
            slider.max = HORIZON  # until the episode's length is known
        try:
            super().set(**settings)
        except (TypeError, ValueError):
            slider.max = usual
            raise

    def back(self) -> None:
        episode, step = self.settings["episode"], self.settings["step"]
        if step > 1:
            self.set(step=step - 1)
        elif episode > 1:
            self.set(episode=episode - 1, step=HORIZON)

    def next(self) -> None:
        episode, step = self.settings["episode"], self.settings["step"]
        if step < self.controls["step"].max:
            self.set(step=step + 1)
        elif episode < EPISODES:
            self.set(episode=episode + 1, step=1)


def one_episode(**settings: Any) -> Lab:
    world = book.cliff()
    watch = lru_cache(2)(partial(Watched, world))

    @lru_cache(128)
    def exact(exploration: float) -> Any:
        return best_while_exploring(world, exploration)[1].q

    def draw(
        method: str, exploration: float, step_size: float, episode: int, step: int
    ) -> list[Part]:
        watched = watch(method, exploration, step_size, episode)
        if not drawing_ahead():
            parts["step"].max = watched.length
        moment = watched.at(step := min(step, watched.length))
        title = _(
            "Episode {episode}, step {step:,} of {steps:,}",
            episode=episode, step=step, steps=watched.length,
        )  # fmt: skip
        if method == "q_learning":
            aim, note = exact(0), _("Exact values are the best policy's.")
        else:
            aim, note = exact(exploration), _("Exact values are the best ε-greedy policy's.")
        boards = step_panels.path(moment, title), step_panels.best_cells(moment, SCALE)
        sums = step_panels.targets(moment, METHODS), step_panels.update(moment)
        step_taken = step_panels.move(moment), *step_panels.rows(moment, aim, note)
        return [Column(*boards, share=1.8), Column(*step_taken, *sums, share=1.7)]

    parts = {
        "method": controls.choice(_("Method"), METHODS),
        "exploration": controls.exploration(0.1),
        "step_size": controls.step_size(0.5),
        "episode": controls.slider(_("Episode"), FIRST["episode"], 1, EPISODES),
        "step": controls.slider(_("Step"), FIRST["step"], 1, HORIZON),
    }
    buttons = controls.group(
        controls.button(_("Back"), lambda: lab.back(), steps={"step": -1}),
        controls.button(_("Next"), lambda: lab.next(), steps={"step": 1}),
    )
    rows = [["method", "exploration", "step_size"], ["episode", "step", buttons]]
    lab = _SteppingLab(N_("One episode"), draw, parts, rows, settings)
    return lab
