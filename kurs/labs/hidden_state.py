"""Lesson 02: what a delay class hides, and what a larger state earns and costs."""

from functools import cache
from typing import Any

import numpy as np

import kurs
from kurs.labs import controls, course
from kurs.labs.course import WORLD
from kurs.labs.lab import Lab
from kurs.plots.chart import Axis, Chart
from kurs.plots.evidence import ladder_strip
from kurs.plots.picture import BLUE, GREY, INK, ORANGE, Picture, shown
from kurs.plots.subscribers import subscriber_cards

WAITS = np.arange(12)


@cache
def _start_waits() -> np.ndarray:
    return np.array([kurs.Episode(WORLD, number).waits for number in range(300)])


def true_waits(trace: kurs.Trace) -> np.ndarray:
    """The waits before each step of a trace from data set 0, [step, subscriber]."""
    waits = [_start_waits()]
    for actions in trace.actions.reshape(-1, WORLD.horizon).T[:-1]:
        waits.append(np.where(actions[:, None] == np.arange(WORLD.home), 0, waits[-1] + 1))
    return np.stack(waits, axis=1).reshape(len(trace), -1)


def _pay_by_wait(picture: Picture, subscriber: int, waits: np.ndarray, paid: np.ndarray) -> None:
    title = f"What a visit to A{subscriber + 1} pays, by true wait"
    across = Axis(WAITS.tolist(), "true wait (visits in the data, in grey)", limits=(-0.5, 11.5))
    chart = Chart(picture, (0, 160, 700, 245), title, across, Axis((-2, 1, 4, 7), limits=(-4, 8)))
    for delay_class, (first, last) in enumerate([(-0.5, 2.5), (2.5, 5.5), (5.5, 11.5)]):
        chart.note((first + last) / 2, 8.1, f"class {delay_class}")
        if delay_class == 1:
            chart.band("class 1", [first, last], [-4, -4], [8, 8], GREY)
        if (inside := np.minimum(2, waits // 3) == delay_class).any():
            level = paid[inside].mean()
            chart.line(f"class {delay_class} mean", [first, last], level, ORANGE, dashed=True)
    counts = np.bincount(waits, minlength=len(WAITS))[: len(WAITS)]
    totals = np.bincount(waits, paid, len(WAITS))[: len(WAITS)]
    chart.dashes("exact pay", WAITS, WORLD.expected_pay[subscriber, WAITS])
    chart.dots("sampled pay", WAITS, totals / np.where(counts, counts, np.nan))
    for wait, count in enumerate(counts.tolist()):
        chart.note(wait, -3.2, f"{count:,}", colour=GREY)
    for x, text, colour in (
        (365, "— exact", INK),
        (445, "● data", BLUE),
        (520, "╍ mean of the class", ORANGE),
    ):
        picture.text(x, 171, text, colour=colour)


def draw(
    exploration: float, period: int, subscriber: int, reveal: bool, extra_field: bool
) -> Picture:
    trace = course.trace(exploration, 0)
    waits = true_waits(trace)
    episode = kurs.Episode(WORLD)
    for action in trace.actions[:period]:
        episode.step(action)

    picture = Picture("Hidden conditions, pay by true wait, and the size of the table", 475)
    state = WORLD.layout.name(episode.state)
    longest = f" and longest waiting A{np.argmax(episode.waits) + 1}" * extra_field
    picture.title(0, 11, f"Period {period} of the first episode. The state is {state}{longest}.")
    subscriber_cards(picture, 26, WORLD, episode, reveal)
    visits = trace.actions == subscriber
    _pay_by_wait(picture, subscriber, waits[visits, subscriber], trace.rewards[visits])

    fields = WORLD.home if extra_field else 1
    states = trace.states * fields + waits.argmax(axis=1) % fields
    cells = WORLD.layout.n_states * fields * WORLD.layout.n_actions
    sizes = {
        "states": WORLD.layout.n_states * fields,
        "cells (states × 6 actions)": cells,
        "cells with a sample": len(np.unique(states * WORLD.layout.n_actions + trace.actions)),
        "samples per cell": len(trace) / cells,
    }
    picture.data["sizes"] = list(sizes.values())
    picture.title(740, 171, "Classes + longest waiting" if extra_field else "Delay classes only")
    for row, (name, size) in enumerate(sizes.items()):
        picture.text(740, 215 + 42 * row, name, 16)
        picture.text(1098, 215 + 42 * row, shown(size, 2 * (row == 3)), 20, "end", bold=True)
    rungs = kurs.ladder()
    score = rungs.longest_waiting if extra_field else rungs.hand_rule
    later_rungs = "best_pay_now", "found_by_search"
    ladder_strip(picture, 408, {"this design's rule": score}, without=later_rungs)
    return picture


def hidden_state(**settings: Any) -> Lab:
    parts = {
        "exploration": controls.exploration(0.2),
        "period": controls.slider("Period", 0, 0, WORLD.horizon - 1),
        "subscriber": controls.choice("Subscriber", [(f"A{i + 1}", i) for i in range(5)], 2),
        "reveal": controls.switch("Reveal conditions"),
        "extra_field": controls.switch("Add who has waited longest"),
    }
    rows = [["exploration", "period"], ["subscriber", "reveal", "extra_field"]]
    return Lab("Hidden state", draw, parts, rows, settings)
