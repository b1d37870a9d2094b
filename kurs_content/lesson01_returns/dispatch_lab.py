"""Lesson 01: send the crew yourself, against the hand rule on the same start."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

import numpy as np

import kurs
from kurs.labs import controls
from kurs.labs.keeping import record_of, remember
from kurs.labs.lab import Lab
from kurs.plots import Axis, Column, Curves, Rows, Series, field_visits
from kurs.plots.colours import BLUE, GREY, INK, ORANGE
from kurs.plots.digits import shown
from kurs.plots.panels import figure
from kurs.words import N_, _, ngettext
from kurs.work.answers import Record
from kurs_content.lesson01_returns.moves import (
    count,
    loses_moves,
    read_moves,
    with_move,
    without_last,
)

MOST_EDITS = 100


def draw(discount: float, episode: int, moves: str) -> list:
    world = kurs.FieldVisits(discount=discount)
    yours, rule = kurs.Episode(world, episode), kurs.Episode(world, episode)
    actions = read_moves(moves, world.horizon)
    for action in actions:
        yours.step(action)
    while not rule.over:
        rule.step(world.hand_rule[rule.state])
    periods, played = np.arange(world.horizon), len(actions)

    heading = (
        _("The episode is over.")
        if yours.over
        else _("Period {period}: whom do you visit?", period=played)
    )
    if actions:
        last = world.layout.action_names[actions[-1]]
        heading += " " + _(
            "Your last move, {move}, paid {reward}.", move=last, reward=shown(yours.rewards[-1], 0)
        )

    weights = discount**periods
    your_terms, rule_terms = weights[:played] * yours.rewards, weights * rule.rewards
    series = [
        Series(periods[:played] - 0.2, your_terms, _("you"), style="bars", width=0.3),
        Series(periods + 0.2, rule_terms, _("hand rule"), ORANGE, "outlines", width=0.3),
        Series(periods, 7 * weights, _("7 × weight"), GREY, "dashed"),
    ]
    axes = (
        Axis(range(0, 30, 5), _("period"), limits=(-1, 30)),
        Axis((-2, 0, 1, 7), limits=(-2.5, 7.5)),
    )

    totals = [
        (ngettext("you, {n} period", "you, {n} periods", played), your_terms.sum(), BLUE),
        (
            ngettext("rule, {n} period", "rule, {n} periods", played),
            rule_terms[:played].sum(),
            ORANGE,
        ),
        (_("rule, this whole episode"), rule_terms.sum(), ORANGE),
        (_("rule, exact mean of all"), kurs.exact_return(world, world.hand_rule), INK),
    ]
    rows: Any = [
        [name, figure(shown(total), colour, strong=True)] for name, total, colour in totals
    ]
    return [
        field_visits.subscribers(heading, world, yours, reveal=False),
        Column(Curves(_("Each reward times its weight"), *axes, series, 18), share=2),
        Column(Rows(_("Return: the sum of the bars"), [], rows), share=0.9),
    ]


def _undoing(lab: Lab, record: Record) -> Callable[[], None]:
    """Undo takes back a move, or an edit that lost some. The edits outlast the kernel."""
    box = lab.controls["moves"]

    def note(change: Any) -> None:
        work = record.load().attempt
        before = str(work.get("moves", change.old))  # another tab may have played since
        if not lab.is_being_set and loses_moves(before, change.new):
            edits = [*_edits(work), [before, change.new]]
            record.save(attempt=work | {"edits": edits[-MOST_EDITS:]})

    def undo() -> None:
        work = record.load().attempt
        moves, edits = str(work.get("moves", box.value)), _edits(work)
        if moves == box.value:  # or else this tab is behind, and only catches up
            no_move_since = edits and count(moves) <= count(edits[-1][1])
            moves = edits.pop()[0] if no_move_since else without_last(moves)
            record.save(attempt=work | {"moves": moves, "edits": edits})  # so this is no edit
        box.value = moves

    box.observe(note, "value")
    return undo


def _edits(work: Mapping[str, Any]) -> list[list[str]]:
    """The moves before and after each, from a file that anyone may have typed in."""
    try:
        return [[str(before), str(after)] for before, after in work.get("edits", [])]
    except (TypeError, ValueError):
        return []


def dispatch(**settings: Any) -> Lab:
    world, moves = kurs.FieldVisits(), controls.text(_("Moves"))
    parts = {
        "discount": controls.discount(0.9),
        "episode": controls.counter(_("Episode"), 299),
        "moves": moves,
    }

    def add(letter: str) -> None:
        moves.value = with_move(moves.value, letter, world.horizon)

    names = [*(_("Visit {name}", name=n) for n in world.layout.action_names[:-1]), _("Stay home")]
    buttons = {c: controls.button(n, partial(add, c)) for n, c in zip(names, "12345H", strict=True)}
    buttons["undo"] = controls.button(_("Undo"), lambda: undo())
    afresh = controls.button(_("Start afresh"), lambda: setattr(moves, "value", ""))
    rows = [[*parts, afresh], [controls.group(*buttons.values())]]
    lab = Lab(N_("Dispatch"), draw, parts, rows, settings, keep=["moves", "episode"])
    lab.buttons |= buttons | {"afresh": afresh}
    record = record_of("dispatch", settings)
    undo = _undoing(lab, record)  # first, so that it sees the moves before they are saved over
    remember(lab, record, lab.keep)
    return lab
