"""The labs in real JupyterLab, from phone to projector, and in a long right-to-left language."""

import io
import re
from functools import partial

import numpy as np
import pytest
from matplotlib.colors import to_hex
from PIL import Image
from playwright.sync_api import expect

from tests.helpers.every_lab import NAMES
from tests.helpers.live import shown, workbench
from tests.helpers.pseudo import pseudo
from tests.helpers.screens import FAULTS, box_of, click_tile, resize, settle
from tests.helpers.seen import Seen
from tests.helpers.slides import press
from tools.browser import command, handle

SCREENS = (390, 844), (600, 900), (820, 1180), (1024, 768), (1920, 1080), (1280, 720)
CALLS = [
    *(f"labs.{name}()" for name in NAMES),
    "labs.dashboard(view='Decisions')",
    *(
        f"labs.dashboard(world=WORLDS[{name!r}]())"
        for name in ("robot", "gambler", "cliff", "1,000 by 25")
    ),
    "labs.planning(world=WORLDS['large grid']())",
]
CHANGED = "([box, before]) => box.innerHTML != before"
ROUND_TRIPS = """async () => {
    const {kernel} = jupyterapp.shell.currentWidget.sessionContext.session;
    for (let trip = 0; trip < 3; trip++) {
        await new Promise(requestAnimationFrame);
        await kernel.requestKernelInfo();
    }
}"""


@pytest.fixture(scope="module")
def server(jupyterlab):
    with jupyterlab.new_folder() as apart:
        yield apart


@pytest.fixture(scope="module")
def bench(tab, server):
    with workbench(tab, server):
        yield tab


@pytest.fixture
def page(bench):
    resize(bench, 1280, 720)
    return bench


def redraws(page, lab, act):
    box = lab.locator(".kurs-stage > :first-child")
    before = box.inner_html()
    act()
    page.wait_for_function(CHANGED, arg=[box.element_handle(), before], timeout=60_000)


def slider_moves(page, lab):
    for knob in lab.locator(".noUi-handle").all():
        # To the far end: one step changes nothing in a table that has converged.
        at_bottom = knob.get_attribute("aria-valuenow") == knob.get_attribute("aria-valuemin")
        redraws(page, lab, partial(knob.press, "End" if at_bottom else "Home"))
        yield
        redraws(page, lab, lab.get_by_role("button", name="Reset").click)


@pytest.mark.parametrize("name", NAMES)
def test_every_slider_redraws_and_the_lab_fits_the_window(page, name):
    lab = shown(page, f"labs.{name}()")
    assert lab.evaluate(FAULTS) == []
    heights = [lab.bounding_box()["height"]]
    heights += [lab.bounding_box()["height"] for _move in slider_moves(page, lab)]
    assert heights == sorted(heights)  # or the page could move under the hand
    assert heights[-1] < page.locator(".jp-WindowedPanel-outer").bounding_box()["height"]
    assert lab.get_by_role("alert").count() == 0
    resize(page, *SCREENS[0])
    assert lab.evaluate(FAULTS) == []


@pytest.mark.parametrize("call", CALLS)
def test_no_text_is_small_clipped_or_overlapping_at_any_width(page, call):
    lab = shown(page, call, "xx")
    for size in SCREENS:
        resize(page, *size)
        assert lab.evaluate(FAULTS) == [], size


def test_the_dashboard_fits_a_small_screen_whole_and_fills_a_large_one(page):
    lab, window = shown(page, "labs.dashboard()"), page.locator(".jp-WindowedPanel-outer")
    for _side_panel in "closed", "open":
        assert lab.bounding_box()["height"] < window.bounding_box()["height"]
        command(page, "application:toggle-left-area")
        settle(page)
    resize(page, 1920, 1080)
    assert lab.bounding_box()["width"] * lab.bounding_box()["height"] > 0.6 * 1920 * 1080
    assert lab.bounding_box()["height"] < window.bounding_box()["height"]


@pytest.mark.parametrize("size", [(1280, 720), (390, 844)])
def test_the_pixels_are_where_the_marks_say(page, size):
    resize(page, *size)
    lab = shown(page, "labs.dashboard(state=0)")
    marks, tile_map = (
        Seen(lab.inner_html())["Q table"].tile_maps[2],
        lab.locator(".k-tile-map").nth(2),
    )
    image = np.asarray(Image.open(io.BytesIO(tile_map.screenshot())).convert("RGB")) / 255
    high, wide = (np.array(image.shape[:2]) - 1) / (9, 27)
    for tile in set(range(243)) - {0, 1, 27, 28}:  # those under the picked state's outline
        middle = image[int(0.5 + (tile // 27 + 0.5) * high), int(0.5 + (tile % 27 + 0.5) * wide)]
        assert to_hex(middle) == (marks.full | marks.dots).get(tile, "#ffffff"), tile

    def middle(locator):
        return np.array(locator.evaluate("""node => {
            const range = new Range();
            range.selectNodeContents(node);
            const box = (node.textContent ? range : node).getBoundingClientRect();
            return [box.x + box.width / 2, box.y + box.height / 2];
        }"""))  # fmt: skip

    chart = lab.locator(".k-chart")
    x, y = middle(chart.locator(".k-end"))
    zero, twenty = (middle(chart.locator(f".k-left :text-is('{n}')"))[1] for n in (0, 20))
    assert x == pytest.approx(middle(chart.locator(".k-below :text-is('40')"))[0], abs=1)
    assert 20 * (zero - y) / (zero - twenty) == pytest.approx(20.11, abs=0.5)


def test_dashboard_by_mouse_and_keyboard(page):
    shown(page, "labs.dashboard()")  # a second run is harmless
    lab = shown(page, "labs.dashboard()")
    expect(lab).to_contain_text("488 filled")
    handle(lab, "Exploration").hover()
    page.mouse.down()
    page.mouse.move(700, 300, steps=10)
    expect(lab).to_contain_text("1,237 filled")  # before the button is let go
    page.mouse.up()
    lab.get_by_role("button", name="0.05").click()
    click_tile(lab.locator(".k-tile-map").nth(3), 5, 27, 0, 9)
    lab.get_by_role("button", name="Decisions").click()
    expect(lab.locator(".kurs-picture")).to_contain_text("State (0,0,0,1,2)")
    expect(lab.locator(".kurs-picture")).to_contain_text("46.35")
    handle(lab, "State").press("ArrowRight")
    expect(lab.locator(".kurs-picture")).to_contain_text("State (0,0,0,2,0)")


def test_an_own_world_on_a_tablet(page):
    call = "labs.dashboard(world=WORLDS['robot'](), policy=['wait', 'recharge'])"
    resize(page, 820, 1180)
    lab = shown(page, call)
    for slider, pixels in ("Exploration", 40), ("Step size", 40), ("Sweeps", -150):
        table = lab.locator(".k-tile-map")
        before, knob = table.text_content(), handle(lab, slider)
        knob.hover()
        page.mouse.down()
        page.mouse.move(
            knob.bounding_box()["x"] + pixels,
            knob.bounding_box()["y"],
            steps=8,
        )
        expect(table).not_to_have_text(before)
        page.mouse.up()
        page.evaluate(ROUND_TRIPS)  # or this drag's last picture would pass for the next one's
    click_tile(lab.locator(".k-tile-map"), 2, 3, 1, 2)
    expect(lab.get_by_text("State low", exact=True)).to_be_visible()
    assert re.search(r"img .*low, recharge: \d", lab.aria_snapshot())


@pytest.mark.needs("04-bellman")
def test_right_to_left_changes_no_logic(page):
    lab = shown(page, "labs.dashboard()", "xx")
    assert lab.locator(".k-chart").bounding_box()["x"] > lab.locator(".k-maps").bounding_box()["x"]
    lab.get_by_role("button", name="0.05").click()
    lab.get_by_role("button", name=pseudo("Decisions")).click()
    expect(lab.locator(".k-tile-map")).to_have_count(1)
    click_tile(lab.locator(".k-tile-map"), 5, 27, 0, 9)
    expect(lab.locator(".k-cards .k-lit")).to_contain_text("46.35")
    expect(lab).to_contain_text("14.53")

    lab = shown(page, "labs.bellman()", "xx")
    lab.get_by_label(pseudo("Mistake")).select_option(label=pseudo("valued terminal"))
    expect(lab).to_contain_text("= 1.840")
    goal, tile_map = (lab.locator(part).bounding_box() for part in (".k-tile-map b", ".k-tile-map"))
    assert goal["x"] > tile_map["x"] + tile_map["width"] / 2  # right is still right


@pytest.mark.needs("09-coverage")
def test_many_data_sets_stop_and_leave_the_lab_usable(page):
    lab = shown(page, "labs.many_data_sets(data_sets=500, sweeps=200)")
    redraws(page, lab, lab.get_by_role("button", name="Run many").click)
    lab.get_by_role("button", name="Stop").click()
    expect(lab.get_by_role("button", name="Run many")).to_be_enabled()
    assert 0 < int(re.search(r"(\d+) of 500", lab.inner_text())[1]) < 500
    handle(lab, "Sweeps").press("ArrowLeft")
    expect(lab).to_contain_text("• 0 of 500")


@pytest.mark.needs("07-temporal-difference")
def test_typing_an_answer_and_a_map(page):
    shown(page, "exercises.ask('07-update')")
    page.get_by_label("Answer").fill("12,5")
    page.get_by_label("Answer").press("Enter")
    expect(page.get_by_text("forgot to subtract V")).to_be_visible()
    page.get_by_label("Answer").fill("<i>x</i>")
    page.get_by_role("button", name="Check", exact=True).click()
    expect(page.get_by_text("“<i>x</i>” is not a number")).to_be_visible()
    shown(page, "labs.planning()").get_by_label("My map").fill("S..\n.G")
    expect(page.locator(".kurs-lab").get_by_role("alert")).to_contain_text("has 2 squares")


def test_the_state_slider_follows_a_typed_map(page):
    lab = shown(page, "labs.planning()")
    for text, start in ("S.G", "(0,0)"), ("G...\n...S", "(1,3)"), ("GS.", "(0,1)"):
        lab.get_by_label("My map").fill(text)
        last = len(text.replace("\n", "")) - 1
        expect(handle(lab, "State")).to_have_attribute("aria-valuemax", f"{last}.0")
        page.evaluate(ROUND_TRIPS)  # for the slider to answer back, if it would
        expect(box_of(lab, "State")).to_have_text(start)
        expect(lab.locator(".kurs-picture")).to_contain_text(f"State {start}")


@pytest.mark.needs("04-bellman")
def test_the_early_sweeps_have_room_and_a_key_is_one_move_at_most(page):
    lab = shown(page, "labs.planning()")
    knob = handle(lab, "Sweeps")
    knob.click()
    press(page, "Home")
    expect(lab).to_contain_text("after 0 sweeps")
    start = knob.bounding_box()["x"]
    page.evaluate("""() => {
        window.sent = [];
        jupyterapp.shell.currentWidget.sessionContext.session.kernel.anyMessage.connect(
            (_, { msg, direction }) => direction == 'send' && sent.push(msg.content.data?.state));
    }""")
    for n in range(1, 15):
        press(page, "ArrowRight")
        expect(lab).to_contain_text(f"after {n} sweep")
    assert knob.bounding_box()["x"] - start > 45
    page.wait_for_function("sent.some(state => state?.value == 14)")
    values = [state["value"] for state in page.evaluate("sent") if state]
    assert values == sorted(set(values))
    press(page, *["ArrowRight"] * 50)
    expect(lab).to_contain_text("after 64 sweeps")

    lab = shown(page, "labs.bellman()")
    handle(lab, "Discount").click()
    press(page, "End", *["ArrowLeft"] * 25)
    expect(box_of(lab, "Discount")).to_have_text("0.75")


@pytest.mark.needs("04-bellman")
def test_a_saved_picture_is_not_covered_and_names_its_state(page, server):
    lab = shown(page, "labs.bellman()")
    lab.get_by_role("button", name="SVG").click()
    words = lab.get_by_text("Saved as").bounding_box()
    assert words["y"] + words["height"] <= lab.locator(".kurs-picture").bounding_box()["y"]
    assert "State: (0,0)" in next(server.folder.glob("*.svg")).read_text("utf-8")
