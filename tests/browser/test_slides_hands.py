"""A presenter's hands on a slide's lab or card: dragging, typing, and the clicker afterwards."""

from contextlib import nullcontext

import pytest
from playwright.sync_api import expect

from tests.helpers.live import workbench
from tests.helpers.screens import box_of
from tests.helpers.slides import cell, code, on_slide, present, press, slides
from tools.browser import command, handle, load_empty, new_page

pytestmark = pytest.mark.needs(
    "01-returns", "05-dynamic-programming", "07-temporal-difference", "12-online-control"
)
# The stop lies between two steps, so a copy without it offers other values.
ODD = """sliders = {"x": controls.slider("Step size", 0.1, 0, 1, 0.1, stops=[(0.5, 0.25)])}
Lab("Odd", lambda x: [Text("At", [f"{x:.2f}"])], sliders)"""
CALLS = {
    "bias": "labs.maximisation_bias()",
    "odd": ODD,
    "dashboard": "labs.dashboard()",
    "dispatch": "labs.dispatch()",
    "number": "exercises.ask('07-update')",
    "planning": "labs.planning()",
}
ORDER = [*CALLS, "end"]


@pytest.fixture(scope="module")
def page(each_browser, browser, tab, jupyterlab):
    """As in a long lesson, the notebook has never been scrolled to its own copies of the labs."""
    words = [cell(f"words{n}", "skip", "Words.\n\n" * 20) for n in range(24)]
    labs = [code(name, "slide", call) for name, call in CALLS.items()]
    cells = [*words[:12], *labs, *words[12:], cell("end", "slide")]
    with (
        jupyterlab.new_folder() as server,
        nullcontext(tab) if each_browser is browser else new_page(each_browser) as page,
    ):
        if page is not tab:
            load_empty(page, server)
        with workbench(page, server, cells):
            command(page, "notebook:run-all-cells")
            present(page)
            yield page


def turn_to(page, name):
    slides(page).click(position={"x": 5, "y": 5})
    press(page, "End", *["PageUp"] * ORDER[::-1].index(name))
    on_slide(page, name).locator(".k-head, .kurs-card button").first.wait_for()
    return on_slide(page, name)


@pytest.mark.parametrize("name", ["bias", "odd"])
def test_a_slider_follows_a_drag_along_its_whole_track(page, name):
    """The notebook beneath has a second copy of it."""
    lab = turn_to(page, name)
    knob, seen = handle(lab, "Step size"), []
    track = knob.locator("xpath=ancestor::*[contains(@class, 'noUi-base')]").bounding_box()
    knob.hover()
    page.mouse.down()
    for place in range(-1, 42):
        page.mouse.move(track["x"] + track["width"] * place / 40, track["y"])
        seen.append(float(box_of(lab, "Step size").inner_text()))
    page.mouse.up()
    assert seen == sorted(seen) and seen[0] <= 0.01 and seen[-1] == 1 and len(set(seen)) > 9


def clicker_works(page, name):
    press(page, "b")
    expect(slides(page)).to_contain_class("kurs-slides-blank")
    assert press(page, "b", "ArrowRight") == [ORDER[ORDER.index(name) + 1]]
    assert press(page, "ArrowLeft") == [name]


@pytest.mark.parametrize(
    ("name", "find", "text", "result"),
    [
        ("planning", lambda lab: box_of(lab, "Sweeps"), "17", "Values after 17 sweeps"),
        ("planning", lambda lab: box_of(lab, "Sweeps"), "x", "“x” is not a number"),
        ("dashboard", lambda lab: lab.get_by_label("Data set"), "2.7", "Data set is now 3"),
        ("dispatch", lambda lab: lab.get_by_label("Moves"), "35", "A5"),
        ("number", lambda card: card.get_by_label("Answer"), "123", "123 is not it"),
    ],
    ids=["slider", "mistyped", "counter", "text", "answer"],
)
def test_enter_gives_the_keys_back_to_the_clicker(page, name, find, text, result):
    slide = turn_to(page, name)
    find(slide).click(position={"x": 6, "y": 10})
    press(page, "Control+a")
    page.keyboard.type(f"{text}\n")
    expect(slide).to_contain_text(result)
    clicker_works(page, name)


def test_so_does_a_click_on_a_counters_arrow(page):
    box = turn_to(page, "dashboard").get_by_label("Data set")
    before, size = int(box.input_value()), box.bounding_box()
    box.click(position={"x": 6, "y": 10})
    box.click(position={"x": size["width"] - 12, "y": size["height"] / 2 - 4})
    expect(box).to_have_value(str(before + 1))
    clicker_works(page, "dashboard")


def test_a_new_line_or_a_move_to_another_box_keeps_the_keys(page):
    lines = turn_to(page, "planning").get_by_label("My map")
    lines.fill("S")
    page.keyboard.type(".\n.G")
    expect(lines).to_have_value("S.\n.G")

    lab = turn_to(page, "dashboard")
    lab.get_by_label("Data set").click(position={"x": 6, "y": 10})
    press(page, "Control+a", "7")
    box_of(lab, "Sweeps").click()
    page.keyboard.type("12\n")
    expect(box_of(lab, "Sweeps")).to_have_text("12")
    expect(lab.get_by_label("Data set")).to_have_value("7")
