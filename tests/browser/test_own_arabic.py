"""What a student types in a right-to-left notebook, by where each character is drawn."""

import re

import pytest
from playwright.sync_api import expect

from kurs import words
from kurs.language import texts
from tests.helpers.order import drawn, leftwards, lines, rightwards
from tests.helpers.screens import resize
from tests.helpers.slides import PANEL, cell, code, write
from tools.browser import opened

pytestmark = pytest.mark.needs("ar")

# Each is read from the right, a piece at a time.
SENTENCES = [
    ("V", "هي قيمة المربع", "(0, 2)"),
    ("الفرق", "0.88 - 0.84 = 0.04", "فقط"),
    ("V(0,2) = -0.5", "دائما"),
    ("الهدف", "=", "المكافأة", "+", "0.9", "*", "القيمة"),
    ("المكافأة", "-", "0.04", "ثم", "V*", "أكبر"),
    ("الاحتمال", "P(s' | s, a)", "هو", "0.9 · 0.8 = 0.72"),
    ("إذا", "a < b", "فهو", "95%"),
]
NOTES = """## V عند (0, 2)

- V تساوي -3
  - الفرق 3 - 1
- 0.88 - 0.84 = 0.04

1. أولا

> Q أكبر من -1

| المربع | V |
|---|---|
| (0, 2) | -0.5 |

**الفرق 0.88** - *0.84* = `d` عند [(0, 2)](#here) مع $a - b$ فقط

The word قيمة means value here, at (0, 2).

```python
x = 1  # الهدف = 0.9 * القيمة
```"""
COMMENT = rightwards("x = 1 #") + leftwards("الهدف", "=", "0.9", "*", "القيمة")
LESSON = "- قيمة **V(0,2)** هي 0.88 - 0.84 عند −5\n\n| المربع | القيمة |\n|--|--|\n| (0, 2) | −3 |"


@pytest.fixture
def page(tab, server):
    with words.speaking("ar"):
        cells = [cell("lesson", source=texts.directed(LESSON)), cell("hers", source="هنا")]
        cells.append(code("code", None, ""))
        name = write(server, "ar.ipynb", cells, kurs=texts.about_the_language())
    with opened(tab, server, name, kernel=False):
        resize(tab, 1280, 1800)
        yield tab


def at(page, index):
    return page.locator(".jp-Cell:visible").nth(index)


def editor_of(page, index):
    at(page, index).locator(".jp-RenderedMarkdown").dblclick()
    page.keyboard.press("Enter")
    expect(editor := at(page, index).locator(".cm-content")).to_be_focused()
    return editor


def typed(page, text):
    editor = editor_of(page, 1)
    page.keyboard.press("Control+a")
    page.keyboard.insert_text(text)
    return editor


def shown(page, index, last):
    page.keyboard.press("Shift+Enter")
    expect(prose := at(page, index).locator(".jp-RenderedMarkdown")).to_contain_text(last)
    return prose


def saved(page, index):
    return page.evaluate(f"{PANEL}.model.toJSON().cells[{index}].source")


def test_her_sentences_keep_their_order_as_she_types_and_once_shown(page):
    text = "\n\n".join(map(" ".join, SENTENCES))
    wanted = [leftwards(*pieces) for pieces in SENTENCES]
    as_typed = drawn(typed(page, text))
    prose = shown(page, 1, "95%")
    assert drawn(prose) == wanted
    assert as_typed == wanted
    assert min(line["right"] for line in lines(prose)) > 1150
    assert saved(page, 1) == text
    assert prose.inner_text().strip() == text  # so a copy holds no marks


def test_a_square_typed_with_an_arabic_comma_is_the_same_square(page):
    typed(page, "عند (0، 2) فقط")
    assert drawn(shown(page, 1, "فقط")) == [leftwards("عند", "(0,2)", "فقط").replace(",", "،")]


def test_nothing_covers_her_first_words_and_a_formula_with_a_word_keeps_its_order(page):
    editor = typed(page, "أول سطر\n\n$$\\text{القيمة} - 1 = 2$$")
    assert drawn(editor)[1] == rightwards(r"$$\text{", "القيمة", "} - 1 = 2$$")
    expect(at(page, 1).locator(".jp-cell-toolbar")).to_be_hidden()


def test_her_lists_quotes_and_tables_run_from_the_right(page):
    assert COMMENT in drawn(typed(page, NOTES))
    prose = shown(page, 1, "means value")
    prose.locator("mjx-math").wait_for()
    prose.locator("pre bdi").first.wait_for()
    *turned, mixed, english, comment = lines(prose)
    assert [line["text"] for line in turned] == [
        leftwards("V", "عند", "(0, 2)"),
        leftwards("V", "تساوي", "-3"),
        leftwards("الفرق", "3 - 1"),
        leftwards("0.88 - 0.84 = 0.04"),
        leftwards("أولا"),
        leftwards("Q", "أكبر من", "-1"),
        leftwards("المربع", "V"),
        leftwards("(0, 2)", "-0.5"),
    ]
    assert min(line["right"] for line in [*turned, mixed]) > 1100
    assert turned[2]["right"] < turned[1]["right"] < turned[0]["right"]  # indented from the right
    assert mixed["text"].endswith(leftwards("الفرق", "0.88 - 0.84 = d", "عند", "(0, 2)", "مع"))
    assert prose.locator("code, em, a[href$='#here']").all_inner_texts()[:3] == [
        "0.84",
        "d",
        "(0, 2)",
    ]
    assert english["text"] == rightwards("The word", "قيمة", "means value here, at (0, 2).")
    assert comment["text"] == COMMENT and max(english["left"], comment["left"]) < 250
    expect(prose.locator("blockquote")).to_have_css("border-left-width", "0px")
    assert saved(page, 1) == NOTES


@pytest.mark.parametrize("space", [" ", ""])
def test_a_sign_in_a_comment_stays_between_its_neighbours(page, space):
    comments = [
        ("الهدف", "=", "0.9", "*", "القيمة"),
        ("القيمة", "*", "gamma", "/", "العدد"),
        ("الخصم", "**", "2", "<", "الحد", ">=", "5"),
    ]
    at(page, 2).locator(".cm-content").click()
    page.keyboard.insert_text("\n".join(f"x = 1  # {space.join(each)}" for each in comments))
    # A sign of two characters is read from the right as well.
    wanted = [rightwards("x = 1 #") + leftwards(*each).replace(">=", "=>") for each in comments]
    assert drawn(at(page, 2).locator(".cm-content")) == wanted


def test_a_pasted_cell_is_in_order_before_she_types_again(page):
    at(page, 2).locator(".cm-content").click()
    page.keyboard.insert_text("x = 1  # عند (0, 2)")
    page.keyboard.press("Escape")
    expect(at(page, 2)).to_be_focused()
    page.keyboard.type("cv")
    at(page, 3).locator("bdi").first.wait_for(timeout=30_000)
    wanted = rightwards("x = 1 #") + leftwards("عند", "(0, 2)")
    assert drawn(at(page, 3).locator(".cm-content")) == [wanted]


def test_a_lessons_own_cell_opens_in_order_with_no_dots(page):
    before = saved(page, 0)
    _wrapper, item, header, _rule, row, _end = drawn(editor_of(page, 0))
    assert item == leftwards("-", "قيمة", "**V(0,2)**", "هي", "0.88 - 0.84", "عند", "−5")
    assert header == leftwards("|", "المربع", "|", "القيمة", "|")
    assert row == leftwards("|", "(0, 2)", "|", "−3", "|")
    shown(page, 0, "المربع")
    assert saved(page, 0) == before


@pytest.mark.parametrize("keys", [[], ["ArrowRight"], ["Backspace"]])
def test_she_can_add_to_a_lessons_cell_beside_the_marks_that_she_cannot_see(page, keys):
    editor = editor_of(page, 0)
    for key in "Control+Home", "ArrowDown", "ArrowDown", "End", *keys:
        page.keyboard.press(key)
    page.keyboard.insert_text(" ثم (1, 3) بعد 4 - 2 ")
    wanted = leftwards("ثم", "(1, 3)", "بعد", "4 - 2")
    assert wanted in drawn(editor)[1]
    assert wanted in drawn(shown(page, 0, "بعد"))[0]
    assert len(re.findall("[\u2066\u2069]", saved(page, 0))) >= 9


def test_the_arrow_keys_cross_a_lessons_line_and_its_marks(page):
    editor_of(page, 0)
    for key in "Control+Home", "ArrowDown", "ArrowDown", "Home":
        page.keyboard.press(key)
    columns = []
    while len(columns) < 80:
        page.keyboard.press("ArrowLeft")
        caret = page.evaluate(f"{PANEL}.content.activeCell.editor.getCursorPosition()")
        if caret["line"] != 2:
            break
        columns.append(caret["column"])
    line = saved(page, 0).split("\n")[2]
    assert len(columns) <= len(line) + 2
    assert {line.index(inside) + 1 for inside in ("قيمة", "0,2", "0.84", "عند")} <= {*columns}


def test_slides_show_her_notes_in_order_and_a_direction_that_she_gives_is_kept(page):
    typed(page, '- V عند (0, 2)\n\n<div dir="ltr">\n\nV ثم Q\n\n</div>')
    shown(page, 1, "ثم")
    at(page, 1).locator("li").click()
    page.get_by_role("button", name="عرض الشرائح").click()
    expect(slide := page.locator('.kurs-slides [data-cell="hers"]')).to_contain_text("ثم")
    assert drawn(slide) == [leftwards("V", "عند", "(0, 2)"), rightwards("V", "ثم", "Q")]
    page.keyboard.press("Escape")
