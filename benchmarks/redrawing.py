"""Key press to picture, and pictures in a drag, in Chromium."""

from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from time import perf_counter

import numpy as np
from playwright.sync_api import Page

from benchmarks.rows import Row, beside, faster, judged, left_out
from kurs import contents
from tools.browser import chromium, handle, jupyter, notebook, show_cell, write_notebook

SLIDERS = "Exploration", "Step size", "Sweeps"
PRESSES, DRAG_STEPS, PAUSE_MS = 21, 40, 25
LESSON = "09-coverage"  # the one with the dashboard
PICTURES = ".kurs-picture, .jp-RenderedImage img"
DASHBOARD = "from kurs import labs\nlabs.dashboard()"
LEAST = """from kurs.labs import controls
from kurs.labs.lab import Lab
from kurs.plots import Text
sliders = {"a": controls.exploration(0.2), "b": controls.step_size(), "c": controls.sweeps()}
Lab("Least", lambda **values: [Text(str(values), [])], sliders)"""
RUN_ALL = (
    "void jupyterapp.commands.execute('notebook:run-all-cells')"  # without waiting for its end
)

# A picture counts once it is decoded and the browser has painted the frame that holds it.
WATCH = """selector => {
    window.painted = [];
    document.addEventListener('keydown', () => { window.pressed = performance.now(); }, true);
    let last = document.querySelector(selector);
    new MutationObserver(async changes => {
        const picture = document.querySelector(selector);
        const redrawn = changes.some(change => picture?.contains(change.target));
        if (!picture || (picture === last && !redrawn)) return;
        last = picture;
        await picture.decode?.();
        requestAnimationFrame(() => setTimeout(() => window.painted.push(performance.now())));
    }).observe(document.querySelector('.jp-OutputArea'),
        {childList: true, attributes: true, characterData: true, subtree: true});
}"""


def _key_to_picture(page: Page, slider: str) -> float:
    handle(page, slider).focus()
    page.evaluate("window.painted = []")
    page.wait_for_timeout(300)  # until the other page, and this one's focus ring, are drawn
    page.keyboard.press("ArrowRight")
    page.wait_for_timeout(100)  # asking sooner would take the browser's time
    page.wait_for_function("window.painted.length", polling=100)
    return page.evaluate("window.painted[0] - window.pressed") / 1000


def _pictures_in_a_drag(page: Page) -> int:
    knob = handle(page, "Exploration")
    track, box = knob.locator("xpath=../..").bounding_box(), knob.bounding_box()
    assert track and box
    knob.hover()
    page.mouse.down()
    page.evaluate("window.painted = []")
    for step in range(1, DRAG_STEPS + 1):
        across = box["x"] + box["width"] / 2 + 0.6 * track["width"] * step / DRAG_STEPS
        page.mouse.move(across, box["y"] + box["height"] / 2)
        page.wait_for_timeout(PAUSE_MS)
    count = page.evaluate("window.painted.length")
    page.mouse.up()
    return count


def measure() -> Iterator[Row]:
    path = f"import sys; sys.path.append({str(Path(__file__).parents[1])!r})\n"
    versions = {
        "ours.ipynb": DASHBOARD,
        "baseline.ipynb": path + "from benchmarks import baseline\nbaseline.dashboard()",
        "least.ipynb": LEAST,
    }
    with ExitStack() as stack:
        server = stack.enter_context(jupyter(Path(stack.enter_context(TemporaryDirectory()))))
        browser, pages = stack.enter_context(chromium()), []
        for name, code in versions.items():
            write_notebook(server.folder / name, [code])
            pages.append(page := stack.enter_context(notebook(browser, server, name)))
            page.locator(".noUi-handle").first.wait_for()
            page.wait_for_timeout(4000)
            page.evaluate(WATCH, PICTURES)
        # In turns, so that a slow minute counts for all. Each press reaches a new setting.
        turns = [
            [[_key_to_picture(page, slider) for page in pages] for slider in SLIDERS]
            for _ in range(PRESSES)
        ]
        counts = [_pictures_in_a_drag(page) for page in pages[:2]]
    delays = np.median(turns, axis=0)
    for slider, (ours, baseline, _) in zip(SLIDERS, delays, strict=True):
        yield faster(f"key to picture: {slider}", ours, baseline, 20)
    _, baseline, least = delays.mean(axis=0)
    yield beside("the same sliders, drawing one line of text", least, baseline)
    ratio = counts[0] / max(counts[1], 1)
    row = Row(
        f"pictures in a {DRAG_STEPS}-step drag", str(counts[0]), str(counts[1]), f"{ratio:.1f}×"
    )
    yield judged(row, "≥ 8×", ratio >= 8)
    listed = [lesson.name for lesson in contents.LESSONS]
    yield _waiting() if LESSON in listed else left_out(LESSON)


def _run_all(page: Page) -> tuple[float, float]:
    """Seconds until the dashboard is there, and until it has answered a key pressed at once."""
    lab = show_cell(page, "labs.dashboard()").locator(".kurs-lab")
    start = perf_counter()
    page.evaluate(RUN_ALL)
    show_cell(page, "labs.dashboard()")
    lab.get_by_text("488 filled").wait_for()
    drawn = perf_counter() - start
    handle(lab, "Exploration").press("End")
    lab.get_by_text("1,237 filled").wait_for()
    return drawn, perf_counter() - start


def _waiting() -> Row:
    with TemporaryDirectory() as folder, jupyter(Path(folder)) as server, chromium() as browser:
        write_notebook(server.folder / "alone.ipynb", [DASHBOARD])
        times = []
        for name in ["alone.ipynb", f"{LESSON}.ipynb"] * 3:
            with notebook(browser, server, name, run=False) as page:
                times.append(_run_all(page))
    first, answered = median(t[0] for t in times[::2]), median(t[1] for t in times[1::2])
    what = f"Run All in {LESSON} to an answer, against a dashboard alone to its picture"
    row = Row(what, f"{answered:.1f} s", f"{first:.1f} s", f"{answered / first:.1f}×")
    return judged(row, "≤ 2×", answered <= 2 * first)
