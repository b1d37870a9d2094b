"""Lesson 01: send the crew yourself, against the hand rule on the same start."""

import unicodedata
from functools import partial
from typing import Any

import numpy as np

import kurs
from kurs.labs import controls
from kurs.labs.course import WORLD
from kurs.labs.lab import Lab
from kurs.plots.chart import Axis, Chart
from kurs.plots.picture import BLUE, GREY, INK, ORANGE, Picture, shown
from kurs.plots.subscribers import subscriber_cards

LETTERS = "12345h"
PERIODS = Axis(range(0, 30, 5), "period", limits=(-1, 30))


def read_moves(moves: str) -> list[int]:
    """`3 5 h`, `35H` and `A3, A5, home` all mean the same."""
    if len(moves) > 1000:
        raise ValueError("Moves is too long: the limit is 1,000 characters.")
    actions = []
    for typed in moves.casefold().replace("home", "h"):
        letter = str(unicodedata.decimal(typed, typed))
        if letter in LETTERS:
            actions.append(LETTERS.index(letter))
        elif not (letter.isspace() or letter in "a,;،"):
            raise ValueError(f"Moves has {typed!r}. Use 1 to 5 for a visit and H to stay home.")
    if len(actions) > WORLD.horizon:
        raise ValueError(f"Moves has {len(actions)} moves, but an episode has {WORLD.horizon}.")
    return actions


def draw(discount: float, episode: int, moves: str) -> Picture:
    yours, rule = kurs.Episode(WORLD, episode), kurs.Episode(WORLD, episode)
    actions = read_moves(moves)
    for action in actions:
        yours.step(action)
    while not rule.over:
        rule.step(WORLD.hand_rule[rule.state])
    weights, played = discount ** np.arange(WORLD.horizon), len(actions)

    picture = Picture("Five subscribers, and your discounted rewards beside the hand rule's", 460)
    heading = "The episode is over." if yours.over else f"Period {played}: whom do you visit?"
    if actions:
        last = WORLD.layout.action_names[actions[-1]]
        heading += f"  Your last move, {last}, paid {shown(yours.rewards[-1], 0)}."
    picture.title(0, 11, heading)
    subscriber_cards(picture, 30, WORLD, yours, reveal=False)

    rewards = Axis((-2, 0, 1, 7), limits=(-2.5, 7.5))
    chart = Chart(picture, (0, 175, 760, 285), "Each reward times its weight", PERIODS, rewards)
    periods = np.arange(WORLD.horizon)
    your_terms, rule_terms = weights[:played] * yours.rewards, weights * rule.rewards
    chart.line("most a period can add", periods, 7 * weights, GREY, dashed=True)
    chart.bars("your rewards", periods[:played] - 0.2, your_terms, 7)
    chart.bars("the rule's rewards", periods + 0.2, rule_terms, 7, outlined=True)
    for x, text, colour in (
        (440, "■ you", BLUE),
        (510, "□ hand rule", ORANGE),
        (620, "╍ 7 × weight", GREY),
    ):
        picture.text(x, 186, text, colour=colour)

    exact = kurs.exact_return(kurs.FieldVisits(discount=discount), WORLD.hand_rule)
    totals = {
        f"you, {played} periods": (your_terms.sum(), BLUE),
        f"rule, {played} periods": (rule_terms[:played].sum(), ORANGE),
        "rule, this whole episode": (rule_terms.sum(), ORANGE),
        "rule, exact mean of all": (exact, INK),
    }
    picture.data["returns"] = [total for total, _ in totals.values()]
    picture.title(800, 186, "Return: the sum of the bars")
    for row, (name, (total, colour)) in enumerate(totals.items()):
        picture.text(800, 230 + 42 * row, name, 16)
        picture.text(1098, 230 + 42 * row, shown(total), 20, "end", colour, bold=True)
    return picture


def dispatch(**settings: Any) -> Lab:
    parts = {
        "discount": controls.slider("Discount", 0.9, 0, 1, 0.01),
        "episode": controls.counter("Episode", 299),
        "moves": controls.text("Moves"),
    }

    def add(letter: str) -> None:
        if sum(c in LETTERS for c in parts["moves"].value.casefold()) < WORLD.horizon:
            parts["moves"].value += letter

    def undo() -> None:
        parts["moves"].value = parts["moves"].value.rstrip()[:-1]

    names = [*(f"Visit {name}" for name in WORLD.layout.action_names[:-1]), "Stay home"]
    moves = [controls.button(n, partial(add, c)) for n, c in zip(names, "12345H", strict=True)]
    rows = [["discount", "episode", "moves"], [*moves, controls.button("Undo", undo)]]
    return Lab("Dispatch", draw, parts, rows, settings)
