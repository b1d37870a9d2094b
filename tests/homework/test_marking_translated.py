"""The real nbgrader on a right-to-left course: the same points, and no English."""

import re
from html import unescape
from unittest.mock import patch

import pytest
from nbformat.v4 import new_code_cell

from kurs import words
from kurs.homework import sheets
from kurs.homework.plugins.feedback import LABELS
from kurs.language.direction import MARKS
from tests.helpers.marking import FOLDER, write_only
from tests.helpers.pseudo import messages
from tests.helpers.sheets import SEEDS
from tests.helpers.solved import drawn

SHEET, LANGUAGE = "1-planning", "ar"
pytestmark = [pytest.mark.slow, pytest.mark.needs(SHEET, LANGUAGE)]
SLIP = "Take what is earned from the best value, not the reverse."
WRONG = {
    "look_ahead": "def look_ahead(P, R, terminal, values, discount):\n"
    "    return (P * (R + discount * values)).sum(axis=2)",
    "policy_values": "def policy_values(*given):\n    return 1 / 0",
    "iterate_values": "def iterate_values(*given):\n    return kurs.value_iteration(None)",
    "iterate_policies": "",
    "promised_and_earned": "def promised_and_earned(*given):\n    __import__('os')._exit(0)",
    "room_to_gain": "room_to_gain = 0,5",
    "mean_promise": "mean_promise = None",
}
PART = {"look_ahead": 3}  # as in English
# What her own kernel says, what the marker says, what a hidden test holds, and the page's labels.
TOLD = [
    ("This calls {name} from kurs, so it earns nothing.", "value_iteration"),
    ("Nothing is named {name}. Its cell may have failed.", "iterate_policies"),
    *((each, "") for each in ("This crashed Python.", "Not answered yet.", SLIP)),
    *((each, "") for each in ("Test cell", "Student's answer", "Written response")),
]


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    """One round of the sheet, with a right submission, and a wrong one that asks for English."""
    with patch("secrets.token_hex", lambda _size: SEEDS[0]), words.speaking(LANGUAGE):
        course = write_only(tmp_path_factory.mktemp(LANGUAGE) / FOLDER, SHEET, written=True)
    course.run("nbgrader", "generate_assignment", SHEET)
    reverse = drawn(SHEET).keys["mean_loss"].mistakes[SLIP]
    wrong = course.solved(SHEET, **WRONG, mean_loss=f"mean_loss = {reverse}")
    wrong.metadata["kurs"] = {"language": "en", "direction": "ltr"}
    first_test = next(i for i, cell in enumerate(wrong.cells) if cell.metadata.nbgrader.grade)
    wrong.cells.insert(first_test, new_code_cell('kurs.use_language("en")'))
    wrong.cells = [cell for cell in wrong.cells if "plot_promises" not in cell.source]
    course.write("submitted/wrong", SHEET, wrong)
    course.write("submitted/right", SHEET, course.solved(SHEET))
    for step in "autograde", "generate_feedback":
        course.run("nbgrader", step, SHEET)
    return course


def translated(message):
    with words.speaking(LANGUAGE) as language:
        known = language.of_module(sheets.module_of(SHEET).__name__)
        return MARKS.sub("", known.gettext(message))


def page_of(course, student):
    return course.folder / "feedback" / student / SHEET / f"{SHEET}.html"


def text_of(course, student):
    body = page_of(course, student).read_text("utf-8").partition("<body")[2]
    return MARKS.sub("", unescape(re.sub("<[^>]*>", "", body)))


def english_in(text):
    """The stretches of the package's messages, of three words or more, that the text has."""
    forms = [form for each, _ in messages() for form in ([each] if type(each) is str else each)]
    stretches = {piece.strip() for form in forms for piece in re.split(r"\{.*?\}|`.*?`", form)}
    return {each for each in stretches if len(re.findall("[a-z]{2,} ", each)) > 1 and each in text}


def test_the_points_are_those_of_the_english(course):
    full = course.full_marks(SHEET) | {"advice": None}
    assert course.points(SHEET, "right") == full
    assert course.points(SHEET, "wrong") == full | dict.fromkeys([*WRONG, "mean_loss"], 0) | PART


def test_the_stubs_are_in_the_language(course):
    handed_out = "\n".join(cell.source for cell in course.read("release", SHEET).cells)
    for stub in "Your code goes here.", "YOUR ANSWER HERE":
        assert stub not in handed_out and translated(stub) in handed_out


def test_the_feedback_has_no_english_whatever_the_submission_asks_for(course):
    pages = text_of(course, "wrong") + text_of(course, "right")
    assert english_in(f"{pages} {SLIP}") == {SLIP}
    assert not [label for label in LABELS if label in pages]
    for message, name in TOLD:
        assert translated(message).format(name=name) in pages


def test_prose_and_verdicts_run_from_right_to_left_and_code_never_does(course, browser):
    page = browser.new_page()
    page.route(re.compile("^https?:"), lambda request: request.abort())
    page.goto(page_of(course, "wrong").as_uri())

    def sides(selector):
        """Which edge of its box each short line lies against."""
        return set(page.locator(selector).evaluate_all("""all => all.flatMap(each => {
            const range = document.createRange();
            range.selectNodeContents(each);
            const [box, text] = [each, range].map(one => one.getBoundingClientRect());
            const lean = (text.left - box.left) - (box.right - text.right);
            return Math.abs(lean) > 100 ? [lean > 0 ? "right" : "left"] : [];
        })"""))  # fmt: skip

    assert sides(".text_cell_render :is(p, li)") == sides("#toc li") == {"right"}
    assert sides(".output_html p:not(:has(> code:only-child))") == {"right"}
    assert sides(".input_area pre") == sides(".output_html p[dir=ltr]:has(code)") == {"left"}
    # The pump's chances, which are printed after some words, keep their order.
    first, last = page.locator(".output_stream pre").first.evaluate("""printed => {
        const text = printed.firstChild, range = document.createRange();
        return [text.data.indexOf("[") + 1, text.data.indexOf("]") - 1].map(at => {
            range.setStart(text, at), range.setEnd(text, at + 1);
            return range.getBoundingClientRect().left;
        });
    }""")
    assert first < last
    page.close()
