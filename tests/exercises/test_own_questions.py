"""An instructor's own questions, in a notebook."""

import pytest
from IPython.core.formatters import DisplayFormatter
from playwright.sync_api import expect

from kurs import exercises
from kurs.exercises import EXERCISES, Code, Number, Prediction
from tests.helpers.cards import text
from tools.browser import command, jupyter, notebook, write_notebook

WEIGHT = Number("What is the weight of period 3?", 0.729, "0.9³", {"From 0.": 0.6561}, digits=3)
COIN = Prediction("Which is larger?", {"This": "Look again.", "That": ""}, lambda: (1, "By 17."))


def mean(rewards, empty=0):
    return sum(rewards) / len(rewards) if rewards else empty


MEAN = Code(mean, [([1, 2],), ([4],), ([], 7)], {"That is the sum.": lambda r, e=0: sum(r) or e})


@pytest.mark.parametrize("question", [WEIGHT, COIN, MEAN, EXERCISES["07-update"]], ids=type)
def test_a_question_shows_nothing_of_its_answer(question):
    data, _metadata = DisplayFormatter().format(question)
    shown = " ".join(map(str, [data["text/plain"], data.get("text/html"), question, [question]]))
    assert getattr(question, "question", "mean(rewards, empty=0)") in shown
    assert not [x for x in ["729", "6561", "Look again", "17", "sum", "11.5"] if x in shown]
    assert ("application/vnd.jupyter.widget-view+json" in data) == (question is not MEAN)


def test_her_questions_are_judged_and_each_keeps_its_own_answer(student):
    card = exercises.ask(WEIGHT)
    card.input.value = "0,6561"
    assert "From 0." in text(card.widget)
    card.input.value = "0.729"
    assert "Right. 0.9³ = 0.729" in text(exercises.ask(WEIGHT).widget)
    other = exercises.ask(Number("And of period 0?", 1234567, digits=0))
    assert other.input.value == ""
    other.solution_button.click()
    assert "1234567" in text(other.widget)
    assert "That is the sum." in text(exercises.check(MEAN, lambda r, e=0: sum(r) or e).widget)
    assert "Right, on all 3" in text(exercises.check(MEAN, mean).widget)
    assert "You have done 0 of" in text(exercises.progress().widget)


@pytest.mark.parametrize(
    ("slip", "named"),
    [
        (lambda: Number("q", "0.5"), "answer must be a number"),
        (lambda: Number("q", 1, hints="One hint."), "hints must be a list"),
        (lambda: Number("q", 1, mistakes={2: "Swapped."}), "each of mistakes"),
        (lambda: Number("q", 1, mistakes={"Why.": "2"}), "each mistake's result"),
        (lambda: Prediction("q", ["a", "b"], lambda: (0, "")), "options must be a dictionary"),
        (lambda: Prediction("q", {"a": ""}, 0), "outcome must be a function"),
        (lambda: Code(mean([1]), []), "reference must be a function"),
        (lambda: Code(mean, [[1, 2]]), "cases must be tuples"),
        (lambda: exercises.check(Code(mean, []), mean), "needs cases"),
        (lambda: exercises.check(Code(mean, [(3,)]), mean), r"numbers for mean\(rewards=3\)"),
        (lambda: exercises.check(WEIGHT, mean), r"ask\(question\)"),
        (lambda: exercises.ask(MEAN), r"check\(question, function\)"),
    ],
)
def test_a_slip_in_a_question_is_named(slip, named):
    with pytest.raises((TypeError, ValueError), match=named):
        slip()


def test_a_bare_number_is_a_live_card_in_jupyterlab(browser, tmp_path):
    cell = "from kurs.exercises import Number\nNumber('What is 6 × 7?', 6 * 7, digits=0)"
    write_notebook(tmp_path / "own.ipynb", [cell])
    with jupyter(tmp_path, plain=True) as server, notebook(browser, server, "own.ipynb") as page:
        card = page.locator(".kurs-card")
        expect(card).to_contain_text("What is 6 × 7?")
        assert "42" not in card.inner_text()
        card.get_by_label("Answer").fill("42")
        page.keyboard.press("Enter")
        expect(card).to_contain_text("Right. 42")
        command(page, "notebook:run-all-cells")
        expect(card).to_contain_text("Right. 42")
