"""Each lesson, in each language, as slides in real JupyterLab."""

import shutil

import nbformat
import pytest
from playwright.sync_api import expect

from kurs import words
from kurs.work.lessons import lessons
from tests.helpers.live import cells_with_widgets, is_a_widget, run
from tests.helpers.screens import FAULTS
from tests.helpers.slides import PANEL, SHOWN, on_slide, present, press, slides
from tools.browser import opened

EDITIONS = [(language, path) for language in words.languages() for path in lessons(language)[1:]]
# For each step, the cells that are shown, and the pixels by which they overflow across and down.
PAGE_THROUGH = f"""async count => {{
    const face = document.querySelector('.kurs-slides-face'), steps = [];
    const press = key => face.dispatchEvent(new KeyboardEvent('keydown', {{key, bubbles: true}}));
    const pause = () => new Promise(done => setTimeout(done));
    press('Home');
    while (steps.length < count) {{
        do await pause();
        while ([...face.querySelectorAll('.kurs-slides-shown img')].some(img => !img.complete));
        const across = face.scrollWidth - face.clientWidth;
        steps.push([({SHOWN})(), [across, face.scrollHeight - face.clientHeight]]);
        face.scrollTop = face.scrollHeight;
        press('PageDown');
    }}
    return steps;
}}"""


@pytest.fixture(scope="module")
def load(request, tab, jupyterlab):
    """Puts a lesson in the place of the last, so that a language needs only one kernel."""
    with jupyterlab.new_folder() as server, words.speaking(request.param):
        path = shutil.copy(lessons(request.param)[0], server.folder / "lesson.ipynb")

        def load(lesson):
            shutil.copy(lesson, path)
            tab.evaluate(f"{PANEL}.context.revert()")
            return nbformat.read(path, 4).cells

        with opened(tab, server, path.name, run=False):
            yield load


def steps_of(cells):
    steps = []
    for cell in cells:
        starts = cell.metadata.slideshow.slide_type == "slide"
        steps.append([cell.id] if starts else [*steps[-1], cell.id])
    return steps


@pytest.mark.parametrize(
    ("load", "lesson"),
    EDITIONS,
    indirect=["load"],
    ids=[f"{language}-{path.stem}" for language, path in EDITIONS],
)
def test_every_cell_is_shown_and_every_slide_fits(tab, load, lesson):
    cells = load(lesson)
    steps, live = steps_of(cells), cells_with_widgets(cells)
    run(tab, *(cell.id for cell in live))
    present(tab)
    tab.evaluate(PAGE_THROUGH, len(steps))  # which draws them all
    for cell in filter(is_a_widget, live):
        widget = on_slide(tab, cell.id).locator(".kurs-card:has(button), .kurs-lab:has(.k-head)")
        widget.first.wait_for(state="attached")
    expect(slides(tab).locator(".jp-RenderedMarkdown:empty")).to_have_count(0)

    seen = tab.evaluate(PAGE_THROUGH, len(steps))
    assert [shown for shown, _overflow in seen] == steps
    assert {" ".join(shown): overflow for shown, overflow in seen if any(overflow)} == {}
    assert not any(lab.evaluate(FAULTS) for lab in slides(tab).locator(".kurs-lab").all())
    assert slides(tab).locator('[data-mime-type="application/vnd.jupyter.stderr"]').count() == 0
    press(tab, "Escape")
