"""Where characters and boxes are drawn, in real JupyterLab, in a right-to-left notebook."""

import pytest
from nbformat.v4 import new_output
from playwright.sync_api import expect

import kurs
from kurs import words
from kurs.language import texts
from kurs.plots.panels import Rows
from kurs.plots.picture import Picture
from tests.helpers import slides
from tests.helpers.order import drawn, leftwards, lines, rightwards
from tests.helpers.screens import resize
from tests.helpers.slides import PANEL, cell, code, press
from tools.browser import command, new_page, opened

pytestmark = pytest.mark.needs("ar")

PROSE = """## قيمة V(0,0)

TD تبدأ من −50 مع `f(x)[0]` وتنتهي.

- بند قصير

> نص مقتبس $a - b$

| عنوان عريض جدا | رقم |
|:--|--:|
| صف | −3.5 |

<details><summary>جواب</summary>

نص

</details>"""
CODE = 'names = ["نص", "رقم", 300]  # من −50 حتى (0,1)'
CODE_AS_DRAWN = rightwards('names = ["', "نص", '", "', "رقم", '", 300]  #') + leftwards(
    "من", "−50", "حتى", "(0,1)"
)
PRINTED = "V* عند (0, 1) هي -0.52 بعد 1\u202f458 و 5 ± 0.3\n[1, -2]\n['نص', 'رقم', 300]\n"
BESIDE = {"options": {"mode": "split-right"}, "kernelPreference": {"canStart": False}}


def shown(data, **metadata):
    return new_output("display_data", data, metadata=metadata)


def write(server, name, **metadata):
    """Unrun and untrusted, as a lesson is when it is first opened."""
    with words.speaking("ar"):
        prose, heading = texts.directed(PROSE), texts.directed("## جدول")
        header = ["V(0,0) من −50", "متوسط / حد / نسبة"]
        table = kurs.Table(
            header, [[-1.5, "1.20 / -3.40 / 5%"], [120.5, "5 ± 0.3"]], "TD عند (0,1)"
        )
        still = Picture([Rows("", header, [])], 30)._repr_mimebundle_()[0]
        outputs = {
            "code": new_output("stream", text=PRINTED),
            "listing": shown({"text/markdown": f"```python\n{CODE}\n```"}),
            "table": shown({"text/html": table._repr_html_()}),
            "still": shown(still),
            "error": new_output(
                "error", ename="E", evalue="", traceback=["\x1b[31mE\x1b[39m: عند -5 فقط"]
            ),
        }
    cells = [cell("prose", source=prose), cell("heading", source=heading)]
    for kind, output in outputs.items():
        cells.append(code(kind, None, CODE if kind == "code" else kind))
        cells[-1].outputs = [output]
    cells.append(cell("answer", source="جوابي هو TD"))
    return slides.write(server, name, cells, **metadata)


def in_arabic():
    with words.speaking("ar"):
        return texts.about_the_language()


@pytest.fixture
def page(tab, server):
    with opened(tab, server, write(server, "ar.ipynb", kurs=in_arabic()), kernel=False):
        resize(tab, 1280, 1800)
        tab.get_by_text("جوابي").last.wait_for()
        yield tab


def within(page, index, selector):
    found = page.locator(".jp-Cell:visible").nth(index).locator(selector).first
    found.wait_for()
    return found


def right_of(locator):
    box = locator.bounding_box()
    return box["x"] + box["width"]


def check_prose(prose):
    prose.locator("mjx-math").wait_for()  # the last thing to be drawn
    edge = right_of(prose.locator("p").first)
    assert edge > right_of(prose) - 30
    assert drawn(prose.locator("h2")) == [leftwards("قيمة", "V(0,0)")]
    assert drawn(prose.locator("p").first) == [
        leftwards("TD", "تبدأ من", "−50", "مع", "f(x)[0]", "وتنتهي.")
    ]
    for tag, indent in {"h2": 0, "p": 0, "li": 50, "blockquote": 80, "summary": 30}.items():
        assert -1 < edge - lines(prose.locator(tag).first)[0]["right"] <= indent + 1, tag
    assert right_of(prose.locator("li")) < edge - 10  # which leaves room for its bullet
    assert right_of(prose.locator("table")) == pytest.approx(edge, abs=1)
    (head,), (first,), (second,) = map(lines, prose.locator("th:first-child, td").all())
    assert first["right"] == pytest.approx(head["right"], abs=1) and second["right"] < head["left"]
    symbols = prose.locator("mjx-math mjx-mi")
    assert right_of(symbols.first) < right_of(symbols.last)
    expect(prose.locator("blockquote")).to_have_css("border-left-width", "0px")


def check_printed(printed):
    sentence, numbers, names = lines(printed)
    assert sentence["text"] == leftwards(
        "V*", "عند", "(0, 1)", "هي", "-0.52", "بعد", "1458", "و", "5 ± 0.3"
    )
    assert names["text"] == rightwards("['", "نص", "', '", "رقم", "', 300]")
    assert sentence["right"] > 1100 and numbers["left"] < 200 and names["left"] < 200


def test_prose(page):
    check_prose(within(page, 0, ".jp-RenderedMarkdown"))
    heading = within(page, 1, "h2")  # its letters fit in its box, which is all that shows
    assert heading.evaluate("h => h.scrollHeight <= h.clientHeight")
    (answer,) = lines(within(page, 7, ".jp-RenderedMarkdown"))
    assert answer["text"] == leftwards("جوابي هو", "TD") and answer["right"] > 1100


def test_printed_lines_are_turned_on_the_screen_and_not_in_the_file(page):
    check_printed(within(page, 2, ".jp-RenderedText"))
    assert drawn(within(page, 6, ".jp-RenderedText")) == [leftwards("E", ": عند", "-5", "فقط")]
    assert page.evaluate(f"{PANEL}.model.toJSON().cells[2].outputs[0].text") == PRINTED


def test_code_keeps_its_order_and_its_characters(page):
    listing = within(page, 3, "pre code:has(bdi)")
    assert drawn(within(page, 2, ".cm-content:has(bdi)")) == drawn(listing) == [CODE_AS_DRAWN]
    assert listing.text_content().strip() == CODE


def test_a_table_and_a_still_sit_at_the_right(page):
    output = within(page, 4, ".jp-RenderedHTML")
    (title,), table = lines(output.locator("p")), output.locator("table")
    assert title["text"] == leftwards("TD", "عند", "(0,1)")
    assert drawn(table) == [
        leftwards("V(0,0)", "من", "−50", "متوسط / حد / نسبة"),
        leftwards("-1.500", "1.20", "/", "-3.40", "/", "5%"),
        leftwards("120.500", "5 ± 0.3"),
    ]
    assert len({round(lines(td)[0]["right"]) for td in table.locator("td:first-child").all()}) == 1
    assert min(title["right"], right_of(table), right_of(within(page, 5, "img"))) > 1180


def test_slides_turn_but_their_keys_do_not(page):
    page.get_by_role("button", name="عرض الشرائح").click()
    show = page.get_by_role("region", name="الشرائح")
    assert press(page, "Home") == ["prose"]
    expect(show.get_by_role("status")).to_have_text("الشريحة 1 من 2")
    check_prose(on_slide(show, "prose"))
    back, forth = (show.get_by_role("button", name=name) for name in ("السابق", "التالي"))
    assert right_of(forth) < right_of(back) < 640
    assert press(page, "ArrowRight", "PageDown") == ["heading", "code"]
    check_printed(on_slide(show, "code").locator(".jp-RenderedText"))
    assert drawn(show.locator(".kurs-slides-code:has(bdi)")) == [CODE_AS_DRAWN]
    assert press(page, "ArrowLeft") == ["heading"]
    press(page, "Escape")


def on_slide(show, name):
    return show.locator(f'[data-cell="{name}"]')


def test_typing_in_a_new_cell(page):
    within(page, 7, ".jp-InputPrompt").click()
    command(page, "notebook:insert-cell-below")
    editor = within(page, 8, ".cm-content")
    editor.click()
    page.keyboard.type(CODE)
    assert drawn(editor) == [CODE_AS_DRAWN]
    word = editor.get_by_text("رقم").bounding_box()
    page.mouse.click(word["x"] + word["width"] - 1, word["y"] + word["height"] / 2)
    press(page, "ArrowLeft")  # past the first letter, wherever at the word's edge the click landed
    page.keyboard.type("ب")
    source = page.evaluate(f"{PANEL}.content.activeCell.model.sharedModel.source")
    assert source == CODE.replace("رقم", "ربقم")


@pytest.mark.needs("07-temporal-difference")
def test_a_live_card_sits_at_the_right(tab, server):
    source = "import kurs.exercises; kurs.use_language('ar'); kurs.exercises.ask('07-update')"
    name = slides.write(server, "card.ipynb", [code("card", None, source)], kurs=in_arabic())
    with opened(tab, server, name) as page:
        page.locator(".kurs-card input").wait_for()
        assert right_of(page.locator(".kurs-card")) > 1180


def test_notebooks_side_by_side_keep_their_own_words_and_direction(page, server):
    odd = {"Present": "<i>Sunum</i>", "Slide {slide} of {slides}": "<b>{slides}</b>: {slide}"}
    for name in write(server, "odd.ipynb", kurs={"words": odd}), write(server, "en.ipynb"):
        command(page, "docmanager:open", path=server.path(name), **BESIDE)
    resize(page, 3000, 1200)
    for label in "عرض الشرائح", "<i>Sunum</i>", "Present":
        expect(page.locator(".jp-ToolbarButtonComponent-label", has_text=label)).to_be_visible()
    english = page.locator(".jp-NotebookPanel", has_text="Present")
    expect(english.locator(".jp-RenderedText").first).to_have_js_property("textContent", PRINTED)
    assert english.locator(".cm-content bdi, pre bdi").count() == 0
    expect(english.locator("blockquote")).to_have_css("border-right-width", "0px")
    page.get_by_text("<i>Sunum</i>").click()
    expect(page.locator(".kurs-slides [role=status]")).to_have_text("<b>2</b>: 1")


def test_notebook_7_is_set_out_and_presented_too(browser, server):
    with new_page(browser) as page:
        page.set_viewport_size({"width": 1280, "height": 1800})
        page.goto(server.address("notebooks", write(server, "seven.ipynb", kurs=in_arabic())))
        check_prose(within(page, 0, ".jp-RenderedMarkdown"))
        assert drawn(within(page, 2, ".cm-content:has(bdi)")) == [CODE_AS_DRAWN]
        assert drawn(within(page, 3, "pre code:has(bdi)")) == [CODE_AS_DRAWN]
        page.get_by_role("button", name="عرض الشرائح").click()
        assert press(page, "PageDown") == ["heading"]
        press(page, "Escape")
        expect(page.locator(".jp-Cell").nth(1)).to_be_focused()
