"""Real clicks and key presses in labs and cards, in Chromium and in Firefox."""

import json
import re
from contextlib import nullcontext

import pytest
from playwright.sync_api import expect

from tests.helpers.live import run, shown, workbench
from tests.helpers.screens import box_of, click_tile, settle
from tests.helpers.slides import (
    CLICKERS,
    TOUCHES,
    lab_cells,
    needs_the_labs,
    pages_after,
    present,
    press,
    touch,
    turn_to,
)
from tools.browser import handle, load_empty, new_page

COMMANDS = ["r", "d", "d", "a", "b", "m", "x", "1", "0", "0", "ArrowLeft", "ArrowLeft", "ArrowUp"]
NOTEBOOK = """() => {
    const { content, model } = jupyterapp.shell.currentWidget;
    const cells = content.widgets.map(({ model }) => [model.type, model.executionCount]);
    return [cells, content.activeCellIndex, content.mode, !!document.querySelector('.jp-Dialog')];
}"""


@pytest.fixture(scope="module")
def server(jupyterlab):
    with jupyterlab.new_folder() as apart:
        yield apart


@pytest.fixture(scope="module")
def page(each_browser, browser, tab, server):
    with nullcontext(tab) if each_browser is browser else new_page(each_browser) as page:
        if page is not tab:
            load_empty(page, server)
        page.evaluate("""() => jupyterapp.commands.commandExecuted.connect((_, { id }) => {
            window.commands?.push(id);
        })""")
        with workbench(page, server, lab_cells()):
            yield page


def keeps_keys(page, box, keys=(*COMMANDS, "Enter", "Space")):
    before = page.evaluate(NOTEBOOK)
    page.evaluate("window.commands = []")
    press(page, *keys)
    settle(page)
    assert (page.evaluate("window.commands"), page.evaluate(NOTEBOOK)) == ([], before)
    assert box.evaluate("box => box.contains(document.activeElement)")
    assert box.evaluate("box => getComputedStyle(box).outlineStyle") != "none"


@pytest.mark.needs("01-returns")
def test_keys_stay_in_every_kind_of_control(page):
    lab = shown(page, "labs.dashboard()")
    for target in (
        lab.get_by_role("button", name="Decisions"),
        lab.get_by_role("button", name="0.05"),
        handle(lab, "State"),
        lab.locator(".slider-container").first,
        box_of(lab, "Sweeps"),
        lab.get_by_role("spinbutton"),
        lab.locator(".k-tile-map").first,
    ):
        target.click()
        keeps_keys(page, lab)
    lab = shown(page, "labs.dispatch()")
    for target in lab.locator(".k-head b").first, lab.get_by_label("Moves"):
        target.click()
        keeps_keys(page, lab)


@pytest.mark.needs("04-bellman")
def test_the_control_gets_its_keys(page):
    lab = shown(page, "labs.bellman()")
    handle(lab, "State").click()
    press(page, "Tab", "Tab")
    keeps_keys(page, lab, ["r", "a", "n"])
    expect(lab.get_by_label("Policy").locator(":checked")).to_have_text("random")
    keeps_keys(page, lab, COMMANDS)

    lab = shown(page, "labs.planning()")
    lab.get_by_label("In place").click()
    keeps_keys(page, lab)
    expect(lab.get_by_label("In place")).not_to_be_checked()
    lab.locator(".slider-container").first.click()
    press(page, "Home", "ArrowRight")
    expect(lab).to_contain_text("Values after 1 sweep")


@pytest.mark.needs("07-temporal-difference")
def test_a_card_keeps_its_keys_when_its_button_is_disabled(page):
    card = shown(page, "exercises.ask('07-predict')")
    card.get_by_role("radio").first.click()
    keeps_keys(page, card, [*COMMANDS, "ArrowDown", "Space"])
    card.get_by_role("button", name="Commit").click()
    expect(card.get_by_role("radio").first).to_be_disabled()
    keeps_keys(page, card, COMMANDS)

    card = shown(page, "exercises.ask('07-update')")
    card.get_by_label("Answer").click()
    keeps_keys(page, card)
    hint = card.get_by_role("button", name="Hint")
    hint.click()
    press(page, *["Enter"] * 4)
    expect(hint).to_be_disabled()
    keeps_keys(page, card, COMMANDS)
    page.mouse.click(*(hint.bounding_box()[axis] + 5 for axis in "xy"))
    keeps_keys(page, card, COMMANDS)


@pytest.mark.needs("09-coverage")
def test_so_does_a_lab(page):
    lab = shown(page, "labs.many_data_sets(data_sets=500, sweeps=200)")
    for name in "Run many", "Stop":
        lab.get_by_role("button", name=name).click()
        expect(lab.get_by_role("button", name=name)).to_be_disabled()
        keeps_keys(page, lab, ["d", "d", "b"])


@pytest.mark.needs("01-returns")
@pytest.mark.parametrize("where", [".k-head b", "input[type=text]"])
def test_saving_and_the_side_panel_still_work_and_escape_leaves(page, server, where):
    lab = shown(page, "labs.dispatch()")
    lab.locator(where).first.click()
    cells, index, *_ = page.evaluate(NOTEBOOK)
    with page.expect_response(lambda r: r.request.method == "PUT" and "bench.ipynb" in r.url):
        press(page, "Control+s")
    for collapsed in "false", "true":
        lab.locator(where).first.click()
        press(page, "Control+b")
        page.wait_for_function(f"jupyterapp.shell.leftCollapsed == {collapsed}")
    saved = json.loads((server.folder / "bench.ipynb").read_text("utf-8"))
    assert saved["cells"][0]["execution_count"]

    lab.locator(where).first.click()
    press(page, "Escape", "ArrowUp")
    page.wait_for_function(f"({NOTEBOOK})()[1] == {index - 1}")
    lab.locator(where).first.click()
    press(page, "Shift+Enter")
    page.wait_for_function(f"({NOTEBOOK})()[1] == {index + 1}")
    assert page.evaluate(NOTEBOOK)[0] == cells  # and nothing was run again


@pytest.mark.needs("04-bellman")
@pytest.mark.parametrize("language", ["en", "xx"])
def test_arrows_move_the_picked_state_as_drawn_in_either_direction_of_writing(page, language):
    lab = shown(page, "labs.bellman()", language)
    click_tile(lab.locator(".k-tile-map"), 1, 3, 1, 3)
    state = lab.locator(".kurs-state .widget-readout")
    expect(state).to_have_text("(1,1)")
    before = lab.locator(".k-picked").evaluate("e => e.getBoundingClientRect().x")
    press(page, "ArrowLeft", "ArrowLeft", "ArrowDown")
    expect(state).to_have_text("(2,0)")
    expect(lab.locator(".k-picked")).to_have_attribute("d", re.compile("^M0 2h"))
    assert lab.locator(".k-picked").evaluate("e => e.getBoundingClientRect().x") < before
    press(page, "ArrowRight", "ArrowRight", "ArrowUp")  # the goal cannot be picked
    expect(state).to_have_text("(1,1)")


def typed(page, box, text, then="Enter"):
    box.click()
    if box.evaluate("box => box.matches('input')"):
        press(page, "Control+a")
    press(page, "Backspace")
    page.keyboard.type(text)
    press(page, then)


@pytest.mark.needs("04-bellman")
def test_a_sliders_box_shows_what_is_drawn(page):
    lab = shown(page, "labs.planning()")
    box, note = box_of(lab, "Sweeps"), lab.locator(".kurs-note")
    for text, then, value, words in (
        ("137", "Enter", 137, ""),
        ("2,7", "Enter", 3, "Sweeps is now 3, the nearest that it offers."),
        ("900", "Tab", 200, "Sweeps goes from 0 to 200, so it is now 200."),
        ("<b>x", "Enter", 200, re.compile("“<b>x” is not a number")),
        ("", "Tab", 200, ""),
        ("17", "Tab", 17, ""),
        ("55", "Escape", 17, ""),
    ):
        typed(page, box, text, then)
        expect(note).to_have_text(words)
        expect(lab).to_contain_text(f"Values after {value} sweeps")
        expect(box).to_have_text(str(value))

    lab = shown(page, "labs.bellman()")
    box_of(lab, "Discount").click()
    page.keyboard.type("0,9\n")
    expect(box_of(lab, "Discount")).to_have_text("0.90")
    expect(lab).to_contain_text("= 0.591")


@pytest.mark.needs("09-coverage", "10-beyond-the-table")
def test_the_boxes_of_uneven_sliders_and_counters(page):
    lab = shown(page, "labs.dashboard()")
    handle(lab, "State").click()
    page.keyboard.type("00012\n")
    expect(lab.locator(".kurs-picture")).to_contain_text("State (0,0,0,1,2)")
    typed(page, box_of(lab, "State"), "00013")
    expect(lab).to_contain_text("“00013” is not a state")
    expect(box_of(lab, "State")).to_have_text("(0,0,0,1,2)")

    lab = shown(page, "labs.beyond_the_table()")
    for name, text, value in ("Linear step size", "0,5", "0.5"), ("Episodes", "95", "100"):
        before = lab.locator(".kurs-picture").inner_text()
        typed(page, box_of(lab, name), text)
        expect(box_of(lab, name)).to_have_text(value)
        expect(lab.locator(".kurs-picture")).not_to_have_text(before, use_inner_text=True)

    lab = shown(page, "labs.many_data_sets(data_sets=500, sweeps=200)")
    box = lab.get_by_role("spinbutton")
    for text, then, value in (
        ("2.7", "Enter", 3),
        ("", "Tab", 3),
        ("1e2", "Tab", 100),
        ("7", "Escape", 100),
        ("900", "Enter", 499),
        ("8", "ArrowUp", 9),
    ):
        typed(page, box, text, then)
        expect(lab.get_by_text(f"Data set {value}", exact=True)).to_be_visible()
        expect(box).to_have_value(str(value))


@needs_the_labs
def test_a_clicker_pages_whatever_was_touched(page):
    run(page, "start", "dashboard", "bellman", "predict", "number", "code")
    present(page)
    for touched in "slider", "button", "tile", "code":
        pages_after(page, *TOUCHES[touched], CLICKERS[1::2])
    pages_after(page, "number", lambda card: card.get_by_label("Answer").click(), CLICKERS[::2])
    card = turn_to(page, "predict")
    touch(page, card.get_by_role("radio").last)
    touch(page, card.get_by_role("button", name="Commit"))
    expect(card.get_by_role("button", name="Commit")).to_be_disabled()
    assert press(page, "ArrowRight") == ["number"]  # though the button that had the focus is dead
    press(page, "Escape")
