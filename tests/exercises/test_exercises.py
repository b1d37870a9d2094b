"""Each lesson's exercises: their keys, their named mistakes, and their words."""

import json
import re
from dataclasses import replace
from functools import cache

import numpy as np
import pytest

import kurs
from kurs import exercises
from kurs.command.outputs import output
from kurs.exercises import EXERCISES, Code, Number, Prediction, markup
from kurs.exercises.card import Card
from tests.helpers import stock
from tests.helpers.card_words import ENGLISH, opened, prose, words_in
from tests.helpers.cards import again, answer, progress
from tests.helpers.course import ROOT
from tests.helpers.giveaways import asked_in
from tests.helpers.pseudo import pseudo_language

BADLY_TYPED = " ", "?", "1/0", "1,458,1", "1,000", "9" * 99, "-77777"


def each(kind):
    return pytest.mark.parametrize("name", stock.exercises_of(kind))


@pytest.mark.parametrize("number", stock.LESSONS)
def test_each_lesson_asks_all_its_exercises_in_the_start_pages_order(number):
    asked = [name for cell in stock.built_cells(number) for name in asked_in(cell)]
    assert asked == [name for name in EXERCISES if name[:2] == number]
    for kind in Prediction, Number, Code:
        assert any(isinstance(EXERCISES[name], kind) for name in asked)


@pytest.fixture(scope="class")
def foreign(tmp_path_factory):
    with pseudo_language(tmp_path_factory.mktemp("locale")):
        yield


def english_in(card, verdicts):
    """On the card with its hints and solution open, on its page, and in the verdicts."""
    data, metadata = card._repr_mimebundle_()
    page = output({"output_type": "display_data", "data": data, "metadata": metadata})
    html = [page, *map(markup.feedback, verdicts)]
    shown = " ".join([*map(prose, html), *words_in(opened(card).widget)])
    return ENGLISH.findall(re.sub("\u2068(None|nan)\u2069", "", shown))  # Python's values


@pytest.mark.usefixtures("foreign")
class TestInAMadeUpLanguage:
    """So they also show that no verdict rests on a label, and that every word is translated."""

    @each(Number)
    def test_a_numbers_key_and_mistakes(self, name):
        exercise = EXERCISES[name]
        right = exercise.judge(f"{exercise.answer:.4f}")
        near = exercise.judge(f"{exercise.answer + (0.2 if exercise.digits == 1 else 0.02):.4f}")
        named = [exercise.judge(f"{x:.{exercise.digits}f}") for x in exercise.mistakes.values()]
        assert [verdict.mistake for verdict in named] == list(exercise.mistakes)
        assert right.right and not any(verdict.right for verdict in [near, *named])
        others = map(exercise.judge, BADLY_TYPED)
        assert english_in(exercises.ask(name), [right, near, *named, *others]) == []

    @each(Code)
    def test_a_functions_solution_and_mistakes(self, name):
        exercise, shown = EXERCISES[name], {}
        exec("import numpy as np\nfrom collections import Counter\n" + exercise.solution, shown)
        card = exercises.check(name, shown[exercise.reference.__name__])
        named = [exercise.judge(bug) for bug in exercise.mistakes.values()]
        assert [verdict.mistake for verdict in named] == list(exercise.mistakes)
        slips = print, lambda *_: 1 / 0, lambda *_: print("working") or np.nan
        wrong = [*named, *map(exercise.judge, slips)]
        assert card.verdict.right and not any(verdict.right for verdict in wrong)
        assert english_in(card, wrong) == []

    @each(Prediction)
    def test_the_option_with_no_correction_is_what_the_experiment_finds(self, name, monkeypatch):
        exercise = replace(EXERCISES[name], outcome=cache(EXERCISES[name].outcome))
        monkeypatch.setitem(EXERCISES, name, exercise)
        verdicts = [exercise.judge(option) for option in exercise.options]
        assert [v.right for v in verdicts] == [not remark for remark in exercise.options.values()]
        assert english_in(Card(name, exercise), verdicts) == []


RELEASED = json.loads((ROOT / "tests/stored/released_answers.json").read_text("utf-8"))


@pytest.mark.parametrize(("name", "attempt"), stock.listed(RELEASED.items()))
def test_a_right_answer_to_a_released_question_still_counts(student, name, attempt):
    (student / "my-answers").mkdir()
    saved = {"version": 1, "attempt": attempt, "done": True}
    (student / f"my-answers/{name}.json").write_text(json.dumps(saved))
    assert "done 1 of" in progress()
    if isinstance(EXERCISES[name], Prediction):
        assert EXERCISES[name].options[attempt["answer"]] == ""
    else:
        assert "✓ Right" in again(name)


@stock.needs("07")
@pytest.mark.parametrize(
    ("typed", "words"),
    [("11,5", "Right"), ("25", "bare target"), ("12.5", "subtract V"), ("11.7", "forgot γ")],
)
def test_td_update_diagnoses(typed, words):
    assert words in answer("07-update", typed).verdict.message


def sampled_keys(rng, n=400_000):
    """The answers about chance, by playing each question out."""
    world = kurs.FieldVisits()
    waits = np.diff(np.flatnonzero(rng.random(4 * n) < 0.5)) - 1
    actions = np.where(rng.random((n, 20)) < 0.3, rng.integers(6, size=(n, 20)), 0)
    weights = 0.9 ** (rng.geometric(0.5, n) - 1)  # of the move into the goal
    return {
        "02-mix": world.expected_pay[2, waits[waits < 3]].mean(),
        "03-luck": np.mean(rng.choice([-2, 1, 7], (n, 2), p=[0.7, 0.2, 0.1]).mean(axis=1) > 0),
        "04-coin": np.mean(0.96 * weights - 0.04 * (1 - weights) / 0.1),
        "08-luck": rng.choice([-1, 1], (n, 3)).max(axis=1).mean(),
        "09-untried": np.mean((actions != 1).all(axis=1)),
    }


def test_keys_about_chance_match_a_simulation():
    for name, sampled in sampled_keys(np.random.default_rng(0)).items():
        if name[:2] in stock.LESSONS:
            assert EXERCISES[name].answer == pytest.approx(sampled, abs=0.004), name


def held():
    value = 0
    for _ in range(40):
        value += 0.1 * (7 + 0.9 * value - value)
    return value


def sharing_a_feature():
    world = kurs.FieldVisits()
    features = np.eye(3)[world.classes].reshape(243, 15)
    return np.count_nonzero(features @ features[world.layout.index((0, 0, 1, 1, 0))])


LONG_WAYS = {
    "01-endless": lambda: np.polyval([7, -2] * 200, 0.9),
    "09-held": held,
    "10-shared": sharing_a_feature,
}


@pytest.mark.parametrize(("name", "long_way"), stock.listed(LONG_WAYS.items()))
def test_keys_in_closed_form_match_the_long_way(name, long_way):
    assert EXERCISES[name].answer == pytest.approx(long_way())


@stock.needs("05")
def test_at_the_keys_discount_the_near_and_the_far_goal_tie():
    grid = kurs.Grid("+1 . S . . . . +3", step_cost=0, discount=EXERCISES["05-far"].answer)
    _up, right, _down, left = kurs.value_iteration(grid).q[2]
    assert left == pytest.approx(right)


@stock.needs("06")
def test_the_spreads_that_lesson_06_measures_show_the_square_root():
    (cell,) = [c for c in stock.built_cells("06") if "pool.reshape" in c.source]
    lines = cell.outputs[-1].data["text/plain"].splitlines()
    counts, spreads = (np.array(line.split()[4:], float) for line in lines)
    assert spreads[0] / spreads == pytest.approx(np.sqrt(counts), abs=0.3)
