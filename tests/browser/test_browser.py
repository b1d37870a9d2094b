"""The lessons in real JupyterLab."""

import re
from functools import partial
from urllib.error import HTTPError
from urllib.request import ProxyHandler, build_opener

import nbformat
import psutil
import pytest
from playwright.sync_api import expect

from kurs import words
from kurs.words import _
from kurs.work.lessons import lessons, place_of
from tests.helpers.course import LESSONS
from tests.helpers.screens import FAULTS, click_tile
from tests.helpers.slides import present, press, slides
from tools.browser import command, handle, jupyter, notebook, show_cell, write_notebook

PICTURE = ".kurs-picture"
CHANGED = "([box, before]) => box.innerHTML != before"
DRAWN = """() => [...document.querySelectorAll('.kurs-slides-shown :is(img, .kurs-lab)')]
    .every(part => part.complete || part.querySelector('.k-head'))"""
OVERFLOW = "box => [box.scrollWidth - box.clientWidth, box.scrollHeight - box.clientHeight]"


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with jupyter(tmp_path_factory.mktemp("lessons")) as running:
        yield running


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
        redraws(page, lab, lab.get_by_role("button", name=_("Reset")).click)


def every_cell_is_shown_and_fits(page, cells):
    steps = []
    for cell in cells:
        starts = cell.metadata.slideshow.slide_type == "slide"
        steps.append([cell.id] if starts else [*steps[-1], cell.id])
    assert [press(page), *(press(page, "PageDown") for _step in steps[1:])] == steps
    summary = re.findall("^## (.*)", "\n".join(cell.source for cell in cells[-3:]), re.M)[-1]
    expect(slides(page).get_by_role("heading", name=summary)).to_be_in_viewport()
    overflows = {}
    for step in reversed(steps):
        assert press(page) == step
        page.wait_for_function(DRAWN)
        overflows[" ".join(step)] = slides(page).locator(".kurs-slides-face").evaluate(OVERFLOW)
        press(page, "PageUp")
    assert {step: pixels for step, pixels in overflows.items() if any(pixels)} == {}


@pytest.mark.parametrize("number", range(1, len(LESSONS)), ids=[path.stem for path in LESSONS[1:]])
@pytest.mark.parametrize("language", words.languages())
def test_every_slider_redraws_and_every_slide_fits(browser, server, language, number):
    path = lessons(language)[number]
    cells = nbformat.read(path, 4).cells
    calls = [c.source for c in cells if re.fullmatch(r"labs\.(?!source)\w+\(.*\)", c.source)]
    assert calls
    name = place_of(language) + path.name
    with words.speaking(language), notebook(browser, server, name) as page:
        for call in calls:
            lab = show_cell(page, call).locator(".kurs-lab")
            lab.locator(PICTURE).wait_for()
            assert lab.evaluate(FAULTS) == []
            heights = [lab.bounding_box()["height"] for _move in slider_moves(page, lab)]
            assert heights == sorted(heights)  # or the page could move under the hand
            assert heights[-1] < page.locator(".jp-WindowedPanel-outer").bounding_box()["height"]
            assert lab.get_by_role("alert").count() == 0
        assert page.locator('[data-mime-type="application/vnd.jupyter.stderr"]').count() == 0

        page.locator(".jp-MarkdownCell").first.click()
        present(page)
        every_cell_is_shown_and_fits(page, cells)


def test_an_unrun_lesson_shows_its_labs_as_pictures(browser, server):
    with notebook(browser, server, LESSONS[8].name, run=False) as page:
        picture = show_cell(page, "labs.q_table()").locator("img")
        expect(picture).to_be_visible()
        assert picture.evaluate("img => img.naturalWidth") > 1000
        present(page)
        expect(slides(page).locator(".kurs-slides-shown img")).to_be_in_viewport(ratio=1)
        press(page, "Home")
        every_cell_is_shown_and_fits(page, nbformat.read(LESSONS[8], 4).cells)


def test_dashboard_by_mouse_and_keyboard(browser, server):
    write_notebook(server.folder / "dash.ipynb", ["from kurs import labs\nlabs.dashboard()"])
    with notebook(browser, server, "dash.ipynb") as page:
        command(page, "notebook:run-all-cells")  # a second run is harmless
        lab = page.locator(".kurs-lab")
        expect(lab).to_contain_text("488 filled")
        handle(lab, "Exploration").hover()
        page.mouse.down()
        page.mouse.move(700, 300, steps=30)
        expect(lab).to_contain_text("1,237 filled")  # before the button is let go
        page.mouse.up()
        lab.get_by_role("button", name="0.05").click()
        click_tile(lab.locator(".k-tile-map").nth(3), 5, 27, 0, 9)
        lab.get_by_role("button", name="Decisions").click()
        expect(lab.locator(PICTURE)).to_contain_text("State (0,0,0,1,2)")
        expect(lab.locator(PICTURE)).to_contain_text("46.35")
        handle(lab, "State").press("ArrowRight")
        expect(lab.locator(PICTURE)).to_contain_text("State (0,0,0,2,0)")


def test_many_data_sets_stop_and_leave_the_lab_usable(browser, server):
    code = "from kurs import labs\nlabs.many_data_sets(data_sets=500, sweeps=200)"
    write_notebook(server.folder / "many.ipynb", [code])
    with notebook(browser, server, "many.ipynb") as page:
        lab = page.locator(".kurs-lab")
        redraws(page, lab, lab.get_by_role("button", name="Run many").click)
        lab.get_by_role("button", name="Stop").click()
        expect(lab.get_by_role("button", name="Run many")).to_be_enabled()
        assert 0 < int(re.search(r"(\d+) of 500", lab.inner_text())[1]) < 500
        handle(lab, "Sweeps").press("ArrowLeft")
        expect(lab).to_contain_text("• 0 of 500")


def test_typing_an_answer_and_a_map(browser, server):
    cells = ["from kurs import exercises, labs\nexercises.ask('07-update')", "labs.planning()"]
    write_notebook(server.folder / "typed.ipynb", cells)
    with notebook(browser, server, "typed.ipynb") as page:
        page.get_by_label("Answer").fill("12,5")
        page.get_by_label("Answer").press("Enter")
        expect(page.get_by_text("forgot to subtract V")).to_be_visible()
        page.get_by_label("Answer").fill("<i>x</i>")
        page.get_by_role("button", name="Check", exact=True).click()
        expect(page.get_by_text("“<i>x</i>” is not a number")).to_be_visible()
        page.get_by_label("My map").fill("S..\n.G")
        expect(page.locator(".kurs-lab").get_by_role("alert")).to_contain_text("has 2 squares")


def test_the_server_wants_its_token_and_listens_on_loopback(server):
    with pytest.raises(HTTPError, match="403"):
        build_opener(ProxyHandler({})).open(f"{server.url}api/contents")
    sockets = psutil.Process(server.pid).net_connections()
    assert {s.laddr.ip for s in sockets if s.status == psutil.CONN_LISTEN} == {"127.0.0.1"}
