"""Lesson 07: TD state values, by our update and by the student's."""

from functools import lru_cache, partial
from typing import Any

import numpy as np

import kurs
from kurs.labs import controls, course
from kurs.labs.lab import Lab
from kurs.learners.td import StateValues
from kurs.plots import evidence, state_maps
from kurs.plots.chart import SWEEPS, Axis, Chart
from kurs.plots.colours import V_SCALE
from kurs.plots.picture import BLUE, ORANGE, Picture, shown

SIZES = Axis((0.0001, 0.01, 1, 100), warp=np.log10, limits=(0.0001, 10_000))


@lru_cache(maxsize=2)
def _by_student(update: Any, trace: kurs.Trace, step_size: float, sweeps: int) -> StateValues:
    return kurs.td_values(trace, step_size, sweeps, update=update)


def _update_sizes(picture: Picture, whose: str, v: StateValues) -> None:
    chart = Chart(picture, (0, 235, 430, 235), f"How much {whose} table moves", SWEEPS, SIZES)
    done, drift = np.arange(1, len(v.largest_updates)), np.abs(np.diff(v.mean_start_values))
    if len(done):
        chart.line("largest update", done, v.largest_updates[1:])
        chart.line("drift", done, drift, ORANGE, dashed=True)
        size = v.largest_updates[-1]
        words = f"largest single update {shown(size) if size >= 0.1 else f'{size:.2g}'}"
        if not np.isfinite(size):
            words = "the values overflowed, or are not numbers"
        chart.key((f"● {words}", BLUE), ("╍ change in mean start value", ORANGE), top=True)


def draw(
    update: course.Update,
    exploration: float,
    step_size: float,
    sweeps: int,
    data_set: int,
    state: int,
) -> Picture:
    trace, ours = (
        course.trace(exploration, data_set),
        course.td(exploration, data_set, step_size, sweeps),
    )
    yours = None if update is None else _by_student(update, trace, step_size, sweeps)

    picture = Picture("V convergence, update sizes and a map of V", 470)
    evidence.v_convergence(
        picture, (0, 0, 430, 230), ours, kurs.behaviour_value(exploration), yours
    )
    _update_sizes(picture, "your" if yours else "the", yours or ours)

    picture.title(450, 11, f"V: {np.count_nonzero(ours.counts)} of 243 states have data")
    state_maps.sample_key(picture, 775, 11)
    detail = f"State {trace.layout.name(state)}: {ours.counts[state]:,} samples, "
    maps = {"V": ours} if yours is None else {"ours": ours, "yours": yours}
    for index, (name, v) in enumerate(maps.items()):
        where = state_maps.StateMap(476, 50 + 185 * index, 21, 37 if yours is None else 16)
        picture.text(476, where.y - 11, name * (yours is not None), bold=True)
        state_maps.value_map(picture, where, name, v.values, v.counts, V_SCALE, state)
    detail += ", ".join(f"{name} = {shown(v[state])}" for name, v in maps.items())
    state_maps.axes_note(picture, 760, 414)
    V_SCALE.draw(picture, 1053, 50, 325, np.array([v.values for v in maps.values()]))
    picture.text(
        450, 445, detail + " (the initial value)" * (not ours.counts[state]), 16, bold=True
    )
    return picture


def td(update: course.Update = None, **settings: Any) -> Lab:
    """With `update`, a function like `td_update`, its result is drawn beside ours."""
    parts = {
        "exploration": controls.exploration(0),
        "step_size": controls.step_size(),
        "sweeps": controls.sweeps(),
        "data_set": controls.data_set(),
        "state": controls.state(),
    }
    rows = [["exploration", "step_size", "sweeps"], ["data_set", "state"]]
    if update is not None:
        controls.on_release(*(parts[name] for name in rows[0]))
    return Lab("TD values", partial(draw, update), parts, rows, settings)
