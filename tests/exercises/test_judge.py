"""One judge: a wrong answer gets the same diagnosis in a lesson and on a sheet."""

import json
import subprocess
import sys
from array import array
from collections import deque
from decimal import Decimal
from fractions import Fraction
from functools import partial
from types import MappingProxyType

import numpy as np
import pandas as pd
import pytest

import kurs
from kurs import contents, homework
from kurs.base import files
from kurs.exercises import EXERCISES, Code, Number, calls
from kurs.homework import Part, Task
from kurs.homework.marks import bundle
from kurs.learners.td import td_update
from tests.helpers.cards import discounted_return
from tests.helpers.sheets import told_of_number


def doubled(values):
    return [2 * value for value in values]


TASK = Task(
    doubled,
    [
        Part("gains", lambda rng, size: ([rng.random() for _ in range(size)],)),
        Part("losses", lambda rng, size: ([-rng.random() for _ in range(size)],), weight=2),
    ],
)


def assess(function, task=TASK, seed=0):
    return task.assess(calls.asking({"f": function}), "f", seed)


def emptying(values):
    return [2 * values.pop(0) for _ in list(values)]


@pytest.mark.parametrize("form", [list, tuple, np.array, np.float32, pd.Series])
def test_any_right_form_earns_all(form):
    assert assess(lambda values: form(emptying(values))).share == 1


def test_parts_are_weighed_and_seeds_give_other_inputs():
    assert assess(lambda values: np.abs(doubled(values))).share == pytest.approx(1 / 3)
    assert assess(lambda values: doubled(values) if values[0] < 0 else 1 / 0).share == 2 / 3
    inputs = [TASK.inputs(TASK.parts[0], seed) for seed in (1, 1, 2, homework.VISIBLE)]
    assert inputs[0] == inputs[1] and not [x for x in inputs[1] if x in inputs[2] + inputs[3]]


def swallowing(values):
    try:
        kurs.mean_rewards(None)
    except BaseException:
        return doubled(values)


def borrowing(function):
    """Called on a list, as if it were hers."""
    return lambda values: function(*[values] * function.__code__.co_argcount)


SOLUTIONS = [each.reference for each in EXERCISES.values() if isinstance(each, Code)]
REFERENCES = [task.reference for sheet in contents.SHEETS for task in sheet.module().TASKS]
LEARNERS = [
    getattr(kurs, name)
    for name in (
        *("td_values", "value_iteration", "q_learning", "monte_carlo", "episode_returns"),
        *("action_values", "evaluate_policy", "learn_online", "safe_policy"),
        *("logged_return", "exact_return", "coverage"),
    )
]


def is_refused(function):
    share, verdict = assess(function)
    return share == 0 and "from kurs, so it earns nothing" in verdict.headline


def test_a_learner_a_measure_or_a_solution_earns_nothing_wherever_it_lies():
    ours = LEARNERS + SOLUTIONS + REFERENCES
    assert [each.__name__ for each in ours if not is_refused(borrowing(each))] == []


@pytest.mark.parametrize(
    "function",
    [
        kurs.episode_returns,  # under her name
        swallowing,
        lambda values: [2 * td_update(0.0, value, 0.0, 0.0, 1.0) for value in values],  # compiled
        lambda values: doubled(values) if values[0] > 0 else kurs.exact_return(None, None),
        lambda values: np.vectorize(kurs.td_values)(values),
    ],
)
def test_so_does_a_call_that_is_hidden(function):
    assert is_refused(function) and sys.getprofile() is None


def test_she_may_use_a_world_read_a_log_and_print_a_table(tmp_path):
    def with_a_look(values):
        world = kurs.Grid("S.G")
        kurs.Episode(world).step(0)
        kurs.collect(world, [1] * 3, episodes=1).save(log := files.unused(tmp_path / "log.csv"))
        kurs.read_log(log)
        print(kurs.Table(["mean"], [[kurs.Estimate([1, 2]).mean]]), kurs.percent(0.5))
        print(homework.in_order("text"))
        return doubled(values)

    assert assess(with_a_look, Task(doubled, TASK.parts, sizes=[1])).share == 1


FIRST_USE = """
import sys
import kurs
from kurs.exercises.borrowing import Borrowed, alone

print("kurs.logs" in sys.modules, alone(lambda: kurs.read_log.__name__)())
try:
    alone(lambda: kurs.safe_policy(None))()
except Borrowed as name:
    print(name)
"""


def test_code_that_is_loaded_during_her_call_is_judged_like_any_other():
    done = subprocess.run([sys.executable, "-c", FIRST_USE], capture_output=True, text=True)
    assert done.stdout == "False read_log\nsafe_policy\n", done.stderr


def test_a_learner_that_she_is_handed_is_hers_to_call():
    def experiment(update, reward):
        return update(0.0, reward, 0.0, 0.0, 0.5)

    task = Task(experiment, [Part("any", lambda rng, size: (td_update.py_func, rng.random()))])
    assert assess(experiment, task).share == 1
    assert assess(lambda update, reward: experiment(td_update, reward), task).share == 0


def in_a_dictionary(values):
    return {"all": doubled(values)}


CODE = Code(
    in_a_dictionary,
    [([1.5],), ([2.0, -3.0],), ([4.0, 0.0, 5.0],)],
    {"That triples them.": lambda values: {"all": [3 * value for value in values]}},
)


def chatty(values):
    print(*range(9), sep="\n")
    return {"all": values}


def in_place(values):
    values[:] = doubled(values)


WRONG = [
    (lambda values: {"all": [np.nan] * len(values)}, "nan or inf"),
    (lambda values: {"all": np.divide(values, 0)}, "nan or inf"),
    (lambda values: None, "returns nothing"),
    (in_place, "returns nothing"),
    (lambda values: print(in_a_dictionary(values)), "Use return, not print."),
    (lambda values: in_a_dictionary(values) if values[1:] else None, "yours gives None"),
    (doubled, "just these keys: ['all']"),
    (lambda values: {"All": doubled(values)}, "just these keys: ['all']"),
    (lambda values: {"all": [doubled(values)]}, "shape should be (1,), and is (1, 1)"),
    (lambda values: {"all": [3, 0]}, "shape should be (1,), and is (2,)"),
    (lambda values: {"all": (3, 0)}, "yours gives {'all': (3, 0)}."),  # a decimal comma
    (lambda values: {"all": {3}}, "yours gives {'all': {3}}."),
    (lambda values: doubled, "yours gives doubled."),
    (lambda values: {"all": [3 + 1j]}, "made of numbers"),
    (lambda values: {"all": [Fraction(10**400)]}, "made of numbers"),
    (lambda values: {"all": [Decimal("NaN")]}, "nan or inf"),
    (lambda values: {"all": deque(doubled(values))}, "Right"),
    (lambda values: {"all": array("d", doubled(values))}, "Right"),
    (lambda values: MappingProxyType(in_a_dictionary(values)), "Right"),
    *(
        (lambda values, kind=kind: {"all": list(map(kind, doubled(values)))}, "Right")
        for kind in (Fraction, Decimal, complex, np.float32, np.int8, np.longdouble)
    ),
    (lambda values: {"all": None}, "made of numbers"),
    (lambda values: {"all": "3"}, "made of numbers"),
    (lambda values: {"all": [[1], 2]}, "made of numbers"),
    (lambda values: {"all": [3 * value for value in values]}, "That triples them."),
    (lambda values: {"all": values}, "Not yet."),
    (lambda values: {"all": emptying(values)}, "Right, on all 3"),
    (lambda values: print() or in_a_dictionary(values), "2 more calls printed too."),
    (chatty, "4\n… and 4 more lines."),
    (lambda values: values.total, "AttributeError"),
    (lambda values: values[1] and in_a_dictionary(values), "IndexError"),
    (lambda values: input(), "cannot use input()"),
    (lambda values: sys.exit(), "Use return to leave"),
]


@pytest.mark.parametrize(("function", "said"), WRONG, ids=[said for _function, said in WRONG])
@pytest.mark.filterwarnings("ignore:divide by zero", "ignore:invalid value")
def test_a_function_is_told_the_same_in_a_lesson_and_on_a_sheet(function, said):
    in_a_lesson = CODE.judge(function)
    name = function.__name__.replace("<lambda>", "in_a_dictionary")
    share, on_a_sheet = Task.of(CODE).assess(calls.asking({name: function}), name, 0)
    assert in_a_lesson == on_a_sheet and said in on_a_sheet.message
    assert share == said.startswith(("Right", "2 more"))


@pytest.mark.parametrize(
    ("typed", "digits", "said"),
    [
        ("−1458,5", 2, "Right."),
        ("1458.5", 2, "The sign."),
        ("-1458.53", 2, "Close. Check the sum, and give 2 decimals."),
        ("-1458.8", 1, "Close. Check the sum, and give 1 decimal."),
        ("-1,458", 2, "two ways"),
        ("-1,458", 0, "Right."),
        ("nan", 2, "not a number"),
        ("1/0", 2, "divides by zero"),
    ],
)
def test_a_number_is_told_the_same_in_a_lesson_and_on_a_sheet(typed, digits, said, capsys):
    number = Number("?", -1458.5 if digits else -1458, "", {"The sign.": 1458.5}, digits=digits)
    assert said in number.judge(typed).headline
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(sys.modules["__main__"], "hers", typed, raising=False)
        assert homework.mark("hers", number, points=1) == (said == "Right.")
    assert said in capsys.readouterr().out


RETURN = Code(
    discounted_return,
    [],
    {"That is the plain sum.": lambda rewards, discount: sum(rewards)},
    generate=lambda rng, size: ([rng.randint(1, 9) for _ in range(13 - size)], 0.5),
)


def test_the_smallest_failure_is_shown_with_only_its_own_printing(capsys):
    def short_of_breath(rewards, discount):
        print(len(rewards))
        return discounted_return(rewards[:2], discount)

    call, _difference, *printed = RETURN.judge(short_of_breath).details
    assert len(eval(call, {"short_of_breath": lambda rewards, discount: rewards})) == 3
    assert printed == ["It printed:", "3"] and capsys.readouterr().out == ""


def test_a_mistake_is_named_only_if_it_fits_every_input():
    assert RETURN.judge(lambda rewards, _: sum(rewards[:11])).headline == "Not yet."
    assert RETURN.judge(lambda rewards, _: sum(rewards)).headline == "That is the plain sum."


def test_a_call_is_shown_under_her_name_or_else_the_exercises(capsys):
    def second_try(*given):
        return -77777

    assert RETURN.judge(second_try).details[0].startswith("second_try(rewards=")
    for nameless in lambda *_: -7, partial(max, -7, key=id):
        assert RETURN.judge(nameless).details[0].startswith("discounted_return(")
    for reference in REFERENCES[:1]:
        homework.check(reference.__name__, second_try)
        assert "\nsecond_try(" in capsys.readouterr().out


def test_a_reference_that_fails_stops_the_marking():
    with pytest.raises(ValueError, match="the reference must give numbers"):
        assess(doubled, Task(lambda values: values.total, TASK.parts))


def cyclic(_values):
    (loop := []).append(loop)
    return loop


@pytest.mark.parametrize(
    "function",
    [
        3,
        cyclic,
        lambda values: 10**400,
        lambda values: 10**5000,
        lambda values: [float("nan")] * len(values),
        lambda values: {(1, (2, 3)): object()},
        lambda values: np.zeros(50_000),
        lambda values: iter(doubled(values)),
        lambda values: "<img src=x>",
    ],
)
def test_any_other_result_earns_nothing_and_stays_text(function):
    marks = assess(function)
    assert marks.share == 0 and "<img" not in bundle(marks.verdict)["text/html"]


@pytest.mark.parametrize(
    "forged",
    [
        *("", "3", "[" * 10**5, {"reply": []}, {"reply": 3}, {"reply": [[[0], None, ""]] * 99}),
        *({"reply": [[[0], None, "", lines]] * 24} for lines in (-9, 10**99, np.nan, "1")),
    ],
    ids=range(10),
)
def test_a_forged_reply_earns_nothing(forged):
    text = forged if isinstance(forged, str) else json.dumps(forged)
    marks = TASK.assess(lambda _question: text, "f", 0)
    assert marks.share == 0 and marks.verdict.headline == "The result cannot be read."


def test_a_right_result_that_comes_with_an_error_earns_nothing():
    """An error ends the replies, so one right result would stand for all of a part's inputs."""

    def ask(question):
        return json.dumps({"reply": [[doubled(*question.cases[0]), "An error.", ""]]})

    assert TASK.assess(ask, "f", 0).share == 0


@pytest.mark.parametrize(
    ("given", "said"),
    [
        *[
            (x, "Right.")
            for x in (-0.5, -0.509, np.float32(-0.5), np.array([-0.5]), "−0,5", "-1/2")
        ],
        (Fraction(-1, 2), "Right."),
        (Decimal("-0.5"), "Right."),
        (-0.52, "Close."),
        (-0.7, "Not so."),
        (0.5, "The sign."),
        ((-0, 5), "with a point"),
        ("1,458", "two ways"),
        (None, "Not answered"),
        *[(x, "one number") for x in (True, np.nan, np.inf, [0.1, 0.2], 10**400)],
        (..., "not a number"),
    ],
    ids=lambda value: type(value).__name__,
)
def test_a_number_as_she_may_give_it(given, said):
    verdict = told_of_number(given, -0.5, {"The sign.": 0.5})
    assert said in verdict.headline and verdict.right == (said == "Right.")
