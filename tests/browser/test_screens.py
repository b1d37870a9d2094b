"""The labs in real JupyterLab, from phone to projector, and in a long right-to-left language."""

import io
import re

import numpy as np
import pytest
from matplotlib.colors import to_hex
from PIL import Image
from playwright.sync_api import expect

from kurs import labs, words
from kurs.plots import web
from tests.helpers.course import ROOT
from tests.helpers.every_lab import NAMES, corners
from tests.helpers.pseudo import pseudo, pseudo_language
from tests.helpers.screens import FAULTS, click_tile
from tests.helpers.seen import Seen
from tools.browser import command, handle, jupyter, notebook, show_cell, write_notebook

START = f"""import sys
sys.path.append({str(ROOT)!r})
from kurs import labs, words
from tests.worlds import WORLDS
"""
CALLS = [f"labs.{name}()" for name in NAMES] + [
    "labs.dashboard(view='Decisions')",
    *(
        f"labs.dashboard(world=WORLDS[{name!r}]())"
        for name in ("robot", "gambler", "cliff", "1,000 by 25")
    ),
    "labs.planning(world=WORLDS['large grid']())",
]


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with jupyter(tmp_path_factory.mktemp("screens")) as running:
        yield running


def shown(page, call):
    lab = show_cell(page, call).locator(".kurs-lab")
    lab.locator(".k-panel .k-head").first.wait_for(state="attached")
    return lab


def resize(page, width, height):
    page.set_viewport_size({"width": width, "height": height})
    page.wait_for_timeout(500)


@pytest.mark.parametrize("language", [*words.languages(), "xx"])
def test_no_text_is_small_clipped_or_overlapping_at_any_width(browser, server, tmp_path, language):
    with pseudo_language(tmp_path):
        folder = str(tmp_path) if language == "xx" else None
    start = START + f"words.use({language!r}, {folder!r})"
    write_notebook(server.folder / f"{language}.ipynb", [start, *CALLS])
    faults = {}
    with notebook(browser, server, f"{language}.ipynb") as page:
        for size in (1280, 720), (390, 844), (600, 900), (820, 1180), (1024, 768), (1920, 1080):
            resize(page, *size)
            faults |= {(call, size): shown(page, call).evaluate(FAULTS) for call in CALLS}
    assert {where: found for where, found in faults.items() if found} == {}


@pytest.mark.parametrize("name", NAMES)
@pytest.mark.parametrize("language", words.languages())
def test_nor_at_the_ends_of_the_controls(browser, name, language):
    with words.speaking(language), browser.new_page() as page:
        lab = getattr(labs, name)()
        for index, settings in enumerate(corners(lab, 12)):
            lab.set(**settings)
            look = f"font-family: DejaVu Sans; width: {(1100, 280, 800)[index % 3]}px"
            page.set_content(
                f'<style>{web.STYLE}</style><main style="{look}">{lab.picture.html()}</main>'
            )
            assert page.locator("main").evaluate(FAULTS) == [], settings


def test_the_dashboard_fits_a_small_screen_whole_and_fills_a_large_one(browser, server):
    write_notebook(server.folder / "fit.ipynb", [START, "labs.dashboard()"])
    with notebook(browser, server, "fit.ipynb") as page:
        lab, window = shown(page, "labs.dashboard()"), page.locator(".jp-WindowedPanel-outer")
        for _side_panel in "closed", "open":
            assert lab.bounding_box()["height"] < window.bounding_box()["height"]
            command(page, "application:toggle-left-area")
            page.wait_for_timeout(500)
        resize(page, 1920, 1080)
        assert lab.bounding_box()["width"] * lab.bounding_box()["height"] > 0.6 * 1920 * 1080
        assert lab.bounding_box()["height"] < window.bounding_box()["height"]


@pytest.mark.parametrize("size", [(1280, 720), (390, 844)])
def test_the_pixels_are_where_the_marks_say(browser, server, size):
    write_notebook(server.folder / "pixels.ipynb", [START, "labs.dashboard(state=0)"])
    with notebook(browser, server, "pixels.ipynb") as page:
        resize(page, *size)
        lab = shown(page, "labs.dashboard(")
        marks, tile_map = (
            Seen(lab.inner_html())["Q table"].tile_maps[2],
            lab.locator(".k-tile-map").nth(2),
        )
        image = np.asarray(Image.open(io.BytesIO(tile_map.screenshot())).convert("RGB")) / 255
        high, wide = (np.array(image.shape[:2]) - 1) / (9, 27)
        for tile in set(range(243)) - {0, 1, 27, 28}:  # those under the picked state's outline
            middle = image[
                int(0.5 + (tile // 27 + 0.5) * high), int(0.5 + (tile % 27 + 0.5) * wide)
            ]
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


def test_an_own_world_on_a_tablet(browser, server):
    call = "labs.dashboard(world=WORLDS['robot'](), policy=['wait', 'recharge'])"
    write_notebook(server.folder / "own.ipynb", [START, call])
    with notebook(browser, server, "own.ipynb") as page:
        resize(page, 820, 1180)
        lab = shown(page, call)
        for slider in "Exploration", "Step size", "Sweeps":
            table = lab.locator(".k-tile-map")
            before, knob = table.text_content(), handle(lab, slider)
            knob.hover()
            page.mouse.down()
            page.mouse.move(
                knob.bounding_box()["x"] + 40 * (-1) ** (slider == "Sweeps"),
                knob.bounding_box()["y"],
                steps=8,
            )
            expect(table).not_to_have_text(before)
            page.mouse.up()
        click_tile(lab.locator(".k-tile-map"), 2, 3, 1, 2)
        expect(lab.get_by_text("State low", exact=True)).to_be_visible()
        assert re.search(r"img .*low, recharge: \d", lab.aria_snapshot())


def test_right_to_left_changes_no_logic(browser, server, tmp_path):
    with pseudo_language(tmp_path):
        start = START + f"words.use('xx', {str(tmp_path)!r})"
    write_notebook(server.folder / "rtl.ipynb", [start, "labs.dashboard()", "labs.bellman()"])
    with notebook(browser, server, "rtl.ipynb") as page:
        lab = shown(page, "labs.dashboard()")
        assert (
            lab.locator(".k-chart").bounding_box()["x"] > lab.locator(".k-maps").bounding_box()["x"]
        )
        lab.get_by_role("button", name="0.05").click()
        lab.get_by_role("button", name=pseudo("Decisions")).click()
        expect(lab.locator(".k-tile-map")).to_have_count(1)
        click_tile(lab.locator(".k-tile-map"), 5, 27, 0, 9)
        expect(lab.locator(".k-cards .k-lit")).to_contain_text("46.35")
        expect(lab).to_contain_text("14.53")

        lab = shown(page, "labs.bellman()")
        lab.get_by_label(pseudo("Mistake")).select_option(label=pseudo("valued terminal"))
        expect(lab).to_contain_text("= 1.840")
        goal, tile_map = (
            lab.locator(part).bounding_box() for part in (".k-tile-map b", ".k-tile-map")
        )
        assert goal["x"] > tile_map["x"] + tile_map["width"] / 2  # right is still right


def test_a_lab_answers_while_a_later_cell_runs_and_says_when_it_is_busy(browser, server):
    gate = server.folder / "open"
    slow = f"""import os, time
from kurs.labs import controls
from kurs.labs.lab import Lab
from kurs.plots import Text
def wait():
    while not os.path.exists({str(gate)!r}):
        time.sleep(0.05)
def draw(n):
    if n == 2:
        wait()
    return [Text(f"n is {{n}}", [])]
Lab("Slow", draw, {{"n": controls.slider("N", 0, 0, 5)}})"""
    write_notebook(server.folder / "slow.ipynb", [slow, "wait()"])
    with notebook(browser, server, "slow.ipynb", run=False) as page:
        try:
            page.evaluate("void jupyterapp.commands.execute('notebook:run-all-cells')")
            lab = shown(page, "Lab(")
            page.wait_for_timeout(1000)
            handle(lab, "N").press("ArrowRight")
            expect(lab).to_contain_text("n is 1")
            handle(lab, "N").press("ArrowRight")
            expect(lab.get_by_role("status")).to_have_text("Working…")
        finally:
            gate.touch()
        expect(lab).to_contain_text("n is 2")
        expect(lab.get_by_role("status")).to_have_count(0)
