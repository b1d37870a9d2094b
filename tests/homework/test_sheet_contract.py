"""What must hold of every listed sheet, and of every function that one asks for.

A sheet with a file tests/content/FOLDER/other_answers.py is also held to this course's standard.
That file has a second right answer to each function, under the same name.
"""

import json
import re
from copy import deepcopy
from functools import cache
from importlib import import_module
from itertools import product
from types import SimpleNamespace

import nbformat
import numpy as np
import pytest
from nbgrader.preprocessors import ClearSolutions

from kurs import contents
from kurs.exercises import EXERCISES, Code
from kurs.homework import VISIBLE, sheets
from kurs.homework.given import FIRST_LINE, defined_in
from kurs.homework.sheets import Drawn, Key
from tests.helpers.course import ROOT
from tests.helpers.sheets import SEEDS, Desk, as_if_hers, assess, model_answer, written_by_her
from tests.helpers.solved import (
    blank,
    drawn,
    every_sheet,
    for_each,
    solved,
    source,
    tasks_of,
    worth,
)

OTHER_ANSWERS = {
    sheet.name: import_module(f"tests.content.{sheet.folder.name}.other_answers")
    for sheet in contents.SHEETS
    if (ROOT / "tests/content" / sheet.folder.name / "other_answers.py").exists()
}
to_the_standard = for_each("sheet", zip(OTHER_ANSWERS))
RELEASED = json.loads((ROOT / "tests/stored/released_tasks.json").read_text("utf-8"))


def functions_of(sheet):
    """Without any agent, which is judged by its steps and has tests of its own."""
    return {name: task for name, task in tasks_of(sheet).items() if not task.through}


@every_sheet
def test_the_worked_sheet_earns_everything_and_passes_its_checks(sheet):
    nbformat.validate(source(sheet))
    _names, keys, desk = solved(sheet)
    assert desk.points.keys() == {f"test-{name}" for name in [*tasks_of(sheet), *keys]}
    unticked = [verdict.headline for verdict in desk.verdicts if not verdict.right]
    assert len(unticked) == len(keys)
    assert all(headline.startswith("Your answer is read as") for headline in unticked)


@every_sheet
def test_a_blank_sheet_runs_to_its_end_and_earns_nothing(sheet):
    notebook, _ = ClearSolutions(code_stub={"python": "pass"}).preprocess(source(sheet), {})
    desk = Desk(notebook)
    assert desk.points == dict.fromkeys(worth(notebook), 0)
    assert all(re.match("Not (solved|answered) yet", each.headline) for each in desk.verdicts)


@every_sheet
def test_what_is_handed_out_has_no_key_seed_or_rubric(sheet):
    whole, out = (
        "\n".join(cell.source for cell in make(sheet, SEEDS[1], True).cells)
        for make in (source, blank)
    )
    secrets = re.findall(r"seed=(\d{9,})", whole)
    assert len(set(secrets)) == len(tasks_of(sheet))
    assert not any(secret in out for secret in [*secrets, SEEDS[1], "homework.mark", "SOLUTION"])


@every_sheet
def test_no_model_answer_uses_a_name_that_the_sheet_keeps(sheet):
    code = [cell for cell in source(sheet).cells if cell.cell_type == "code"]
    kept = [cell.source for cell in code if cell.source.startswith(FIRST_LINE)]
    hers = [cell.source for cell in code if cell.metadata.nbgrader.solution]
    assert set(defined_in("\n".join(kept))).isdisjoint(defined_in("\n".join(hers)))


@every_sheet
def test_the_model_earns_all_only_when_she_writes_it(sheet):
    for name, task in tasks_of(sheet).items():
        assert assess(name, model_answer(name), seed=2).share == 1, name
        borrowed = assess(name, lambda *case, task=task: task.reference(*case))
        assert borrowed.share == 0 and "from kurs" in borrowed.verdict.headline


@every_sheet
def test_a_sheet_from_any_release_finds_its_tasks_unchanged(sheet):
    """Its tests name them, and its own text says what they must do."""
    for name, answer in RELEASED.get(sheet, {}).items():
        assert assess(name, written_by_her(answer, name)).share == 1, name


@cache
def marks_of_mistakes(name):
    with as_if_hers():
        return {why: assess(name, bug, VISIBLE) for why, bug in sheets.task(name).mistakes.items()}


@every_sheet
def test_each_known_mistake_is_named_and_costs_points(sheet):
    for name in tasks_of(sheet):
        for diagnosis, marks in marks_of_mistakes(name).items():
            assert marks.verdict.mistake == diagnosis and marks.share < 1, name


@every_sheet
def test_hard_coded_outputs_earn_nothing(sheet):
    for name, task in functions_of(sheet).items():
        seen = [case for part in task.parts for case in task.inputs(part, VISIBLE)]
        outputs = {repr(case): task.reference(*deepcopy(case)) for case in seen}
        first = next(iter(outputs.values()))
        assert assess(name, lambda *case, a=outputs, b=first: a.get(repr(case), b)).share == 0

        def zeros(*case, task=task):
            right = task.reference(*case)
            return dict.fromkeys(right, 0) if isinstance(right, dict) else np.zeros_like(right)

        with as_if_hers():
            assert assess(name, zeros).share == 0, name


def same(guess, result):
    try:
        return np.shape(guess) == np.shape(result) and np.allclose(guess, result)
    except (TypeError, ValueError):  # an argument need not be made of numbers
        return False


def needs_no_work(cases, results):
    """Whether the results, or each key of them, are a constant or an argument handed back."""
    if isinstance(results[0], dict):
        return all(needs_no_work(cases, [each[key] for each in results]) for key in results[0])
    guesses = [[results[0]] * len(results), *zip(*cases, strict=True)]
    return any(all(map(same, guess, results)) for guess in guesses)


@every_sheet
def test_no_part_is_passed_by_handing_back_an_argument(sheet):
    for name, task in functions_of(sheet).items():
        for part, seed in product(task.parts, range(3)):
            cases = task.inputs(part, seed)
            results = [task.reference(*deepcopy(case)) for case in cases]
            assert not needs_no_work(cases, results), (name, part.what)


@every_sheet
def test_no_question_has_the_name_of_a_lessons(sheet):
    lessons = {each.reference.__name__ for each in EXERCISES.values() if isinstance(each, Code)}
    assert lessons.isdisjoint(tasks_of(sheet))


@to_the_standard
def test_an_answer_written_in_another_way_earns_everything(sheet):
    for name, seed in product(functions_of(sheet), (1, 2)):
        assert assess(name, getattr(OTHER_ANSWERS[sheet], name), seed).share == 1, name


@to_the_standard
def test_each_function_knows_three_mistakes_and_gives_part_marks_for_two(sheet):
    for name in tasks_of(sheet):
        shares = [marks.share for marks in marks_of_mistakes(name).values()]
        assert len(shares) >= 3 and sum(share > 0 for share in shares) >= 2, name


@to_the_standard
def test_it_is_worth_forty_and_five_more_for_a_written_answer_if_that_is_asked_for(sheet):
    plain, written = (source(sheet, SEEDS[0], option) for option in (False, True))
    assert sum(worth(plain).values()) == 40
    (name,) = worth(written).keys() - worth(plain).keys()
    (cell,) = [cell for cell in written.cells if cell.metadata.nbgrader.grade_id == name]
    rubric = re.findall(r"^- (\d) points?:", cell.source, re.M)
    assert sum(map(int, rubric)) == worth(written)[name] == 5


@to_the_standard
def test_last_years_keys_and_known_mistakes_earn_nothing(sheet):
    years = [drawn(sheet, seed).keys for seed in SEEDS]
    assert len(years[0]) >= 2
    for name in years[0]:
        keys = [year[name] for year in years]
        assert np.diff(sorted(key.answer for key in keys)).min() > 2 * keys[0].within
        for key in keys:
            assert all(abs(key.answer - x) > 2 * key.within for x in [0, *key.mistakes.values()])


@for_each("sheet", [[name] for name, each in OTHER_ANSWERS.items() if hasattr(each, "FREE_NAMES")])
def test_trying_the_worked_examples_in_a_cell_of_her_own_changes_no_number(sheet):
    notebook, hers = source(sheet), OTHER_ANSWERS[sheet].FREE_NAMES.replace(" ", " = ")
    for cell in notebook.cells:
        if cell.cell_type == "code" and cell.metadata.nbgrader.solution:
            cell.source = f"{hers} = [1]\n{cell.source}"
    assert Desk(notebook).points == worth(notebook)


def test_a_draw_is_made_again_while_a_key_could_be_guessed(monkeypatch):
    def proposal(answer, **mistakes):
        return Drawn({"fare": 317.77}, {"key": Key(answer, mistakes=mistakes)})

    unfair = [None, *map(proposal, [0.01, -317.78, 5.33]), proposal(77.7, slip=77.71)]
    proposals = iter([*unfair, fair := proposal(77.7, slip=78)])
    module = SimpleNamespace(propose=lambda _rng: next(proposals, None))
    monkeypatch.setattr(sheets, "module_of", lambda _sheet: module)
    monkeypatch.setattr(sheets, "text_of", lambda _sheet: "Its worked example gives 5.33.")
    assert sheets.draw("mine", "seed") is fair
    with pytest.raises(RuntimeError, match="every draw"):
        sheets.draw("mine", "seed")
