"""An instructor's own questions, in a notebook."""

import os
from types import SimpleNamespace

import pytest
from bs4 import BeautifulSoup
from IPython.core.formatters import DisplayFormatter
from nbformat.v4 import new_code_cell, new_notebook, writes

from kurs import exercises
from kurs.command.outputs import output
from kurs.exercises import EXERCISES, Code, Number, Prediction, met
from kurs.exercises.card import Card
from tests.helpers.cards import SPECIMENS, answer, progress, text
from tests.helpers.pseudo import pseudo_language

WEIGHT = Number("What is the weight of period 3?", 0.729, "0.9³", {"From 0.": 0.6561}, digits=3)
COIN = Prediction("Which is larger?", {"This": "Look again.", "That": ""}, lambda: (1, "By 17."))


def mean(rewards, empty=0):
    return sum(rewards) / len(rewards) if rewards else empty


MEAN = Code(mean, [([1, 2],), ([4],), ([], 7)], {"That is the sum.": lambda r, e=0: sum(r) or e})


@pytest.mark.parametrize("question", [WEIGHT, COIN, MEAN], ids=type)
def test_a_question_shows_nothing_of_its_answer(question):
    data, _metadata = DisplayFormatter().format(question)
    shown = " ".join(map(str, [data["text/plain"], data.get("text/html"), question, [question]]))
    assert getattr(question, "question", "mean(rewards, empty=0)") in shown
    assert not [x for x in ["729", "6561", "Look again", "17", "sum"] if x in shown]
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
    assert f"done 2 of {len(EXERCISES) + 3} " in text(exercises.progress().widget)


def with_cells(*ids):
    return writes(new_notebook(cells=[new_code_cell(id=each) for each in ids]))


@pytest.mark.parametrize(
    ("cell_id", "notebook", "saved_after", "counts"),
    [
        ("a", with_cells("b"), True, False),
        ("a", with_cells("b", "a"), True, True),
        ("a", with_cells("b"), False, True),
        (None, with_cells("b"), True, True),
        ("a", '{"cells": [{"source": ""}]}', True, True),
        ("a", "{ cut short", True, True),
    ],
    ids=["deleted", "still there", "not yet saved", "no id sent", "no ids saved", "damaged"],
)
def test_a_question_leaves_the_table_with_its_cell_and_keeps_its_answer(
    student, monkeypatch, cell_id, notebook, saved_after, counts
):
    request = {"msg_id": str(student), "metadata": {"cellId": cell_id}}
    monkeypatch.setattr(met, "notebook_shell", lambda: SimpleNamespace(parent_header=request))
    monkeypatch.setenv("JPY_SESSION_NAME", str(path := student / "extra.ipynb"))
    answer(WEIGHT, "0.729")
    path.write_text(notebook)
    os.utime(path, (0, path.stat().st_mtime + (9 if saved_after else -9)))
    assert ("What is the weight" in progress()) == counts
    path.write_text(with_cells("a"))
    assert "done 1 of" in progress()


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


def test_hints_come_in_steps_and_the_solution_on_request():
    card = exercises.ask(SPECIMENS["90-return"])
    assert card.help.value == ""
    card.hint_button.click()
    assert "Hint 1" in card.help.value and "Hint 2" not in card.help.value
    card.hint_button.click()
    assert "Hint 2" in card.help.value and "9.97" not in card.help.value
    card.solution_button.click()
    assert "= 9.97" in card.help.value


def test_a_prediction_is_committed_before_its_answer_shows():
    card = exercises.ask(COIN)
    card.submit_button.click()
    assert card.verdict.message == "Choose one first." and not card.input.disabled
    card.input.value = "This"
    assert "17" not in text(card.widget)
    card.submit_button.click()
    assert card.verdict.message == "Not so. By 17. Look again."
    assert card.input.disabled and card.submit_button.disabled


def formulas_in(html):
    return [formula.text for formula in BeautifulSoup(html, "html.parser").select("math")]


@pytest.mark.parametrize(
    ("question", "formulas", "shown"),
    [
        (r"Is $\gamma^2$ under $x$?", ["γ2", "x"], "Is γ2 under x?"),
        ("Sum $$a + b$$ now.", ["a+b"], "Sum a+b now."),
        ("Is it $5 or $6?", [], None),
        ("From $5-$6?", [], None),
        ("From 5$ to 6$?", [], None),
        ("It pays $5, and then $r$.", ["r"], "It pays $5, and then r."),
        (r"In \$US, or \$?", [], "In $US, or $?"),
        ("Is `$a$` code?", [], "Is $a$ code?"),
        ("A <b>bad</b> $x^$?", [], "A <b>bad</b> x^?"),
    ],
)
def test_a_formula_is_drawn_and_a_price_is_not(question, formulas, shown):
    html = exercises.ask(Number(question, 1))._repr_mimebundle_()[0]["text/html"]
    assert formulas_in(html) == formulas
    assert BeautifulSoup(html, "html.parser").text == (shown or question)


def test_a_page_draws_every_formula_of_a_card_but_none_that_she_typed(monkeypatch):
    number = Number("$a$?", 1, "$b$", {"Not $c$.": 2}, ["Try $d$."])
    choice = Prediction("$a$?", {"$b$": "", "$c$": "Not $d$."}, lambda: (0, "So $e$."))

    def on_a_page(exercise, given):
        monkeypatch.setitem(EXERCISES, "90-own", exercise)
        data, metadata = answer("90-own", given)._repr_mimebundle_()
        page = output({"output_type": "display_data", "data": data, "metadata": metadata})
        return "".join(formulas_in(page))

    # First the question with its hints and solution, and then the card as she saved it.
    shown = [on_a_page(number, typed) for typed in ("1", "2", "$z$")]
    assert shown == ["adb" + saved for saved in ("ab", "ac", "a")]
    assert on_a_page(choice, "$c$") == "abcbe" + "abced"


def test_exercises_in_plain_strings_work_in_any_language(tmp_path):
    choice = Prediction("Which?", {"Up": "", "Down": "It rose."}, lambda: (0, "It is 2."), ["Add."])
    number = Number("Half?", answer=0.5, working="1 / 2", mistakes={"Answer": 2}, hints=["Halve."])
    code = Code(len, [("ab",)], {"Hint": lambda message: 1}, ["Respell."])
    assert choice.judge("Down").message == "Not so. It is 2. It rose."
    with pseudo_language(tmp_path):
        card = Card("own", choice)
        card.input.value = "Up"
        card.submit_button.click()
        assert card.verdict.right and card.input.label == "Up"
        # An author's own words are hers, even where the catalogue has the same ones.
        assert number.judge("2").message == "Answer" and number.judge("0,5").right
        assert code.judge(lambda message: 1).headline == "Hint"
