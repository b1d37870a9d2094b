"""Live labs and cards on slides, with a clicker's keys and a mouse."""

import re

import pytest
from playwright.sync_api import expect

from tests.helpers.screens import resize
from tests.helpers.slides import (
    CLICKERS,
    TOUCHES,
    code,
    lab_cells,
    needs_the_labs,
    on_slide,
    pages_after,
    present,
    press,
    touch,
    turn_to,
    write,
)
from tools.browser import handle, opened

pytestmark = needs_the_labs


@pytest.fixture(scope="module")
def live(tab, jupyterlab):
    """One slide for each lab and card, run and being presented."""
    cells = [code("start", "slide", "from kurs import exercises, labs"), *lab_cells()]
    with (
        jupyterlab.new_folder() as server,
        opened(tab, server, write(server, "labs.ipynb", cells)) as page,
    ):
        present(page)
        yield page


def test_the_left_edge_of_an_output_takes_clicks(live):
    pages_after(
        live, "predict", lambda card: touch(live, card.get_by_role("radio").last), CLICKERS[1:]
    )
    card = on_slide(live, "predict")
    expect(card.get_by_role("radio").last).to_be_checked()
    card = turn_to(live, "code")
    touch(live, card.get_by_role("button", name="Hint"))
    expect(card).to_contain_text("Hint 1:")
    lab = turn_to(live, "dispatch")
    touch(live, lab.get_by_role("button", name="Visit A1"))
    expect(lab.get_by_role("textbox")).to_have_value(re.compile("1"))


def test_a_clicker_pages_after_a_choice_from_a_menu(live):
    """Firefox's menus cannot be driven. test_keys.py has the other controls, in both browsers."""
    pages_after(live, *TOUCHES["menu"], CLICKERS[1:3])


def test_a_text_box_types_and_the_page_keys_still_page(live):
    box = turn_to(live, "number").get_by_label("Answer")
    box.click()
    assert press(live, *"b.f", "Space", "ArrowLeft", "ArrowLeft", "1", "ArrowRight") == ["number"]
    expect(box).to_have_value("b.1f ")
    assert press(live, "Escape", "ArrowRight") == ["code"]
    pages_after(live, "number", lambda _: box.click(), CLICKERS[::2])
    number = turn_to(live, "dashboard").get_by_label("Data set")
    pages_after(live, "dashboard", lambda _: touch(live, number), CLICKERS[::2])

    lines = turn_to(live, "planning").get_by_label("My map")
    lines.fill("S.\n.G")
    assert press(live, "ArrowUp", "ArrowDown") == ["planning"]
    assert press(live, "End", "ArrowDown") == ["predict"]


def test_a_control_that_tab_reached_is_worked_by_keys(live):
    lab = turn_to(live, "bellman")
    lab.get_by_role("button", name="Reset").click()  # other tests have touched it
    press(live, "PageDown", "PageUp")
    knob = handle(lab, "Step cost")
    press(live, "Tab")
    expect(knob).to_be_focused()
    assert press(live, "Home", "ArrowRight", "ArrowUp") == ["bellman"]
    expect(lab).to_contain_text("= 0.920")
    assert press(live, "PageDown", "ArrowLeft", "ArrowLeft") == ["dashboard"]
    assert press(live, "ArrowRight", "Tab", "Escape", "ArrowRight") == ["dispatch"]
    press(live, "PageUp", "Tab")
    knob.click()
    assert press(live, "ArrowRight") == ["dispatch"]

    card = turn_to(live, "code")
    press(live, "Tab", "Tab", "Space")
    expect(card).to_contain_text("def backup")


def test_slides_grow_with_the_screen(live):
    def heights():
        lab = turn_to(live, "dashboard").locator(".kurs-lab")
        expect(lab).to_be_in_viewport(ratio=1)
        sizes = [lab.bounding_box()["height"]]
        sizes.append(turn_to(live, "code").get_by_role("button").first.bounding_box()["height"])
        press(live, "End")
        return [*sizes, on_slide(live, "end").locator("p").bounding_box()["height"]]

    small = heights()
    resize(live, 1920, 1080)
    large = heights()
    resize(live, 1280, 720)
    assert min(b / a for a, b in zip(small, large, strict=True)) > 1.4
