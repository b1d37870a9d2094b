"""The labs' pictures in a browser, at the ends of their controls and in each language."""

import pytest

from kurs import labs, words
from kurs.plots import Rows, web
from kurs.plots.panels import figure
from kurs.plots.picture import Picture
from tests.helpers.every_lab import NAMES, corners
from tests.helpers.screens import FAULTS


@pytest.fixture(scope="module")
def blank(browser):
    with browser.new_page() as page:
        page.add_style_tag(content=web.STYLE)
        yield page


def faults_of(page, picture, width):
    html = f'<main style="font-family: DejaVu Sans; width: {width}px">{picture.html()}</main>'
    page.evaluate("html => void (document.body.innerHTML = html)", html)
    return page.evaluate(f"({FAULTS})(document.body.firstChild)")


@pytest.mark.parametrize("name", NAMES)
@pytest.mark.parametrize("language", words.languages())
def test_no_text_is_small_clipped_or_overlapping(blank, name, language):
    """The languages share out twelve corners."""
    turn, turns = words.languages().index(language), len(words.languages())
    with words.speaking(language):
        lab = getattr(labs, name)()
        for index, settings in enumerate(corners(lab, 12)):
            if index * turns // 12 != turn:
                continue
            lab.set(**settings)
            assert faults_of(blank, lab.picture, (1100, 280, 800)[index % 3]) == [], settings


@pytest.mark.needs("12-online-control")
def test_the_cliffs_largest_values_fit_a_narrow_phone(blank):
    lab = labs.cliff(view="Q tables", exploration=1, step_size=0.5, episodes=500)
    assert faults_of(blank, lab.picture, 280) == []


@pytest.mark.parametrize("count", [1, 3, 4, 9])
@pytest.mark.parametrize("width", [200, 280, 400, 1100])
def test_a_table_fits_with_each_number_whole_and_under_its_header(blank, count, width):
    row = ["Expected SARSA", *[figure("−123,456")] * count]
    table = Rows("", ["", *"abcdefghi"[:count]], [row, row])
    assert faults_of(blank, Picture([table]), width) == []
    header, *rows = blank.evaluate("""[...document.querySelectorAll('tr')].map(
        row => [...row.cells].map(cell => cell.getBoundingClientRect().toJSON()))""")
    for name, *cells in rows:
        assert name["width"] > 30
        assert [cell["right"] for cell in cells] == [cell["right"] for cell in header[1:]]
        assert width < 1100 or {cell["top"] for cell in cells} == {name["top"]}
    assert blank.evaluate(
        "[...document.querySelectorAll('bdi')].every(n => n.getClientRects().length == 1)"
    )
