"""Panels in a right-to-left language, on paper and in a browser."""

import numpy as np
import pytest
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.font_manager import FontProperties
from matplotlib.textpath import TextPath

from kurs import labs, words
from kurs.labs.saving import captioned
from kurs.language.direction import rest_in_order
from kurs.plots import web
from kurs.plots.lettering import length, wrapped
from kurs.plots.panels import Bar, Bars, Card, Cards, Column, Curves, Rows, Series, Text, figure
from kurs.plots.picture import Picture
from kurs.plots.scales import Axis
from tests.helpers.every_lab import NAMES
from tests.helpers.order import drawn, leftwards
from tests.helpers.paper import misplaced

pytestmark = pytest.mark.needs("ar")
UNMARKED = dict.fromkeys(range(0x2066, 0x206A))
SENTENCE, AS_DRAWN = "V(0,0) من −50 فقط", leftwards("V(0,0)", "من", "−50", "فقط")


@pytest.fixture(autouse=True)
def arabic():
    with words.speaking("ar"):
        yield


def boxes(picture):
    page = picture.figure()
    renderer = FigureCanvasAgg(page).get_renderer()
    return page, {
        text.get_text().translate(UNMARKED): text.get_window_extent(renderer) for text in page.texts
    }


def test_a_page_is_mirrored_but_not_what_has_an_order_of_its_own():
    axis = Axis.over([0, 9])
    table = Rows("عنوان", ["اسم", "قيمة"], [["صف", "−1.5"], ["سطر", "120.5"]])
    bars = Bars("", axis, [Bar("شريط", [(3, "#2b7fd9")], "3.0")])
    curves = Curves("", axis, axis, [Series([0, 9], [0, 9], "أول"), Series([0], [0], "ثان")])
    cards = Cards("", [Card(["A"]), Card(["B"])]), Cards("", [Card(["C"]), Card(["D"])], 5, True)
    page, at = boxes(Picture([Column(table, bars), Column(curves), *cards]))
    for right, left in (
        ("اسم", "قيمة"),
        ("قيمة", "أول"),
        ("أول", "ثان"),
        ("شريط", "3.0"),
        "AB",
        "DC",
    ):
        assert at[right].x0 > at[left].x1, (right, left)
    assert at["عنوان"].x1 == pytest.approx(at["صف"].x1, abs=1) and at["صف"].x1 > 0.98 * page.bbox.x1
    assert at["−1.5"].x1 == pytest.approx(at["120.5"].x1, abs=1)
    bar, chart = page.axes
    assert at["3.0"].x1 < bar.bbox.x0 < bar.bbox.x1 < at["شريط"].x0 and chart.bbox.x1 < at["3.0"].x0
    for ax in page.axes:
        assert np.diff(ax.transData.transform([(0, 0), (9, 0)])[:, 0]) > 0


@pytest.mark.slow
def test_no_text_of_a_saved_lab_is_cut_off_or_overlaps():
    found = {name: misplaced(captioned(getattr(labs, name)()).figure()) for name in NAMES}
    assert not any(found.values()), found


@pytest.mark.parametrize("strong", [False, True])
@pytest.mark.parametrize("text", ["مُعَدَّل الاستكشاف", "في \u2066V(0,0)\u2069 تعلم بسيط"])
def test_joined_letters_are_measured_as_they_are_drawn(text, strong):
    font = FontProperties(family="DejaVu Sans", weight="bold" if strong else "normal")
    ink = TextPath((0, 0), text, size=100, prop=font).get_extents().width / 100
    assert length(text, strong) == pytest.approx(ink + 0.15, abs=0.15)


def test_wrapping_keeps_a_number_whole_and_ends_each_stretch():
    assert list(wrapped("من \u2068كل \u20661\u202f458 + 2\u2069\u2069 خطوة", 1)) == [
        "من",
        "\u2068كل\u2069",
        "\u2068\u20661\u202f458\u2069\u2069",
        "\u2068\u2066+\u2069\u2069",
        "\u2068\u20662\u2069\u2069",
        "خطوة",
    ]


def test_marks_are_added_only_where_there_are_none():
    marked = "\u2068نص \u2066−1\u2069 آخر\u2069: \u2066\u20685\u2069 ± \u20683\u2069\u2069"
    assert rest_in_order(f"{marked} من −2") == f"{marked} من \u2066−2\u2069"


def test_a_pdf_has_marked_lines_as_shapes(tmp_path):
    """As text, matplotlib would move the letter after each mark."""
    path = Picture([Text("", [SENTENCE])]).save(tmp_path / "a.pdf")
    assert b"DejaVu" not in path.read_bytes()


@pytest.mark.slow
def test_a_lessons_own_words_read_the_same_live_and_in_a_saved_svg(browser, tmp_path):
    axis = Axis.over([0, 9], label=SENTENCE)
    cells = ["(0,0,1,1,0)", "5 ± 0.3", figure("Q(نص) = −1")]
    picture = Picture(
        [Rows(SENTENCE, [SENTENCE], [cells]), Curves("", axis, Axis.over([0, 9]), [])]
    )
    expected = [AS_DRAWN, AS_DRAWN, "(0,0,1,1,0)", "5±0.3", "Q(صن)=−1", AS_DRAWN]
    page = browser.new_page()
    page.set_content(f"<style>{web.STYLE}</style>{picture.html()}")
    live = [line for each in page.locator("b, th, td, .k-across").all() for line in drawn(each)]
    page.goto(picture.save(tmp_path / "a.svg").as_uri())
    saved = [line for each in page.locator("text").all() for line in drawn(each)]
    page.close()
    assert live == expected
    assert sorted(line for line in saved if not line.isdigit()) == sorted(expected)
