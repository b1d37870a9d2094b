"""Questions on the pages that `kurs html` writes, as a student answers them."""

import json
import random
from dataclasses import replace
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

import nbformat
import pytest
from bs4 import BeautifulSoup
from nbformat.v4 import new_code_cell, new_notebook, new_output

from kurs import exercises, words
from kurs.command import questions
from kurs.command.main import main
from kurs.exercises import EXERCISES, Number, markup
from kurs.work.answers import Answer, decoded
from tests.helpers.cards import RIGHT_CODE, SPECIMENS, answer

RETURN, PREDICT, CODE = "90-return", "90-predict", "90-code"
NOT_KEPT = "Your work here is not being kept."
WRONG = "→ Not so. It is 4. Look again."


@pytest.fixture(autouse=True)
def specimens(monkeypatch):
    for name, exercise in SPECIMENS.items():
        monkeypatch.setitem(EXERCISES, name, exercise)


def write(folder, *cards, language="en"):
    """A page of cards. Each is an exercise's name, or a card as it was left in a notebook."""
    cells = []
    for card in cards:
        data, metadata = (
            ({}, {"kurs_exercise": card}) if isinstance(card, str) else card._repr_mimebundle_()
        )
        cells += [new_code_cell(outputs=[new_output("display_data", data, metadata=metadata)])]
    folder.mkdir(exist_ok=True)
    nbformat.write(new_notebook(cells=cells), folder / "index.ipynb")
    (folder / "index.html").unlink(missing_ok=True)
    assert main(["html", str(folder), "--from", str(folder), "--lang", language]) == 0
    return folder / "index.html"


@pytest.fixture(scope="module")
def phone(each_browser):
    with each_browser.new_page(viewport={"width": 390, "height": 844}) as page:
        page.set_default_timeout(10_000)
        yield page


@pytest.fixture
def page(phone):
    errors = []
    phone.on("pageerror", note := lambda error: errors.append(error))
    yield phone
    phone.remove_listener("pageerror", note)
    assert errors == []


def seen(page):
    """The words below the controls."""
    return " ".join(page.inner_text("[aria-live]").split())


def usable(page):
    return page.locator("button:visible:enabled").all_inner_texts()


def press(page, *labels):
    for label in labels:
        page.get_by_text(label, exact=True).locator("visible=true").click()


def enter(page, typed):
    page.fill("input", typed)
    page.press("input", "Enter")


def key_of(page, name):
    return f"kurs:{page.evaluate('location.pathname').removesuffix('index.html')}{name}"


def stored(page, name):
    return page.evaluate("key => localStorage.getItem(key)", key_of(page, name))


def store(page, name, text):
    page.evaluate("([key, text]) => localStorage.setItem(key, text)", [key_of(page, name), text])
    page.reload()


def test_a_card_that_was_saved_with_a_verdict_is_folded_below_a_fresh_one(tmp_path):
    cards = answer(RETURN, "12"), exercises.ask(PREDICT), exercises.check(CODE, RIGHT_CODE)
    page = BeautifulSoup(write(tmp_path, *cards).read_text("utf-8"), "html.parser")
    number, prediction, code = page.select("aside")
    assert "Your answer: 12→ Weigh them." in number.select_one(".saved:not([open])").text
    assert "Weigh them." not in number.form.text
    assert not prediction.select(".saved") and not code.select(".saved")
    assert code.form.text.startswith("✓") and "Only a notebook can run" in code.form.text


def test_the_progress_card_says_where_a_pages_answers_are(tmp_path):
    page = BeautifulSoup(write(tmp_path, exercises.progress()).read_text("utf-8"), "html.parser")
    assert "in this browser only" in page.aside.text and "Run this cell" not in page.text


def test_a_predictions_experiment_is_run_once():
    outcomes = iter([(0, "It is 4."), (1, "It is 7.")])
    html = questions.card("own", replace(SPECIMENS[PREDICT], outcome=lambda: next(outcomes)))
    assert html.count("It is 4.") == 3 and "It is 7." not in html


@pytest.mark.slow
class TestInABrowser:
    def test_a_number_is_checked_helped_remembered_and_begun_again(self, page, tmp_path):
        page.goto(write(tmp_path, RETURN).as_uri())
        assert (seen(page), usable(page)) == ("", ["Check", "Hint", "Show solution"])
        press(page, "Check")
        assert seen(page) == "→ Type a number first."
        page.click("input")
        page.keyboard.type("12")
        press(page, "Hint")  # to leave the box is to answer
        assert seen(page) == "→ Weigh them. Hint 1: Weigh."
        enter(page, "9,97")
        press(page, "Hint", "Show solution")
        working = "−2 + 6.3 + 5.67 = 9.97"
        told = f"✓ Right. {working} Hint 1: Weigh. Hint 2: Add. {working}"
        assert (seen(page), usable(page)) == (told, ["Check", "Start afresh"])
        enter(page, "")
        page.reload()
        assert (page.input_value("input"), seen(page)) == ("9,97", told)
        attempt = {"question": "What is the return?", "answer": "9,97"}
        assert decoded(stored(page, RETURN).encode()) == Answer(attempt, True, 2, True)
        press(page, "Start afresh")
        for _ in range(2):
            assert page.input_value("input") == seen(page) == ""
            assert usable(page) == ["Check", "Hint", "Show solution"]
            page.reload()

    def test_a_prediction_is_judged_only_once_it_is_committed(self, page, tmp_path):
        page.goto(write(tmp_path, PREDICT).as_uri())
        press(page, "Commit")
        assert (seen(page), usable(page)) == ("→ Choose one first.", ["Commit", "Hint"])
        press(page, "Under 6", "Over 6")
        page.reload()
        assert page.get_by_label("Over 6").is_checked() and seen(page) == ""
        press(page, "Commit")
        for _ in range(2):
            assert (seen(page), usable(page)) == (WRONG, ["Hint", "Start afresh"])
            assert page.locator("input:enabled").count() == 0
            page.reload()
        press(page, "Start afresh")
        assert page.locator(":checked").count() == 0
        press(page, "Under 6", "Commit")
        assert seen(page) == "✓ Right. It is 4."

    def test_a_code_task_gives_its_solution(self, page, tmp_path):
        page.goto(write(tmp_path, CODE).as_uri())
        assert (seen(page), usable(page)) == ("", ["Show solution"])
        press(page, "Show solution")
        page.reload()
        assert seen(page).startswith("def discounted_return(rewards, discount): return")
        press(page, "Start afresh")
        assert seen(page) == ""

    def test_the_keyboard_is_enough_and_is_never_dropped(self, page, tmp_path):
        page.goto(write(tmp_path, PREDICT, RETURN).as_uri())
        page.focus("a")
        for key in "Tab", "ArrowDown", "Tab", "Enter":
            page.keyboard.press(key)
        assert page.locator("aside:focus-within").count() == 1
        for key in "Tab", "Space", "Tab", "Tab", "1", "2", "Enter":
            page.keyboard.press(key)
        told = [" ".join(text.split()) for text in page.locator("[aria-live]").all_inner_texts()]
        assert told == [f"{WRONG} Hint 1: Sum.", "→ Weigh them."]

    def test_a_finger_is_enough_on_a_phone(self, browser, tmp_path):
        """Playwright sends Firefox no touches."""
        with browser.new_page(viewport={"width": 390, "height": 844}, has_touch=True) as page:
            page.goto(write(tmp_path, PREDICT, RETURN).as_uri())
            page.get_by_text("Over 6", exact=True).tap()
            page.get_by_role("button", name="Commit").tap()
            page.get_by_label("Answer").tap()
            page.keyboard.type("9" * 59 + "x")
            page.get_by_role("button", name="Check").tap()
            assert seen(page) == WRONG and "x” is not a number" in page.inner_text("body")
            assert page.evaluate("document.documentElement.scrollWidth") <= 390
            for control in page.locator("button:visible, label").all():
                assert min(map(control.bounding_box().get, ["width", "height"])) >= 44

    @pytest.mark.parametrize(
        ("name", "change"),
        [
            (PREDICT, {"question": "Which now?"}),
            (PREDICT, {"options": {"Under 6": "", "6 or more": "No."}}),
            (RETURN, {"question": "And now?"}),
        ],
    )
    def test_a_changed_question_does_not_take_the_old_answer(self, page, tmp_path, name, change):
        page.goto(write(tmp_path, name).as_uri())
        given = "Over 6" if name == PREDICT else "<b>{text}$&</b>"
        press(page, given, "Commit") if name == PREDICT else enter(page, given)
        EXERCISES[name] = replace(EXERCISES[name], **change)
        write(tmp_path, name)
        page.reload()
        assert seen(page) == f"This question has changed since you answered “{given}”."
        assert page.evaluate("new FormData(document.forms[0]).get('answer')") in (None, "")
        press(page, "Under 6", "Commit") if name == PREDICT else enter(page, "9.97")
        assert seen(page).startswith("✓") and "changed" not in seen(page)

    def test_two_courses_on_one_host_keep_their_own_answers(self, page, tmp_path):
        for course in "one", "two":
            write(tmp_path / course, RETURN)
        handler = partial(SimpleHTTPRequestHandler, directory=tmp_path)
        with ThreadingHTTPServer(("127.0.0.1", 0), handler) as host:
            Thread(target=host.serve_forever, args=[0.05], daemon=True).start()
            for path, found in ("one/", ""), ("two/", ""), ("one/index.html?a=b/c", "12"):
                page.goto(f"http://127.0.0.1:{host.server_port}/{path}")
                assert page.input_value("input") == found
                enter(page, "12")
            host.shutdown()

    def test_a_hint_does_not_undo_an_answer_from_another_tab(self, page, tmp_path):
        page.goto(write(tmp_path, RETURN).as_uri())
        theirs = Answer({"question": "What is the return?", "answer": "12"})
        item = [key_of(page, RETURN), theirs.encoded().decode()]
        page.evaluate("item => localStorage.setItem(...item)", item)
        press(page, "Hint")
        page.reload()
        assert seen(page) == "→ Weigh them. Hint 1: Weigh."

    def test_a_damaged_answer_is_replaced_and_a_newer_one_is_left(self, page, tmp_path):
        page.goto(write(tmp_path, RETURN).as_uri())
        for text in "{", "null", "[1]", '{"attempt": null}', '{"hints": "2"}', '{"version": 2}':
            store(page, RETURN, text)
            assert seen(page) == ""
            press(page, "Hint")
            if "version" not in text:
                assert json.loads(stored(page, RETURN))["hints"] == 1
        assert (seen(page), stored(page, RETURN)) == (f"Hint 1: Weigh. {NOT_KEPT}", text)

    def test_where_storage_is_refused_she_is_told_and_can_go_on(self, each_browser, tmp_path):
        refuse = "Object.defineProperty(window, 'localStorage', { get() { throw new Error() } })"
        with each_browser.new_page() as page:
            page.add_init_script(refuse)
            page.goto(write(tmp_path, RETURN).as_uri())
            enter(page, "12")
            press(page, "Hint", "Hint")
            assert seen(page) == f"→ Weigh them. Hint 1: Weigh. Hint 2: Add. {NOT_KEPT}"

    def test_with_no_script_the_hints_and_the_solution_unfold(self, browser, tmp_path):
        with browser.new_page(java_script_enabled=False) as page:
            page.goto(write(tmp_path, PREDICT).as_uri())
            shown = "Predict. Which is it? Under 6 Over 6 Hint Show solution"
            assert " ".join(page.inner_text("aside").split()) == shown and usable(page) == []
            press(page, "Hint", "Show solution")
            assert seen(page) == "Hint Hint 1: Sum. Show solution Under 6. It is 4."

    @pytest.mark.parametrize("language", words.languages())
    def test_every_number_gets_the_notebooks_verdict(self, page, tmp_path, language):
        numbers = {name: each for name, each in EXERCISES.items() if isinstance(each, Number)}
        page.goto(write(tmp_path, *numbers, language=language).as_uri())
        rng = random.Random(language)
        with words.speaking(language):
            cases = [
                [(typed, *verdict_on(typed, each)) for typed in attempts_at(each, rng)]
                for each in numbers.values()
            ]
        given = json.dumps([cases, key_of(page, ""), list(numbers)])  # quicker as one string
        assert page.evaluate(f"given => ({DISAGREEMENTS})(...JSON.parse(given))", given) == []


DISAGREEMENTS = """(cases, folder, names) => [...document.forms].flatMap((form, place) =>
    cases[place].flatMap(([typed, html, right]) => {
        form.elements.answer.value = typed;
        form.requestSubmit();
        const wanted = Object.assign(document.createElement('div'), { innerHTML: html });
        const told = form.querySelector('.verdict');
        const kept = localStorage.getItem(folder + names[place]);
        const [a, b] = [told, wanted].map(box => box.innerHTML.replaceAll('<span>$</span>', '$'));
        const agrees = a === b && (!typed || JSON.parse(kept).done === right);
        return agrees ? [] : [[typed, told.textContent, wanted.textContent]];
    })).slice(0, 5)"""
ODD = ["", " ", "\x85", "\ufeff", "-0", "1/0", "1/2/3", "5/", "1 3/2", "-5½", "⅟2", "2²", "1e-05"]
ODD += ["1234565", "1234575", "999999.5", ".00009999995", "1e99", "1,458,1", "1.458.0", "1.458e2"]
ODD += ["9" * 60, "9" * 61, "𝟡" * 60, "<img src=a>", "{typed} $& $x$ `y`", "1.000/2.500", "- %5"]
PIECES = [*"0123456789,,..  -+/%=e'’−–—⁄،٪٫٬≈½¾x\t\xa0\u202f\u200f\x1f", "000", "458", "12"]
ZEROS = "0", "0", "0", "٠", "۰", "०", "０", "𝟘", "𝟢"


def verdict_on(typed, exercise):
    verdict = exercise.judge(typed)
    return markup.feedback(verdict), verdict.right


def attempts_at(exercise, rng):
    """Each known result and the edges of its range, in many spellings, and then noise."""
    for result in exercise.answer, *exercise.mistakes.values():
        for steps in 0, -1, 1, -10, 10, rng.uniform(-12, 12):
            value = float(result + steps * (exercise.rounding or 1))
            yield repr(value)
            yield spelt(value, rng)
    yield from rng.sample(ODD, 10)
    for _ in range(15):
        yield spelt(rng.uniform(-1, 1) * 10 ** rng.uniform(-6, 8), rng)
        yield "".join(rng.choices(PIECES, k=rng.randint(1, 6)))


def spelt(value, rng):
    digits = f"{value:{rng.choice([',', ''])}.{rng.randint(0, 4)}f}"
    share, size = f"{100 * value:g}", abs(value)
    mixed = f"{'-' * (value < 0)}{int(size)} {round(size % 1 * 20)}/20"
    forms = [f"{share}%", f"%{share}", f"{4 * value:g} / 4", mixed, f"{value:.3e}", f"V = {digits}"]
    text = rng.choice([digits, rng.choice(forms)])
    marks = dict(zip(",.", rng.choice([",.", ",.", ".,", " ,", "٬٫", "'.", "،،"]), strict=True))
    zero = ord(rng.choice(ZEROS))
    marks |= {str(digit): chr(zero + digit) for digit in range(10)} | {"-": rng.choice("-−")}
    return rng.choice(["", "", " ", "\u200f"]) + text.translate(str.maketrans(marks))
