"""The still pictures that introduce each lesson's idea."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from kurs import words
from kurs.base.results import LinearValues
from kurs.engine.playing import Episode
from kurs.measures.coverage import Coverage
from kurs.plots import evidence, field_visits, maps, tilings
from kurs.plots.colours import BLUE, GREY, ORANGE
from kurs.plots.digits import brief, first_few, shown, suited_to, term
from kurs.plots.panels import Bar, Bars, Card, Cards, Column, Key, Phrase, Rows, Text, figure
from kurs.plots.picture import Picture
from kurs.plots.scales import Axis, Scale
from kurs.plots.tiles import Maps
from kurs.words import _, listed, ngettext
from kurs.worlds.dynamics import delay_class
from kurs.worlds.field_visits import FieldVisits
from kurs.worlds.grid import Grid
from kurs.worlds.trace import Trace

MOST_SAMPLES = 18


def subscribers(world: FieldVisits, reveal: bool = False) -> Picture:
    title = _("The subscribers at the start of the first episode")
    return Picture([field_visits.subscribers(title, world, Episode(world), reveal)])


def first_ladder() -> Picture:
    rungs = field_visits.rungs("random", "hand_rule", "ceiling")
    return Picture([evidence.ladder(_("Exact return"), rungs, {}, shown)])


def steps(trace: Trace, count: int = 5) -> Picture:
    """The first steps of a trace, as states joined by arrows."""
    name, actions = trace.layout.name, tilings.action_labels(trace.layout)
    cards = [Card([figure(name(trace.states[0]))])]
    for t in range(count):
        reward = figure(brief(trace.rewards[t], sign="+"), BLUE, strong=True)
        cards.append(Card([actions[trace.actions[t]], "⟶", reward], "bare"))
        cards.append(Card([figure(name(trace.next_states[t]))]))
    title = ngettext("The first {n} step", "The first {n} steps", count)
    return Picture([Cards(title, cards, 6.2, in_order=True)])


def delay_classes(world: FieldVisits, subscriber: int) -> Picture:
    def card(wait: int) -> Card:
        more = " …" if wait == 8 else ""
        pay = figure(shown(world.expected_pay[subscriber, wait]) + more, BLUE, strong=True)
        return Card([_("wait {periods}", periods=str(wait) + more), pay])

    title = _("The mean pay of a visit to {name}", name=world.layout.action_names[subscriber])
    groups = [[card(wait) for wait in range(9) if delay_class(wait) == k] for k in range(3)]
    classes = [Cards(_("The state says class {k}", k=k), cards) for k, cards in enumerate(groups)]
    return Picture([Text(title, []), *map(Column, classes)])


def cell_samples(trace: Trace, state: Sequence[int]) -> Picture:
    """Every reward behind each cell of one row."""
    here, rows = trace.states == trace.layout.index(state), list[Any]()
    for action, name in enumerate(tilings.action_labels(trace.layout)):
        paid = trace.rewards[here & (trace.actions == action)]
        samples = listed(first_few(list(map(brief, paid)), MOST_SAMPLES))
        mean = figure(shown(paid.mean()), BLUE, strong=True) if len(paid) else _("untried")
        rows.append(
            [Phrase(name, strong=True), figure(samples), words.number(len(paid), ","), mean]
        )
    title = _("The rewards recorded in state {state}", state=trace.layout.name(state))
    return Picture([Rows(title, [_("action"), _("rewards"), "n", _("mean")], rows)], 50)


def grid_values(
    grid: Grid, panels: Mapping[str, np.ndarray], policy: np.ndarray | None = None
) -> Picture:
    """Copies of a small grid, each with its own values. A square with NaN shows its name."""
    layout, tables = grid.layout, np.array([np.asarray(values) for values in panels.values()])
    tiling, number, free = tilings.of_states(layout), suited_to(tables), ~grid.terminal
    arrows = None if policy is None else (layout.probabilities(policy) > 0) & free[:, None]

    def texts(values: np.ndarray) -> list[list[str]]:
        return [[layout.name(s) if np.isnan(v) else number(v)] for s, v in enumerate(values)]

    tile_maps = [
        maps.tile_map(title, tiling, values, texts(values).__getitem__, arrows=arrows)
        for title, values in zip(panels, tables, strict=True)
    ]
    room: Any = {"across": min(len(tile_maps), 5), "height": 13, "width": 12.5}
    if np.isnan(tables[:, free]).all():
        return Picture([Maps("", tile_maps, **room)], 18 * room["across"])
    drawn = maps.panel("", tile_maps, Scale.of(tables[:, free]), sampled=False, **room)
    return Picture([drawn], min(70, 18 * room["across"]))


def nudge(value: float, target: float, step_size: float) -> Picture:
    """An estimate moving part of the way to its target."""
    error, new = target - value, value + step_size * (target - value)
    bars = [
        Bar(_("old"), [(value, GREY)], figure(brief(value, 6))),
        Bar(_("target"), [(value, GREY), (error, ORANGE)], figure(brief(target, 6))),
        Bar(_("new"), [(value, GREY), (new - value, BLUE)], figure(brief(new, 6), strong=True)),
    ]
    gap = f"{brief(target, 6)} − {term(brief(value, 6))} = {brief(error, 6)}"
    move = f"{brief(step_size, 6)} × {term(brief(error, 6))} = {brief(new - value, 6)}"
    key = [
        Key("■", ORANGE, _("TD error: {sum}", sum=gap)),
        Key("■", BLUE, _("the move: {sum}", sum=move)),
    ]
    axis = Axis((min(0, value, target), max(0, value, target) or 1))
    return Picture([Bars("", axis, bars, legend=key, thickness=1.1)])


def two_rows(
    row: Sequence[float], action: int, reward: float, next_row: Sequence[float]
) -> Picture:
    """One step links a cell to the largest cell of the next state's row."""
    names = tilings.action_labels(FieldVisits().layout)

    def cells(title: str, values: Sequence[float], lit: int) -> Column:
        cards = [
            Card([name, figure(brief(value), strong=a == lit)], "lit" if a == lit else "boxed")
            for a, (name, value) in enumerate(zip(names, values, strict=True))
        ]
        return Column(Cards(title, cards, 3.4), share=1.2)

    first = _("This state: the action taken pays {reward}", reward=brief(reward))
    second = _("The next state: its largest cell")
    return Picture([cells(first, row, action), cells(second, next_row, int(np.argmax(next_row)))])


def coverage_by_rate(cells: Mapping[float, Coverage]) -> Picture:
    named = ((_("exploration {rate:g}", rate=rate), each) for rate, each in cells.items())
    return Picture([evidence.coverages(named, thickness=1.3)])


def weight_sum(linear: LinearValues, state: Sequence[int], action: int) -> Picture:
    """One action's weights, of which a state picks one per subscriber."""
    names, place = tilings.action_labels(linear.layout), linear.layout.name(state)

    def weight(subscriber: int, k: int) -> Phrase:
        text = shown(linear.weights[3 * subscriber + k, action])
        return figure(f"[{text}]", BLUE, strong=True) if k == state[subscriber] else figure(text)

    rows: Any = [
        [_("class {k}", k=k), *(weight(i, k) for i in range(len(state)))] for k in range(3)
    ]
    total = f"Q({place}, {names[action]}) = {shown(linear[state][action])}"
    note = Phrase(_("Before rounding, those in brackets sum to {sum}.", sum=total), strong=True)
    title = _("The weights of action {name}", name=names[action])
    return Picture([Rows(title, ["", *names[: len(state)]], rows, notes=[note])], 46)
