"""Each lesson, in each language, as slides in real JupyterLab."""

import shutil

import nbformat
import pytest
from playwright.sync_api import expect

from kurs import words
from kurs.work.lessons import lessons
from tests.helpers.live import cells_with_widgets, is_a_widget, run
from tests.helpers.screens import FAULTS
from tests.helpers.slides import PANEL, SHOWN, on_slide, present, slides
from tools.browser import opened

EDITIONS = [(language, path) for language in words.languages() for path in lessons(language)[1:]]
# For each step, the cells shown, the pixels by which they overflow, and their labs' faults.
PAGE_THROUGH = f"""async count => {{
    const face = document.querySelector('.kurs-slides-face'), steps = [];
    const press = key => face.dispatchEvent(new KeyboardEvent('keydown', {{key, bubbles: true}}));
    const pause = () => new Promise(done => setTimeout(done));
    press('Home');
    while (steps.length < count) {{
        do await pause();
        while ([...face.querySelectorAll('.kurs-slides-shown img')].some(img => !img.complete));
        const across = face.scrollWidth - face.clientWidth;
        const down = face.scrollHeight - face.clientHeight;
        const faults = [...face.querySelectorAll('.kurs-slides-shown .kurs-lab')].flatMap({FAULTS});
        steps.push([({SHOWN})(), [across, down], faults]);
        face.scrollTop = face.scrollHeight;
        press('PageDown');
    }}
    return steps;
}}"""

# Of the notebook beneath the slides, which would otherwise double the work.
DRAW_ONLY_CELLS_IN_VIEW = f"""() => {{
    const {{content}} = {PANEL};
    content.notebookConfig = {{...content.notebookConfig, windowingMode: 'full'}};
}}"""


@pytest.fixture(scope="module")
def load(request, tab, jupyterlab):
    """Puts a lesson in the place of the last, so that a language needs only one kernel."""
    with jupyterlab.new_folder() as server, words.speaking(request.param):
        path = shutil.copy(lessons(request.param)[0], server.folder / "lesson.ipynb")

        def load(lesson):
            tab.keyboard.press("Escape")  # from the slides
            shutil.copy(lesson, path)
            tab.evaluate(f"{PANEL}.context.revert()")
            return nbformat.read(path, 4).cells

        with opened(tab, server, path.name, run=False):
            tab.evaluate(DRAW_ONLY_CELLS_IN_VIEW)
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
    if words.present().code == words.ENGLISH:  # test_labs.py has these live
        live = [cell for cell in live if not cell.source.startswith("labs.")]
    present(tab)
    run(tab, *(cell.id for cell in live))
    tab.evaluate(PAGE_THROUGH, len(steps))  # which draws them all
    for cell in filter(is_a_widget, live):
        widget = on_slide(tab, cell.id).locator(".kurs-card:has(button), .kurs-lab:has(.k-head)")
        widget.first.wait_for(state="attached")
    expect(slides(tab).locator(".jp-RenderedMarkdown:empty")).to_have_count(0)

    seen = tab.evaluate(PAGE_THROUGH, len(steps))
    assert [shown for shown, _overflow, _faults in seen] == steps
    assert {" ".join(shown): overflow for shown, overflow, _faults in seen if any(overflow)} == {}
    assert [fault for _shown, _overflow, faults in seen for fault in faults] == []
    assert slides(tab).locator('[data-mime-type="application/vnd.jupyter.stderr"]').count() == 0
