"""Key press to picture, and pictures in a drag, in Chromium: near the kernel and far from it."""

from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from time import perf_counter

import numpy as np
from playwright.sync_api import Page

from benchmarks.hand import DRAG_STEPS, drag, key_to_picture, watch
from benchmarks.rows import Row, beside, faster, judged, left_out
from kurs import contents
from tools.browser import Server, chromium, handle, jupyter, notebook, show_cell, write_notebook
from tools.relay import far_from

SLIDERS = "Exploration", "Step size", "Sweeps"
PRESSES = 15
LESSON = "09-coverage"  # the one with the dashboard
DASHBOARD = "from kurs import labs\nlabs.dashboard()"
BASELINE = f"""import sys; sys.path.append({str(Path(__file__).parents[1])!r})
from benchmarks import baseline
baseline.dashboard()"""
RUN_ALL = (
    "void jupyterapp.commands.execute('notebook:run-all-cells')"  # without waiting for its end
)


def _beside_interact(server: Server, where: str, target: int) -> Iterator[Row]:
    with ExitStack() as stack:
        browser, pages = stack.enter_context(chromium()), []
        for name, code in {"ours.ipynb": DASHBOARD, "baseline.ipynb": BASELINE}.items():
            write_notebook(server.folder / name, [code])
            pages.append(page := stack.enter_context(notebook(browser, server, name)))
            watch(page)
        first = [key_to_picture(handle(page, "Sweeps"), reaching=0) for page in pages]
        # In turns, so that a slow minute counts for both. Each press reaches a new setting.
        turns = [
            [[key_to_picture(handle(page, slider)) for page in pages] for slider in SLIDERS]
            for _ in range(PRESSES)
        ]
        ours, theirs = [drag(handle(page, "Exploration"), 0.55) for page in pages]
    for slider, delays in zip(SLIDERS, np.median(turns, axis=0), strict=True):
        yield faster(f"{where}, key to picture: {slider}", delays[0], delays[1], target)
    yield beside(f"{where}, the first key, pressed at once", *first)
    row = Row(f"{where}, pictures in a {DRAG_STEPS}-step drag", str(ours), str(theirs))
    yield judged(row, str(DRAG_STEPS), ours >= DRAG_STEPS)


def measure() -> Iterator[Row]:
    with TemporaryDirectory() as folder, jupyter(Path(folder)) as server, far_from(server) as link:
        yield from _beside_interact(server, "loopback", 30)
        yield from _beside_interact(link.server, "150 ms away", 40)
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
