"""Real clicks and key presses in labs and cards, in Chromium and in Firefox."""

import json
import re

import pytest
from playwright.sync_api import expect

from tests.helpers.course import ROOT
from tests.helpers.pseudo import pseudo_language
from tests.helpers.screens import click_tile
from tools.browser import handle, jupyter, notebook, show_cell, write_notebook

CELLS = [
    f"""import os, sys, time
sys.path.append({str(ROOT)!r})
from kurs import exercises, labs, words
from kurs.labs import controls
from kurs.labs.lab import Lab
from kurs.plots import Text
def slowly(n):
    while n and not os.path.exists("done"):
        time.sleep(0.05)
    return [Text(f"n is {{n}}", [])]""",
    "labs.bellman()",
    "labs.dashboard()",
    "labs.planning()",
    "labs.beyond_the_table()",
    "labs.dispatch()",
    "labs.many_data_sets(data_sets=500, sweeps=200)",
    "Lab('Slow', slowly, {'n': controls.slider('N', 0, 0, 5)}, prompt=False)",
    "exercises.ask('07-update')",
    "exercises.ask('07-predict')",
]
COMMANDS = ["r", "d", "d", "a", "b", "m", "x", "1", "0", "0", "ArrowLeft", "ArrowLeft", "ArrowUp"]
NOTEBOOK = """() => {
    const { content, model } = jupyterapp.shell.currentWidget;
    const cells = content.widgets.map(({ model }) => [model.type, model.executionCount]);
    return [cells, content.activeCellIndex, content.mode, !!document.querySelector('.jp-Dialog')];
}"""


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with jupyter(tmp_path_factory.mktemp("keys")) as running:
        yield running


@pytest.fixture(scope="module")
def page(each_browser, server, tmp_path_factory):
    """One notebook for all the tests, since it takes longer to open than they take to run."""
    with pseudo_language(folder := tmp_path_factory.mktemp("language")):
        last = f"words.use('xx', {str(folder)!r})\nlabs.bellman(discount=1)"
    name = f"{folder.name}/keys.ipynb"  # a folder of its own, for answers of its own
    (server.folder / folder.name).mkdir()
    write_notebook(server.folder / name, [*CELLS, last, "words.use('en')"])
    with notebook(each_browser, server, name) as opened:
        opened.set_default_timeout(30_000)
        opened.folder = server.folder / folder.name
        opened.evaluate("""() => jupyterapp.commands.commandExecuted.connect((_, { id }) => {
            window.commands?.push(id);
        })""")
        yield opened


def shown(page, call):
    box = show_cell(page, call).locator(".kurs-lab, .kurs-card")
    box.locator("button").first.wait_for()
    if call.startswith("labs."):
        box.locator(".k-head").first.wait_for(state="attached")
        box.locator(".kurs-tools button").first.click()  # Reset
    if call == "labs.dispatch()":
        box.get_by_role("button", name="Start afresh").click()
    page.wait_for_timeout(300)
    return box


def box_of(lab, name):
    return lab.locator(f'.widget-slider:has(label:text-is("{name}")) .widget-readout')


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)


def keeps_keys(page, box, keys=(*COMMANDS, "Enter", "Space")):
    before = page.evaluate(NOTEBOOK)
    page.evaluate("window.commands = []")
    press(page, *keys)
    page.wait_for_timeout(100)
    assert (page.evaluate("window.commands"), page.evaluate(NOTEBOOK)) == ([], before)
    assert box.evaluate("box => box.contains(document.activeElement)")
    assert box.evaluate("box => getComputedStyle(box).outlineStyle") != "none"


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


def test_a_card_keeps_its_keys_when_its_button_is_disabled(page):
    card = shown(page, "07-predict")
    card.get_by_role("radio").first.click()
    keeps_keys(page, card, [*COMMANDS, "ArrowDown", "Space"])
    card.get_by_role("button", name="Commit").click()
    expect(card.get_by_role("radio").first).to_be_disabled()
    keeps_keys(page, card, COMMANDS)

    card = shown(page, "07-update")
    card.get_by_label("Answer").click()
    keeps_keys(page, card)
    hint = card.get_by_role("button", name="Hint")
    hint.click()
    press(page, *["Enter"] * 4)
    expect(hint).to_be_disabled()
    keeps_keys(page, card, COMMANDS)
    page.mouse.click(*(hint.bounding_box()[axis] + 5 for axis in "xy"))
    keeps_keys(page, card, COMMANDS)


def test_so_does_a_lab(page):
    lab = shown(page, "labs.many_data_sets(")
    for name in "Run many", "Stop":
        lab.get_by_role("button", name=name).click()
        expect(lab.get_by_role("button", name=name)).to_be_disabled()
        keeps_keys(page, lab, ["d", "d", "b"])


@pytest.mark.parametrize("where", [".k-head b", "input[type=text]", ".widget-readout"])
def test_saving_and_the_side_panel_still_work_and_escape_leaves(page, where):
    lab = shown(page, "labs.dispatch()")
    lab.locator(where).first.click()
    cells, index, *_ = page.evaluate(NOTEBOOK)
    with page.expect_response(lambda r: r.request.method == "PUT" and "keys.ipynb" in r.url):
        press(page, "Control+s")
    for collapsed in "false", "true":
        lab.locator(where).first.click()
        press(page, "Control+b")
        page.wait_for_function(f"jupyterapp.shell.leftCollapsed == {collapsed}")
    saved = json.loads((page.folder / "keys.ipynb").read_text("utf-8"))
    assert saved["cells"][0]["execution_count"]

    lab.locator(where).first.click()
    press(page, "Escape", "ArrowUp")
    page.wait_for_function(f"({NOTEBOOK})()[1] == {index - 1}")
    shown(page, "labs.dispatch()").locator(where).first.click()
    press(page, "Shift+Enter")
    page.wait_for_function(f"({NOTEBOOK})()[1] == {index + 1}")
    assert page.evaluate(NOTEBOOK)[0] == cells  # and nothing was run again


@pytest.mark.parametrize("call", ["labs.bellman()", "labs.bellman(discount=1)"])
def test_arrows_move_the_picked_state_as_drawn_in_either_direction_of_writing(page, call):
    lab = shown(page, call)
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

    lab = shown(page, "labs.many_data_sets(")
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


def test_the_state_slider_follows_a_typed_map(page):
    lab = shown(page, "labs.planning()")
    for text, start in ("S.G", "(0,0)"), ("G...\n...S", "(1,3)"), ("GS.", "(0,1)"):
        lab.get_by_label("My map").fill(text)
        last = len(text.replace("\n", "")) - 1
        expect(handle(lab, "State")).to_have_attribute("aria-valuemax", f"{last}.0")
        page.wait_for_timeout(300)  # for the slider to answer back, if it would
        expect(box_of(lab, "State")).to_have_text(start)
        expect(lab.locator(".kurs-picture")).to_contain_text(f"State {start}")


def test_the_early_sweeps_have_room_and_a_key_is_one_message(page):
    lab = shown(page, "labs.planning()")
    knob = handle(lab, "Sweeps")
    knob.click()
    press(page, "Home")
    expect(lab).to_contain_text("after 0 sweeps")
    start = knob.bounding_box()["x"]
    page.evaluate("""() => {
        window.sent = [];
        jupyterapp.shell.currentWidget.sessionContext.session.kernel.anyMessage.connect(
            (_, { msg }) => msg.content.comm_id && sent.push(msg.content.data.method));
    }""")
    for n in range(1, 15):
        press(page, "ArrowRight")
        expect(lab).to_contain_text(f"after {n} sweep")
    assert knob.bounding_box()["x"] - start > 45
    assert page.evaluate("sent") == ["update", "echo_update", "update"] * 14
    press(page, *["ArrowRight"] * 50)
    expect(lab).to_contain_text("after 64 sweeps")

    lab = shown(page, "labs.bellman()")
    handle(lab, "Discount").click()
    press(page, "End", *["ArrowLeft"] * 25)
    expect(box_of(lab, "Discount")).to_have_text("0.75")


def test_a_saved_picture_is_not_covered_and_names_its_state(page):
    lab = shown(page, "labs.bellman()")
    lab.get_by_role("button", name="SVG").click()
    words = lab.get_by_text("Saved as").bounding_box()
    assert words["y"] + words["height"] <= lab.locator(".kurs-picture").bounding_box()["y"]
    assert "State: (0,0)" in next(page.folder.glob("*.svg")).read_text("utf-8")


def test_the_old_picture_fades_while_the_lab_is_busy(page):
    lab = shown(page, "'Slow'")
    picture = lab.locator(".kurs-stage > :first-child")
    try:
        handle(lab, "N").click()
        press(page, "End")
        expect(lab.get_by_role("status")).to_have_text("Working…")
        expect(picture).to_have_css("opacity", "0.3")
    finally:
        (page.folder / "done").touch()
    expect(picture).to_have_text("n is 5")
    expect(picture).to_have_css("opacity", "1")
