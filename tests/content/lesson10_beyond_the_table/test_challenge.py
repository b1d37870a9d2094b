"""The challenge: its scores, its advice on a slip, and the lesson's suggestions."""

import re

import numpy as np
import pytest

import kurs
from kurs import exercises
from tests.helpers import stock
from tests.helpers.card_words import ENGLISH
from tests.helpers.cards import in_a_notebook
from tests.helpers.pseudo import pseudo_language
from tools import sources

WORLD = kurs.FieldVisits()


def in_the_challenge(function):
    return in_a_notebook(lambda: exercises.challenge(function))


def test_the_challenge_scores_exactly():
    table = exercises.challenge(lambda trace: kurs.FieldVisits().hand_rule, data_sets=3)
    assert ["▶ your mean", "20.748"] in table.rows


def test_the_challenge_takes_a_function_of_the_waits(world):
    def longest(waits):
        return waits.index(max(waits))

    table = exercises.challenge(lambda trace: longest, data_sets=1)
    assert ["▶ your mean", f"{kurs.exact_return(world, longest):.3f}"] in table.rows


def test_the_challenge_shows_no_english(tmp_path):
    with pseudo_language(tmp_path):
        table = exercises.challenge(lambda trace: kurs.FieldVisits().hand_rule, data_sets=3)
    (own,) = [row for row in table.rows if "▶" in row[0]]
    assert own[1] == "20.748" and ENGLISH.findall(repr(table)) == []


def table(trace):
    return kurs.q_learning(trace, sweeps=1)


@pytest.mark.parametrize(
    ("learn", "advice"),
    [
        (lambda trace: table(trace).greedy, "Add the brackets"),
        (table, "Add .greedy()"),
        (lambda trace: table(trace).values, ".argmax(axis=1)"),
        (lambda trace: table(trace).values.argmax(axis=0), "shape (6,)"),
        (lambda trace: table(trace).values.argmax(), "type int64"),
        (lambda trace: table(trace).values.max(axis=1), "whole numbers from 0 to 5"),
        (lambda trace: None, "returned nothing"),
        (lambda trace: [0] * 5, "(5,)"),
        (lambda trace: {0: 1}, "no action for state"),
        (lambda trace: (table(trace), WORLD.hand_rule), "type tuple"),
        (lambda trace: kurs.td_values(trace), "each of the 243 states"),
        (lambda trace: trace, "type Trace"),
    ],
)
def test_a_slip_in_the_challenge_gets_one_line(learn, advice):
    (line,) = in_the_challenge(learn).splitlines()
    assert line.startswith("Your function must return a policy") and advice in line


def test_the_challenge_wants_a_function_of_a_trace():
    assert in_the_challenge(WORLD.hand_rule).startswith("Give the function itself")
    assert re.fullmatch("TypeError: .* takes 0 positional .*", in_the_challenge(lambda: 0))


def test_diverged_data_sets_are_counted_and_scored_as_random(capsys):
    turns = iter(range(4))

    def learn(trace):
        print("one\ntwo")
        if next(turns) == 1:
            raise kurs.Diverged
        return WORLD.hand_rule

    result, ladder = exercises.challenge(learn, data_sets=4), kurs.ladder()
    assert ["▶ your mean", f"{(3 * ladder.hand_rule + ladder.random) / 4:.3f}"] in result.rows
    assert result.title.startswith("1 of 4 data sets diverged. It scores 10.40")
    assert capsys.readouterr().out.endswith("two\none\n… and 3 more lines.\n")


def test_lesson_10_is_right_that_the_bare_classes_diverge():
    result = exercises.challenge(lambda t: kurs.linear_q_learning(t, WORLD.classes).greedy())
    assert result.title.startswith("Every data set diverged") and "your" not in str(result.rows)


def test_each_suggestion_for_the_challenge_beats_the_hand_rule():
    cells = sources.read(stock.LESSONS["10"]).cells
    (text,) = [cell.source for cell in cells if cell.source.startswith("## The challenge")]
    linear, *features, mean = re.findall("`(.+?)`", "".join(re.findall("^- .*", text, re.M)))
    bodies = [f"{line}; return {linear}" for line in features] + [f"return {mean}"]
    bodies.append("return kurs.q_learning(trace, step_size=0.02, sweeps=100).greedy()")
    assert len(bodies) == 4
    for body in bodies:
        exec(f"def learn(trace): {body}", names := {"kurs": kurs, "np": np, "world": WORLD})
        title = exercises.challenge(names["learn"]).title
        assert float(re.match(r"Your mean is ([\d.]+)", title)[1]) > 22, body
