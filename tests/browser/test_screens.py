"""The labs' pictures in a browser, at the ends of their controls and in each language."""

import pytest

from kurs import labs, words
from kurs.plots import web
from tests.helpers.every_lab import NAMES, corners
from tests.helpers.screens import FAULTS


@pytest.fixture(scope="module")
def blank(browser):
    with browser.new_page() as page:
        page.add_style_tag(content=web.STYLE)
        yield page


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
            look = f"font-family: DejaVu Sans; width: {(1100, 280, 800)[index % 3]}px"
            html = f'<main style="{look}">{lab.picture.html()}</main>'
            blank.evaluate("html => void (document.body.innerHTML = html)", html)
            assert blank.evaluate(f"({FAULTS})(document.body.firstChild)") == [], settings
