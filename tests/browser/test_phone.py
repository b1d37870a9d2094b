"""A link to a lesson, opened on a phone in JupyterLab as it comes."""

import re
from contextlib import contextmanager
from urllib.parse import quote
from uuid import uuid4

import pytest
from playwright.sync_api import expect

from tests.helpers.slides import cell, write
from tools.browser import PATIENCE, command

NEWS = "official Jupyter news"
# How wide the lesson in front is, and whether anything lies over any part of it.
VIEW = """() => {
    const lesson = window.jupyterapp.shell.currentWidget.content.node;
    const {left, right, top, bottom, width} = lesson.getBoundingClientRect();
    for (let x = left + 5; x < right - 5; x += 20) for (let y = top + 5; y < bottom - 5; y += 20)
        if (!lesson.contains(document.elementFromPoint(x, y))) return 0;
    return width / innerWidth;
}"""


def asking_about_news(route):
    """The tests' server has answered that question, and a student's has not."""
    reply = route.fetch()
    route.fulfill(
        response=reply, body=re.sub(r'(fetchNews\\?": ?\\?")false', r"\1none", reply.text())
    )


@contextmanager
def following_a_link(browser, server, width, height, *, touch=True, **about):
    for name, other in ("one", "two"), ("two", "one"):
        cells = [cell("prose", source=f"# Lesson {name}\n\n[To {other}]({other}.ipynb)")]
        write(server, f"{name}.ipynb", cells, kurs=about)
    size = {"width": width, "height": height}
    with browser.new_page(viewport=size, is_mobile=touch, has_touch=touch) as page:
        page.set_default_timeout(PATIENCE)
        page.route("**/lab/api/settings**", asking_about_news)
        place = f"lab/workspaces/{uuid4().hex}/tree/{quote(server.path('one.ipynb'))}"
        page.goto(f"{server.url}{place}?token={server.token}")
        started(page)
        yield page
        page.unroute_all(behavior="wait")


def started(page):
    page.get_by_text(NEWS).wait_for(state="attached")
    page.wait_for_selector("#jupyterlab-splash", state="detached")


def check_readable(page, name):
    expect(page.get_by_role("heading", name=f"Lesson {name}")).to_be_visible()
    page.wait_for_function(f"({VIEW})() > 0.75", timeout=30_000)
    expect(page.get_by_text(NEWS)).to_be_hidden()


def files(page):
    return page.locator("#filebrowser")


def open_the_files(page):
    page.locator('.jp-SideBar [data-id="filebrowser"]').tap()
    expect(files(page)).to_be_visible()


@pytest.mark.parametrize(
    ("width", "height", "direction"), [(390, 844, "ltr"), (390, 844, "rtl"), (844, 390, "ltr")]
)
def test_a_lesson_is_readable_however_she_comes_to_it(browser, server, width, height, direction):
    with following_a_link(browser, server, width, height, direction=direction) as page:
        check_readable(page, "one")
        page.get_by_role("link", name="To two").tap()
        check_readable(page, "two")
        for name in "one", "one":  # the second time, it is in front already
            open_the_files(page)
            files(page).get_by_text(f"{name}.ipynb").dblclick()
            check_readable(page, name)
        with page.expect_response(lambda r: "api/workspaces" in r.url and r.status == 204):
            open_the_files(page)
        page.reload()
        started(page)
        check_readable(page, "one")


def test_she_can_use_the_side_panel_and_still_hears_of_trouble(browser, server):
    with following_a_link(browser, server, 390, 844) as page:
        check_readable(page, "one")
        open_the_files(page)
        files(page).get_by_text("two.ipynb").tap()
        stays = {"autoClose": False}
        command(page, "apputils:notify", message="The disk is full", type="error", options=stays)
        expect(page.get_by_text("The disk is full")).to_be_visible()
        expect(files(page)).to_be_visible()
        page.set_viewport_size({"width": 1280, "height": 720})
        expect(page.get_by_text(NEWS)).to_be_visible()  # nothing was answered for her


def test_a_desktop_is_left_as_it_is_and_its_layout_fits_a_phone_later(browser, server):
    with following_a_link(browser, server, 1280, 720, touch=False) as page:
        expect(page.get_by_text(NEWS)).to_be_visible()
        page.get_by_role("link", name="To two").click()
        expect(page.get_by_role("heading", name="Lesson two")).to_be_visible()
        expect(files(page)).to_be_visible()
        with page.expect_response(lambda r: "split-area" in (r.request.post_data or "")):
            page.evaluate("""() => {
                const {shell} = window.jupyterapp;
                const [one, two] = [...shell.widgets('main')].filter(each => each.context);
                shell.add(two, 'main', {mode: 'split-right', ref: one.id});
            }""")
        page.set_viewport_size({"width": 390, "height": 844})
        page.reload()
        started(page)
        check_readable(page, "two")
