"""The English edition as web pages: the time to write it, its size, and a visit by phone."""

import re
import shutil
from collections.abc import Iterator
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from threading import Thread
from time import perf_counter
from typing import Any

from playwright.sync_api import Browser

from benchmarks.hand import PICTURES, WATCH, key_to_picture
from benchmarks.redrawing import LESSON
from benchmarks.rows import Row, left_out, under
from kurs.command.main import main
from tools.browser import chromium

LESSONS = Path(__file__).parents[1] / "lessons"
SLIDERS = "exploration", "step_size", "sweeps"
MOBILE = {"offline": False, "latency": 150, "downloadThroughput": 1.25e6, "uploadThroughput": 1e5}


class _Quiet(SimpleHTTPRequestHandler):
    def log_message(self, *_details: Any) -> None:
        pass


def _megabytes(page: Path) -> float:
    pictures = set(re.findall(r"pictures/\w+\.js", page.read_text("utf-8")))
    return sum(path.stat().st_size for path in [page, *map(page.parent.joinpath, pictures)]) / 1e6


def _visit(browser: Browser, address: str) -> tuple[float, float, float]:
    """Seconds until it can be read, until a key pressed at once has its picture, and for a key."""
    with browser.new_page(viewport={"width": 390, "height": 844}) as page:
        page.context.new_cdp_session(page).send("Network.emulateNetworkConditions", MOBILE)
        start = perf_counter()
        page.goto(address, wait_until="domcontentloaded")
        readable, lab = perf_counter() - start, page.locator(".live-lab").first
        lab.locator("[name=exploration]").press("End")
        lab.get_by_text("1,237 filled").wait_for()
        answered = perf_counter() - start
        page.evaluate(WATCH, f".live-lab :is({PICTURES})")
        keys = [key_to_picture(lab.locator(f"[name={name}]"), "ArrowLeft") for name in SLIDERS]
        return readable, answered, median(keys)


def measure() -> Iterator[Row]:
    with TemporaryDirectory() as scratch:
        english, out = Path(scratch, "lessons"), Path(scratch, "--live")
        shutil.copytree(LESSONS, english, ignore=shutil.ignore_patterns("??", "my-answers"))
        for how, limit in ("--still", 30), ("--live", 360):
            start = perf_counter()
            assert main(["html", f"{scratch}/{how}", "--from", str(english), how]) == 0
            yield under(f"writing an edition, {how}", perf_counter() - start, limit, "s")
        sizes = {page.stem: _megabytes(page) for page in out.glob("*.html")}
        largest = max(sizes, key=lambda name: sizes[name])
        yield under(f"the largest lesson, {largest}", sizes[largest], 5.5, "MB")
        yield Row("the edition", f"{sum(sizes.values()):.0f} MB")
        if LESSON not in sizes:
            yield left_out(LESSON)
            return
        host = ThreadingHTTPServer(("127.0.0.1", 0), partial(_Quiet, directory=str(out)))
        Thread(target=host.serve_forever, daemon=True).start()
        with host, chromium() as browser:
            address = f"http://127.0.0.1:{host.server_port}/{LESSON}.html"
            visits = [_visit(browser, address) for _ in range(5)]
            host.shutdown()
    for what, times in zip(
        ("readable", "answering", "a key"), zip(*visits, strict=True), strict=True
    ):
        yield Row(f"{LESSON} on a phone's link: {what}", f"{1000 * median(times):,.0f} ms")
