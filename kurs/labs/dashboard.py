"""Lesson 09: V convergence, the Q-table and its coverage, under the same three sliders."""

from typing import Any

import kurs
from kurs.labs import controls, course
from kurs.labs.lab import Lab
from kurs.plots import evidence, state_maps
from kurs.plots.colours import Q_SCALE
from kurs.plots.picture import Picture, shown


def draw(
    exploration: float, step_size: float, sweeps: int, data_set: int, view: str, state: int
) -> Picture:
    trace = course.trace(exploration, data_set)
    v = course.td(exploration, data_set, step_size, sweeps)
    q, score = course.scored_q(exploration, data_set, step_size, sweeps)
    cells = kurs.coverage(trace)

    picture = Picture("The dashboard: V convergence, Q heatmaps, coverage and the score", 470)
    evidence.v_convergence(picture, (0, 0, 340, 270), v, kurs.behaviour_value(exploration))
    evidence.coverage_bar(picture, 0, 280, 324, cells)
    if view == "Q table":
        state_maps.heatmaps(picture, 360, "Q table: one map per action", q, Q_SCALE, state)
    else:
        policy = q.greedy()
        state_maps.decision_map(picture, 360, q, policy, state, 17)
        evidence.state_detail(picture, (384, 240, 700, 164), q, trace, state, policy[state])
    evidence.ladder_strip(picture, 403, {"greedy policy": score}, cells)
    promise = picture.data["promise"] = q.values.max(axis=1)[trace.start_states].mean()
    picture.text(520, 414, f"the table promises {shown(promise, 1)}", 15)
    return picture


def dashboard(**settings: Any) -> Lab:
    parts = {
        "exploration": controls.exploration(0.2),
        "step_size": controls.step_size(),
        "sweeps": controls.sweeps(),
        "data_set": controls.data_set(),
        "view": controls.tabs("View", ["Q table", "Decisions"]),
        "state": controls.state(),
    }
    presets = {
        f"{rate:g}": {"exploration": rate, "step_size": 0.1, "sweeps": 40} for rate in course.RATES
    }
    rows = [
        ["exploration", "step_size", "sweeps"],
        ["data_set", "view", "state", controls.label("Rate"), *presets],
    ]
    return Lab("Dashboard", draw, parts, rows, settings, presets)
