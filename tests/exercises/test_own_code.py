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
from playwright.sync_api import expect

import kurs
from kurs import exercises, labs
from kurs.base.own_code import Printed, contained
from kurs.base.tracebacks import describe
from kurs.learners.linear import Diverged
from tests.helpers.seen import seen
from tools import sources
from tools.browser import handle, jupyter, notebook, show_cell, write_notebook

both_labs = pytest.mark.parametrize("make", [labs.td, labs.q_table])
WORLD = kurs.FieldVisits()


def in_a_notebook(call):
    """What a cell shows of the error that `call` raises."""
    with pytest.raises((Exception, KeyboardInterrupt)) as caught:
        call()
    return "\n".join(caught.value._render_traceback_())


def in_a_lab(function):
    return labs.td(update=function, sweeps=1).error


def in_a_check(function):
    return exercises.check("07-code", function).verdict.message


def in_the_challenge(function):
    return in_a_notebook(lambda: exercises.challenge(function))


everywhere = pytest.mark.parametrize("told", [in_a_lab, in_a_check, in_the_challenge])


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
            raise Diverged
        return WORLD.hand_rule

    result, ladder = exercises.challenge(learn, data_sets=4), kurs.ladder()
    assert ["▶ your mean", f"{(3 * ladder.hand_rule + ladder.random) / 4:.3f}"] in result.rows
    assert result.title.startswith("1 of 4 data sets diverged. It scores 10.40")
    assert capsys.readouterr().out.endswith("two\none\n… and 3 more lines.\n")


def test_lesson_10_is_right_that_the_bare_classes_diverge():
    result = exercises.challenge(lambda t: kurs.linear_q_learning(t, WORLD.classes).greedy())
    assert result.title.startswith("Every data set diverged") and "your" not in str(result.rows)


def test_each_suggestion_for_the_challenge_beats_the_hand_rule():
    cells = sources.read(sources.SOURCES / "10-beyond-the-table.md").cells
    (text,) = [cell.source for cell in cells if cell.source.startswith("## The challenge")]
    linear, *features, mean = re.findall("`(.+?)`", "".join(re.findall("^- .*", text, re.M)))
    bodies = [f"{line}; return {linear}" for line in features] + [f"return {mean}"]
    bodies.append("return kurs.q_learning(trace, step_size=0.02, sweeps=100).greedy()")
    assert len(bodies) == 4
    for body in bodies:
        exec(f"def learn(trace): {body}", names := {"kurs": kurs, "np": np, "world": WORLD})
        title = exercises.challenge(names["learn"]).title
        assert float(re.match(r"Your mean is ([\d.]+)", title)[1]) > 22, body


SETUP = """\
from kurs import exercises, labs, waiting
waiting.LONG = 0.5
def stuck(*step):
    while len(step) == 1 or step[-1] > 0.5:
        if len(step) != 5: print("round")  # the check's loop is silent
    print("step size", step[-1])
    return 0"""
HOW_TO_STOP = "To stop, press ■"
HER_LINE = re.compile(r"Stopped\.\s+In stuck, line (4:\s+while|5:\s+if len)")


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with jupyter(tmp_path_factory.mktemp("own")) as running:
        yield running


def stop(page, cell):
    expect(cell).to_contain_text(HOW_TO_STOP)
    page.locator('[data-command="notebook:interrupt-kernel"]').click()
    expect(cell).to_contain_text(HER_LINE)
    expect(cell).not_to_contain_text(HOW_TO_STOP)
    assert "Traceback" not in cell.inner_text() and cell.inner_text().count("round") <= 6


def run(page, source):
    cell = show_cell(page, source)
    cell.locator(".cm-content").click()
    page.keyboard.press("Control+Enter")
    return cell


def test_endless_loops_in_jupyterlab(browser, server):
    cells = [
        SETUP,
        "exercises.check('07-code', stuck)",
        "labs.q_table(update=stuck, sweeps=1, step_size=1)",
        "exercises.challenge(stuck)",
        "exercises.check('01-code', lambda *_: exit())",
        "labs.td(update=lambda *_: input())",
    ]
    write_notebook(server.folder / "stuck.ipynb", cells)
    with notebook(browser, server, "stuck.ipynb", run=False) as page:
        page.get_by_role("menuitem", name="Run", exact=True).click()
        page.locator('.lm-Menu [data-command="runmenu:run-all"]').click()
        stop(page, show_cell(page, cells[1]))
        expect(page.locator(".jp-InputPrompt", has_text="*")).to_have_count(0)  # Run All ended

        expect(run(page, cells[4])).to_contain_text("Use return to leave")
        expect(run(page, cells[5])).to_contain_text("cannot use input")
        stop(page, run(page, cells[3]))
        stop(page, cell := run(page, cells[2]))
        expect(cell).to_contain_text("cells that were waiting did not run")

        lab = cell.locator(".kurs-lab")
        for _twice in range(2):
            handle(lab, "Step size").press("Home")
            expect(lab).to_contain_text("and 8,995 more lines")
            expect(lab.locator(".kurs-stale, [role=alert]")).to_have_count(0)
            handle(lab, "Step size").press("End")
            expect(lab.locator(".kurs-stale")).to_contain_text("in your table")
            stop(page, lab)
