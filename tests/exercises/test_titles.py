"""The progress table lists exercises by titles, in each edition's words."""

import re
from dataclasses import replace

import pytest
from bs4 import BeautifulSoup
from playwright.sync_api import expect

from kurs import exercises, words
from kurs.exercises import EXERCISES, Number, Prediction
from kurs.language.direction import MARKS
from kurs.words import said
from tests.helpers import stock
from tests.helpers.cards import SPECIMENS, answer, progress
from tests.helpers.giveaways import asked_in, numbers_in
from tests.helpers.screens import resize
from tools.browser import opened, write_notebook

OURS = [name for name in EXERCISES if name[:2] in stock.LESSONS]


def listed():
    """Each lesson's row, without the marks."""
    table = BeautifulSoup(exercises.progress().table.value, "html.parser")
    rows = ([MARKS.sub("", td.text) for td in row("td")] for row in table.tbody("tr"))
    return {lesson: [cell[2:] for cell in cells if cell] for lesson, *cells in rows}


@pytest.mark.usefixtures("student")
@pytest.mark.parametrize("language", words.languages())
def test_a_row_has_its_lessons_titles_in_the_order_of_the_lesson(language):
    with words.speaking(language):
        rows = listed()
        titles = {name: MARKS.sub("", said(EXERCISES[name].title)) for name in OURS}
    for number in stock.LESSONS:
        asked = [name for cell in stock.built_cells(number) for name in asked_in(cell)]
        assert rows[number] == [titles[name] for name in dict.fromkeys(asked)]
    assert len(set(titles.values())) == len(OURS)
    assert [name for name, title in titles.items() if not 0 < len(title) <= 32] == []
    in_english = [name for name in OURS if titles[name] == EXERCISES[name].title]
    assert in_english == (OURS if language == words.ENGLISH else [])


def tells(exercise):
    if isinstance(exercise, Prediction):
        title = exercise.title.lower()
        return any(re.search(rf"\b{re.escape(o.lower())}\b", title) for o in exercise.options)
    return isinstance(exercise, Number) and bool(numbers_in(exercise.title))


def test_no_title_holds_a_number_or_an_option():
    assert [name for name in OURS if tells(EXERCISES[name])] == []
    assert tells(replace(SPECIMENS["90-states"], title="The 81 states"))
    assert tells(replace(SPECIMENS["90-predict"], title="A return under 6"))


@pytest.mark.usefixtures("student")
@pytest.mark.parametrize("name", ["90-return", "90-predict", "90-code"])
def test_her_own_question_may_have_a_title_and_keeps_its_answer_under_another(name):
    def meet(title):
        question = replace(SPECIMENS[name], title=title)
        if name == "90-code":
            return exercises.check(question, question.reference)
        return exercises.ask(question)

    if name != "90-code":
        answer(SPECIMENS[name], "9.97" if name == "90-return" else "Under 6")
    meet("<b>Costs</b> $5 & more")
    assert "✓ <b>Costs</b> $5 & more" in progress().replace("$ 5", "$5")
    meet("Another title")
    assert "✓ Another title" in progress() and "Costs" not in progress()
    with pytest.raises(TypeError, match="title"):
        meet(3)


@pytest.mark.needs("01-returns")
@pytest.mark.parametrize("language", words.languages())
def test_the_table_fits_a_phone(tab, server, language):
    source = f"import kurs.exercises; kurs.use_language('{language}'); kurs.exercises.progress()"
    write_notebook(server.folder / "start.ipynb", [source])
    with opened(tab, server, "start.ipynb") as page:
        card = page.locator(".kurs-card")
        expect(card).to_contain_text("○")
        for width in 1280, 390:
            resize(page, width, 844)
            outside = """card => [...card.querySelectorAll('td')].filter(cell => {
                const [box, room] = [cell, card].map(each => each.getBoundingClientRect());
                return box.width && (box.left < room.left || box.right > room.right
                    || cell.scrollWidth > cell.clientWidth || box.height > 90);
            }).map(cell => cell.textContent)"""
            assert card.evaluate(outside) == [], width
