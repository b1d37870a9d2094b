"""The still pictures that introduce each lesson's idea."""

from collections.abc import Mapping, Sequence

import numpy as np

from kurs.learners.linear import LinearValues
from kurs.measures.coverage import Coverage
from kurs.plots.colours import Scale
from kurs.plots.evidence import ladder_strip, sampled_bar
from kurs.plots.grids import GridView
from kurs.plots.picture import BLUE, GREY, INK, ORANGE, Picture, shown
from kurs.plots.subscribers import subscriber_cards
from kurs.worlds.field_visits import Episode, FieldVisits
from kurs.worlds.grid import Grid
from kurs.worlds.trace import Trace


def _arrow(picture: Picture, start: float, end: float, y: float, colour: str = INK) -> None:
    picture.path(f"M{start} {y}H{end}m-8 -5l8 5l-8 5", colour, width=2)


def _tile(picture: Picture, x: float, y: float, width: float, text: str, lit: bool = False) -> None:
    picture.box(x, y, width, 40, stroke=BLUE if lit else GREY, width=3 if lit else 1)
    picture.text(x + width / 2, y + 20, text, 17, "middle", bold=lit)


def subscribers(world: FieldVisits, reveal: bool = False) -> Picture:
    picture = Picture("The five subscribers at the start of the first episode", 130)
    subscriber_cards(picture, 1, world, Episode(world), reveal)
    return picture


def first_ladder() -> Picture:
    picture = Picture("The ladder: random, the hand rule and the ceiling", 68)
    ladder_strip(picture, 0, {}, without=("longest_waiting", "best_pay_now", "found_by_search"))
    return picture


def steps(trace: Trace, count: int = 5) -> Picture:
    """The first steps of a trace, as states joined by arrows."""
    picture = Picture(f"The first {count} steps of the trace", 76)
    stride = 982 / count
    for t in range(count + 1):
        state = trace.states[0] if t == 0 else trace.next_states[t - 1]
        _tile(picture, 2 + stride * t, 18, 114, trace.layout.name(state))
        if t < count:
            start, end = 120 + stride * t, stride * (t + 1) - 2
            _arrow(picture, start, end, 38)
            action, middle = trace.layout.action_names[trace.actions[t]], (start + end) / 2
            picture.text(middle, 20, action, 15, "middle")
            picture.text(
                middle, 58, f"{trace.rewards[t]:+g}".replace("-", "−"), 16, "middle", BLUE, True
            )
    return picture


def delay_classes(world: FieldVisits, subscriber: int) -> Picture:
    picture = Picture(
        f"Waits, their delay classes, and what a visit to A{subscriber + 1} pays", 135
    )
    for level, name in (20, "true wait"), (68, "mean pay"), (118, "the state says"):
        picture.text(0, level, name, 16)
    for wait in range(9):
        x = 150 + 100 * wait + 20 * (wait // 3)
        _tile(picture, x, 1, 90, str(wait) if wait < 8 else "8, 9, …")
        pay = shown(world.expected_pay[subscriber, wait]) + " …" * (wait == 8)
        picture.text(x + 45, 68, pay, 17, "middle", BLUE, bold=True)
        if wait % 3 == 0:
            picture.path(f"M{x} 88v10h290v-10", INK, width=2)
            picture.text(x + 145, 118, f"class {wait // 3}", 17, "middle", bold=True)
    return picture


def cell_samples(trace: Trace, state: Sequence[int]) -> Picture:
    """Every reward behind each cell of one row."""
    picture = Picture(f"The rewards recorded in state {trace.layout.name(state)}, by action", 215)
    here = trace.states == trace.layout.index(state)
    for action, name in enumerate(trace.layout.action_names):
        rewards, y = trace.rewards[here & (trace.actions == action)], 18 + 36 * action
        picture.text(0, y, name, 17, bold=True)
        for index, reward in enumerate(rewards[:18]):
            picture.box(70 + 42 * index, y - 14, 36, 28, stroke=GREY)
            picture.text(88 + 42 * index, y, shown(reward, 0), 15, "middle")
        mean = f"mean of {len(rewards)}: {shown(rewards.mean())}" if len(rewards) else "untried"
        picture.text(850, y, "… " * (len(rewards) > 18) + mean, 17, colour=BLUE, bold=True)
    return picture


def grid_values(
    grid: Grid, panels: Mapping[str, np.ndarray], policy: np.ndarray | None = None
) -> Picture:
    """Up to five copies of a small grid, each with its own values."""
    picture = Picture("The grid: " + "; ".join(panels), 236)
    scale = Scale((-8, -1, 0, 0.5, 0.75, 1))
    for index, (title, values) in enumerate(panels.items()):
        picture.title(222 * index, 11, title)
        view = GridView(picture, (222 * index, 25, 210, 210), title, grid, values, scale)
        for state in view.free:
            blank = np.isnan(values[state])
            view.write(state, [grid.layout.name(state) if blank else shown(values[state])])
        if policy is not None:
            view.arrows(grid.layout.probabilities(policy) > 0)
    return picture


def nudge(value: float, target: float, step_size: float) -> Picture:
    """An estimate moving part of the way up to its target."""
    picture = Picture(f"An estimate of {value:g} moves towards a target of {target:g}", 100)
    new = 120 + 860 * step_size
    picture.path("M60 55H1040", GREY, width=2)
    picture.path("M120 30v-8H980v8", GREY)
    picture.text(550, 10, f"TD error: {target:g} − {value:g} = {target - value:g}", 16, "middle")
    _arrow(picture, 126, new - 9, 42, BLUE)
    for x, colour, text, anchor in [
        (120, GREY, f"old: {value:g}", "end"),
        (new, BLUE, f"new: {value + step_size * (target - value):g}", "start"),
        (980, ORANGE, f"target: {target:g}", "middle"),
    ]:
        picture.dot(x, 55, 16, colour)
        picture.text(x, 84, text, 17, anchor, colour, bold=True)
    return picture


def two_rows(
    row: Sequence[float], action: int, reward: float, next_row: Sequence[float]
) -> Picture:
    picture = Picture("One step links a cell to the largest cell of the next state's row", 100)
    names = FieldVisits().layout.action_names
    for left, title, values, lit in [
        (2, "this state: the action taken", row, action),
        (630, "the next state: its largest cell", next_row, int(np.argmax(next_row))),
    ]:
        picture.title(left, 11, title)
        for index, (name, value) in enumerate(zip(names, values, strict=True)):
            _tile(picture, left + 78 * index, 30, 72, f"{value:g}", lit=index == lit)
            picture.text(left + 78 * index + 36, 86, name, anchor="middle")
    _arrow(picture, 480, 615, 50)
    picture.text(547, 32, f"reward {reward:g}", 16, "middle", BLUE, bold=True)
    return picture


def coverage_by_rate(cells: Mapping[float, Coverage]) -> Picture:
    picture = Picture(
        "Well-sampled, thin and empty cells at each exploration rate", 34 * len(cells) + 26
    )
    picture.text(160, 10, "dark: well sampled  ·  light: thin  ·  blank: empty", 15)
    for row, (rate, counts) in enumerate(cells.items()):
        y = 26 + 34 * row
        picture.text(0, y + 11, f"exploration {rate:g}", 16)
        sampled_bar(picture, 160, y, 660, counts)
        picture.text(835, y + 11, f"{counts.well_sampled} · {counts.thin} · {counts.empty:,}", 16)
    return picture


def weight_sum(linear: LinearValues, state: Sequence[int], action: int) -> Picture:
    """One action's weights, of which a state picks one per subscriber."""
    name, place = linear.layout.action_names[action], linear.layout.name(state)
    picture = Picture(f"The weights of action {name}, summed for state {place}", 178)
    for delay_class in range(3):
        picture.text(0, 48 + 48 * delay_class, f"class {delay_class}", 16)
        for i, own in enumerate(state):
            weight = shown(linear.weights[3 * i + delay_class, action])
            _tile(picture, 90 + 130 * i, 28 + 48 * delay_class, 110, weight, lit=delay_class == own)
    for i in range(len(state)):
        picture.text(145 + 130 * i, 11, f"A{i + 1}", 16, "middle", bold=True)
    picture.text(750, 80, "Before rounding, the marked ones sum to", 16)
    picture.text(
        750, 110, f"Q({place}, {name}) = {shown(linear[state][action])}", 17, colour=BLUE, bold=True
    )
    return picture
