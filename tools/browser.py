"""Real JupyterLab on loopback, driven in Chromium. The tests and the benchmarks share this."""

import json
import os
import shutil
import socket
import subprocess
import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.parse import unquote

import nbformat
from playwright.sync_api import Browser, Locator, Page, sync_playwright

PATIENCE = 120_000  # ms: a cold Numba cache on a busy machine
FLAGS = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]
NEWS_PROMPT = "Would you like to get notified about official Jupyter news?"


def find_chromium() -> str | None:
    names = os.environ.get("KURS_CHROMIUM", ""), "google-chrome", "chromium", "chromium-browser"
    return next(filter(None, map(shutil.which, names)), None)


@contextmanager
def chromium() -> Iterator[Browser]:
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=find_chromium(), args=FLAGS)
        yield browser
        browser.close()


@dataclass
class Server:
    folder: Path
    url: str
    token: str
    pid: int


def _listening(note: Path) -> bool:
    """A server writes its note a moment before it listens."""
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", json.loads(note.read_text())["port"])) == 0


@contextmanager
def jupyter(
    folder: Path, programs: Path = Path(sys.executable).parent, *, plain: bool = False
) -> Iterator[Server]:
    """Run `kurs lab` on a folder, or `plain` JupyterLab, with settings of its own."""
    with TemporaryDirectory() as scratch, socket.socket() as probe:
        home = Path(scratch)
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
        probe.close()
        config = {
            "LabApp": {
                "expose_app_in_browser": True,
                "news_url": None,
                "check_for_updates_class": "jupyterlab.NeverCheckForUpdate",
                "extension_manager": "readonly",
            },
        }
        (home / "jupyter_server_config.json").write_text(json.dumps(config))
        places = {f"JUPYTER_{kind}_DIR": scratch for kind in ("CONFIG", "DATA", "RUNTIME")}
        environment = os.environ | places
        environment.pop("KURS_ANSWERS", None)  # so that they are kept where a student's are
        start = ["jupyter-lab", "--allow-root"] if plain else ["kurs", "lab"]
        command = [programs / start[0], start[1], folder, "--no-browser", f"--port={port}"]
        with (home / "log").open("w") as log:
            process = subprocess.Popen(
                list(map(str, command)), env=environment, stdout=log, stderr=log, cwd=home
            )
        try:
            deadline = time.monotonic() + 120
            note = home / f"jpserver-{process.pid}.json"
            while not (note.exists() and note.read_text().endswith("}") and _listening(note)):
                if process.poll() is not None or time.monotonic() > deadline:
                    raise RuntimeError(f"JupyterLab did not start:\n{(home / 'log').read_text()}")
                time.sleep(0.1)
            info = json.loads(note.read_text())
            yield Server(folder, info["url"], info["token"], process.pid)
        finally:
            process.terminate()
            process.wait()


def write_notebook(path: Path, cells: Sequence[str]) -> None:
    kernel = {"kernelspec": {"name": "python3", "display_name": "Python 3"}}
    code = [nbformat.v4.new_code_cell(source) for source in cells]
    nbformat.write(nbformat.v4.new_notebook(cells=code, metadata=kernel), path)


def command(page: Page, name: str, **arguments: object) -> None:
    script = "([name, args]) => window.jupyterapp.commands.execute(name, args).then(() => null)"
    page.evaluate(script, [name, arguments])


def decline_news(page: Page) -> None:
    """Answer the prompt that JupyterLab shows until someone does."""
    answered = """async () => {
        const id = '@jupyterlab/apputils-extension:notification';
        return 'fetchNews' in (await window.jupyterapp.serviceManager.settings.fetch(id)).settings;
    }"""
    if not page.evaluate(answered):
        with page.expect_response(lambda reply: ":notification" in unquote(reply.url)):
            page.get_by_role("button", name="No", exact=True).click()
        page.get_by_text(NEWS_PROMPT).wait_for(state="hidden")


@contextmanager
def notebook(
    browser: Browser, server: Server, name: str, run: bool = True, *, leave_prompt: bool = False
) -> Iterator[Page]:
    """Open a notebook at 1280×720, close the side panel and the news prompt, and run it."""
    page = browser.new_page(viewport={"width": 1280, "height": 720})
    page.set_default_timeout(PATIENCE)
    try:
        page.goto(f"{server.url}lab/tree/{name}?reset&token={server.token}")
        page.wait_for_function(
            "window.jupyterapp?.shell.currentWidget?.sessionContext?.kernelDisplayStatus == 'idle'"
        )
        page.wait_for_selector("#jupyterlab-splash", state="detached")
        page.evaluate("window.jupyterapp.shell.collapseLeft()")
        if not leave_prompt:
            decline_news(page)
        if run:
            command(page, "notebook:run-all-cells")
        yield page
        page.evaluate("window.jupyterapp.serviceManager.sessions.shutdownAll()")
    finally:
        page.close()


def show_cell(page: Page, source: str) -> Locator:
    """Scroll to the first cell that contains `source`, and return it."""
    page.evaluate(
        """async source => {
            const cells = window.jupyterapp.shell.currentWidget.content;
            const has = ({model}) => model.type == 'code'
                && model.sharedModel.source.includes(source);
            cells.activeCellIndex = cells.widgets.findIndex(has);
            await cells.scrollToItem(cells.activeCellIndex, 'start');
        }""",
        source,
    )
    index = page.evaluate("window.jupyterapp.shell.currentWidget.content.activeCellIndex")
    return page.locator(f'.jp-Cell[data-windowed-list-index="{index}"]')


def handle(scope: Locator | Page, description: str) -> Locator:
    return scope.locator(f'.widget-slider:has(label:text-is("{description}")) .noUi-handle')
