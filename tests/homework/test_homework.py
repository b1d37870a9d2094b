"""The course folder that `kurs homework` writes, and how one answer is judged."""

import json
import subprocess
import sys
from contextlib import closing

import numpy as np
import pandas as pd
import pytest

import kurs
from kurs import homework
from kurs.command import main
from kurs.homework import Part, Task, calls, numbers, processes, sheets
from kurs.homework.marks import bundle
from kurs.learners.td import td_update
from tests.helpers.marking import FOLDER
from tests.helpers.student import contents

FIRST = f"source/{sheets.NAMES[0]}/{sheets.NAMES[0]}.ipynb"


@pytest.fixture(scope="module")
def made(tmp_path_factory):
    assert main.main(["homework", str(folder := tmp_path_factory.mktemp("made") / FOLDER)]) == 0
    return folder


def test_each_course_has_its_own_numbers_and_keeps_them_private(made, tmp_path):
    main.main(["homework", str(tmp_path)])
    ours, theirs = contents(made), contents(tmp_path)
    same = {name for name in ours if ours[name] == theirs[name]}
    assert same == {".gitignore", "nbgrader_config.py", "nbgrader_config.json"}
    assert len(ours) == 4 + len(sheets.NAMES)
    assert [name for name in ours if ours["seed.txt"].strip() in ours[name]] == ["seed.txt"]
    assert made.stat().st_mode & 0o077 == 0
    subprocess.run(["git", "init", "-q"], cwd=tmp_path, check=True)
    assert subprocess.check_output(["git", "status", "--short"], cwd=tmp_path) == b""


def test_nothing_is_overwritten_and_a_lost_sheet_comes_back_the_same(made, tmp_path, capsys):
    before = contents(made)
    hers = {name: b"# mine" for name in before if name != FIRST}
    hers["seed.txt"] = b"\xef\xbb\xbf " + before["seed.txt"].upper().replace(b"\n", b"\r\n\r\n")
    for name, content in hers.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_bytes(content)
    # In a new process, where sets fall in another order.
    command = [sys.executable, "-c", "from kurs.command.main import main; main()"]
    said = subprocess.check_output([*command, "homework", tmp_path], text=True)
    assert contents(tmp_path) == hers | {FIRST: before[FIRST]}
    assert "For a new year, use a new folder" in said and "configure(c)" in said


@pytest.mark.parametrize("seed", [b"", b"2027", b"\xff\xfe" * 16])
def test_a_damaged_seed_is_named_and_nothing_is_written(tmp_path, capsys, seed):
    (tmp_path / "seed.txt").write_bytes(seed)
    assert main.main(["homework", str(tmp_path)]) == 1
    assert "seed.txt must hold 32" in capsys.readouterr().err
    assert contents(tmp_path) == {"seed.txt": seed}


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


@pytest.mark.parametrize(
    "function",
    [
        kurs.value_iteration,
        swallowing,
        lambda values: [2 * td_update(0.0, value, 0.0, 0.0, 1.0) for value in values],  # compiled
        lambda values: doubled(values) if values[0] > 0 else kurs.exact_return(None, None),
    ],
)
def test_any_call_to_a_learner_or_a_measure_earns_nothing(function):
    marks = assess(function)
    assert marks.share == 0 and "from kurs, so it earns nothing" in marks.verdict.headline
    assert sys.getprofile() is None


def test_a_learner_that_she_is_handed_is_hers_to_call():
    def experiment(update, reward):
        return update(0.0, reward, 0.0, 0.0, 0.5)

    task = Task(experiment, [Part("any", lambda rng, size: (td_update.py_func, rng.random()))])
    assert assess(experiment, task).share == 1
    assert assess(lambda update, reward: experiment(td_update, reward), task).share == 0


@pytest.mark.parametrize(
    ("function", "said"),
    [
        (lambda values: doubled(values), "just these keys: ['all']"),
        (lambda values: {"All": doubled(values)}, "just these keys: ['all']"),
        (lambda values: {"all": [doubled(values)]}, "shape should be (1,), and is (1, 1)"),
        (lambda values: {"all": np.divide(values, 0)}, "nan or inf"),
        (lambda values: {"all": None}, "made of numbers"),
        (lambda values: {"all": [[1], 2]}, "made of numbers"),
        (lambda values: {"all": values}, "Not yet."),
    ],
)
@pytest.mark.filterwarnings("ignore:divide by zero")
def test_a_result_of_the_wrong_form_is_told_so(function, said):
    task = Task(lambda values: {"all": doubled(values)}, TASK.parts)
    assert said in assess(function, task).verdict.headline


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
    "forged", ["", "3", "[" * 10**5, {"reply": []}, {"reply": 3}, {"reply": [[[0], None, ""]] * 99}]
)
def test_a_forged_reply_earns_nothing(forged):
    text = forged if isinstance(forged, str) else json.dumps(forged)
    marks = TASK.assess(lambda _question: text, "f", 0)
    assert marks.share == 0 and marks.verdict.headline == "The result cannot be read."


@pytest.mark.parametrize(
    ("given", "said"),
    [
        *[
            (x, "Right.")
            for x in (-0.5, -0.509, np.float32(-0.5), np.array([-0.5]), "−0,5", "-1/2")
        ],
        (-0.52, "Not so."),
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
    verdict = numbers.judge(calls.asking({"x": given}), "x", -0.5, 0.01, {"The sign.": 0.5})
    assert said in verdict.headline and verdict.right == (said == "Right.")


def test_a_check_with_a_wrong_name_lists_the_right_ones():
    first = sheets.module_of(sheets.NAMES[0]).TASKS[0].reference.__name__
    with pytest.raises(ValueError, match=f"must be one of {first}, "):
        homework.check("nothing", doubled)


def test_a_kernel_that_cannot_start_says_why(tmp_path, monkeypatch):
    monkeypatch.setitem(processes.VARIABLES, "PYTHONHOME", str(tmp_path))
    with (
        closing(processes.Process(confined=True, megabytes=2000)) as process,
        pytest.raises(RuntimeError, match="(?s)did not start.*encodings"),
    ):
        process.connect(tmp_path)


def test_a_students_kernel_does_not_load_what_only_the_marker_needs():
    code = "import sys, kurs.homework.inside; print({'nbformat', 'nbgrader'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"
