"""A check shows the call that failed under the name that the student gave her function."""

import re
from functools import partial

import pytest

from kurs import contents, exercises, homework
from kurs.exercises import Code
from kurs.homework import calls, sheets

STUB = re.compile(r'^def (\w+)(\(.*\)):\n.*\n.*\n+exercises.check\("(.*)", \1\)', re.M)
LESSONS = [lesson.text for lesson in contents.LESSONS]
STUBS = [found for lesson in LESSONS for found in STUB.findall(lesson.read_text("utf-8"))]
TASKS = [task.reference.__name__ for name in sheets.NAMES for task in sheets.module_of(name).TASKS]
BODIES = "return -77777", "return 1 / 0"


def written(name, parameters, body):
    exec(f"def {name}{parameters}: {body}", names := {})
    return names[name]


def test_every_exercise_has_its_stub():
    assert {key for *_, key in STUBS} == {
        key for key, each in exercises.EXERCISES.items() if isinstance(each, Code)
    }


@pytest.mark.parametrize("body", BODIES)
@pytest.mark.parametrize(("name", "parameters", "key"), STUBS)
def test_in_a_lesson_the_call_is_that_of_the_stub(name, parameters, key, body):
    for hers in name, "second_try":
        call = exercises.check(key, written(hers, parameters, body)).verdict.details[0]
        assert call.startswith(f"{hers}(")
        assert set(re.findall(r"(\w+)=", call)) <= set(re.findall(r"\w+", parameters))


def test_a_call_that_printed_is_hers_too():
    verdict = exercises.check("08-code", written("mine", "(*given)", "print(1)")).verdict
    assert verdict.details[0].startswith("mine(q=")


@pytest.mark.parametrize("function", [lambda *_: -7, partial(max, -7, key=id)])
def test_a_function_with_no_name_gets_the_exercises(function):
    assert exercises.check("04-code", function).verdict.details[0].startswith("backup(")


@pytest.mark.parametrize("body", BODIES)
@pytest.mark.parametrize("name", TASKS)
def test_in_a_sheets_visible_check(name, body, monkeypatch):
    monkeypatch.setattr(homework, "_tell", (told := []).append)
    homework.check(name, written("second_try", "(*given)", body))
    assert told[0].details[0].startswith("second_try(")


def test_in_an_instructors_own_question():
    task = homework.Task.of(Code(written("right", "(x)", "return x"), [(1,)]))
    ask = calls.asking({"present_value": lambda x: 0})
    assert task.assess(ask, "present_value", 0).verdict.details[0] == "present_value(x=1)"
