"""Panels that set a score or a value beside the data that it rests on."""

from collections.abc import Mapping

import numpy as np

from kurs.learners.results import ActionValues
from kurs.learners.td import StateValues
from kurs.measures.coverage import Coverage
from kurs.measures.ladder import ladder
from kurs.plots.chart import SWEEPS, Axis, Chart
from kurs.plots.picture import BLUE, GREY, INK, ORANGE, Picture, shown
from kurs.plots.state_maps import SURE, UNSURE
from kurs.worlds.trace import Trace

RUNGS = {  # label and anchor
    "random": ("random", "middle"),
    "hand_rule": ("hand rule", "end"),
    "longest_waiting": ("longest wait", "middle"),
    "best_pay_now": ("best pay now", "start"),
    "found_by_search": ("search", "end"),
    "ceiling": ("ceiling", "start"),
}
MARKS = ("▼", BLUE), ("▽", ORANGE)


def counts_text(cells: Coverage) -> str:
    return f"{cells.filled:,} filled, {cells.empty:,} empty, {cells.thin:,} thin"


def ladder_strip(
    picture: Picture,
    y: float,
    scores: Mapping[str, float],
    cells: Coverage | None = None,
    without: tuple[str, ...] = (),
) -> None:
    """One or two exact returns among the fixed rungs. Takes the full width and 66 pixels."""
    axis, line = Axis((5, 30)), y + 42

    def across(score: float) -> float:
        return 20 + 1060 * float(axis.share(score))

    picture.title(0, y + 11, "Exact return")
    if cells:
        picture.text(1100, y + 11, f"cells: {counts_text(cells)}", anchor="end")
    picture.path(f"M20 {line}H1080", GREY, width=2)
    for rung, (label, anchor) in RUNGS.items():
        if rung not in without:
            score = getattr(ladder(), rung)
            text = f"{label} {score:.1f}" if rung in ("random", "ceiling") or without else label
            picture.path(f"M{across(score):.1f} {line - 6}v12", INK, width=2)
            picture.text(
                across(score) + {"start": -10, "end": 6}.get(anchor, 0),
                line + 15,
                text,
                13,
                anchor,
            )
    left = 125.0
    for (name, score), (mark, colour) in zip(scores.items(), MARKS, strict=False):
        picture.data[f"{name} score"] = score
        label = f"{mark} {name} {'overflowed' if np.isnan(score) else shown(score)}"
        picture.text(left, y + 11, label, 15, colour=colour, bold=True)
        left += 9.6 * len(label) + 22
        if score < axis.ends[0]:
            picture.text(12, line - 12, f"{mark} off the left end", 14, colour=colour, bold=True)
        elif not np.isnan(score):
            picture.text(across(score), line - 11, mark, 22, "middle", colour)
    if not without:  # the full ladder has no room for the numbers of its middle rungs
        picture.text(left, y + 11, f"hand rule {shown(ladder().hand_rule)}", 15)


def _kinds(cells: Coverage) -> list[tuple[int, str, str]]:
    return [
        (cells.well_sampled, "well sampled (5 or more)", SURE),
        (cells.thin, "thin (1 to 4 samples)", UNSURE),
        (cells.empty, "empty (never tried)", "#fff"),
    ]


def sampled_bar(picture: Picture, x: float, y: float, width: float, cells: Coverage) -> None:
    for count, _, colour in _kinds(cells):
        length = width * count / (cells.filled + cells.empty)
        picture.box(x, y, length, 22, fill=colour, stroke=GREY)
        x += length


def coverage_bar(picture: Picture, x: float, y: float, width: float, cells: Coverage) -> None:
    """Takes 112 pixels of height."""
    picture.data["coverage"] = [count for count, *_ in _kinds(cells)]
    picture.title(x, y + 11, f"Coverage of the {cells.filled + cells.empty:,} cells")
    sampled_bar(picture, x + 1, y + 25, width - 2, cells)
    for row, (count, name, colour) in enumerate(_kinds(cells)):
        level = y + 62 + 20 * row
        picture.box(x + 1, level - 7, 20, 14, fill=colour, stroke=GREY)
        picture.text(x + 90, level, f"{count:,}", 15, "end", bold=True)
        picture.text(x + 98, level, name)


def v_convergence(
    picture: Picture,
    area: tuple[float, ...],
    ours: StateValues,
    exact: float,
    yours: StateValues | None = None,
) -> None:
    chart = Chart(picture, area, "V convergence: mean start value", SWEEPS, Axis(range(0, 31, 10)))
    chart.level("exact value", exact)
    sweeps = np.arange(len(ours.mean_start_values))
    chart.line("V curve", sweeps, ours.mean_start_values)
    key = [(f"╍ exact {shown(exact)}", INK), (f"● TD {shown(ours.mean_start_values[-1])}", BLUE)]
    if yours is not None:
        chart.dots("your V curve", sweeps, yours.mean_start_values, ORANGE, 5)
        key.append((f"··· yours {shown(yours.mean_start_values[-1])}", ORANGE))
    chart.key(*key)


def state_detail(
    picture: Picture,
    area: tuple[float, ...],
    table: ActionValues,
    trace: Trace,
    state: int,
    choice: int,
    beside: tuple[str, np.ndarray] | None = None,
) -> None:
    """One state's row: values, sample counts, and how often each reward was paid."""
    x, y, width, height = area
    step = (height - 28) / 7
    first = "yours" if beside and beside[0] == "ours" else table.quantity
    names = [first, *([beside[0]] if beside else []), "n", "−2", "1", "7"]
    weights = np.array([1.2] * (len(names) - 4) + [1.25, 0.9, 0.9, 0.9])
    edges = x + 62 + (width - 66) * weights.cumsum() / weights.sum()
    picture.title(x, y + 11, f"State {table.layout.name(state)}")
    picture.text((edges[-3] + edges[-1]) / 2 - 10, y + 12, "times it paid", 13, "middle")
    picture.path(f"M{edges[-3] - 22:.1f} {y + 23}H{edges[-1]:.1f}", GREY)
    for edge, name in zip(edges, names, strict=True):
        picture.text(edge, y + 24 + step / 2, name, 13, "end", bold=True)

    here, rows = trace.states == state, []
    for action, name in enumerate(table.layout.action_names):
        rewards, level = (
            trace.rewards[here & (trace.actions == action)],
            y + 24 + step * (action + 1.5),
        )
        paid = [int((rewards == pay).sum()) for pay in (-2, 1, 7)]
        rows.append((table.values[state, action], len(rewards), *paid))
        chosen, colour = action == int(choice), INK if len(rewards) else GREY
        if chosen:
            picture.box(x, level - step / 2, width, step, fill=BLUE, opacity=0.18)
        picture.text(x + 2, level, name + " ★" * chosen, 14, colour=colour, bold=chosen)
        value = shown(rows[-1][0], 1)
        cells = [value if len(rewards) else f"({value})"]
        if beside:
            other = beside[1][action]
            cells.append("–" if np.isnan(other) else shown(other, 1))
        cells.append(str(len(rewards)))
        if len(rewards) and name != "home":
            cells += map(str, paid)
        else:
            remark = "always 0" if len(rewards) else "untried"
            picture.text(edges[-1], level, remark, 13, "end", colour)
        for edge, cell in zip(edges, cells, strict=False):
            picture.text(
                edge, level, cell, 14 if len(rewards) < 1000 or not beside else 12, "end", colour
            )
    picture.path(f"M{x} {y + 24 + step:.1f}h{width}", GREY)
    picture.data["row"] = np.array(rows)
