"""Every lab over a slow link, and what a minute's use costs, beside not drawing ahead."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import cycle
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from time import monotonic

import psutil
from playwright.sync_api import Locator, Page
from playwright.sync_api import TimeoutError as PlaywrightTimeoutError

from benchmarks.hand import drag, key_to_picture, watch
from benchmarks.rows import Row, beside
from kurs import labs
from tools.browser import chromium, handle, jupyter, notebook, write_notebook
from tools.relay import Link, far_from

PRESSES, PATIENCE_MS = 3, 5000
CELL = "from kurs import labs\nlab = labs.{name}()\nlab.view.draws_ahead = {ahead}\nlab"


def _presses(knob: Locator) -> Iterator[float]:
    now, top = (float(knob.get_attribute(f"aria-value{end}") or 0) for end in ("now", "max"))
    for _ in range(PRESSES):
        with suppress(PlaywrightTimeoutError):  # values that have settled give the same picture
            yield key_to_picture(knob, "ArrowLeft" if now > top / 2 else "ArrowRight")


def _sliders(page: Page) -> dict[str, list[float]]:
    page.set_default_timeout(PATIENCE_MS)
    times = {}
    for slider in page.locator(".widget-slider").all():
        times[slider.locator("label").inner_text()] = [*_presses(slider.locator(".noUi-handle"))]
        page.get_by_role("button", name="Reset").click()
        page.mouse.move(0, 0)
        page.wait_for_timeout(800)
    return times


def _a_minute(page: Page, link: Link) -> tuple[float, float]:
    """Megabytes, and the kernel's seconds. Each turn is a drag, three keys and a look."""
    [kernel] = psutil.Process(link.server.pid).children()
    carried, worked, end = link.carried, sum(kernel.cpu_times()[:2]), monotonic() + 60
    turns = zip(cycle(["Exploration", "Step size", "Sweeps"]), cycle([0.3, -0.25]))
    while monotonic() < end:
        slider, share = next(turns)
        drag(handle(page, slider), share, 20)
        for _ in range(3):
            page.keyboard.press("ArrowRight")
            page.wait_for_timeout(500)
        page.wait_for_timeout(2000)
    return (link.carried - carried) / 1e6, sum(kernel.cpu_times()[:2]) - worked


def measure() -> Iterator[Row]:
    with (
        TemporaryDirectory() as folder,
        jupyter(Path(folder)) as server,
        far_from(server) as link,
        chromium() as browser,
    ):

        def opened(name: str, ahead: bool) -> Iterator[Page]:
            write_notebook(server.folder / "lab.ipynb", [CELL.format(name=name, ahead=ahead)])
            round_trip, link.round_trip = link.round_trip, 0  # only to load sooner
            with notebook(browser, link.server, "lab.ipynb") as page:
                watch(page)
                link.round_trip = round_trip
                yield page

        ours, plain = (_a_minute(p, link) for on in (True, False) for p in opened("dashboard", on))
        for what, unit, a, b in zip(("sent", "worked"), ("MB", "s"), ours, plain, strict=True):
            yield Row(f"{what} in a minute", f"{a:.1f} {unit}", f"{b:.1f} {unit}", f"{a / b:.1f}×")
        [plainly] = map(_sliders, opened("dashboard", False))
        without, presses = max(map(median, plainly.values())), list[list[float]]()
        for name in sorted(set(labs.__all__) - {"repeat", "source"}):
            [times] = map(_sliders, opened(name, True))
            seconds, slider = max((median(each), slider) for slider, each in times.items())
            presses += times.values()
            yield beside(f"key to picture: {name}, {slider}", seconds, without)
        yield beside("the slowest single press", max(map(max, presses)), without)
        timed = f"{sum(map(len, presses))} of {PRESSES * len(presses)}"
        yield Row("presses that changed the picture", timed)
