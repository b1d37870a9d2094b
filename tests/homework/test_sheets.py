"""What must hold of every homework sheet, and of every function that one asks for."""

import json
import re
from copy import deepcopy
from itertools import product

import nbformat
import numpy as np
import pytest

from kurs.exercises import EXERCISES
from kurs.exercises.kinds import Code
from kurs.exercises.trials import same
from kurs.homework import VISIBLE, sheets
from kurs.homework.notebooks import source_notebook
from kurs.homework.sheets import Drawn, Key
from tests.helpers.course import ROOT
from tests.helpers.sheets import (
    SEEDS,
    Desk,
    as_if_hers,
    assess,
    handed_out,
    model_answer,
    written_by_her,
)

every_sheet = pytest.mark.parametrize("sheet", sheets.NAMES)


def tasks_of(sheet):
    return {task.reference.__name__: task for task in sheets.module_of(sheet).TASKS}


def worth(notebook):
    cells = [cell.metadata.nbgrader for cell in notebook.cells]
    return {cell.grade_id: cell.points for cell in cells if cell.grade}


@every_sheet
@pytest.mark.parametrize("seed", SEEDS[:2])
def test_the_model_answers_earn_all_forty_points(sheet, seed):
    notebook = source_notebook(sheet, seed)
    nbformat.validate(notebook)
    desk = Desk(notebook)
    unticked = [verdict.headline for verdict in desk.verdicts if not verdict.right]
    assert len(unticked) == len(desk.points) - len(tasks_of(sheet))  # one for each number
    assert all(headline.startswith("Your answer is read as") for headline in unticked)
    assert desk.points == worth(notebook) and sum(desk.points.values()) == 40
    assert {f"test-{name}" for name in tasks_of(sheet)} < desk.points.keys()


@every_sheet
def test_a_blank_sheet_runs_to_its_end_and_says_that_nothing_is_solved(sheet):
    told = [verdict.headline for verdict in Desk(handed_out(sheet, SEEDS[0])).verdicts]
    assert len(told) == len(worth(source_notebook(sheet, SEEDS[0])))
    assert all(re.match("Not (solved|answered) yet", headline) for headline in told)


@every_sheet
def test_what_is_handed_out_has_no_key_seed_or_rubric(sheet):
    source, out = (make(sheet, SEEDS[1], True) for make in (source_notebook, handed_out))
    text = "\n".join(cell.source for cell in out.cells)
    secrets = re.findall(r"seed=(\d{9,})", "\n".join(cell.source for cell in source.cells))
    assert len(set(secrets)) == len(tasks_of(sheet))
    assert not any(secret in text for secret in [*secrets, SEEDS[1], "homework.mark", "SOLUTION"])


@every_sheet
def test_a_written_answer_is_only_there_when_asked_for(sheet):
    plain, written = (source_notebook(sheet, SEEDS[0], option) for option in (False, True))
    assert not [c for c in plain.cells if c.cell_type == "markdown" and c.metadata.nbgrader.grade]
    (name,) = worth(written).keys() - worth(plain).keys()
    (cell,) = [cell for cell in written.cells if cell.metadata.nbgrader.grade_id == name]
    rubric = re.findall(r"^- (\d) points?:", cell.source, re.M)
    assert sum(map(int, rubric)) == worth(written)[name] == 5


@every_sheet
def test_last_years_keys_and_known_mistakes_earn_nothing(sheet):
    years = [sheets.draw(sheet, str(year)).keys for year in range(4)]
    assert len(years[0]) >= 2
    for name in years[0]:
        keys = [year[name] for year in years]
        assert np.diff(sorted(key.answer for key in keys)).min() > 2 * keys[0].within
        for key in keys:
            assert all(abs(key.answer - x) > 2 * key.within for x in [0, *key.mistakes.values()])


@every_sheet
def test_each_known_mistake_is_named_and_costs_points(sheet):
    for name, task in tasks_of(sheet).items():
        shares = []
        for diagnosis, bug in task.mistakes.items():
            with as_if_hers():
                assert assess(name, bug, VISIBLE).verdict.mistake == diagnosis
                shares.append(assess(name, bug).share)
        assert len(shares) >= 3 and max(shares) < 1, name
        assert sum(share > 0 for share in shares) >= 2, f"{name} gives too few part marks"


@every_sheet
def test_hard_coded_outputs_earn_nothing(sheet):
    for name, task in tasks_of(sheet).items():
        if task.through:  # an agent is judged by its steps, and has tests of its own
            continue
        seen = [case for part in task.parts for case in task.inputs(part, VISIBLE)]
        outputs = {repr(case): task.reference(*deepcopy(case)) for case in seen}
        first = next(iter(outputs.values()))
        assert assess(name, lambda *case, a=outputs, b=first: a.get(repr(case), b)).share == 0

        def zeros(*case, task=task):
            right = task.reference(*case)
            return dict.fromkeys(right, 0) if isinstance(right, dict) else np.zeros_like(right)

        with as_if_hers():
            assert assess(name, zeros).share == 0, name


def needs_no_work(cases, results):
    """Whether the results, or each key of them, are a constant or an argument handed back."""
    if isinstance(results[0], dict):
        return all(needs_no_work(cases, [each[key] for each in results]) for key in results[0])
    guesses = [[results[0]] * len(results), *zip(*cases, strict=True)]
    return any(all(map(same, guess, results)) for guess in guesses)


@every_sheet
def test_no_part_is_passed_by_handing_back_an_argument(sheet):
    for name, task in tasks_of(sheet).items():
        for part, seed in product([] if task.through else task.parts, range(3)):
            cases = task.inputs(part, seed)
            results = [task.reference(*deepcopy(case)) for case in cases]
            assert not needs_no_work(cases, results), (name, part.what)


@every_sheet
def test_the_model_earns_all_only_when_she_writes_it(sheet):
    for name, task in tasks_of(sheet).items():
        assert assess(name, model_answer(name), seed=2).share == 1
        borrowed = assess(name, lambda *case, task=task: task.reference(*case))
        assert borrowed.share == 0 and "from kurs" in borrowed.verdict.headline


def test_no_two_questions_share_a_name():
    names = [name for sheet in sheets.NAMES for name in tasks_of(sheet)]
    names += [each.reference.__name__ for each in EXERCISES.values() if isinstance(each, Code)]
    assert len(set(names)) == len(names)


def test_a_draw_is_made_again_while_a_key_could_be_guessed(monkeypatch):
    def proposal(answer, **mistakes):
        return Drawn({"fare": 317.77}, {"key": Key(answer, mistakes=mistakes)})

    sheet = sheets.NAMES[0]  # whose text has 5.33
    unfair = [None, *map(proposal, [0.01, -317.78, 5.33]), proposal(77.7, slip=77.71)]
    proposals = iter([*unfair, fair := proposal(77.7, slip=78)])
    monkeypatch.setattr(sheets.module_of(sheet), "propose", lambda _rng: next(proposals, None))
    assert sheets.draw(sheet, "seed") is fair
    with pytest.raises(RuntimeError, match="every draw"):
        sheets.draw(sheet, "seed")


def test_a_sheet_from_any_release_finds_its_tasks_unchanged():
    """Its tests name them, and its own text says what they must do."""
    released = json.loads((ROOT / "tests/stored/released_tasks.json").read_text("utf-8"))
    for name, source in released.items():
        assert assess(name, written_by_her(source, name)).share == 1, name
