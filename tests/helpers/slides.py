"""Presenting in real JupyterLab."""

from contextlib import contextmanager

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook
from playwright.sync_api import expect

from kurs.words import N_, said
from tests.helpers.screens import click_tile
from tools.browser import IDLE, handle

CLICKERS = [
    ("PageDown", "PageUp"),
    ("ArrowRight", "ArrowLeft"),
    ("ArrowDown", "ArrowUp"),
    ("Space", "Shift+Space"),
]
# The cells that are drawn, by id, whether or not the slide is scrolled to them.
SHOWN = """() => [...document.querySelectorAll('.kurs-slides [data-cell]')]
    .filter(cell => cell.offsetHeight && cell.checkVisibility({visibilityProperty: true}))
    .map(cell => cell.dataset.cell)"""
SETTINGS = """slide => [...slide.querySelectorAll('.noUi-handle, input, select, textarea')]
    .map(control => [control.ariaValueNow, control.value, control.checked])"""
PANEL = "window.jupyterapp.shell.currentWidget"
LABS = {
    "dashboard": "labs.dashboard()",
    "bellman": "labs.bellman()",
    "dispatch": "labs.dispatch()",
    "planning": "labs.planning()",
    "predict": "exercises.ask('04-predict')",
    "number": "exercises.ask('07-update')",
    "code": "exercises.check('04-code', lambda *arguments: 0)",
}
needs_the_labs = pytest.mark.needs("01-returns", "04-bellman", "07-temporal-difference")


def cell(name, mark=None, source=None, make=new_markdown_cell, **metadata):
    if mark is not None:
        metadata["slideshow"] = {"slide_type": mark}
    return make(name if source is None else source, id=name, metadata=metadata)


def code(name, mark, source, **metadata):
    return cell(name, mark, source, new_code_cell, **metadata)


def write(server, name, cells, **metadata):
    kernel = {"kernelspec": {"name": "python3", "display_name": "Python 3"}}
    nbformat.write(new_notebook(cells=cells, metadata=kernel | metadata), server.folder / name)
    return name


@contextmanager
def drawing_only_cells_in_view(page):
    """For notebooks that are opened meanwhile. Beneath slides, they would double the work.

    JupyterLab throws if the mode changes in a notebook that is open.
    """
    use = """windowingMode => {
        const factory = window.jupyterapp.docRegistry.getWidgetFactory('Notebook');
        const before = factory.notebookConfig;
        factory.notebookConfig = {...before, windowingMode};
        return before.windowingMode;
    }"""
    before = page.evaluate(use, "full")
    try:
        yield
    finally:
        page.evaluate(use, before)


def lab_cells():
    """A slide for each lab and card. They follow a first slide, "start"."""
    return [*(code(lab, "slide", call) for lab, call in LABS.items()), cell("end", "slide")]


def slides(page):
    return page.get_by_role("region", name=said(N_("Slides")))


def present(page):
    page.get_by_role("button", name=said(N_("Present"))).click()
    expect(slides(page)).to_be_visible()


def press(page, *keys):
    """Press keys, and return the cells that are then shown."""
    for key in keys:
        page.keyboard.press(key)
    return page.evaluate(SHOWN)


def on_slide(page, name):
    return slides(page).locator(f'[data-cell="{name}"]')


def turn_to(page, name):
    slides(page).click(position={"x": 5, "y": 5})
    assert press(page, "Home", *["PageDown"] * (1 + list(LABS).index(name))) == [name]
    on_slide(page, name).get_by_role("button").first.wait_for()
    return on_slide(page, name)


def touch(page, target):
    """Click where the thing is drawn, whatever may lie over it."""
    expect(target).to_be_in_viewport()
    box = target.bounding_box()
    page.mouse.click(box["x"] + min(box["width"] / 2, 8), box["y"] + min(box["height"] / 2, 20))


def pages_after(page, name, act, clickers=CLICKERS):
    slide, order = turn_to(page, name), ["start", *LABS, "end"]
    here = order.index(name)
    for forwards, backwards in clickers:
        for away, back, step in (forwards, backwards, 1), (backwards, forwards, -1):
            act(slide)
            page.wait_for_function(IDLE)
            before = slide.evaluate(SETTINGS)
            assert press(page, away) == [order[here + step]], away
            assert press(page, back) == [name], back
            assert slide.evaluate(SETTINGS) == before, away


def choose(slide):
    slide.get_by_label("Mistake").click()
    for key in "End", "Enter":
        slide.page.keyboard.press(key)
    expect(slide.get_by_label("Mistake")).not_to_have_value("none")


def pick_middle(slide):
    click_tile(slide.locator(".k-tile-map"), 1, 3, 1, 3)
    # The kernel moves this slider, and still reads as idle until the click reaches it.
    expect(slide.locator(".kurs-state .noUi-handle")).to_have_attribute("aria-valuenow", "4.0")


TOUCHES = {
    "slider": ("bellman", lambda slide: handle(slide, "Step cost").click()),
    "button": ("dashboard", lambda slide: slide.get_by_role("button", name="Decisions").click()),
    "menu": ("bellman", choose),
    "tile": ("bellman", pick_middle),
    "code": ("code", lambda slide: slide.get_by_text("exercises.check").dblclick()),
}
