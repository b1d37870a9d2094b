"""A clicker in Firefox. Apart from the other slide tests, as one thread drives one browser."""

import pytest
from playwright.sync_api import expect

from tests.helpers.slides import (
    CLICKERS,
    TOUCHES,
    pages_after,
    present,
    press,
    touch,
    turn_to,
    write_labs,
)
from tools.browser import jupyter, notebook
from tools.firefox import find_firefox, firefox


@pytest.mark.skipif(not find_firefox(), reason="no Firefox on PATH or in KURS_FIREFOX")
def test_a_clicker_pages_whatever_was_touched(tmp_path):
    with (
        jupyter(tmp_path) as server,
        firefox() as browser,
        notebook(browser, server, write_labs(server, "labs.ipynb")) as page,
    ):
        present(page)
        for touched in "slider", "button", "tile", "code":
            pages_after(page, *TOUCHES[touched], CLICKERS[1::2])
        pages_after(page, "number", lambda card: card.get_by_label("Answer").click(), CLICKERS[::2])
        card = turn_to(page, "predict")
        touch(page, card.get_by_role("radio").last)
        touch(page, card.get_by_role("button", name="Commit"))
        expect(card.get_by_role("button", name="Commit")).to_be_disabled()
        assert press(page, "ArrowRight") == ["number"]
