"""A student's function may print, fail, or never end: in a lab, a check or the challenge."""

import _thread
import builtins
import re
import signal
import sys
import threading
import tracemalloc
import warnings

import numpy as np
import pytest

from kurs import exercises, labs
from kurs.base.own_code import Printed, contained
from kurs.base.tracebacks import describe
from tests.helpers import stock
from tests.helpers.cards import SPECIMENS, in_a_notebook
from tests.helpers.seen import seen

both_labs = pytest.mark.parametrize("make", [labs.td, labs.q_table])


def in_a_lab(function):
    return labs.td(update=function, sweeps=1).error


def in_a_check(function):
    return exercises.check(SPECIMENS["90-code"], function).verdict.message


def in_the_challenge(function):
    return in_a_notebook(lambda: exercises.challenge(function))


everywhere = pytest.mark.parametrize(
    "told", [in_a_lab, in_a_check, pytest.param(in_the_challenge, marks=stock.needs("10"))]
)


@both_labs
def test_a_lab_shows_the_first_lines_printed_and_counts_the_rest(make, capsys):
    def chatty(*step):
        print("<b>$x^$</b>", step[-1])
        return 0

    lab = make(update=chatty, sweeps=1)
    for move in {}, {"state": 5}, {"step_size": 0.5}, {"step_size": 0.1}:  # learned, or remembered
        text = seen(lab, **move)["Your update printed"].text
        assert text.count(f"<b>$x^$</b> {lab.settings['step_size']}") == 5
        assert "and 8,995 more lines." in text
    assert "8,995" in lab._repr_mimebundle_()[0]["text/plain"]
    assert "printed" not in seen(lab, sweeps=0).text and capsys.readouterr() == ("", "")


@everywhere
@pytest.mark.filterwarnings("default")
def test_an_error_comes_with_its_line_and_all_kinds_of_printing(told, capsys):
    def mine(*_):
        print("out")
        print("err", file=sys.stderr, flush=True)
        warnings.warn("careful", stacklevel=1)
        return np.linalg.inv([[0]])

    for _again in range(2):
        text = told(mine)
        assert re.search(r"In mine, line \d+:\n    return np.linalg.inv.*\nLinAlgError: ", text)
        assert text.endswith("It printed:\nout\nerr\nUserWarning: careful")
        assert text.count("In ") == 1
    assert capsys.readouterr().err == ""


@everywhere
def test_input_and_exit_are_plain_errors(told):
    assert re.search(r"In <lambda>.*\n.*\n.* cannot use input", told(lambda *_: input()))
    assert re.search(r"In <lambda>.*\n.*\nUse return", told(lambda *_: sys.exit()))


@pytest.mark.parametrize(("end", "lines", "rest"), [("\n", 5, "995"), (" ", 1, "")])
def test_printing_takes_bounded_memory(end, lines, rest):
    tracemalloc.start()
    with contained(printed := Printed()):
        for number in range(1000):
            print("\0\ud800", number, "x" * 1000, end=end)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 500_000 and len(printed.lines) == lines and rest in str(printed)
    assert all(x.isprintable() and len(x) == 121 and x.endswith("…") for x in printed.lines)


def test_other_threads_keep_their_output(capsys):
    began, may_end, theirs, usual = threading.Event(), threading.Event(), Printed(), builtins.input

    def other():
        print("free")
        with contained(theirs):
            began.set()
            may_end.wait(60)
            print("theirs")

    with contained(ours := Printed()):
        (thread := threading.Thread(target=other)).start()
        began.wait(60)
        print("ours")
    print("between")
    may_end.set()
    thread.join()
    print("after")
    builtins.input = usual
    assert (ours.lines, theirs.lines) == (["ours"], ["theirs"])
    assert capsys.readouterr().out == "free\nbetween\nafter\n"


def test_a_stop_on_a_loops_jump_back_names_a_line():
    def endless():
        for number in range(10**9):
            if number < 0:
                number += 1

    usual = signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job ignores it
    threading.Timer(0.05, _thread.interrupt_main).start()
    with pytest.raises(KeyboardInterrupt) as stop:
        endless()
    signal.signal(signal.SIGINT, usual)
    assert re.search(r"In endless, line \d+:\n    .*number", describe(stop.value))


def test_a_stop_ends_the_cell_that_moved_a_lab_and_the_lab_goes_on():
    def mine(*step):
        if step[-1] > 0.5:
            raise KeyboardInterrupt
        return 0

    lab = labs.td(update=mine, sweeps=1)
    assert in_a_notebook(lambda: lab.set(step_size=1)) == lab.error and "In mine" in lab.error
    lab.buttons["reset"].click()
    assert lab.error is None


def test_every_view_says_whose_table_it_is():
    lab = labs.q_table(update=lambda *_: 1, sweeps=1)
    for view in "Compare", "Q table", "Decisions":
        lab.set(view=view)
        row, _coverage, _scores, table = lab.picture.panels
        assert "your" in row.title and "your" in table.title
    assert "your" not in repr(labs.q_table(view="Decisions"))
