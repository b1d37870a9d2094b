"""The exercises in a long language that runs from right to left."""

import re

import pytest
from playwright.sync_api import expect

import kurs
from kurs import exercises
from kurs.command.outputs import output
from kurs.exercises import EXERCISES
from kurs.exercises.card import Card
from kurs.exercises.kinds import Code, Number, Prediction
from kurs_content.shared import experiments
from tests.helpers.card_words import ENGLISH, opened, prose, words_in
from tests.helpers.pseudo import pseudo, pseudo_language
from tools.browser import jupyter, notebook, show_cell, write_notebook

BADLY_TYPED = " ", "?", "1/0", "1,458,1", "1,000", "9" * 99, "-77777"
CLIPPED = """card => {
    const frame = card.getBoundingClientRect();
    const parts = [card, ...card.querySelectorAll('div, p, label, button, input')];
    return parts.filter(part => {
        const box = part.getBoundingClientRect();
        return box.width && (box.left < frame.left - 1 || box.right > frame.right + 1
            || box.right > innerWidth || part.scrollWidth > part.clientWidth + 1
            || part.scrollHeight > part.clientHeight + 1);
    }).map(part => part.outerHTML.slice(0, 120));
}"""
MINUS_IS_ON_THE_LEFT = """({firstChild: text}) => {
    const range = document.createRange(), minus = text.data.indexOf('-0.5');
    const left = at => {
        range.setStart(text, at);
        range.setEnd(text, at + 1);
        return range.getBoundingClientRect().left;
    };
    return left(minus) < left(minus + 1);
}"""


def cards(name):
    """A card for each way to be right or wrong, with its hints and solution open."""
    exercise = EXERCISES[name]
    if isinstance(exercise, Code):
        slips = print, lambda *_: 1 / 0, lambda *_: print("working") or -77777
        for function in exercise.reference, *exercise.mistakes.values(), *slips:
            yield opened(exercises.check(name, function))
        return
    if isinstance(exercise, Number):
        values = exercise.answer, exercise.answer + 0.02, *exercise.mistakes.values()
        answers = [*(f"{value:.4f}" for value in values), *BADLY_TYPED]
    else:
        answers = [None, *exercise.options]
    for answer in answers:
        card = exercises.ask(name)
        card.input.value = answer
        card.submit_button.click()
        yield opened(card)


@pytest.fixture(scope="module")
def catalogues(tmp_path_factory):
    return tmp_path_factory.mktemp("locale")


@pytest.mark.parametrize("name", EXERCISES)
def test_judged_as_in_english_with_no_english_shown(name, catalogues, monkeypatch):
    monkeypatch.setattr(experiments, "DATA_SETS", 30)
    english = [(card.verdict.right, card.verdict.mistake) for card in cards(name)]
    assert {right for right, mistake in english} == {True, False}
    with pseudo_language(catalogues):
        foreign = list(cards(name))
        data, metadata = foreign[0]._repr_mimebundle_()
        page = output({"output_type": "display_data", "data": data, "metadata": metadata})
    assert [(card.verdict.right, card.verdict.mistake) for card in foreign] == english
    shown = " ".join([prose(page), *(text for card in foreign for text in words_in(card.widget))])
    if isinstance(EXERCISES[name], Code):  # a function's results are Python values
        shown = re.sub("\u2068(None|nan)\u2069", "", shown)
    assert ENGLISH.findall(shown) == []


def test_the_challenge_shows_no_english(catalogues):
    with pseudo_language(catalogues):
        table = exercises.challenge(lambda trace: kurs.FieldVisits().hand_rule, data_sets=3)
    (own,) = [row for row in table.rows if "▶" in row[0]]
    assert own[1] == "20.748" and ENGLISH.findall(repr(table)) == []


def test_exercises_in_plain_strings_work_in_any_language(catalogues):
    choice = Prediction("Which?", {"Up": "", "Down": "It rose."}, lambda: (0, "It is 2."), ["Add."])
    number = Number("Half?", answer=0.5, working="1 / 2", mistakes={"Answer": 2}, hints=["Halve."])
    code = Code(len, [("ab",)], {"Hint": lambda message: 1}, ["Respell."])
    assert choice.judge("Down").message == "Not so. It is 2. It rose."
    with pseudo_language(catalogues):
        card = Card("own", choice)
        card.input.value = "Up"
        card.submit_button.click()
        assert card.verdict.right and card.input.label == "Up"
        # An author's own words are hers, even where the catalogue has the same ones.
        assert number.judge("2").message == "Answer" and number.judge("0,5").right
        assert code.judge(lambda message: 1).headline == "Hint"


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with jupyter(tmp_path_factory.mktemp("cards")) as running:
        yield running


@pytest.mark.parametrize("language", ["en", "xx"])
def test_each_kind_of_card_by_real_clicks_on_a_phone(browser, server, catalogues, language):
    with pseudo_language(catalogues):
        say, direction = (pseudo, "rtl") if language == "xx" else (str, "ltr")
    cells = [
        f"from kurs import exercises, words\nwords.use({language!r}, {str(catalogues)!r})",
        "exercises.ask('05-predict')",
        "exercises.ask('04-discounted')",
        "def mine(actions, values, discount):\n    return values[99]\n"
        "exercises.check('05-code', mine)",
    ]
    (server.folder / language).mkdir()  # for answers of its own
    write_notebook(server.folder / language / "cards.ipynb", cells)

    def press(card, label):
        card.get_by_role("button", name=say(label), exact=True).click()

    def shows(card, text):
        expect(card).to_contain_text(text, timeout=60_000)
        expect(card).to_have_css("direction", direction)
        assert card.evaluate(CLIPPED) == []

    with notebook(browser, server, f"{language}/cards.ipynb") as page:
        page.set_viewport_size({"width": 390, "height": 844})
        card = show_cell(page, "05-predict").locator(".kurs-card")
        card.get_by_label(say("The same, or a few fewer")).click()
        press(card, "Commit")
        shows(card, "✓ " + say("Right."))

        card = show_cell(page, "04-discounted").locator(".kurs-card")
        box = card.get_by_label(say("Answer"))
        box.click()
        page.keyboard.type("-0,5")
        press(card, "Check")
        shows(card, "-0.5")
        assert card.locator("p", has_text="-0.5").evaluate(MINUS_IS_ON_THE_LEFT)
        expect(box).to_have_css("direction", "ltr")
        box.fill("0,824")
        press(card, "Check")
        press(card, "Hint")
        shows(card, say("Start at the goal"))
        shows(card, "✓ " + say("Right."))

        card = show_cell(page, "05-code").locator(".kurs-card")
        press(card, "Show solution")
        shows(card, "return max(totals)")
        for code in "IndexError", "mine(actions=", "def best_value":
            expect(card.locator("p", has_text=code)).to_have_css("direction", "ltr")
