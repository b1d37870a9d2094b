import nbformat
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import kurs
from kurs import exercises
from kurs.exercises import EXERCISES
from kurs.exercises.kinds import Code, Number, Prediction
from kurs.language.numerals import read_number
from tests.helpers.course import LESSONS
from tests.helpers.giveaways import asked_in


def each(kind):
    return pytest.mark.parametrize("name", [n for n, e in EXERCISES.items() if isinstance(e, kind)])


def answered(name, typed):
    card = exercises.ask(name)
    card.input.value = typed
    card.submit_button.click()
    return card


@pytest.mark.parametrize("path", LESSONS[1:], ids=lambda path: path.stem)
def test_each_lesson_asks_all_its_exercises_in_the_start_pages_order(path):
    asked = [name for cell in nbformat.read(path, 4).cells for name in asked_in(cell)]
    assert asked == [name for name in EXERCISES if name[:2] == path.name[:2]]
    for kind in Prediction, Number, Code:
        assert any(isinstance(EXERCISES[name], kind) for name in asked)


@each(Number)
def test_number_solution_and_mistakes(name):
    exercise = EXERCISES[name]
    assert answered(name, f"{exercise.answer:.4f}").verdict.right
    near = exercise.answer + (0.2 if exercise.digits == 1 else 0.02)
    assert not answered(name, f"{near:.4f}").verdict.right
    for message, value in exercise.mistakes.items():
        verdict = answered(name, f"{value:.{exercise.digits}f}").verdict
        assert (verdict.right, verdict.message, verdict.mistake) == (False, message, message)


@each(Code)
def test_code_solution_and_mistakes(name):
    exercise, shown = EXERCISES[name], {}
    exec("import numpy as np\nfrom collections import Counter\n" + exercise.solution, shown)
    assert exercises.check(name, shown[exercise.reference.__name__]).verdict.right
    for message, bug in exercise.mistakes.items():
        verdict = exercises.check(name, bug).verdict
        text = verdict.message
        assert not verdict.right and verdict.mistake == message and text.startswith(message)
        assert "should give" in text
    for junk in None, "1", [1, [2]], object(), float("nan"):
        assert not exercises.check(name, lambda *_, junk=junk: junk).verdict.right


@each(Prediction)
def test_predictions_are_committed_before_the_answer_shows(name):
    exercise, card = EXERCISES[name], exercises.ask(name)
    card.submit_button.click()
    assert card.verdict.message == "Choose one first." and not card.input.disabled
    for option, remark in exercise.options.items():
        card = exercises.ask(name)
        card.input.value = option
        assert card.verdict is None
        card.submit_button.click()
        # The one option written without a correction must be the one that the experiment finds.
        assert card.verdict.right == (remark == "") and remark in card.verdict.message
        assert card.input.disabled and card.submit_button.disabled


@pytest.mark.parametrize(
    ("typed", "words"),
    [("11,5", "Right"), ("25", "bare target"), ("12.5", "subtract V"), ("11.7", "forgot γ")],
)
def test_td_update_diagnoses(typed, words):
    assert words in answered("07-update", typed).verdict.message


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
        assert EXERCISES[name].answer == pytest.approx(sampled, abs=0.004), name


def test_keys_in_closed_form_match_the_long_way():
    held = 0
    for _ in range(40):
        held += 0.1 * (7 + 0.9 * held - held)
    assert EXERCISES["09-held"].answer == pytest.approx(held)
    endless = np.polyval([7, -2] * 200, 0.9)
    assert EXERCISES["01-endless"].answer == pytest.approx(endless)

    grid = kurs.Grid("+1 . S . . . . +3", step_cost=0, discount=EXERCISES["05-far"].answer)
    _up, right, _down, left = kurs.value_iteration(grid).q[2]
    assert left == pytest.approx(right)

    world = kurs.FieldVisits()
    features = np.eye(3)[world.classes].reshape(243, 15)
    moved = features @ features[world.layout.index((0, 0, 1, 1, 0))]
    assert EXERCISES["10-shared"].answer == np.count_nonzero(moved)


def test_the_spreads_that_lesson_06_measures_show_the_square_root():
    (cell,) = [c for c in nbformat.read(LESSONS[6], 4).cells if "pool.reshape" in c.source]
    lines = cell.outputs[-1].data["text/plain"].splitlines()
    counts, spreads = (np.array(line.split()[4:], float) for line in lines)
    assert spreads[0] / spreads == pytest.approx(np.sqrt(counts), abs=0.3)


def test_bugs_as_a_student_would_write_them():
    def taken(q, s, a, r, after, discount, alpha):
        q[s, a] += alpha * (r + discount * q[after, a] - q[s, a])
        return q[s, a]

    def past_the_end(value, reward, next_value, discount, step_size):
        return (1 - step_size) * value + step_size * (reward + 0.9 * next_value)

    def misspelt(rewards, discount):
        return rewards.total

    assert "taken action" in exercises.check("08-code", taken).verdict.message
    assert "terminal" in exercises.check("07-code", past_the_end).verdict.message
    assert (
        "return rewards.total\nAttributeError"
        in exercises.check("01-code", misspelt).verdict.message
    )


def test_hints_come_in_steps_and_the_solution_on_request():
    card = exercises.ask("07-update")
    assert card.help.value == ""
    card.hint_button.click()
    assert "Hint 1" in card.help.value and "Hint 2" not in card.help.value
    card.hint_button.click()
    assert "Hint 2" in card.help.value and "11.5" not in card.help.value
    card.solution_button.click()
    assert "= 11.5" in card.help.value


@pytest.mark.parametrize(
    ("value", "spellings"),
    [
        (
            0.84,
            ["0.84", "0,84", " .84 ", ",84", "٠٫٨٤", "۰٫۸۴", "+0.840", "0,840", "8.4e-1", "84/100"],
        ),
        (-2, ["-2", "−2", "– 2", "-2.", "\u200f-٢", "-2,0"]),
        (1458, ["1458", "1 458", "1\u202f458", "1'458", "١٬٤٥٨", "1,458.0", "1.458,0"]),
        (1.458, ["1.458", "1,4580", "١٫٤٥٨"]),
        (9.97, ["= 9.97", "=9,97", "≈ 9.97", "G = 9.97", "V(0,2)=9,97", "−2 + 6.3 + 5.67 = 9.97"]),
        (0.5, ["½", "= ½", "+½", "1⁄2", "1 / 2"]),
        (0.125, ["12.5%", "12,5 %", "%12,5", "١٢٫٥٪", "= 12.5%"]),
        (-5.5, ["-5½", "−5 ½", "-5 1/2", "-11/2"]),
        (1_000_000, ["1,000,000", "1.000.000"]),
    ],
)
def test_numbers_as_people_type_them(value, spellings):
    assert [read_number(typed) for typed in spellings] == [value] * len(spellings)


@pytest.mark.parametrize(
    "typed",
    [
        "",
        ".",
        "1 2",
        "1,2,3",
        "1,458,1",
        "2*3",
        "nan",
        "inf",
        "1/0",
        "1_0",
        "2²",
        "3 =",
        "1.5½",
        "½½",
        "%",
        "%5%",
        "1 3/2",
        "9" * 99,
        "1,458",
        "١،٤٥٨",
    ],
)
def test_what_is_not_plainly_one_number_is_refused(typed):
    with pytest.raises(ValueError):
        read_number(typed)


@given(st.floats(-999, 999).map(lambda x: round(x, 2)))
def test_a_decimal_comma_reads_like_a_point(value):
    assert read_number(f"{value:.2f}".replace(".", ",")) == value


def test_a_count_has_one_reading_where_a_decimal_has_two():
    for typed in "5,103", "5.103", "٥،١٠٣", "= 5 103", "5103.000":
        assert answered("02-cells", typed).verdict.right
    assert answered("01-states", "81.000").verdict.right
    assert "81000 or 81.0000?" in answered("01-states", "81,000").verdict.message
    assert "9970 or 9.9700?" in answered("01-return", "9,970").verdict.message


def test_typed_text_stays_text(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert "&lt;b&gt;" in answered("07-update", "<b>11.5</b>").feedback.value
    assert not answered("07-update", "open('made', 'w')").verdict.right
    assert not list(tmp_path.iterdir())


def test_the_challenge_scores_exactly():
    table = exercises.challenge(lambda trace: kurs.FieldVisits().hand_rule, data_sets=3)
    assert ["▶ your mean", "20.748"] in table.rows


def test_the_challenge_takes_a_function_of_the_waits(world):
    def longest(waits):
        return waits.index(max(waits))

    table = exercises.challenge(lambda trace: longest, data_sets=1)
    assert ["▶ your mean", f"{kurs.exact_return(world, longest):.3f}"] in table.rows
