"""Each lesson, in each language, as slides in real JupyterLab."""

import shutil

import nbformat
import pytest

from kurs import words
from kurs.work.lessons import lessons
from tests.helpers.live import cells_with_widgets, is_a_widget, run
from tests.helpers.screens import FAULTS
from tests.helpers.slides import PANEL, SHOWN, drawing_only_cells_in_view
from tools.browser import opened

EDITIONS = [(language, path) for language in words.languages() for path in lessons(language)[1:]]
# For each step, the cells shown, the pixels by which they overflow, and their labs' faults.
# It never waits, so the browser need not paint each one.
PAGE_THROUGH = f"""count => {{
    const face = document.querySelector('.kurs-slides-face');
    const press = key => face.dispatchEvent(new KeyboardEvent('keydown', {{key, bubbles: true}}));
    press('Home');
    return Array.from({{length: count}}, () => {{
        const across = face.scrollWidth - face.clientWidth;
        const down = face.scrollHeight - face.clientHeight;
        const faults = [...face.querySelectorAll('.kurs-slides-shown .kurs-lab')].flatMap({FAULTS});
        const shown = ({SHOWN})();
        face.scrollTop = face.scrollHeight;
        press('PageDown');
        return [shown, [across, down], faults];
    }});
}}"""
ALL_DRAWN = """([widgets, formulas]) => {
    const face = document.querySelector('.kurs-slides-face');
    const has = part => id => face.querySelector(`[data-cell="${id}"] :is(${part})`);
    return widgets.every(has('.kurs-card button, .kurs-lab .k-head'))
        && formulas.every(has('mjx-container'))
        && !face.querySelector('.jp-RenderedMarkdown:empty')
        && [...face.querySelectorAll('img')].every(img => img.complete);
}"""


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

        with drawing_only_cells_in_view(tab), opened(tab, server, path.name, run=False):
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
    scope="module",  # or each lesson would start a kernel
    ids=[f"{language}-{path.stem}" for language, path in EDITIONS],
)
def test_every_cell_is_shown_and_every_slide_fits(tab, load, lesson):
    cells = load(lesson)
    steps, live = steps_of(cells), cells_with_widgets(cells)
    if words.present().code == words.ENGLISH:  # test_labs.py has these live
        live = [cell for cell in live if not cell.source.startswith("labs.")]
    run(tab, *(cell.id for cell in live))
    tab.keyboard.press("Shift+F5")
    tab.evaluate(PAGE_THROUGH, len(steps))  # which starts to draw them all
    widgets = [cell.id for cell in live if is_a_widget(cell)]
    formulas = [cell.id for cell in cells if cell.cell_type == "markdown" and "$$" in cell.source]
    tab.wait_for_function(ALL_DRAWN, arg=[widgets, formulas], polling=100)

    seen = tab.evaluate(PAGE_THROUGH, len(steps))
    assert [shown for shown, _overflow, _faults in seen] == steps
    assert {" ".join(shown): overflow for shown, overflow, _faults in seen if any(overflow)} == {}
    assert [fault for _shown, _overflow, faults in seen for fault in faults] == []
    assert tab.locator('.kurs-slides [data-mime-type$="stderr"]').count() == 0
