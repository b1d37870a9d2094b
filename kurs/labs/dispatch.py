"""Lesson 01: send the crew yourself, against the hand rule on the same start."""

from functools import partial
from typing import Any

import numpy as np

import kurs
from kurs.labs import controls
from kurs.labs.keeping import remember
from kurs.labs.lab import Lab
from kurs.labs.moves import read_moves, with_move, without_last
from kurs.plots import Axis, Column, Curves, Rows, Series, field_visits
from kurs.plots.colours import BLUE, GREY, INK, ORANGE
from kurs.plots.numbers import shown
from kurs.plots.panels import figure
from kurs.words import N_, _, ngettext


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


def dispatch(**settings: Any) -> Lab:
    world = kurs.FieldVisits()
    parts = {
        "discount": controls.discount(0.9),
        "episode": controls.counter(_("Episode"), 299),
        "moves": controls.text(_("Moves")),
    }

    moves = parts["moves"]

    def add(letter: str) -> None:
        moves.value = with_move(moves.value, letter, world.horizon)

    def undo() -> None:
        moves.value = without_last(moves.value)

    names = [*(_("Visit {name}", name=n) for n in world.layout.action_names[:-1]), _("Stay home")]
    buttons = {c: controls.button(n, partial(add, c)) for n, c in zip(names, "12345H", strict=True)}
    buttons["undo"] = controls.button(_("Undo"), undo)
    lab = Lab(
        N_("Dispatch"), draw, parts, [list(parts), [controls.group(*buttons.values())]], settings
    )
    lab.buttons |= buttons
    remember(lab, "dispatch", ["moves", "episode"], settings)
    return lab
