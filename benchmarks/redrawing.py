"""Key press to picture, and pictures in a drag, in Chromium."""

from collections.abc import Iterator
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from playwright.sync_api import Page

from benchmarks.rows import Row, faster, judged
from tools.browser import chromium, handle, jupyter, notebook, write_notebook

SLIDERS = "Exploration", "Step size", "Sweeps"
PRESSES, DRAG_STEPS, PAUSE_MS = 15, 40, 25
PICTURES = ".kurs-picture svg, .jp-RenderedImage img"

# A picture counts once it is decoded and the browser has painted the frame that holds it.
WATCH = """selector => {
    window.painted = [];
    document.addEventListener('keydown', () => { window.pressed = performance.now(); }, true);
    let last = document.querySelector(selector);
    new MutationObserver(async () => {
        const picture = document.querySelector(selector);
        if (!picture || picture === last) return;
        last = picture;
        await picture.decode?.();
        requestAnimationFrame(() => setTimeout(() => window.painted.push(performance.now())));
    }).observe(document.querySelector('.jp-OutputArea'), {childList: true, subtree: true});
}"""


def _key_to_picture(page: Page, slider: str) -> float:
    delays = []
    handle(page, slider).focus()
    for _ in range(PRESSES):  # each press reaches a setting not seen before
        page.evaluate("window.painted = []")
        page.keyboard.press("ArrowRight")
        page.wait_for_function("window.painted.length", polling=100)
        delays.append(page.evaluate("window.painted[0] - window.pressed") / 1000)
        page.wait_for_timeout(150)
    return median(delays)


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
        "ours.ipynb": "from kurs import labs\nlabs.dashboard()",
        "baseline.ipynb": path + "from benchmarks import baseline\nbaseline.dashboard()",
    }
    delays, counts = [], []
    with TemporaryDirectory() as folder, jupyter(Path(folder)) as server, chromium() as browser:
        for name, code in versions.items():
            write_notebook(server.folder / name, [code])
            with notebook(browser, server, name) as page:
                page.locator(".noUi-handle").first.wait_for()
                page.wait_for_timeout(2000)
                page.evaluate(WATCH, PICTURES)
                delays.append([_key_to_picture(page, slider) for slider in SLIDERS])
                counts.append(_pictures_in_a_drag(page))
    for slider, ours, baseline in zip(SLIDERS, *delays, strict=True):
        yield faster(f"key to picture: {slider}", ours, baseline, 8)
    ratio = counts[0] / max(counts[1], 1)
    row = Row(
        f"pictures in a {DRAG_STEPS}-step drag", str(counts[0]), str(counts[1]), f"{ratio:.1f}×"
    )
    yield judged(row, "≥ 8×", ratio >= 8)
