"""Presenting in real JupyterLab, with a clicker's keys and a mouse."""

import base64
import io
import re

from nbformat.v4 import new_raw_cell
from PIL import Image
from playwright.sync_api import expect

from tests.helpers.slides import (
    CLICKERS,
    PANEL,
    cell,
    code,
    on_slide,
    present,
    press,
    slides,
    write,
)
from tools.browser import IDLE, command, opened


def is_black(page):
    return Image.open(io.BytesIO(page.screenshot())).convert("L").getextrema() == (0, 0)


def png(size):
    Image.new("L", (size, size)).save(file := io.BytesIO(), "png")
    return base64.b64encode(file.getvalue()).decode()


MARKED = [
    cell("a"),
    cell("b", "fragment"),
    cell("c", "-"),
    cell("d", "", "# A heading, in a notebook that has marks"),
    cell("note", "notes"),
    code("empty", "slide", ""),
    cell("e", "fragment", "$x^2$ ![dot](attachment:dot.png)"),
    cell("skipped", "skip"),
    cell("raw", "fragment", make=new_raw_cell),
    code("f", "subslide", "secret = 1", jupyter={"source_hidden": True}),
    cell("g"),
]
MARKED[6].attachments = {"dot.png": {"image/png": png(7)}}


def test_marks_keys_and_buttons(tab, server):
    steps = [["a"], [*"abcd"], ["e"], [*"fg"]]
    with opened(tab, server, write(server, "marked.ipynb", MARKED), kernel=False) as page:
        command(page, "apputils:notify", message="Some news", options={"autoClose": 600_000})
        expect(news := page.get_by_text("Some news")).to_be_visible()
        present(page)
        assert news.is_hidden()
        for forwards, backwards in CLICKERS:
            assert [press(page, forwards) for _ in steps] == [*steps[1:], steps[-1]]
            assert [press(page, backwards) for _ in steps] == [*steps[-2::-1], steps[0]]
        for button, slide in ("Next", 1), ("Next", 2), ("Next", 3), ("Previous", 2):
            slides(page).get_by_role("button", name=button).click()
            expect(slides(page).get_by_role("status")).to_have_text(f"Slide {slide} of 3")
        expect(on_slide(page, "e").locator("mjx-container")).to_be_visible()
        expect(on_slide(page, "e").locator("img")).to_have_js_property("naturalWidth", 7)
        assert "secret" not in slides(page).text_content()

        for blank, wake in ("b", "b"), (".", "PageDown"):
            assert not is_black(page)
            press(page, blank)
            assert is_black(page)
            assert press(page, wake) == ["e"]
        press(page, "F5")
        page.wait_for_function("document.fullscreenElement")
        slides(page).get_by_role("button", name="Leave").click()
        page.wait_for_function("!document.fullscreenElement")
        expect(news).to_be_visible()
        command(page, "apputils:dismiss-notification")


def test_a_tall_slide_scrolls_before_it_turns(tab, server):
    lines = "\n\n".join(f"Line {number}." for number in range(50))
    cells = [cell("a", None, "# A"), cell("tall", None, lines), cell("b", None, "## B")]
    with opened(tab, server, write(server, "tall.ipynb", cells), kernel=False) as page:
        present(page)
        in_view = """slides => [...slides.querySelectorAll('p')].filter(line => {
            const {x, top, bottom} = line.getBoundingClientRect();
            return [top + 1, bottom - 1].every(y => document.elementFromPoint(x + 1, y) == line);
        }).map(line => line.textContent)"""
        for key, end in ("PageDown", "b"), ("PageUp", "a"):
            read = set()
            for _ in range(6):
                if press(page, key) == [end]:
                    break
                read |= set(slides(page).evaluate(in_view))
            assert press(page) == [end] and len(read) == 50
        press(page, "PageDown")
        page.mouse.move(600, 300)
        page.mouse.wheel(0, 5000)
        expect(slides(page).get_by_text("Line 49.")).to_be_in_viewport()


def test_no_key_or_click_edits_the_notebook(tab, server):
    cells = [
        cell("a", "slide", "# A"),
        code("b", "fragment", "print('line\\n' * 5)"),
        cell("c", "slide", "# C", **{"jp-MarkdownHeadingCollapsed": True}),
        cell("d", "fragment"),
    ]
    path = server.folder / write(server, "kept.ipynb", cells)
    with opened(tab, server, path.name, run=False) as page:
        page.locator(".jp-CodeCell .cm-content").click()
        command(page, "notebook:run-cell")  # to its end, which comes after its output
        expect(page.locator(".jp-OutputArea-output")).to_contain_text("line")
        command(page, "docmanager:save")
        saved = path.read_bytes()
        page.locator(".jp-CodeCell .cm-content").click()
        press(page, "Shift+F5")
        keys = [*"bbaxddzmry1", "Enter", "x", "Delete", "Shift+Enter", "Alt+Enter", "Shift+M"]
        keys += ["Control+Shift+ArrowLeft", "Control+Shift+ArrowDown", "Control+z", "Alt+w"]
        for turn, shown in ([], ["a", "b"]), (["End"], ["c", "d"]):
            assert press(page, *turn, *keys) == shown
            for x in 5, 40, 70, 300:
                for y in 15, 40, 100, 160:
                    page.mouse.dblclick(x, y)
            assert press(page, *keys, *["Shift+Tab"] * 8, "d", "d", "x") == shown
            page.mouse.click(5, 5)
        press(page, "ArrowLeft", "ArrowLeft", "End", "Escape")
        expect(slides(page)).to_have_count(0)
        expect(page.locator(".jp-Cell.jp-mod-active")).to_be_focused()
        assert not page.evaluate(f"{PANEL}.model.dirty")
        command(page, "docmanager:save")
        assert path.read_bytes() == saved
        assert press(page, "F5") == ["c", "d"]


def test_leaving_to_run_a_cell_and_coming_back(tab, server):
    cells = [cell(f"s{n}", "slide", f"# Slide {n}" + "\n\nWords." * 6) for n in range(9)]
    cells.insert(6, code("sum", "fragment", "6 * 7"))
    with opened(tab, server, write(server, "back.ipynb", cells)) as page:
        page.evaluate("addEventListener('keydown', key => window.reloads = !key.defaultPrevented)")
        assert press(page, "F5") == [] and page.evaluate("reloads")
        present(page)
        assert press(page) == ["s0"]  # though Run All selects the last cell
        assert press(page, *["PageDown"] * 2, "Escape") == []
        expect(page.get_by_role("heading", name="Slide 2")).to_be_in_viewport()
        assert press(page, "F5") == ["s2"] and not page.evaluate("reloads")
        press(page, *["PageDown"] * 4, "Escape")
        expect(page.locator(".jp-CodeCell")).to_be_focused()
        press(page, "Enter")
        expect(page.locator(".jp-CodeCell .cm-content")).to_be_focused()
        press(page, "End", "0", "Shift+Enter")
        expect(page.locator(".jp-OutputArea-output")).to_have_text("420")
        assert press(page, "F5") == ["s5", "sum"]
        expect(on_slide(page, "sum")).to_have_text(re.compile(r"6 \* 70\s*420"))

        press(page, "Escape")
        page.get_by_role("heading", name="Slide 6").click()
        press(page, "Control+Shift+c")
        page.keyboard.type("present as slides")
        page.get_by_role("menuitem", name="Present as Slides").click()
        assert press(page, "PageDown") == ["s7"]


def test_a_running_lesson_fills_in_and_a_link_leaves(tab, server):
    wait = "import os, time\nwhile not os.path.exists('go'):\n    time.sleep(0.05)\n6 * 7"
    link = f"[Onward]({write(server, 'onward.ipynb', [cell('Arrived')])})"
    name = write(server, "slow.ipynb", [code("slow", "slide", wait), cell("link", "slide", link)])
    with opened(tab, server, name, run=False) as page:
        page.get_by_role("menuitem", name="Run").click()
        page.locator(".lm-Menu").get_by_text("Run All Cells", exact=True).click()
        present(page)
        remark = "cell => getComputedStyle(cell, '::after').content"
        assert "Running" in on_slide(page, "slow").evaluate(remark)
        (server.folder / "go").touch()
        expect(on_slide(page, "slow")).to_contain_text("42")
        page.wait_for_function(IDLE)
        assert "Running" not in on_slide(page, "slow").evaluate(remark)
        assert press(page, "PageDown") == ["link"]
        slides(page).get_by_role("link", name="Onward").click()
        expect(slides(page)).to_have_count(0)
        page.get_by_text("Arrived").last.click()
        assert press(page, "Shift+F5") == ["Arrived"]
