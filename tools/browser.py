"""Real JupyterLab on loopback, driven in Chromium. The tests and the benchmarks share this."""

import json
import os
import shutil
import socket
import subprocess
import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from pathlib import Path
from tempfile import TemporaryDirectory, mkdtemp
from typing import Any
from urllib.error import HTTPError
from urllib.parse import quote
from urllib.request import ProxyHandler, Request, build_opener
from uuid import uuid4

import nbformat
from playwright.sync_api import Browser, Locator, Page, Playwright, ViewportSize, sync_playwright

PATIENCE = 120_000  # ms: a cold Numba cache on a busy machine
FLAGS = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]
SCREEN: ViewportSize = {"width": 1280, "height": 720}
# No prompt about news, and no save that a test did not ask for.
SETTINGS = {
    "apputils-extension/notification": {"fetchNews": "false"},
    "docmanager-extension/plugin": {"autosave": False},
}
IDLE = "window.jupyterapp?.shell.currentWidget?.sessionContext?.kernelDisplayStatus == 'idle'"

# Tests close a notebook and stop its kernel abruptly, and JupyterLab drops the requests in flight.
# Until the next one opens, only an error that has a script of ours in its stack is reported.
ABRUPTLY = """() => {
    window.onerror = (_text, _file, _line, _column, error) => !/kurs\\/|blob:/.test(error?.stack);
    window.onunhandledrejection = ({reason}) => /kurs\\/|blob:/.test(reason?.stack);
}"""


def find_chromium() -> str | None:
    names = os.environ.get("KURS_CHROMIUM", ""), "google-chrome", "chromium", "chromium-browser"
    return next(filter(None, map(shutil.which, names)), None)


def launch_chromium(playwright: Playwright, *flags: str) -> Browser:
    return playwright.chromium.launch(executable_path=find_chromium(), args=[*FLAGS, *flags])


@contextmanager
def chromium() -> Iterator[Browser]:
    with sync_playwright() as playwright, launch_chromium(playwright) as browser:
        yield browser


@dataclass
class Server:
    """It serves `root`. Notebooks are named from `folder`, which is the root or lies in it."""

    root: Path
    folder: Path
    url: str
    token: str
    pid: int

    def path(self, name: str) -> str:
        """What JupyterLab calls a file of the folder."""
        return (self.folder / name).relative_to(self.root).as_posix()

    def address(self, route: str, name: str) -> str:
        return f"{self.url}{route}/{quote(self.path(name))}?token={self.token}"

    def api(self, method: str, route: str, body: object = None) -> Any:
        data = None if body is None else json.dumps(body).encode()
        request = Request(f"{self.url}api/{route}?token={self.token}", data, method=method)
        with build_opener(ProxyHandler({})).open(request) as reply:
            return json.loads(reply.read() or "null")

    def stop_kernels(self) -> None:
        """Those of the folder's notebooks."""
        for session in self.api("GET", "sessions"):
            if (self.root / session["path"]).is_relative_to(self.folder):
                with suppress(HTTPError):  # one that is restarting will end with the server
                    self.api("DELETE", f"sessions/{session['id']}")

    @contextmanager
    def new_folder(self) -> Iterator["Server"]:
        """The same server, at an empty folder, so that answers and kernels are not shared."""
        apart = replace(self, folder=Path(mkdtemp(prefix="folder-", dir=self.folder)))
        try:
            yield apart
        finally:
            apart.stop_kernels()


def _listening(note: Path) -> bool:
    """A server writes its note a moment before it listens."""
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", json.loads(note.read_text())["port"])) == 0


@contextmanager
def jupyter(folder: Path, programs: Path = Path(sys.executable).parent) -> Iterator[Server]:
    """Run `kurs lab` on a folder, with settings of its own."""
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
        for plugin, settings in SETTINGS.items():
            file = home / f"lab/user-settings/@jupyterlab/{plugin}.jupyterlab-settings"
            file.parent.mkdir(parents=True)
            file.write_text(json.dumps(settings))
        places = {f"JUPYTER_{kind}_DIR": scratch for kind in ("CONFIG", "DATA", "RUNTIME")}
        environment = os.environ | places
        environment.pop("KURS_ANSWERS", None)  # so that they are kept where a student's are
        command = [programs / "kurs", "lab", folder, "--no-browser", f"--port={port}"]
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
            yield Server(folder, folder, info["url"], info["token"], process.pid)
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


def new_page(browser: Browser) -> Page:
    page = browser.new_page(viewport=SCREEN)
    page.set_default_timeout(PATIENCE)
    return page


def load(page: Page, address: str) -> None:
    """JupyterLab, with nothing open from before, and the side panel closed."""
    page.goto(f"{address}&reset")
    page.wait_for_function("window.jupyterapp?.restored.then(() => true)", polling=50)
    page.wait_for_selector("#jupyterlab-splash", state="detached")
    page.evaluate("window.jupyterapp.shell.collapseLeft()")


@contextmanager
def notebook(browser: Browser, server: Server, name: str, run: bool = True) -> Iterator[Page]:
    """Open a notebook in a new page, and run it."""
    try:
        with new_page(browser) as page:
            load(page, server.address("lab/tree", name))
            page.wait_for_function(IDLE, polling=50)
            if run:
                command(page, "notebook:run-all-cells")
            yield page
    finally:
        server.stop_kernels()


def load_empty(page: Page, server: Server) -> None:
    """In a workspace of its own, so that it never restores another page's notebooks."""
    load(page, f"{server.url}lab/workspaces/{uuid4().hex}?token={server.token}")


def open_document(page: Page, server: Server, name: str, *, kernel: bool = True) -> None:
    choice = {"shouldStart": kernel, "canStart": kernel}
    page.evaluate("window.onerror = window.onunhandledrejection = null")
    command(page, "docmanager:open", path=server.path(name), kernelPreference=choice)
    page.wait_for_function(
        """path => {
            const panel = window.jupyterapp.shell.currentWidget;
            return panel?.context?.path == path && panel.isRevealed
                && !panel.node.querySelector('.jp-Spinner');
        }""",
        arg=server.path(name),
        polling=50,
    )
    if kernel:
        page.wait_for_function(IDLE, polling=50)


@contextmanager
def opened(
    tab: Page, server: Server, name: str, *, run: bool = True, kernel: bool = True
) -> Iterator[Page]:
    """As `notebook`, in a page that has JupyterLab already, which saves several seconds."""
    try:
        open_document(tab, server, name, kernel=kernel)
        if run and kernel:
            command(tab, "notebook:run-all-cells")
        yield tab
    finally:
        tab.evaluate(ABRUPTLY)
        # JupyterLab throws if a notebook is closed as it comes to the front, or as its kernel
        # starts. One that is asking for a kernel never gets ready.
        tab.evaluate("""async () => {
            const {shell} = window.jupyterapp;
            for (const panel of [...shell.widgets('main')].filter(panel => panel.context)) {
                const patience = new Promise(resolve => setTimeout(resolve, 30_000));
                await Promise.race([panel.sessionContext?.ready, patience]);
                panel.dispose();
                await new Promise(requestAnimationFrame);
            }
            shell.collapseLeft();
        }""")
        tab.set_viewport_size(SCREEN)
        server.stop_kernels()
        if tab.locator(".jp-Dialog").count():  # or one failure would bring on others
            load_empty(tab, server)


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
