"""Lesson 08: the Q-table, one row of it and its decisions, by our update and by the student's."""

from functools import lru_cache, partial
from typing import Any

import numpy as np

import kurs
from kurs.labs import controls, course
from kurs.labs.lab import Lab
from kurs.learners.results import ActionValues
from kurs.plots import evidence, state_maps
from kurs.plots.colours import Q_SCALE
from kurs.plots.picture import Picture, shown


@lru_cache(maxsize=2)
def _by_student(update: Any, trace: kurs.Trace, *arguments: Any) -> ActionValues:
    return kurs.q_learning(trace, *arguments, update=update)  # type: ignore[misc]


def _side_by_side(picture: Picture, ours: ActionValues, yours: ActionValues, state: int) -> None:
    gap = picture.data["gap"] = np.abs(ours.values - yours.values).max()
    picture.title(360, 11, f"Each state's best value. Largest gap between the tables: {shown(gap)}")
    for index, (name, q) in enumerate({"ours": ours, "yours": yours}.items()):
        where = state_maps.StateMap(384, 44 + 180 * index, 24, 15.5)
        chosen = np.arange(len(q.values)), q.greedy()
        picture.text(384, where.y - 10, name, bold=True)
        state_maps.value_map(
            picture, where, name, q.values[chosen], q.counts[chosen], Q_SCALE, state
        )
    picture.text(1032, 34, "blank, dot or full: the samples of that best cell", 13, "end")
    state_maps.axes_note(picture, 713, 393)
    Q_SCALE.draw(picture, 1052, 42, 310, yours.values)


def draw(
    update: course.Update,
    initial: int,
    step_size: float,
    sweeps: int,
    exploration: float,
    data_set: int,
    view: str,
    state: int,
) -> Picture:
    trace = course.trace(exploration, data_set)
    ours, score = course.scored_q(exploration, data_set, step_size, sweeps, initial)
    q, scores, beside = ours, {"greedy policy": score}, None
    if update is not None:
        q = _by_student(update, trace, step_size, sweeps, initial)
        scores = {"ours": score, "yours": np.nan}  # a table that overflowed has no best cell
        if np.isfinite(q.values).all():
            scores["yours"] = kurs.exact_return(course.WORLD, q.greedy())
        beside = "ours", ours[state]
    policy, cells = q.greedy(), kurs.coverage(trace)

    picture = Picture("The Q-table, one state's row, coverage and the greedy policy's score", 470)
    evidence.state_detail(picture, (0, 0, 345, 260), q, trace, state, policy[state], beside)
    evidence.coverage_bar(picture, 0, 280, 324, cells)
    if view == "Q table":
        state_maps.heatmaps(picture, 360, "Q table: one map per action", q, Q_SCALE, state)
    elif view == "Decisions":
        state_maps.decision_map(picture, 360, q, policy, state, 34)
    else:
        _side_by_side(picture, ours, q, state)
    evidence.ladder_strip(picture, 403, scores, cells)
    return picture


def q_table(update: course.Update = None, **settings: Any) -> Lab:
    """With `update`, a function like `q_update`, its table is drawn beside ours."""
    parts = {
        "initial": controls.slider("Initial value", 0, -20, 70),
        "step_size": controls.step_size(),
        "sweeps": controls.sweeps(),
        "exploration": controls.exploration(0),
        "data_set": controls.data_set(),
        "view": controls.tabs(
            "View", ["Compare"] * (update is not None) + ["Q table", "Decisions"]
        ),
        "state": controls.state(),
    }
    rows = [["initial", "step_size", "sweeps", "exploration"], ["data_set", "view", "state"]]
    if update is not None:
        controls.on_release(*(parts[name] for name in rows[0]))
    return Lab("Q table", partial(draw, update), parts, rows, settings)
