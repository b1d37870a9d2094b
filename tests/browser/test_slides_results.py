"""What the back row sees: large results, and bookkeeping code folded away."""

import nbformat
import pandas as pd
import pytest
from nbformat.v4 import new_output
from playwright.sync_api import expect

import kurs
from kurs import words
from kurs.work.lessons import lessons
from tests.helpers.screens import resize, settle
from tests.helpers.slides import (
    code,
    drawing_only_cells_in_view,
    on_slide,
    present,
    press,
    slides,
    write,
)
from tools.browser import opened

SCREENS = [(1280, 720), (1920, 1080)]
# The smallest print of a shown result over that of prose, and the pixels that are out of sight.
MEASURE = """() => {
    const face = document.querySelector('.kurs-slides-face');
    const size = node => parseFloat(getComputedStyle(node).fontSize);
    const all = selector => [...face.querySelectorAll(`.kurs-slides-shown :is(${selector})`)];
    const results = all('.jp-OutputArea-output :is(td, th, p), .jp-RenderedText pre');
    const across = [face, ...all('.jp-OutputArea-output')].map(x => x.scrollWidth - x.clientWidth);
    return {
        size: Math.round(100 * Math.min(...results.map(size)) / size(face)) / 100,
        across: Math.max(...across),
        down: face.scrollHeight - face.clientHeight,
    };
}"""
PAGE_THROUGH = f"""count => {{
    const face = document.querySelector('.kurs-slides-face'), seen = [];
    const press = key => face.dispatchEvent(new KeyboardEvent('keydown', {{key, bubbles: true}}));
    press('Home');
    while (seen.length < count) {{
        seen.push(({MEASURE})());
        face.scrollTop = face.scrollHeight;
        press('PageDown');
    }}
    return seen;
}}"""
DRAWN = """formulas => {
    const face = document.querySelector('.kurs-slides-face');
    return formulas.every(id => face.querySelector(`[data-cell="${id}"] mjx-container`))
        && !face.querySelector('.jp-RenderedMarkdown:empty')
        && [...face.querySelectorAll('img')].every(img => img.complete);
}"""


def has_a_result(cell):
    return any(
        "kurs_still" not in output.get("metadata", {})
        and ("text" in output or output.data.keys() <= {"text/plain", "text/html"})
        for output in cell.get("outputs", [])
    )


def slides_with_results(language):
    found = []
    for path in lessons(language)[1:]:
        notebook = nbformat.read(path, 4)
        for place, each in enumerate(notebook.cells):
            each.id = f"{path.stem[:20]}-{place}"
            if each.metadata.slideshow.slide_type == "slide":
                found.append([])
            found[-1].append(each)
    return [slide for slide in found if any(map(has_a_result, slide))], notebook.metadata


@pytest.mark.parametrize("language", words.languages())
def test_every_result_of_the_course_is_whole_and_as_large_as_the_prose(tab, server, language):
    found, metadata = slides_with_results(language)
    cells = [each for slide in found for each in slide]
    name = write(server, "results.ipynb", cells, **metadata)
    with drawing_only_cells_in_view(tab), opened(tab, server, name, kernel=False) as page:
        press(page, "Shift+F5")
        page.evaluate(PAGE_THROUGH, len(cells))  # which starts to draw them all
        formulas = [c.id for c in cells if c.cell_type == "markdown" and "$$" in c.source]
        page.wait_for_function(DRAWN, arg=formulas, polling=200)
        faults = {}
        for screen in SCREENS:
            resize(page, *screen)
            for each, seen in zip(cells, page.evaluate(PAGE_THROUGH, len(cells)), strict=True):
                if seen["size"] < 1 or seen["across"] > 1 or seen["down"]:
                    faults[each.id, screen] = seen
        assert faults == {}


def showing(name, result, mark="slide", **metadata):
    made = code(name, mark, f"secret_{name} = 1", **metadata)
    made.outputs = [
        new_output("stream", text=result)
        if isinstance(result, str)
        else new_output("display_data", {"text/html": result._repr_html_()})
    ]
    return made


def table(rows, columns):
    return kurs.Table(["heading"] * columns, [[1234.5] * columns] * rows)


@pytest.mark.parametrize("screen", SCREENS)
def test_a_result_is_as_large_as_its_slide_has_room_for(tab, server, screen):
    cells = [
        showing("table", table(2, 3)),
        showing("frame", pd.DataFrame({"a": [1, 2]})),
        showing("printed", "The return is 0.84."),
        showing("tall", table(18, 3)),
        showing("wide", table(2, 9)),
        showing("columns", "\n".join(["12.345  " * 12] * 2)),
        showing("long", table(60, 3)),
        showing("first", table(7, 3)),
        showing("second", table(7, 3), "fragment"),
    ]
    with opened(tab, server, write(server, "sizes.ipynb", cells), kernel=False) as page:
        present(page)
        resize(page, *screen)

        def turn_to(name):
            press(page, "Home")
            assert any(name in press(page, "PageDown") for _ in range(12))
            expect(on_slide(page, name).locator(".jp-OutputArea-output")).to_be_visible()
            settle(page)
            return page.evaluate(MEASURE)

        assert page.evaluate(MEASURE)["size"] > 1.4
        for name in "frame", "printed":
            assert turn_to(name)["size"] > 1.4
        for name in "tall", "wide", "columns":
            seen = turn_to(name)
            assert 1 <= seen["size"] < 1.4 and seen["across"] == seen["down"] == 0, name
        assert turn_to("long")["size"] == 1
        assert turn_to("first") == turn_to("second")  # nothing jumps, and both fit


def test_a_result_that_arrives_on_the_slide_is_fitted(tab, server):
    source = "import os, time\nwhile not os.path.exists('go'):\n    time.sleep(0.05)\n"
    source += "print(*range(24), sep='\\n')"
    cells = [code("late", "slide", source, tags=["hide-input"])]
    with opened(tab, server, write(server, "late.ipynb", cells), run=False) as page:
        page.evaluate("void jupyterapp.commands.execute('notebook:run-all-cells')")
        present(page)
        (server.folder / "go").touch()
        expect(on_slide(page, "late")).to_contain_text("23")
        page.wait_for_function(f"(({{size, down}}) => size >= 1 && !down)(({MEASURE})())")


def test_folded_code_opens_by_a_click_and_by_keys(tab, server):
    cells = [
        showing("a", "Result", tags=["mine", "hide-input"]),
        showing("b", "Other", "-", tags=["mine"]),
        showing("c", "Last", tags=["hide-input"]),
    ]
    with opened(tab, server, write(server, "folds.ipynb", cells), kernel=False) as page:
        present(page)
        a, b, c = (slides(page).get_by_text(f"secret_{name}") for name in "abc")
        expect(b).to_be_visible()
        expect(slides(page).get_by_text("Result")).to_be_visible()
        for opens, closes in (["c"], ["c"]), (["Tab", "Enter"], ["Space"]):
            expect(a).to_be_hidden()
            assert press(page, *opens) == ["a", "b"]
            expect(a).to_be_visible()
            assert press(page, *closes) == ["a", "b"]
        expect(a).to_be_hidden()
        on_slide(page, "a").get_by_text("Code", exact=True).click()
        expect(a).to_be_visible()
        assert press(page, "Space") == ["c"]
        expect(c).to_be_hidden()
        press(page, "Escape")
        expect(page.get_by_text("secret_c")).to_be_visible()  # the notebook shows all its code
